"""Sentences in doubt are put to a judge."""

from holdwater._match.alignment import Alignment
from holdwater._sources import Source
from holdwater._support.judging.judge import Judge, Opinion, Pair, opinions
from holdwater._support.judging.premises import pairs_of, windows_of
from holdwater._support.judging.weighing import Clauses, foreign_row, is_in_doubt, judged_rows, reassessed
from holdwater._support.scoring.risks import Risk, Scored, risk_of
from holdwater._support.scoring.scorer import LIKELIEST, Scorer
from holdwater._support.scoring.trees import sigmoid
from holdwater._support.voices import is_a_report

_LIKELY = 0.5


def reconsidered(sentences: list[Scored], judge: Judge, scorer: Scorer) -> list[Scored]:
    pairs: dict[int, list[Pair]] = {}
    for number, scored in enumerate(sentences):
        alignment = scored.alignment
        is_open = alignment.sentence.claims and not (scored.is_settled or _is_exact(alignment))
        if is_open and (not alignment.is_comparable or is_in_doubt(_clauses(scored), len(sentences))):
            pairs[number] = pairs_of(alignment)
    heard = opinions(judge, (pair for asked in pairs.values() for pair in asked))
    found = list(sentences)
    for number, asked in pairs.items():
        scored, own = sentences[number], [heard[pair] for pair in asked]
        if scored.alignment.is_comparable:
            found[number] = _weighed(scored, own[0], scorer)
        else:
            found[number] = _foreign(scored, own, scorer)
    return found


def _is_exact(alignment: Alignment) -> bool:
    """A judge misreads figures in records, and knows nothing of tool calls. The rules compare both."""
    sentence = alignment.sentence
    is_of_records = bool(sentence.in_values) and any(passage.is_fact for passage in alignment.passages)
    return is_of_records or any(is_a_report(alignment, clause) for clause in sentence.claims)


def _clauses(scored: Scored) -> Clauses:
    return [(measured.features, assessment) for measured, assessment in scored.assessed]


def _weighed(scored: Scored, opinion: Opinion, scorer: Scorer) -> Scored:
    alignment, clauses = scored.alignment, _clauses(scored)
    assessments = reassessed([a for _, a in clauses], judged_rows(clauses, opinion), scorer.with_judge)
    faults = []
    for (measured, _), assessment in zip(scored.assessed, assessments, strict=True):
        is_contradicted = _contradicts(opinion) and assessment.doubted >= _LIKELY
        contrary = alignment.best(measured.clause) or next(iter(scored.evidence), None)
        faults.append(risk_of(measured, assessment)._replace(contrary=contrary if is_contradicted else None))
    return scored._replace(risks=faults)


def _foreign(scored: Scored, own: list[Opinion], scorer: Scorer) -> Scored:
    """If only a part of the sources was read, a sentence that it does not back stays unchecked."""
    read = windows_of(scored.alignment)
    risk = min(LIKELIEST, round(sigmoid(scorer.with_judge["foreign"].predict(foreign_row(own))), 4))
    is_backed = max(opinion.entailment for opinion in own) >= _LIKELY
    if not (is_backed or read.is_everything):
        return scored
    window, opinion = max(zip(read.windows, own, strict=True), key=lambda item: item[1][not is_backed])
    contrary = _likeliest(scored, window) if not is_backed and _contradicts(opinion) else None
    fault = Risk(*scored.alignment.sentence.claimed, risk, contrary=contrary)
    return scored._replace(risks=[fault], is_checked=is_backed, evidence=window)


def _likeliest(scored: Scored, window: list[Source]) -> Source | None:
    """The passage of a window that a shared name or figure points to."""
    pointed_to = (passage for passage in scored.alignment.candidates if passage in window)
    return window[0] if len(window) == 1 else next(pointed_to, None)


def _contradicts(opinion: Opinion) -> bool:
    return opinion.contradiction >= 0.7
