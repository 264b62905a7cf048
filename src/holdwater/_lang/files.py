"""The entries of a language's files. A file is read only when one of its entries is needed."""

import tomllib
from functools import cache
from pathlib import Path
from typing import Any

_FOLDER = Path(__file__).parent


def entry(code: str, name: str) -> Any:
    """A language's table, list or value, on top of that in `common.toml`; `None` if neither has it."""
    # Most entries stand in a file of their own name, or in the small `language.toml`.
    files = _files(code)
    own = (_read(files[stem]) for stem in (name, "language", *files) if stem in files)
    common = _read(_FOLDER / "common.toml")
    return _merged(common.get(name), next((entries[name] for entries in own if name in entries), None))


@cache
def _files(code: str) -> dict[str, Path]:
    """A language is one file, or a folder of files that each hold some of its entries."""
    return {file.stem: file for file in sorted((_FOLDER / code).glob("*.toml")) or [_FOLDER / f"{code}.toml"]}


@cache
def _read(file: Path) -> dict[str, Any]:
    return tomllib.loads(file.read_text("utf-8"))


def _merged(common: Any, own: Any) -> Any:
    """Tables are joined key by key, patterns line by line, and lists phrase by phrase."""
    if own is None:
        return common
    if isinstance(common, dict):
        return common | {key: _merged(common.get(key), value) for key, value in own.items()}
    if isinstance(common, str):
        return common + own if common.endswith("\n") else f"{common},{own}"
    return own
