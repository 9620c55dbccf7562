"""What the line breaks within a run of text mean: wrapping, a sentence end or a paragraph end."""

import re
from itertools import pairwise

from textseg_core.documents.sentences import sentence_starts

LINE_BREAK = re.compile(r"\r\n|\r|\n")
SENTENCE_END = re.compile(r"""[.!?…。！？।؟]["'”’»」)\]*_]*$""")

_WIDEST_WRAP = 200
_FULL_LINE = 0.75  # of the width; proportional fonts and hyphenation leave a ragged edge
_PARAGRAPH_A_LINE = 1.3  # sentences a line, on average


def line_starts(text: str) -> list[int]:
    return [0, *(match.end() for match in LINE_BREAK.finditer(text))]


def split_paragraphs(text: str) -> list[list[int]]:
    """The sentence starts of each paragraph in a run of lines."""
    offsets = [
        start for start, end in pairwise([*line_starts(text), len(text)]) if text[start:end].strip()
    ]
    if len(offsets) < 2:
        return [sentence_starts(text)]
    offsets[0] = 0
    lines = [text[start:end].strip() for start, end in pairwise([*offsets, len(text)])]
    unfinished = [not ends_sentence(line) for line in lines[:-1]]
    wraps = _wraps(lines, unfinished)
    punctuated = not all(unfinished) or ends_sentence(lines[-1])

    runs = [0]
    for index, (line, following) in enumerate(pairwise(lines)):
        goes_on = punctuated and (following[0].islower() or line.endswith((",", "-")))
        if unfinished[index] and not wraps[index] and not goes_on:
            runs.append(offsets[index + 1])
    starts = [
        start + inner
        for start, end in pairwise([*runs, len(text)])
        for inner in sentence_starts(text[start:end])
    ]

    if not any(wraps) and len(starts) < _PARAGRAPH_A_LINE * len(lines):
        return [starts]
    # A sentence's start is past the line's indentation, and a run's is before it.
    line_of = {
        offset: start
        for (start, end), wrapped in zip(pairwise([*offsets[1:], len(text)]), wraps, strict=True)
        for offset in (start, end - len(text[start:end].lstrip()))
        if not wrapped
    }
    paragraphs = [[0]]
    for start in starts[1:]:
        if start in line_of:
            paragraphs.append([line_of[start]])
        else:
            paragraphs[-1].append(start)
    return paragraphs


def ends_sentence(line: str) -> bool:
    return bool(SENTENCE_END.search(line[-8:]))


def _wraps(lines: list[str], unfinished: list[bool]) -> list[bool]:
    """For each break, whether it is there only because the next word did not fit."""
    # Not the longest line: a wrapper lets an address run over.
    width = sorted(map(len, lines))[len(lines) * 9 // 10]
    full = [
        len(line) + 1 + len(following.split(maxsplit=1)[0]) > _FULL_LINE * width
        for line, following in pairwise(lines)
    ]
    evidence = sum(a and b for a, b in zip(full, unfinished, strict=True))
    wrapped = width <= _WIDEST_WRAP and evidence >= max(len(full) / 3, 0.7 * sum(unfinished))
    return full if wrapped else [False] * len(full)
