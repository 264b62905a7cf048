"""A response as statements: each a subject, what is said of it, and the conditions on that."""

from collections.abc import Iterator
from typing import NamedTuple

from holdwater.consistency.groups import Groups, Member
from holdwater.consistency.subjects import is_command, verb_in
from holdwater.evidence.rules.names.spellings import proper_names
from holdwater.text.clauses import Clause
from holdwater.text.lazy import lazy
from holdwater.text.response import Sentence
from holdwater.text.values import Value

_MOST_WORDS = 80
"""A longer statement has too many qualifiers to be set against another."""
_SCOPE_LASTS = 3
UNNAMED = frozenset({"<it>"})
"""The subject of a pronoun that points to something before the response."""


class Setting(NamedTuple):
    """What a sentence takes from those before it."""

    subject: frozenset[str] = frozenset()
    """What "it" would mean."""
    scope: frozenset[str] = frozenset()
    """The names that were last spoken of: whose price "the price" is."""
    age: int = 0


class Statement:
    """The words of a sentence from `first` up to `last`. `claim` is the number of that sentence's claim."""

    def __init__(
        self,
        claim: int,
        sentence: Sentence,
        words: Clause,
        opening: range,
        setting: Setting,
        members: list[Member],
    ) -> None:
        self.claim = claim
        self.sentence = sentence
        self.first, self.last = words
        self.indexes = (*opening, *range(*words))
        """Its words, after those that open the sentence for all its statements: "If you fly, ..."."""
        self.scope = setting.scope
        self.members = [member for member in members if words.holds(member.first)]
        opens_with_verb = (
            self.first > 0 and sentence.keys[self.first].endswith("ed") and not sentence.capitals[self.first]
        )
        self.verb = self.first if opens_with_verb else verb_in(sentence, *words)
        # In "Lee, a painter, was born", what stands between the commas is no part of the subject.
        end = min(self.verb or self.first, sentence.clause_at(self.first).last)
        self.own_subject = frozenset(sentence.stems[i] for i in range(self.first, end) if self._is_content(i))
        self.is_anaphoric = self._points_back(is_first=self.first == (opening.stop or _after_label(sentence)))
        self.subject = self.own_subject | (self._antecedent(setting) if self.is_anaphoric else frozenset())

    def _is_content(self, index: int) -> bool:
        """In a sentence of capitals, "THE" is no acronym."""
        sentence = self.sentence
        is_shouted = (
            sentence.capitals[index] == 2
            and sentence.keys[index] in sentence.language.words("function")
            and sentence.prose.isupper()
        )
        return sentence.is_content[index] and not is_shouted

    def _points_back(self, *, is_first: bool) -> bool:
        """Whether its subject is a pronoun, or is left out as in "... and has a pool"."""
        words, key = self.sentence.language.words, self.sentence.keys[self.first]
        if key in words("anaphors"):
            return not self.own_subject or key in words("possessives")
        return not is_first and not self.own_subject and self.verb is not None

    def _antecedent(self, setting: Setting) -> frozenset[str]:
        sentence = self.sentence
        if sentence.key(self.first - 1) in sentence.language.words("relatives"):  # "won by Lee, who beat Kim"
            names = [name for name in proper_names(sentence) if self.first - 8 < name[1] < self.first]
            return frozenset(sentence.stems[slice(*names[0])] if names else [f"<{self.claim} {self.first}>"])
        return setting.subject or UNNAMED

    @lazy
    def values(self) -> list[Value]:
        """Without the upper ends of ranges, and without numbers that only name something: "Route 5"."""
        sentence, inside = self.sentence, set(self.indexes)
        return [
            value
            for value in sentence.values
            if value.first in inside
            and value.first == value.extent[0]
            and not (value.weak and value.is_bare)
            and not (
                value.is_bare
                and not value.noun
                and value.readings[-1].kind != "date"
                and self._follows_a_noun(value)
            )
            and not any(member.first <= value.first < member.last for member in self.members)
        ]

    def _follows_a_noun(self, value: Value) -> bool:
        before = value.first - 1
        return (
            before >= 0
            and self.sentence.is_content[before]
            and not value.bound
            and (self.verb is None or before != self.verb)
            and value.amount % 1 == 0
            and (self.verb is None or value.first < self.verb or bool(self.sentence.capitals[before]))
        )

    @lazy
    def names(self) -> list[tuple[int, int]]:
        return [name for name in proper_names(self.sentence) if self.first <= name[0] < self.last]

    @lazy
    def terms(self) -> dict[int, str]:
        """What tells it from another statement, apart from its values, by the index of each word."""
        sentence = self.sentence
        words, same = sentence.language.words, sentence.language.phrases("same_predicates")
        skipped = {i for value in self.values for i in range(*value.extent)}
        if self.values:
            skipped.update(
                i
                for name in ("bounds", "bounds_after")
                for _, start, end in sentence.language.phrases(name).find(sentence.keys)
                if end in skipped or start - 1 in skipped
                for i in range(start, end)
            )
        ignored, telling = words("ignorable"), words("telling")
        terms = {
            i: sentence.stems[i]
            for i in self.indexes
            if i not in skipped
            and (self._is_content(i) or sentence.keys[i] in telling)
            and sentence.keys[i] not in ignored
        }
        for meaning, start, end in same.find(sentence.keys):
            if not terms.keys().isdisjoint(range(start, end)):
                terms = {i: term for i, term in terms.items() if not start <= i < end} | (
                    {start: meaning} if meaning != "nothing" else {}
                )
        return terms

    @lazy
    def background(self) -> frozenset[str]:
        """The terms that it takes from elsewhere: its headings, and the subject that a pronoun stands for."""
        sentence = self.sentence
        above = sentence.lead_in
        is_announcement = (
            isinstance(above, Sentence)
            and above.language.pattern("announcement").match(above.folded(0, 8))
            and not above.names[1:]
        )
        topic = frozenset[str]() if is_announcement else sentence.topic
        if sentence.block.kind == "row":  # a table's cells are told apart by its header
            topic |= above.content if above else {f"<row {self.claim}>"}
        if not topic.isdisjoint(sentence.language.words("step_labels")):
            topic = frozenset(term for term in topic if not term.isdigit())
        return (topic - sentence.language.stems("empty_headings")) | (self.subject - self.own_subject)

    @lazy
    def is_denied(self) -> bool:
        """Whether its main clause is denied. A "not" in a condition, or a "without", is a term instead."""
        sentence = self.sentence
        return sentence.has("state_denials", self.first, self.last) or any(
            self.first <= negator < self.last and not self._is_in_condition(negator)
            for negator in set(sentence.denied.values())
        )

    def _is_in_condition(self, negator: int) -> bool:
        first = self.sentence.clause_at(negator).first
        return self.sentence.has("subordinators", max(first, negator - 6), negator + 1)

    @lazy
    def denied_conditions(self) -> frozenset[str]:
        sentence, inside = self.sentence, set(self.indexes)
        negators = {
            n
            for n in sentence.denied.values()
            if n in inside and (n < self.first or self._is_in_condition(n))
        }
        return frozenset(["<not>"] if negators else [])

    @lazy
    def tense(self) -> str:
        """ "past", "future", or nothing for the present."""
        sentence = self.sentence
        if found := next(
            sentence.language.phrases("tenses").find(sentence.keys[self.first : self.last]), None
        ):
            return found[0] if found[0] != "present" else ""
        return "past" if self.verb is not None and sentence.keys[self.verb].endswith("ed") else ""

    @lazy
    def adds(self) -> bool:
        """Whether it adds to what was said: "also", "another"."""
        return self.sentence.has("additive", self.indexes[0], self.last)


def statements_of(claims: list[Sentence], groups: Groups) -> Iterator[Statement]:
    setting = Setting()
    for number, sentence in enumerate(claims):
        if sentence.block.kind == "item" and not sentence.before and sentence.lead_in is not None:
            setting = setting._replace(subject=frozenset())  # "it" in a list is what the list is about
        members = list(groups.members(sentence))
        opening, parts = _parts(sentence)
        leading: frozenset[str] | None = None
        for part in parts:
            statement = Statement(number, sentence, part, opening, setting, members)
            if statement.subject and leading is None:
                leading = statement.subject
                setting = setting._replace(subject=leading)
            if _is_firm(statement):
                yield statement
        if leading is None:
            setting = setting._replace(subject=sentence.content)
        setting = _after(sentence, setting)


def _after(sentence: Sentence, setting: Setting) -> Setting:
    names = frozenset(stem for first, last in proper_names(sentence) for stem in sentence.stems[first:last])
    is_title = len(sentence.keys) < 5 and not sentence.values and sentence.keys[-1] != "."
    if names or is_title:
        return Setting(setting.subject, names or sentence.content)
    return setting._replace(age=setting.age + 1) if setting.age < _SCOPE_LASTS else Setting(setting.subject)


def _parts(sentence: Sentence) -> tuple[range, list[Clause]]:
    """The words that open the sentence before its subject, and the statements that follow."""
    start = _after_label(sentence)
    clauses = [Clause(max(start, first), last) for first, last in sentence.claims if last > start]
    fronted = 0
    while fronted < len(clauses) - 1 and sentence.has("fronting", *_head(sentence, clauses[fronted])):
        fronted += 1
    parts: list[Clause] = []
    for clause in clauses[fronted:]:
        first, last = sentence.trimmed(clause)
        first += sentence.keys[first] in sentence.language.words("relatives") and first + 1 < last
        if parts and not _opens_statement(sentence, clause, first):
            parts[-1] = Clause(parts[-1].first, last)
        else:
            parts.append(Clause(first, last))
    return range(start, parts[0].first) if fronted else range(0), parts


def _head(sentence: Sentence, clause: Clause) -> tuple[int, int]:
    first = sentence.trimmed(clause)[0]
    return first, first + 1 + sentence.language.name_by_syllable


def _after_label(sentence: Sentence) -> int:
    """Where the sentence goes on after "Step 2:"."""
    is_label = sentence.keys[0] in sentence.language.words("step_labels") and sentence.kind(2) == "mark"
    return 3 if is_label else 0


def _opens_statement(sentence: Sentence, clause: Clause, first: int) -> bool:
    opener = set(sentence.keys[clause.first : first])
    if ";" in opener:
        return True
    if opener.isdisjoint(sentence.language.words("joiners") | sentence.language.words("relatives")):
        return False
    verb = verb_in(sentence, first, clause.last)
    is_bare_verb = sentence.keys[first].endswith("ed") and not sentence.capitals[first]
    return verb is not None or is_bare_verb


def _is_firm(statement: Statement) -> bool:
    """Whether it says how things are: no guess, command or calculation, and not only of "some"."""
    sentence = statement.sentence
    if (
        len(statement.indexes) > _MOST_WORDS
        or "=" in sentence.keys
        or sentence.has("loose", statement.indexes[0], statement.last)
    ):
        return False
    return ":" in sentence.keys[statement.first : statement.last] or not is_command(
        sentence, statement.first, statement.verb
    )
