"""The text that the decoder reads, alike in training and in writing.

To write from keywords:             To rehearse, review and revise:

    Title: The Lost Kite                Story: The Lost Kite
    Names: Tilda                        1 Tilda had a green kite.
    Plan: kite wind tree ladder home    2 He paid for the wind chimes.
    1 kite: Tilda had a green kite.     ...
    2 wind: ...                         Fix 2 (non sequitur) wind: The wind tore it away.

The dynamic schema has no plan, and chooses each keyword when it comes to that line.
"""

from collections.abc import Sequence

END = "\n"
PLAN = "Plan:"
AFTER_KEYWORD = ":"


def writing(title: str, names: Sequence[str]) -> str:
    """The heading of a story that is written from keywords."""
    return f"Title:{_title(title)}{END}" + (f"Names: {', '.join(names)}{END}" if names else "")


def reviewing(title: str) -> str:
    """The heading of a story that is rehearsed, reviewed or revised."""
    return f"Story:{_title(title)}{END}"


def number(place: int) -> str:
    return str(place + 1)


def keyword(word: str) -> str:
    return f" {word}{AFTER_KEYWORD}"


def line(text: str) -> str:
    return f" {' '.join(text.split())}{END}"


def fix(place: int, fault: str, word: str) -> str:
    """The request to mend a fault in the sentence at `place`, which has this keyword."""
    return f"Fix {number(place)} ({fault}){keyword(word)}"


def _title(title: str) -> str:
    """Most training titles have lost their case, so every title is given the same."""
    return "".join(f" {word.capitalize()}" for word in title.replace(" '", "'").split())
