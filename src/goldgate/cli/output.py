"""How commands print: reports to stdout, everything else to stderr."""

import os
import sys
from collections.abc import Callable, Iterable
from typing import Any, TextIO, TypeVar

import click
import msgspec

from goldgate.phrasing import printable
from goldgate.redaction import redact

F = TypeVar("F", bound=Callable[..., Any])


def format_option(*formats: str) -> Callable[[F], F]:
    """`--format`, passed as `output_format`: text, json and any `formats`."""
    choices = click.Choice(["text", "json", *formats])
    return click.option("--format", "output_format", type=choices, default="text", help="The report's form.")


def write(pieces: Iterable[str], out: TextIO | None = None) -> None:
    """A reader such as `head` may leave early. The command's own exit code still stands."""
    out = out or sys.stdout
    try:
        out.writelines(pieces)
        out.flush()
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), out.fileno())


def print_json(value: Any) -> None:
    write([msgspec.json.format(msgspec.json.encode(value), indent=2).decode(), "\n"])


def print_text(text: str) -> None:
    write([printable(redact(text)), "\n"])


def tell(message: str) -> None:
    print(printable(redact(message)), file=sys.stderr)


def wants_colour(stream: TextIO) -> bool:
    return stream.isatty() and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"
