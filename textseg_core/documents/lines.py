"""What the line breaks within a run of text mean: wrapping, a sentence end or a paragraph end."""

import re
from collections.abc import Iterable
from itertools import pairwise

from textseg_core.documents.sentences import SENTENCE_END, sentence_starts

LINE_BREAK = re.compile(r"\r\n|\r|\n")
_SENTENCE_END = re.compile(SENTENCE_END + r"""["'”’»」)\]]*$""")

_WIDEST_WRAP = 200
_FULL_LINE = 0.75  # of the width; proportional fonts and hyphenation leave a ragged edge
_PARAGRAPH_A_LINE = 1.3  # sentences a line, on average


def line_starts(text: str) -> list[int]:
    return [0, *(match.end() for match in LINE_BREAK.finditer(text))]


def wrap_width(runs: Iterable[str]) -> int | None:
    """The width that these runs of lines are hard-wrapped at, if they are."""
    blocks = [lines for run in runs if len(lines := _lines(run)) > 1]
    if not blocks:
        return None
    # Not the longest line: a wrapper lets an address run over.
    lengths = sorted(len(line) for lines in blocks for line in lines)
    width = lengths[len(lengths) * 9 // 10]
    breaks = [pair for lines in blocks for pair in pairwise(lines)]
    unfinished = [pair for pair in breaks if not ends_sentence(pair[0])]
    evidence = sum(_is_full(*pair, width) for pair in unfinished)
    wrapped = width <= _WIDEST_WRAP and evidence >= max(len(breaks) / 3, 0.7 * len(unfinished))
    return width if wrapped else None


def split_paragraphs(text: str, document_width: int | None) -> list[list[int]]:
    """The sentence starts of each paragraph in a run of lines."""
    lines = _lines(text)
    if len(lines) < 2:
        return [sentence_starts(text)]
    edges = pairwise([*line_starts(text), len(text)])
    offsets = [0, *[start for start, end in edges if text[start:end].strip()][1:]]
    unfinished = [not ends_sentence(line) for line in lines[:-1]]
    width = wrap_width([text]) or document_width
    wraps = [width is not None and _is_full(*pair, width) for pair in pairwise(lines)]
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

    if width is None and len(starts) < _PARAGRAPH_A_LINE * len(lines):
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
    return bool(_SENTENCE_END.search(line[-32:]))


def _lines(text: str) -> list[str]:
    return [line for line in map(str.strip, LINE_BREAK.split(text)) if line]


def _is_full(line: str, following: str, width: int) -> bool:
    """Whether the line may have ended only because the next word did not fit."""
    return len(line) + 1 + len(following.split(maxsplit=1)[0]) > _FULL_LINE * width
