"""Weighing a judge's opinion of a sentence with what the scorer made of its clauses."""

from collections.abc import Mapping, Sequence

from holdwater._support.judging.judge import Opinion
from holdwater._support.scoring.scorer import FEATURES, Assessment
from holdwater._support.scoring.trees import LinearPlusTrees, logit, sigmoid

Clauses = Sequence[tuple[Sequence[float], Assessment]]
"""The features and the assessment of each clause of a sentence."""

_PLACE = {name: place for place, name in enumerate(FEATURES)}
_SETTING = ("in_top_three", "from_field", "syllabic", "conversational", "context_size", "response_size")
_IN_DOUBT = 0.28
_IN_SOME_DOUBT = 0.08
"""Enough in a chat answer, whose rewording hides conflicts from the rules, and in one that is soon read."""
_FEW_SENTENCES = 3
_BRIEFEST = 2
_LIKELY = 0.5
_OF_VALUES = ("quantity", "date", "comparison")
_YIELDING = 0.5
"""A judge compares values worse than the rules do, so it lowers their log-odds by no more than this."""


def is_in_doubt(clauses: Clauses, sentences: int) -> bool:
    """In the briefest answers, whatever is not copied is: "Bob hired Alice" has all the right words."""
    if sentences <= _BRIEFEST and any(features[_PLACE["pairs_backed"]] < 1 for features, _ in clauses):
        return True
    is_cheap_or_reworded = sentences <= _FEW_SENTENCES or clauses[0][0][_PLACE["conversational"]] > 0
    return max(a.risk for _, a in clauses) >= (_IN_SOME_DOUBT if is_cheap_or_reworded else _IN_DOUBT)


def judged_rows(clauses: Clauses, opinion: Opinion) -> dict[str, list[float]]:
    """The features for the risk of an "addition" and for that of a "conflict"."""

    def total(name: str) -> float:
        return sum(features[_PLACE[name]] for features, _ in clauses)

    first, likeliest = clauses[0][0], max((a for _, a in clauses), key=lambda a: a.doubted)
    is_derived = likeliest.doubt.signals.get("derived", 0) if likeliest.doubt else 0
    # A judge cannot do sums, and reads long sentences, long sources and Vietnamese less well.
    handicaps = [
        is_derived,
        first[_PLACE["syllabic"]],
        min(total("words"), 30) / 10,
        min(max(0, first[_PLACE["context_size"]] - 2.5), 1.5),
        max(0, first[_PLACE["context_size"]] - 4),
    ]
    setting = [
        *handicaps,
        min(len(clauses), 5),
        min(total("values"), 4),
        *(first[_PLACE[n]] for n in _SETTING),
    ]
    unbacked, doubted = logit(max(a.unbacked for _, a in clauses)), logit(max(likeliest.doubted, 0.1))
    entailed, contradicted = map(logit, opinion)
    # Only a firm opinion tells much: a judge finds a little contradiction in any free rewording.
    firmly = max(0, contradicted - 1.5)
    of_conflict = [entailed, max(contradicted, -4), firmly, max(0, entailed), doubted]
    return {
        "addition": [entailed, unbacked, doubted, *(entailed * h for h in handicaps), *setting],
        "conflict": [*of_conflict, *(x * h for x in (firmly, max(0, entailed)) for h in handicaps), *setting],
    }


def reassessed(
    assessments: Sequence[Assessment], rows: Mapping[str, list[float]], models: Mapping[str, LinearPlusTrees]
) -> list[Assessment]:
    """The judge reads a whole sentence, so which of its clauses is to blame stays the scorer's to say.

    A conflict that no likely doubt explains falls on them all.
    """
    shift = models["addition"].predict(rows["addition"]) - logit(max(a.unbacked for a in assessments))
    conflict, likeliest = (
        sigmoid(models["conflict"].predict(rows["conflict"])),
        max(a.doubted for a in assessments),
    )
    found = []
    for a in assessments:
        doubted, doubt = (
            (conflict * a.doubted / likeliest, a.doubt) if likeliest >= _LIKELY else (conflict, None)
        )
        if (
            a.doubt
            and a.doubt.kind in _OF_VALUES
            and (own := sigmoid(logit(a.doubted) - _YIELDING)) > doubted
        ):
            doubted, doubt = own, a.doubt
        found.append(Assessment(sigmoid(logit(a.unbacked) + shift), doubted, doubt))
    return found


def foreign_row(of_windows: Sequence[Opinion]) -> list[float]:
    return [logit(max(chances)) for chances in zip(*of_windows, strict=True)]
