"""A file as lines of text, however it was compressed or encoded."""

import codecs
import gzip
import io
import re
import sys
import zlib
from collections.abc import Iterator
from contextlib import ExitStack
from pathlib import Path
from typing import Any

from holdwater._errors import InputError

NOT_UTF8 = re.compile("[\udc80-\udcff]")
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)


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
            text = io.TextIOWrapper(stream, _encoding(start), errors="surrogateescape", newline="")
            stack.callback(text.detach)
            for line in text:  # noqa: UP028 (`yield from` would close standard input with the generator)
                yield line
    except (OSError, EOFError, UnicodeError, zlib.error) as error:
        raise InputError(f"cannot read {shown(path)}: {getattr(error, 'strerror', None) or error}") from None


def _encoding(start: bytes) -> str:
    for mark, encoding in _MARKS:
        if start.startswith(mark):
            return encoding
    return "utf-16-le" if start[1:2] == b"\0" else "utf-16-be" if start[:1] == b"\0" else "utf-8-sig"
