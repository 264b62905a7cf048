"""Two workers against one, memory over many rows, and the cost of a streamed chunk."""

import resource
import time
from collections.abc import Iterator
from pathlib import Path

import holdwater as hw
from holdwater.answering import stream
from training.rows import Row, read


def speed_up(rows: list[Row]) -> str:
    def seconds(workers: int) -> float:
        start = time.perf_counter()
        hw.summarize(hw.validate_many(rows, workers=workers, progress=False))
        return time.perf_counter() - start

    two, one = seconds(2), seconds(1)  # in this order, neither starts with warm caches
    return f"two workers check {len(rows):,} RAGTruth rows {one / two:.2f} times as fast as one"


def memory() -> Iterator[str]:
    """No row is like another, so no cache can level the figures."""
    rows = (
        {"response": f"Parcel P{n} weighs {n + n % 2} g.", "context": f"Parcel P{n} weighs {n} g."}
        for n in range(100_000)
    )
    for count, _ in enumerate(hw.validate_many(rows, progress=False), 1):
        if count in (10_000, 50_000, 100_000):
            peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
            yield f"peak memory after {count:,} rows: {peak:.0f} MB"


def chunk_cost() -> str:
    text = " ".join(f"Room {n} has {n % 17 + 2} chairs." for n in range(400))
    chunks = (text[start : start + 4] for start in range(0, len(text), 4))
    times = [time.perf_counter() for _ in stream(chunks, text, on_fail="flag")]
    early, late = times[150] - times[50], times[390] - times[290]
    return f"streamed sentences 290 to 390 take {late / early:.2f} times as long as 50 to 150"


def figures(folder: Path) -> Iterator[tuple[str, str]]:
    lines = [*memory(), speed_up(read(folder, "ragtruth")), chunk_cost()]
    yield "batch", "\n".join(f"- {line[0].upper()}{line[1:]}." for line in lines)
