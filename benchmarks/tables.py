"""Results in the form that docs/benchmarks.md shows them."""

from collections.abc import Iterable, Sequence


def print_table(headings: Sequence[str], lines: Iterable[Sequence[str]]) -> None:
    for cells in (headings, ["---"] * len(headings), *lines):
        print(f"| {' | '.join(cells)} |")
    print(flush=True)
