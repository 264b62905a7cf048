"""A file as lines of text, however it was compressed or encoded."""

import gzip
import io
import json
import re
import sys
import zlib
from collections.abc import Iterator
from contextlib import ExitStack
from pathlib import Path
from typing import Any

from holdwater._errors import InputError

NOT_UTF8 = re.compile("[\udc80-\udcff]")
FENCE = re.compile(r"\s*```+\w*\s*")
END_OF_FILE_MARK = "\x1a"


def shown(path: str) -> str:
    return "standard input" if path == "-" else path


def read_lines(path: str) -> Iterator[str]:
    """The lines, with their endings. A bad byte becomes a lone surrogate, for its row to report."""
    if path == "-" and sys.stdin.isatty():
        raise InputError("name a file, or pipe rows to standard input")
    try:
        with ExitStack() as stack:
            stream: Any = sys.stdin.buffer if path == "-" else stack.enter_context(Path(path).open("rb"))
            if stream.peek(2).startswith(b"\x1f\x8b"):
                stream = stack.enter_context(gzip.open(stream))
            start = stream.peek(4)[:4]
            if start == b"PK\x03\x04":
                raise InputError(f"{shown(path)} is a zip file or a workbook; save it as CSV")
            text = io.TextIOWrapper(stream, json.detect_encoding(start), errors="surrogateescape", newline="")
            stack.callback(text.detach)
            for line in text:  # noqa: UP028 (`yield from` would close standard input with the generator)
                yield line
    except (OSError, EOFError, UnicodeError, zlib.error) as error:
        raise InputError(f"cannot read {shown(path)}: {getattr(error, 'strerror', None) or error}") from None


def unfenced(lines: Iterator[str]) -> Iterator[str]:
    """A Markdown fence around the whole file, as chat models write it, becomes two blank lines."""
    for line in lines:
        if FENCE.fullmatch(line):
            rest = list(lines)
            last = next((n for n in reversed(range(len(rest))) if rest[n].strip()), None)
            if last is not None and FENCE.fullmatch(rest[last]):
                rest[last] = "\n"
            yield from ("\n", *rest)
            return
        yield line
        if line.strip():
            yield from lines
