"""The default judge's opinions, kept on disk: they take far longer than all the fitting."""

import hashlib
import json
import sys
from collections.abc import Iterable
from pathlib import Path

from holdwater._support.judging.judge import Opinion, Pair

CACHE = Path(".cache/opinions.jsonl")
_AT_ONCE = 128


class RememberingJudge:
    def __init__(self, path: Path = CACHE) -> None:
        self._path, self._judge = path, None
        lines = path.read_text().splitlines() if path.exists() else []
        self._known = {key: Opinion(*chances) for key, *chances in map(json.loads, lines)}

    def __call__(self, pairs: Iterable[Pair]) -> list[Opinion]:
        keyed = [(hashlib.sha1(json.dumps(pair).encode()).hexdigest()[:16], pair) for pair in pairs]
        new = {key: pair for key, pair in keyed if key not in self._known}
        ordered = sorted(new, key=lambda key: sum(map(len, new[key])))
        for start in range(0, len(ordered), _AT_ONCE):
            print(f"judging {start:,} of {len(ordered):,} new pairs", end="\r", file=sys.stderr)
            self._ask({key: new[key] for key in ordered[start : start + _AT_ONCE]})
        return [self._known[key] for key, _ in keyed]

    def _ask(self, pairs: dict[str, Pair]) -> None:
        from holdwater.nli import NliJudge  # a full cache needs no torch

        self._judge = self._judge or NliJudge()
        found = zip(pairs, self._judge(pairs.values()), strict=True)
        rounded = {key: Opinion(*(round(chance, 5) for chance in chances)) for key, chances in found}
        self._known |= rounded
        self._path.parent.mkdir(exist_ok=True)
        with self._path.open("a") as file:
            file.write("".join(json.dumps([key, *opinion]) + "\n" for key, opinion in rounded.items()))
