"""The numbers by which the scorer judges a clause."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from functools import cache
from math import log
from typing import NamedTuple

from holdwater._lang import Language
from holdwater._lang.phrases import Phrases
from holdwater._match.alignment import CLOSE, Alignment
from holdwater._match.records import mentions, tables_in
from holdwater._support.doubts import Doubt
from holdwater._support.rules.figures.figure import figures_of
from holdwater._support.scoring.suspects import CLASSES, Suspect, suspect_words
from holdwater._text.clauses import Clause
from holdwater._text.lexicon import look_up

# Each with the way in which it may move the risk: 1 only up, -1 only down, 0 either.
CLAUSE_FEATURES = {
    "words": 0,
    "new": 1,
    "new_share": 1,
    "far": 1,
    "far_share": 1,
    "novelty": 1,
    "novelty_share": 1,
    "novelty_peak": 1,
    "new_run": 1,
    "new_things": 1,
    "new_people_and_names": 1,
    "new_ideas": 0,
    "new_verbs": 0,
    "new_modifiers": 0,
    "only_asked": 0,
    "in_best": -1,
    "scattered": 1,
    "backed_weight": -1,
    "backed_only_here": -1,
    "pairs_backed": -1,
    "new_content_pairs": 1,
    "unused_in_best": 0,
    "unsaid_in_best": 0,
    "values": 0,
    "values_backed": -1,
    "names_a_record": 0,
    "opens_sentence": 0,
    "ends_sentence": 0,
    "is_label": 0,
    "denies": 0,
    "second_person": 0,
    "first_person": 0,
    "conditional": 0,
    "infers": 0,
    "adds": 0,
    "hedges": 0,
    "about_sources": 0,
}
SENTENCE_FEATURES = {
    "sentence_words": 0,
    "sentence_novelty": 1,
    "sentence_novelty_share": 1,
    "in_top_one": -1,
    "in_top_three": -1,
    "sentence_pairs_backed": -1,
    "is_item": 0,
    "cites": 0,
    "from_field": 0,
    "syllabic": 0,
}
RESPONSE_FEATURES = {
    "novelty_before": 0,
    "novelty_after": 0,
    "novelty_elsewhere": 0,
    "pairs_backed_elsewhere": 0,
    "novelty_above_rest": 1,
    "novelty_in_list": 0,
    "conversational": 0,
    "context_size": 0,
    "response_size": 0,
    "has_question": 0,
}
_CUES = ("second_person", "first_person", "conditions", "inferences", "additions", "hedges", "meta")


class Measured(NamedTuple):
    """A clause, ready for the scorer."""

    alignment: Alignment
    clause: Clause
    features: list[float]
    new_terms: list[str]
    """The words that the sources lack, for the fitted word weights."""
    grammar: list[str]
    """The function words, likewise."""
    suspects: list[Suspect]

    def own(self, doubts: Iterable[Doubt]) -> list[Doubt]:
        return [doubt for doubt in doubts if self.clause.holds(doubt.first)]


def measure(alignments: Sequence[Alignment]) -> dict[Alignment, list[Measured]]:
    """Every claim of the comparable sentences."""
    found: dict[Alignment, list[Measured]] = {alignment: [] for alignment in alignments}
    measured: list[Measured] = []
    uses = Counter(stem for alignment in alignments for stem in alignment.sentence.content)
    for alignment in alignments:
        if alignment.is_comparable and alignment.sentence.claims:
            clauses = found[alignment] = [
                _measure_clause(alignment, clause, uses) for clause in alignment.sentence.claims
            ]
            of_sentence = _sentence_features(alignment, clauses)
            for item in clauses:
                item.features.extend(of_sentence)
            measured += clauses
    if measured:
        _add_response_features(measured)
    return found


_WORDS, _NOVELTY, _NOVELTY_SHARE, _PAIRS, _SECOND_PERSON, _FIRST_PERSON = map(
    list(CLAUSE_FEATURES).index,
    ("words", "novelty", "novelty_share", "pairs_backed", "second_person", "first_person"),
)


def _measure_clause(alignment: Alignment, clause: Clause, uses: Counter[str]) -> Measured:
    sentence, context, nearness = alignment.sentence, alignment.context, alignment.nearness
    language, stems, terms = sentence.language, sentence.stems, context.terms
    first, end = clause
    words = alignment.words_of(clause)
    best = alignment.best(clause)
    near_best = alignment.terms_of(best) if best else frozenset[str]()
    new, scattered, by_class = [], [], [0.0] * 5
    far = asked = run = longest_run = in_best = 0
    novelty = peak = backed = fresh = 0.0
    for index in words:
        stem = stems[index]
        entry = look_up(language, stem)
        if index not in nearness or nearness[index] == 1:
            run = 0
            backed += entry.rarity
            fresh += (0.3 + entry.rarity) * (uses[stem] == 1 and stem not in alignment.asked)
            if stem in near_best:
                in_best += 1
            elif not (best and stem in best.before):
                scattered.append(index)
        elif stem in alignment.asked:
            asked += 1
        else:
            new.append(index)
            weight = (1 - nearness[index]) * (0.3 + entry.rarity)
            novelty += weight
            peak = max(peak, weight)
            by_class[CLASSES[entry.word_class]] += weight
            if nearness[index] < CLOSE:
                far += 1
                run += 1
                longest_run = max(longest_run, run)
            else:
                in_best += alignment.stand_ins[index] in near_best
    pairs, content = sentence.pairs[first : end - 1], sentence.is_content
    new_pairs = [
        p
        for i, p in enumerate(pairs, first)
        if content[i]
        and content[i + 1]
        and p not in terms
        and p not in alignment.asked
        and i not in sentence.in_values
    ]
    count, new_terms = len(words) or 1, [stems[index] for index in new]
    keys = sentence.keys[first:end]
    features = [
        len(words),
        len(new_terms),
        len(new_terms) / count,
        far,
        far / count,
        novelty,
        novelty / count,
        peak,
        longest_run,
        *by_class,
        asked / count,
        in_best / count,
        len(scattered),
        backed,
        fresh / count,
        sum(map(terms.__contains__, pairs)) / (len(pairs) or 1),
        len(new_pairs),
        len(best.content - sentence.content) / (len(best.content) or 1) if best else 1,
        len(best.content - alignment.said) if best else 0,
        sum(first <= value.first < end for value in sentence.values if not value.weak),
        sum(
            clause.holds(f.value.first) and not f.value.weak and bool(f.matches)
            for f in figures_of(alignment)
        ),
        any(mentions(alignment, table) for table in tables_in(alignment)),
        first == 0,
        end == len(stems),
        first == 0 and sentence.key(end) == ":" and end + 1 < len(stems),
        not sentence.denied.keys().isdisjoint(range(first, end)),
        *[cue.occurs_in(keys) for cue in _cues(language)],
    ]
    grammar = [key for key, is_content in zip(keys, content[first:end], strict=True) if not is_content]
    return Measured(
        alignment,
        clause,
        features,
        new_terms + new_pairs if language.spaces_syllables else new_terms,
        grammar,
        suspect_words(alignment, clause, new, scattered),
    )


@cache
def _cues(language: Language) -> list[Phrases[str]]:
    return list(map(language.phrases, _CUES))


def _sentence_features(alignment: Alignment, clauses: list[Measured]) -> list[float]:
    sentence = alignment.sentence
    words = sum(item.features[_WORDS] for item in clauses) or 1
    novelty = sum(item.features[_NOVELTY] for item in clauses)
    left = {alignment.term(index) for index in alignment.words}
    size = len(left) or 1
    covered = []
    shared = [left & alignment.terms_of(passage) for passage in alignment.candidates] or [set()]
    for _ in range(3):
        left -= max(map(left.intersection, shared), key=len)
        covered.append(1 - len(left) / size)
    return [
        words,
        novelty,
        novelty / words,
        covered[0],
        covered[2],
        sum(item.features[_PAIRS] * item.features[_WORDS] for item in clauses) / words,
        sentence.block.kind != "paragraph",
        bool(sentence.citations),
        sum(passage.is_fact for passage in alignment.passages) / (len(alignment.passages) or 1),
        sentence.language.spaces_syllables,
    ]


def _add_response_features(measured: list[Measured]) -> None:
    """A new word means less in an answer that rewords everything than in one that copies the rest."""
    rows = [item.features for item in measured]
    words, novelty = sum(row[_WORDS] for row in rows), sum(row[_NOVELTY] for row in rows)
    pairs = sum(row[_PAIRS] * row[_WORDS] for row in rows)
    conversational = sum(row[_SECOND_PERSON] or row[_FIRST_PERSON] for row in rows) / len(rows)
    alignment = measured[0].alignment
    size = log(1 + len(alignment.context.postings))
    shares = [0.0, *(row[_NOVELTY_SHARE] for row in rows), 0.0]
    lists: dict[object, list[float]] = defaultdict(list)
    for item in measured:
        lists[_list_of(item)].append(item.features[_NOVELTY_SHARE])
    in_lists = {key: (sum(found), len(found)) for key, found in lists.items()}
    for position, row in enumerate(rows):
        total, count = in_lists[_list_of(measured[position])]
        # A few imagined words of middling novelty steady the figure for a short answer.
        rest = words - row[_WORDS] + 4
        elsewhere = (novelty - row[_NOVELTY] + 0.4) / rest
        row += [
            shares[position],
            shares[position + 2],
            elsewhere,
            (pairs - row[_PAIRS] * row[_WORDS] + 1.6) / rest,
            row[_NOVELTY] - elsewhere * row[_WORDS],
            (total - row[_NOVELTY_SHARE]) / (count - 1) if count > 1 else -1,
            conversational,
            min(size, 6),
            min(log(1 + words), 4),
            bool(alignment.asked),
        ]


def _list_of(item: Measured) -> object:
    """What a clause has in common with those that it stands in a row with."""
    sentence = item.alignment.sentence
    return sentence if sentence.block.kind == "paragraph" else sentence.lead_in
