"""What the commands share: their common options, and messages, which go to standard error."""

import os
import re
import sys
from pathlib import Path
from typing import Any, TextIO

import click

COMMAND_SETTINGS = {"help_option_names": ["-h", "--help"], "show_default": True}
PATH = click.Path(path_type=Path, readable=False)  # the command says what is wrong with it

format_option = click.option(
    "--format", type=click.Choice(["text", "json"]), default="text", help="How to print the result."
)
encoding_option = click.option(
    "--encoding", metavar="NAME", help="For text that is not UTF-8, UTF-16 or Windows-1252."
)

_CONTROL = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f]")


def printable(text: str) -> str:
    """The text without control characters, with which a document could command the terminal."""
    return _CONTROL.sub("\N{REPLACEMENT CHARACTER}", text)


def has_styles(stream: TextIO) -> bool:
    """Whether the stream is a terminal whose user has not set NO_COLOR."""
    return stream.isatty() and not os.environ.get("NO_COLOR")


def styled(text: str, stream: TextIO | None = None, **style: Any) -> str:
    """The text in a `click.style`, if the stream, by default standard output, has styles."""
    return click.style(text, **style) if has_styles(stream or sys.stdout) else text


def report_error(message: str) -> None:
    print(styled("error:", sys.stderr, fg="red"), printable(message), file=sys.stderr)


def report_warning(message: str) -> None:
    print(styled("warning:", sys.stderr, fg="yellow"), printable(message), file=sys.stderr)
