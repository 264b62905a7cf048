"""Time per response, beside ancora-rag in the same run.

python -m benchmarks.speed EVAL_FOLDER
"""

import argparse
import time
from collections import defaultdict
from collections.abc import Callable
from pathlib import Path
from statistics import median

from ancora import Chunk, GroundingChecker

import holdwater as hw
from benchmarks.tables import print_table
from training.rows import Row, read

TURN = 45
"""The contestants take turns over this many rows, so that a slow spell of the machine falls on all."""
ANCORA = GroundingChecker()


def ancora(row: Row) -> object:
    chunks = [
        Chunk(id=str(n), doc_id=str(n), text=text, start=0, end=len(text))
        for n, text in enumerate(row["context"])
    ]
    return ANCORA.check_answer(row["response"], chunks)


def holdwater(**settings: object) -> Callable[[Row], object]:
    chain = hw.default_chain(settings=hw.Settings(**settings))
    return lambda row: chain.run(row["response"], row["context"], question=row["question"])


def seconds(work: Callable[..., object], *arguments: object) -> float:
    start = time.perf_counter()
    work(*arguments)
    return time.perf_counter() - start


def compare(rows: list[Row]) -> None:
    contestants = {"ancora-rag": ancora, "default chain": holdwater()}
    times = defaultdict(list)
    for start in range(0, len(rows), TURN):
        for name, check in contestants.items():
            times[name] += (seconds(check, row) for row in rows[start : start + TURN])
    medians = {name: median(found) for name, found in times.items()}
    lines = (
        [name, f"{1000 * taken:.1f}", f"{taken / medians['ancora-rag']:.2f}"]
        for name, taken in medians.items()
    )
    print_table(["checker", "median ms", "against ancora-rag"], lines)


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("folder", type=Path)
    compare(read(parser.parse_args().folder, "ragtruth"))


if __name__ == "__main__":
    main()
