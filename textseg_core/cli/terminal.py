"""Messages for the person at the terminal. Standard output is kept for results."""

import re
import sys

from termcolor import colored

_CONTROL = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f]")


def printable(text: str) -> str:
    """A document must not be able to send escape sequences to the terminal."""
    return _CONTROL.sub("\N{REPLACEMENT CHARACTER}", text)


def report_error(message: str) -> None:
    _report("error:", "red", message)


def report_warning(message: str) -> None:
    _report("warning:", "yellow", message)


def _report(prefix: str, colour: str, message: str) -> None:
    print(
        colored(prefix, colour, no_color=not sys.stderr.isatty()),
        printable(message),
        file=sys.stderr,
    )
