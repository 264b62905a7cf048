"""Labelled rows as the scorer sees them: clauses with features, doubts and labels."""

from concurrent.futures import ProcessPoolExecutor
from typing import NamedTuple

import holdwater as hw
from holdwater.evidence import check_sources
from holdwater.evidence.doubts import Doubt
from holdwater.evidence.examination import examine
from training.rows import Row

OTHER_CHECKS = hw.ValidatorChain(link for link in hw.default_chain().links if link is not check_sources)


class Clause(NamedTuple):
    sentence: int
    span: hw.Span
    features: list[float]
    new_terms: list[str]
    grammar: list[str]
    doubts: list[Doubt]
    doubt_spans: list[hw.Span]


class Example(NamedTuple):
    row: Row
    clauses: list[Clause]
    """Those that the scorer judges."""
    settled: list[Clause]
    """Those that hold a certain doubt."""
    errors: list[hw.Span]
    """What fails the row whatever the scorer says."""

    def is_wrong(self, span: hw.Span) -> bool | None:
        """Whether a span is labelled wrong; `None` in a faulty row whose faults were not marked."""
        if not self.row["spans"]:
            return None if self.row["label"] else False
        overlaps = (min(span.end, s["end"]) - max(span.start, s["start"]) for s in self.row["spans"])
        return any(
            overlap >= min(4, span.end - span.start, s["end"] - s["start"])
            for overlap, s in zip(overlaps, self.row["spans"], strict=True)
        )


def example(row: Row) -> Example:
    context = hw.Context(row["context"])
    response = hw.Response(row["response"], question=row["question"])
    others = OTHER_CHECKS.run(row["response"], context, question=row["question"])
    found = Example(row, [], [], [f.span for f in others.findings if f.severity == "error"])
    for examined in examine(response, context):
        sentence = examined.alignment.sentence
        found.errors.extend(sentence.span_of(d.first, d.last) for d in examined.doubts if d.is_certain)
        for measured in examined.clauses:
            doubts = [doubt._replace(source=None) for doubt in examined.doubts_in(measured)]
            spans = [sentence.span_of(doubt.first, doubt.last) for doubt in doubts]
            span = sentence.span_of(*sentence.trimmed(measured.clause))
            clause = Clause(
                sentence.span.start,
                span,
                measured.features,
                measured.new_terms,
                measured.grammar,
                doubts,
                spans,
            )
            (found.settled if any(doubt.is_certain for doubt in doubts) else found.clauses).append(clause)
    return found


def examples(rows: list[Row]) -> list[Example]:
    with ProcessPoolExecutor() as pool:
        return list(pool.map(example, rows, chunksize=100))
