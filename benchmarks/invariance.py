"""How many verdicts change when the sources change in ways that should not matter."""

import random
import textwrap
from collections.abc import Callable, Iterator
from pathlib import Path
from statistics import mean

import holdwater as hw
from benchmarks.tables import table
from holdwater._cli.scores import percent
from training.rows import Row, read


def figures(folder: Path) -> Iterator[tuple[str, str]]:
    rows = read(folder, "chat")
    documents = {row["group"]: row["context"] for row in rows}

    def with_unrelated(count: int) -> Callable[[Row], list[str]]:
        def changed(row: Row) -> list[str]:
            others = [text for group, texts in documents.items() if group != row["group"] for text in texts]
            return row["context"] + random.Random(row["group"]).sample(others, count)

        return changed

    changes = {
        "20 documents of other answers added": with_unrelated(20),
        "200 added": with_unrelated(200),
        "prose wrapped at 72 columns": lambda row: list(map(_wrapped, row["context"])),
        "each document given twice": lambda row: row["context"] * 2,
    }
    before = [_passes(row, row["context"]) for row in rows]
    lines = (
        [
            name,
            percent(
                mean(_passes(row, change(row)) != passed for row, passed in zip(rows, before, strict=True))
            ),
        ]
        for name, change in changes.items()
    )
    yield "invariance", table(["change to the sources", "verdicts that change"], lines)


def _wrapped(text: str) -> str:
    is_prose = text[0] not in "{[" and "|" not in text
    return "\n".join(textwrap.fill(line, 72) for line in text.split("\n")) if is_prose else text


def _passes(row: Row, context: list[str]) -> bool:
    return hw.validate(row["response"], context, question=row["question"]).passed
