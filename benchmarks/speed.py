"""Time per response, beside the peers in the same run."""

import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from pathlib import Path
from statistics import median
from unittest.mock import patch

import holdwater as hw
from benchmarks.peers import PEERS
from benchmarks.tables import table
from training.rows import Row, read

TURN = 45
"""The contestants take turns over this many rows, so that a slow spell of the machine falls on all."""
CLAIMS = (
    "Room {n} has {m} chairs.",
    "The backup runs every {m} hours.",
    "Depot {n} was built in 19{m:02}.",
    "Route {n} does not stop at the harbour.",
)
JUDGED_ROWS = 45


def holdwater(**settings: object) -> Callable[[Row], object]:
    chain = hw.default_chain(settings=hw.Settings(**settings))
    return lambda row: chain.run(row["response"], row["context"], question=row["question"])


def seconds(work: Callable[..., object], *arguments: object) -> float:
    start = time.perf_counter()
    work(*arguments)
    return time.perf_counter() - start


def compare(rows: list[Row]) -> str:
    contestants = {
        **PEERS,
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
    return table(["checker", "median ms", "against ancora-rag"], lines)


def scale() -> str:
    def claims(count: int) -> str:
        return " ".join(CLAIMS[n % len(CLAIMS)].format(n=n, m=n % 17 + 2) for n in range(count))

    small, large = (min(seconds(hw.validate, claims(n), claims(n)) for _ in range(5)) for n in (100, 1000))
    return f"1,000 claims take {large / small:.1f} times as long as 100."


def with_the_judge(rows: list[Row]) -> str:
    from holdwater.nli import NliJudge  # torch must not be in memory while the core is timed

    chain = hw.default_chain(judge=NliJudge())

    def check(row: Row) -> object:
        return chain.run(row["response"], row["context"], question=row["question"])

    in_doubt, every = [], []
    for row in [rows[0], *rows[:: len(rows) // JUDGED_ROWS]]:  # the first one loads the model
        in_doubt.append(seconds(check, row))
        with patch("holdwater._support.judging.second_opinion.is_in_doubt", return_value=True):
            every.append(seconds(check, row))
    some, whole = median(in_doubt[1:]), median(every[1:])
    lines = [
        ["those in doubt", f"{1000 * some:.0f}", f"{some / whole:.2f}"],
        ["all", f"{1000 * whole:.0f}", "1.00"],
    ]
    return table(["sentences judged", "median ms", "against judging all"], lines)


def figures(folder: Path) -> Iterator[tuple[str, str]]:
    rows = read(folder, "ragtruth")
    yield "speed", compare(rows)
    yield "scale", scale()
    yield "speed with the judge", with_the_judge(rows)
