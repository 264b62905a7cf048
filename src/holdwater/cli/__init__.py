"""The `holdwater` command."""

import argparse
import io
import os
import sys
from collections.abc import Sequence
from importlib.metadata import version
from typing import get_args

from holdwater.cli.check import check
from holdwater.cli.evaluate import evaluate
from holdwater.cli.run import BAD_INPUT, complain
from holdwater.defaults import default_chain
from holdwater.errors import InputError
from holdwater.settings import Settings

_CHOICES = {
    "strictness": "how much doubt fails a response",
    "citations": "whether each fact must cite a source",
    "language": "the language of the responses",
}
_FILE = "JSON Lines (plain or gzipped), JSON or CSV; standard input if it is - or left out"


def main(argv: Sequence[str] | None = None) -> int:
    arguments = _parser().parse_args(argv)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):  # a console that cannot show a letter must not stop the run
            stream.reconfigure(errors="backslashreplace")
    try:
        chosen = {name: value for name in _CHOICES if (value := getattr(arguments, name))}
        own = {name: value for name, value in vars(arguments).items() if name in ("workers", "html")}
        status: int = arguments.command(
            arguments.file, default_chain(settings=Settings(**chosen)), as_json=arguments.json, **own
        )
        sys.stdout.flush()
    except InputError as error:
        complain(str(error))
        return BAD_INPUT
    except BrokenPipeError:  # the reader, such as `head`, has seen enough
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 141
    except KeyboardInterrupt:
        return 130
    return status


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="holdwater", description="Check LLM responses against their sources."
    )
    parser.add_argument("--version", action="version", version=f"holdwater {version('holdwater')}")
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    for name, command, summary, details in (
        (
            "check",
            check,
            "show what is wrong with each response",
            "Rows have response, context and, optionally, question and id. "
            "Exits with 0 if all pass, 1 if some fail, 2 for bad input.",
        ),
        (
            "eval",
            evaluate,
            "measure accuracy on labelled rows",
            "Rows also have label (true if something is unsupported) and, optionally, spans and task. "
            "Exits with 2 for bad input.",
        ),
    ):
        sub = commands.add_parser(name, help=summary, description=f"{summary.capitalize()}. {details}")
        sub.set_defaults(command=command)
        sub.add_argument("file", nargs="?", default="-", metavar="FILE", help=_FILE)
        sub.add_argument("--json", action="store_true", help="print JSON, for programs")
        if command is check:
            sub.add_argument("--workers", type=int, default=1, metavar="N", help="check in N processes")
            sub.add_argument("--html", metavar="PAGE", help="also write the findings as a web page")
        for option, meaning in _CHOICES.items():
            field = Settings.model_fields[option]
            sub.add_argument(
                f"--{option}",
                choices=get_args(field.annotation),
                help=f"{meaning} (default: {field.default})",
            )
    return parser
