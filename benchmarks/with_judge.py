"""The shipped scorer with the default judge, on rows that neither was fitted on."""

from collections.abc import Iterator
from pathlib import Path

import holdwater as hw
from benchmarks.field import by_task, checked
from training.opinions import RememberingJudge
from training.rows import read


def figures(folder: Path) -> Iterator[tuple[str, str]]:
    chain = hw.default_chain(judge=RememberingJudge())
    yield "field with the judge", by_task(checked(read(folder, "field"), chain))
