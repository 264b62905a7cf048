"""Sentences in doubt are put to a judge, and its opinion is weighed with the scorer's."""

from collections.abc import Sequence

from holdwater.evidence.faults import Fault, Scored
from holdwater.evidence.judge import Judge, Opinion, Pair, opinions
from holdwater.evidence.premises import Windows, claim_of, premise_of, text_of, windows_of
from holdwater.evidence.scorer import FEATURES, LIKELIEST, Assessment, Scorer
from holdwater.evidence.trees import logit, sigmoid
from holdwater.text.sources import Source

# Each with the way in which it may move the risk: 1 only up, -1 only down, 0 either.
_OPINION_FEATURES = {
    "entailment": -1,
    "contradiction": 1,
    "unbacked": 1,
    "doubted": 1,
    "derived": 0,
    "clauses": 0,
}
_SETTING = (
    "in_top_three",
    "from_field",
    "syllabic",
    "conversational",
    "context_size",
    "pairs_backed_elsewhere",
)
JUDGED_FEATURES = _OPINION_FEATURES | dict.fromkeys(("second_person", "values", "words", *_SETTING), 0)
_PLACES = {name: list(FEATURES).index(name) for name in JUDGED_FEATURES if name in FEATURES}
_IN_DOUBT = 0.28
_IN_SOME_DOUBT = 0.08
"""Enough in a chat answer, whose rewording hides conflicts from the rules, and in one that is soon read."""
_FEW_SENTENCES = 3
_BACKED = 0.5

Clauses = Sequence[tuple[Sequence[float], Assessment]]
"""The features and the assessment of each clause of a sentence."""


def is_in_doubt(clauses: Clauses, sentences: int) -> bool:
    is_cheap_or_reworded = sentences <= _FEW_SENTENCES or clauses[0][0][_PLACES["conversational"]] > 0
    return max(a.risk for _, a in clauses) >= (_IN_SOME_DOUBT if is_cheap_or_reworded else _IN_DOUBT)


def judged_row(clauses: Clauses, opinion: Opinion) -> list[float]:
    """The `JUDGED_FEATURES`. A judge cannot do sums, so it matters whether a figure was worked out."""
    doubted = max((assessment for _, assessment in clauses), key=lambda assessment: assessment.doubted)
    return [
        *map(logit, opinion),
        logit(max(assessment.unbacked for _, assessment in clauses)),
        logit(max(doubted.doubted, 0.02)),
        doubted.doubt.signals.get("derived", 0) if doubted.doubt else 0,
        min(len(clauses), 5),
        max(features[_PLACES["second_person"]] for features, _ in clauses),
        min(sum(features[_PLACES["values"]] for features, _ in clauses), 4),
        min(sum(features[_PLACES["words"]] for features, _ in clauses), 30) / 10,
        *(clauses[0][0][_PLACES[name]] for name in _SETTING),
    ]


def foreign_row(of_windows: Sequence[Opinion]) -> list[float]:
    return [logit(max(chances)) for chances in zip(*of_windows, strict=True)]


def rescaled(risks: Sequence[float], of_sentence: float) -> list[float]:
    """The judge reads a whole sentence. Which of its clauses is to blame stays the scorer's to say."""
    shift = of_sentence - logit(max(risks))
    return [min(LIKELIEST, round(sigmoid(logit(risk) + shift), 4)) for risk in risks]


def reconsidered(sentences: list[Scored], judge: Judge, scorer: Scorer) -> list[Scored]:
    pairs: dict[int, list[Pair]] = {}
    foreign: dict[int, Windows] = {}
    for number, scored in enumerate(sentences):
        alignment = scored.examined.alignment
        if scored.is_settled or not alignment.sentence.claims:
            continue
        if not alignment.is_comparable:
            foreign[number] = windows_of(alignment)
            pairs[number] = [
                (text_of(window), claim_of(alignment.sentence)) for window in foreign[number].windows
            ]
        elif is_in_doubt(_clauses(scored), len(sentences)):
            pairs[number] = [(premise_of(alignment), claim_of(alignment.sentence))]
    heard = opinions(judge, (pair for asked in pairs.values() for pair in asked))
    found = list(sentences)
    for number, asked in pairs.items():
        scored, own = sentences[number], [heard[pair] for pair in asked]
        if own:
            found[number] = (
                _foreign(scored, foreign[number], own, scorer)
                if number in foreign
                else _weighed(scored, own[0], scorer)
            )
    return found


def _clauses(scored: Scored) -> Clauses:
    return [(measured.features, assessment) for measured, assessment in scored.assessed]


def _weighed(scored: Scored, opinion: Opinion, scorer: Scorer) -> Scored:
    alignment = scored.examined.alignment
    odds = scorer.with_judge["sentence"].predict(judged_row(_clauses(scored), opinion))
    faults = [
        fault._replace(
            risk=risk,
            contrary=alignment.best(alignment.sentence.clause_at(fault.first))
            if _contradicts(opinion)
            else None,
        )
        for fault, risk in zip(scored.faults, rescaled([f.risk for f in scored.faults], odds), strict=True)
    ]
    return scored._replace(faults=faults)


def _foreign(scored: Scored, read: Windows, own: list[Opinion], scorer: Scorer) -> Scored:
    """If only a part of the sources was read, a sentence that it does not back stays unchecked."""
    risk = min(LIKELIEST, round(sigmoid(scorer.with_judge["foreign"].predict(foreign_row(own))), 4))
    is_backed = risk < _BACKED
    if not (is_backed or read.is_everything):
        return scored
    window, opinion = max(zip(read.windows, own, strict=True), key=lambda item: item[1][not is_backed])
    contrary = _likeliest(scored, window) if not is_backed and _contradicts(opinion) else None
    fault = Fault(*scored.examined.alignment.sentence.claimed, risk, contrary=contrary)
    return scored._replace(faults=[fault], is_checked=is_backed, evidence=window)


def _likeliest(scored: Scored, window: list[Source]) -> Source | None:
    """The passage of a window that a shared name or figure points to."""
    pointed_to = (passage for passage in scored.examined.alignment.candidates if passage in window)
    return window[0] if len(window) == 1 else next(pointed_to, None)


def _contradicts(opinion: Opinion) -> bool:
    return opinion.contradiction >= 0.7
