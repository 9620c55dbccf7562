"""Whether a hyphen at the end of a printed line belongs to the word or only divides it."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise

_WORD = re.compile(r"\w+(?:-\w+)*")
_SUSPENDED = re.compile(r"(?:and|or|and/or)(?: |$)|to \w+-")  # as in "pre- and post-war"
_ALWAYS_HYPHENATED = re.compile(r"(?:self|well|half)-(?!ish|less|ness)")
_SHORTEST_HALF = 3  # shorter words, like "in" and "be", are also common syllables


class Hyphens:
    """Joins a document's lines. It has no dictionary, and goes by the document's other words."""

    def __init__(self, lines: Sequence[str]) -> None:
        self._words = Counter(word for line in lines for word in _words(line))
        for line, following in pairwise(lines):
            if _ends_in_hyphen(line):
                self._words.subtract([_words(line)[-1], *_words(following)[:1]])

    def run_on(self, line: str, following: str) -> str:
        """A line as it reads when the next follows at once, even from another page or column."""
        if not _ends_in_hyphen(line):
            return line + " "
        head, tail = _words(line)[-1], "".join(_words(following)[:1])
        if not (line[-2].isalpha() and following[0].islower()):
            return line + " " * bool(_SUSPENDED.match(following))
        if self._words[f"{head}-{tail}"] > 0:
            return line
        if self._words[head + tail] > 0:
            return line[:-1]
        if _SUSPENDED.match(following):
            return line + " "
        return line if self._is_compound(head, tail) else line[:-1]

    def _is_compound(self, head: str, tail: str) -> bool:
        return (
            "-" in head + tail
            or bool(_ALWAYS_HYPHENATED.match(f"{head}-{tail}"))
            or all(len(half) >= _SHORTEST_HALF and self._words[half] > 0 for half in (head, tail))
        )


def _words(line: str) -> list[str]:
    return _WORD.findall(line.lower())


def _ends_in_hyphen(line: str) -> bool:
    return line.endswith("-") and line[-2:-1].isalnum()
