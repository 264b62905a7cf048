"""Names and identifiers: absent from the sources, or put in another's place."""

from collections.abc import Iterator

from rapidfuzz import fuzz
from rapidfuzz.distance import LCSseq

from holdwater.evidence.alignment import Alignment
from holdwater.evidence.attachment import Anchors, Extent, pull, surroundings
from holdwater.evidence.doubts import Doubt
from holdwater.evidence.lexicon import look_up
from holdwater.lang import OTHER, unaccented
from holdwater.text.passage import Passage
from holdwater.text.sources import Source

_SAME_SOUND = str.maketrans("kyýỳỷỹỵ", "ciíìỉĩị")
_MOST_RIVALS = 6
_SAME_NAME = 0.75
"""How near "French" must be to "France"."""


def name_doubts(alignment: Alignment) -> Iterator[Doubt]:
    sentence = alignment.sentence
    for extent in proper_names(sentence):
        if not alignment.is_claimed(extent[0]):
            continue
        missing = _missing(alignment, extent)
        doubt = _absent(alignment, extent, missing) if missing else _misplaced(alignment, extent)
        if doubt:
            yield doubt
    if "code" in sentence.kinds:
        for index, kind in enumerate(sentence.kinds):
            if kind == "code" and alignment.is_claimed(index) and (doubt := _absent_code(alignment, index)):
                yield doubt


def proper_names(passage: Passage) -> list[Extent]:
    """The names, without a first word that has its capital only because it opens the sentence."""
    extents = []
    for first, last, opens in passage.names:
        if opens and _is_common_opening(passage, first, last):
            first += 1
        if first < last:
            extents.append((first, last))
    return extents


def _is_common_opening(passage: Passage, first: int, last: int) -> bool:
    if passage.language.name_by_syllable or passage.language.code == OTHER:
        return last - first == 1 or passage.keys[first] in passage.language.words("classifiers")
    return last - first == 1 and _is_ordinary(passage, first)


def _is_ordinary(passage: Passage, index: int) -> bool:
    return look_up(passage.language, passage.stems[index]).is_ordinary


def _missing(alignment: Alignment, extent: Extent) -> list[int]:
    """The words of a name that neither the sources nor the question have."""
    sentence, context = alignment.sentence, alignment.context
    first, last = extent
    if context.terms.issuperset(sentence.stems[first:last] + sentence.pairs[first : last - 1]):
        return []

    def is_known(term: str) -> bool:
        if term in context.terms or term in alignment.asked:
            return True
        return unaccented(term) in context.unaccented_terms and (
            term.isascii() or unaccented(term) in context.terms
        )

    if not sentence.language.name_by_syllable or last - first == 1:
        missing = [
            i
            for i in range(first, last)
            if not is_known(sentence.stems[i])
            and not is_known(sentence.keys[i])
            and alignment.nearness.get(i, 1) < 1
        ]
        missing = [
            i for i in missing if alignment.nearness.get(i, 0) < _SAME_NAME or not _is_derived(alignment, i)
        ]
        if not missing and last - first == 2 and _is_spliced(alignment, first):
            missing = [first, first + 1]
    else:
        # Every syllable is in some name; it is their order that tells "Quảng Nam" from "Quảng Ninh".
        backed = {i + n for i in range(first, last - 1) if is_known(sentence.pairs[i]) for n in (0, 1)}
        missing = [i for i in range(first, last) if i not in backed]
        if missing == [first] and first == 0:
            return []
        if all(
            sentence.stems[i].isascii() and len(sentence.stems[i]) > 4 and is_known(sentence.stems[i])
            for i in missing
        ):
            return []
    if missing and _is_abbreviated(alignment, extent):
        return []
    unexplained = [i for i in missing if not _is_variant(alignment, i)]
    # Beside a variant, the other syllables cannot be in their usual pairs.
    return (
        unexplained if unexplained == missing else [i for i in unexplained if not is_known(sentence.stems[i])]
    )


def _is_variant(alignment: Alignment, index: int) -> bool:
    """Whether a word is a source's name with a slip of the pen, cut short, or as initials."""
    sentence, context = alignment.sentence, alignment.context
    key = sentence.keys[index]
    if sentence.capitals[index] == 2 and _is_abbreviated(alignment, (index, index + 1)):
        return True
    if any(
        not context.terms.isdisjoint(sentence.language.related[term].synonyms)
        for term in alignment.terms_at(index)
        if term in sentence.language.related
    ):
        return sentence.language.name_by_syllable or not _is_ordinary(sentence, index)
    names = [
        p.keys[i] for p in alignment.candidates for first, last, _ in p.names for i in range(first, last)
    ]
    if len(key) < 5 and (sentence.key(index + 1) == "." or sentence.capitals[index] == 2):  # "St.", "MO"
        shortened = any(name[0] == key[0] and LCSseq.similarity(key, name) == len(key) for name in names)
        if shortened and (len(key) == 2 or index + 2 < len(sentence.keys)):
            return True
    may_be_a_slip = len(key) > 6 and not look_up(sentence.language, sentence.stems[index]).word_class
    sound = key.translate(_SAME_SOUND)
    return any(
        name != key
        and (name.translate(_SAME_SOUND) == sound or (may_be_a_slip and fuzz.ratio(key, name) >= 87))
        for name in names
    )


def _is_derived(alignment: Alignment, index: int) -> bool:
    """Near words are only the same name if they also look alike: Paris is near London too."""
    return alignment.term(index)[:2] == alignment.sentence.stems[index][:2]


def _is_spliced(alignment: Alignment, first: int) -> bool:
    """ "Anna Smith", where the sources have Anna Lee and Bob Smith."""
    sentence, context = alignment.sentence, alignment.context
    if (
        sentence.pairs[first] in context.terms
        or sentence.pairs[first] in alignment.asked
        or _is_ordinary(sentence, first)
    ):
        return False
    given, family = sentence.stems[first : first + 2]
    runs = [p.stems[a:b] for p in context.search((given, family), 4) for a, b, _ in p.names if b - a > 1]
    if any(given in run and family in run for run in runs):
        return False
    return any(given in run[:-1] for run in runs) and any(family in run[1:] for run in runs)


def _is_abbreviated(alignment: Alignment, extent: Extent) -> bool:
    """Whether the name is the acronym of words in the sources, or the sources have its acronym."""
    sentence, context = alignment.sentence, alignment.context
    first, last = extent
    if last - first > 1:
        initials = "".join(key[0] for key in sentence.keys[first:last])
        around = "".join(
            key[0]
            for key, capitals in zip(
                sentence.keys[max(0, first - 4) : last + 4],
                sentence.capitals[max(0, first - 4) : last + 4],
                strict=True,
            )
            if capitals
        )
        return any(form in context.postings for form in (initials, around))
    if sentence.capitals[first] < 2 or len(letters := sentence.keys[first].removesuffix("'s")) > 8:
        return "".join(key[0] for key in sentence.keys[first : first + 3 : 2]) in context.postings
    passages = context.passages if len(context.passages) < 200 else alignment.candidates
    return any(letters.rstrip("s") in initials for passage in passages for initials in _initials(passage))


def _initials(passage: Passage) -> Iterator[str]:
    yield "".join(key[0] for key, capitals in zip(passage.keys, passage.capitals, strict=True) if capitals)
    yield "".join(
        key[0]
        for key, content in zip(passage.keys, passage.is_content, strict=True)
        if content or passage.language.name_by_syllable
    )


def _rivals(alignment: Alignment, extent: Extent) -> list[tuple[Source, Extent]]:
    """The names in the best passages that the sentence does not use."""
    sentence = alignment.sentence
    best = alignment.best(sentence.clause_at(extent[0]))
    rivals = []
    for passage in dict.fromkeys(filter(None, (best, *alignment.candidates[:2]))):
        for first, last in proper_names(passage):
            terms = (
                passage.pairs[first : last - 1]
                if passage.language.name_by_syllable and last - first > 1
                else passage.stems[first:last]
            )
            own = sentence.stems[slice(*extent)]
            is_used = any(term in sentence.terms and term not in own for term in terms) or set(own) <= set(
                passage.stems[first:last]
            )
            if not is_used:
                rivals.append((passage, (first, last)))
    return rivals[:_MOST_RIVALS]


def _around(passage: Source, extent: Extent) -> dict[str, float]:
    return surroundings(passage, extent, (), _marks(passage, extent))


def _marks(passage: Passage, extent: Extent) -> list[str]:
    """The words on either side, function words too: "by Anna" is not "to Anna"."""
    before = (
        extent[0] - 1 - (passage.key(extent[0] - 1) in passage.language.words("not_names"))
    )  # past "Mr" or "chị"
    return [
        f"<{passage.key(before)} _>",
        f"<_ {passage.stems[extent[1]] if extent[1] < len(passage.keys) else '.'}>",
    ]


def _same_sides(sentence: Passage, extent: Extent, passage: Passage, other: Extent) -> int:
    return sum(a == b for a, b in zip(_marks(sentence, extent), _marks(passage, other), strict=True))


def _wording(alignment: Alignment, extent: Extent, passage: Source) -> float:
    words = [
        i
        for i in alignment.words_of(alignment.sentence.clause_at(extent[0]))
        if not extent[0] <= i < extent[1]
    ]
    return alignment.share_in(
        words or [i for i in alignment.words if not extent[0] <= i < extent[1]], passage
    )


def _absent(alignment: Alignment, extent: Extent, missing: list[int]) -> Doubt | None:
    sentence = alignment.sentence
    first, last = extent
    is_ordinary = not sentence.language.name_by_syllable and all(_is_ordinary(sentence, i) for i in missing)
    if not alignment.is_comparable:
        return None if is_ordinary else _absent_across_languages(alignment, extent)
    anchors = Anchors(alignment, extent, (), _marks(sentence, extent))
    own = set(sentence.stems[first:last])
    held = [
        (
            sum(anchors.holds(_around(passage, other))) + 0.5 * len(own & set(passage.stems[slice(*other)])),
            passage,
            other,
        )
        for passage, other in _rivals(alignment, extent)
    ]
    hold, passage, other = max(held, key=lambda item: item[0], default=(0.0, None, (0, 0)))
    wording = _wording(alignment, extent, passage) if passage else 0.0
    opens = any(name.opens and name.first == first for name in sentence.names)
    is_label = opens and sentence.key(last) in (":", "", "|", "-")
    is_acronym = last - first == 1 and sentence.capitals[first] == 2
    signals = {
        "hold": min(hold, 2),
        "wording": wording,
        "rival_unused": passage is not None and not alignment.said.issuperset(passage.stems[slice(*other)]),
        "same_sides": _same_sides(sentence, extent, passage, other) if passage else 0,
        "ordinary": is_ordinary,
        "near": min(alignment.nearness.get(i, 0) for i in missing),
        "opens": opens,
        "only_opening": opens and missing == [first],
        "label": is_label,
        "acronym": is_acronym,
        "single": last - first == 1,
        "share": len(missing) / (last - first),
        "denied": first in sentence.denied,
        "syllabic": sentence.language.name_by_syllable,
    }
    is_plain = not (is_label or signals["denied"] or (is_ordinary and signals["only_opening"]))
    is_certain = (
        is_plain
        and not is_acronym
        and hold >= 0.7
        and wording >= 0.8
        and bool(signals["rival_unused"] and signals["same_sides"])
    )
    if passage is None or hold < 0.5:
        return Doubt("name", first, last, False, signals)
    return Doubt("name", first, last, is_certain, signals, passage, passage.spelling(*other), "differs")


def _absent_across_languages(alignment: Alignment, extent: Extent) -> Doubt | None:
    """Names are translated too, so only one that a like-spelled source name was left out for is wrong."""
    sentence, context = alignment.sentence, alignment.context
    name = sentence.folded(*extent)
    plain_said = set(map(unaccented, alignment.said))
    unused = []
    for passage in alignment.candidates if len(context.passages) > 20 else context.passages:
        for other in proper_names(passage):
            spelled = passage.folded(*other)
            if fuzz.ratio(unaccented(name), unaccented(spelled)) >= 85 or (
                extent[1] - extent[0] == 1 and name[:4] == spelled[:4]
            ):
                return None
            is_translatable = any(_is_ordinary(passage, i) for i in range(*other)) or (
                passage.language.code == "en"
                and not name.isascii()
                and spelled.isascii()
                and look_up(passage.language, passage.stems[other[0]]).word_class == "n"
            )
            if not is_translatable and not plain_said.issuperset(
                map(unaccented, passage.stems[slice(*other)])
            ):
                unused.append((passage, other))
    # Some languages give every noun a capital, so one word alone proves nothing there.
    if not unused or (
        sentence.language.code == OTHER and extent[1] - extent[0] == 1 and OTHER not in context.languages
    ):
        return None
    passage, other = unused[0]
    if len(unused) > 1:
        return Doubt("name", *extent, True, {})
    return Doubt("name", *extent, True, {}, passage, passage.spelling(*other), "differs")


def _misplaced(alignment: Alignment, extent: Extent) -> Doubt | None:
    """The name is in the sources, but they say this of someone or something else."""
    sentence, context = alignment.sentence, alignment.context
    own = set(sentence.stems[slice(*extent)])
    if not alignment.is_comparable or not alignment.candidates or not context.terms >= own:
        return None
    clause = sentence.clause_at(extent[0])
    rest = {alignment.term(i) for i in alignment.words_of(clause)} - own
    best = max(alignment.candidates[:3], key=lambda passage: len(rest & passage.content))
    if 2 * len(rest & best.content) <= len(rest):
        return None
    if not (own.isdisjoint(best.topic) and own.isdisjoint(best.record)) or _stands_alike(
        sentence, extent, best
    ):
        return None
    if own <= best.content and len(sentence.names) < 2:  # within one passage, only a swap is looked for
        return None
    others = (other for other in proper_names(best) if not own.issubset(best.stems[slice(*other)]))
    if not (
        rivals := [
            (best, other)
            for other in others
            if _same_sides(sentence, extent, best, other)
            and (not own <= best.content or best.stems[other[0]] in sentence.content)
        ]
    ):
        return None
    anchors = Anchors(alignment, extent, (), _marks(sentence, extent))
    rival_holds, passage, other = max(
        ((anchors.holds(_around(p, e)), p, e) for p, e in rivals), key=lambda item: sum(item[0])
    )
    if sum(rival_holds) < 0.7:
        return None
    places = dict.fromkeys([*(p for p in alignment.candidates if own & p.content), *context.search(own, 2)])
    matches = [
        anchors.holds(_around(p, (a, b)))
        for p in places
        for a, b, _ in p.names
        if not own.isdisjoint(p.stems[a:b])
    ]
    toward, away = pull(rival_holds, max(matches, key=sum, default=[0.0] * len(rival_holds)))
    if toward <= away + 0.25:
        return None
    same_sides = _same_sides(sentence, extent, passage, other)
    wording = _wording(alignment, extent, passage)
    signals = {
        "toward": min(toward, 3),
        "away": min(away, 2),
        "wording": wording,
        "same_sides": same_sides,
        "in_passage": not own.isdisjoint(passage.content),
        "in_previous": not own.isdisjoint(passage.before),
        "rival_unused": not alignment.said.issuperset(passage.stems[slice(*other)]),
        "rival_used": passage.stems[other[0]] in sentence.content,
        "listed": not {sentence.key(extent[0] - 1), sentence.key(extent[1])}.isdisjoint(
            {",", *sentence.language.words("conjunctions")}
        ),
        "pronoun": passage.has("pronouns"),
        "spread": min(min(len(context.postings.get(stem, ())) for stem in own), 6) / 6,
        "asked": own <= alignment.asked,
        "ordinary": all(_is_ordinary(sentence, i) for i in range(*extent)),
        "field": passage.is_field,
    }
    is_certain = (
        same_sides > 0
        and wording == 1
        and away < 0.1
        and len(rest) > 1
        and not signals["listed"]
        and not signals["pronoun"]
        and not signals["rival_used"]
        and not signals["in_passage"]
        and bool(matches)
        and len(context.passages) < 12
    )
    return Doubt("misplaced_name", *extent, is_certain, signals, passage, passage.spelling(*other), "differs")


def _stands_alike(sentence: Passage, extent: Extent, passage: Passage) -> bool:
    """Whether the passage has the name beside a word that the sentence has it beside."""
    first, last = extent
    return not passage.terms.isdisjoint(
        [*sentence.pairs[max(0, first - 1) : first], *sentence.pairs[last - 1 : last]]
    )


def _absent_code(alignment: Alignment, index: int) -> Doubt | None:
    """An order number, a model or a phone number that no source has."""
    sentence, context = alignment.sentence, alignment.context
    stem = sentence.stems[index]
    if index in sentence.in_values or any(
        stem in terms or stem.removeprefix("v") in terms for terms in (context.terms, alignment.asked)
    ):
        return None
    if any(pair in context.postings for pair in sentence.pairs[max(0, index - 1) : index + 1]):
        return None
    alike = [
        (fuzz.ratio(stem, passage.stems[i]), passage, i)
        for passage in alignment.candidates
        for i, kind in enumerate(passage.kinds)
        if kind == "code" and passage.stems[i] not in sentence.content
    ]
    if any(stem in "".join(key for key in p.keys if key not in "-.()") for p in alignment.candidates):
        return None
    likeness, passage, other = max(alike, key=lambda item: item[0], default=(0.0, None, 0))
    signals = {"likeness": likeness / 100, "long": len(stem) > 4, "example": sentence.has("examples")}
    if passage is None or likeness < 50:
        return Doubt(
            "code", index, index + 1, sum(map(str.isdigit, stem)) > 3 and not signals["example"], signals
        )
    return Doubt(
        "code", index, index + 1, True, signals, passage, passage.spelling(other, other + 1), "differs"
    )
