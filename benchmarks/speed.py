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
CLAIMS = (
    "Room {n} has {m} chairs.",
    "The backup runs every {m} hours.",
    "Depot {n} was built in 19{m:02}.",
    "Route {n} does not stop at the harbour.",
)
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
    contestants = {
        "ancora-rag": ancora,
        "default chain": holdwater(),
        "without steps": holdwater(enable_step_level_validation=False),
        "without consistency": holdwater(enable_consistency_checks=False),
        "without both": holdwater(enable_step_level_validation=False, enable_consistency_checks=False),
    }
    times = defaultdict(list)
    for start in range(0, len(rows), TURN):
        # The first of ours to see a row pays for its new words, so they take turns at being first.
        turn = start // TURN % len(contestants)
        for name, check in [*contestants.items()][turn:] + [*contestants.items()][:turn]:
            times[name] += (seconds(check, row) for row in rows[start : start + TURN])
    medians = {name: median(found) for name, found in times.items()}
    lines = (
        [name, f"{1000 * taken:.1f}", f"{taken / medians['ancora-rag']:.2f}"]
        for name, taken in medians.items()
    )
    print_table(["checker", "median ms", "against ancora-rag"], lines)


def scale() -> None:
    def claims(count: int) -> str:
        return " ".join(CLAIMS[n % len(CLAIMS)].format(n=n, m=n % 17 + 2) for n in range(count))

    small, large = (min(seconds(hw.validate, claims(n), claims(n)) for _ in range(5)) for n in (100, 1000))
    print(f"1,000 claims take {large / small:.1f} times as long as 100")


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("folder", type=Path)
    compare(read(parser.parse_args().folder, "ragtruth"))
    scale()


if __name__ == "__main__":
    main()
