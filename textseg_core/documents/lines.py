"""What the line breaks within a run of text mean: wrapping, a sentence end or a paragraph end."""

import re
from collections.abc import Iterable
from itertools import pairwise

from textseg_core.documents.sentences import SENTENCE_END, sentence_starts
from textseg_core.documents.windows import UNSPACED

LINE_BREAK = re.compile(r"\r\n|\r|\n")
_SENTENCE_END = re.compile(SENTENCE_END + r"""(?:["'”’“»«」』）)\]]|\s»)*$|[Ͱ-Ͽ]{2}[;\u037e]$""")
_CONTINUING_MARKS = (",", "-", "，", "、", "،")

_WIDEST_WRAP = 200
_FULL_LINE = 0.75  # of the width; proportional fonts and hyphenation leave a ragged edge
_PARAGRAPH_A_LINE = 1.3  # sentences a line, on average


def line_starts(text: str) -> list[int]:
    return [0, *(match.end() for match in LINE_BREAK.finditer(text))]


def wrap_width(runs: Iterable[str]) -> int | None:
    """The width that these runs of lines are hard-wrapped at, if they are."""
    blocks = [_lines(run) for run in runs if _has_lines(run)]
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


def split_paragraphs(
    text: str, document_width: int | None, language: str = "en"
) -> list[list[int]]:
    """The sentence starts of each paragraph in a run of lines."""
    if not _has_lines(text):
        return [sentence_starts(text, language)]
    lines = _lines(text)
    edges = pairwise([*line_starts(text), len(text)])
    offsets = [0, *[start for start, end in edges if text[start:end].strip()][1:]]
    unfinished = [not ends_sentence(line) for line in lines[:-1]]
    width = wrap_width([text]) or document_width
    wraps = [width is not None and _is_full(*pair, width) for pair in pairwise(lines)]
    punctuated = not all(unfinished) or ends_sentence(lines[-1])

    runs = [0]
    for index, (line, following) in enumerate(pairwise(lines)):
        goes_on = punctuated and (following[0].islower() or line.endswith(_CONTINUING_MARKS))
        if unfinished[index] and not wraps[index] and not goes_on:
            runs.append(offsets[index + 1])
    starts = [
        start + inner
        for start, end in pairwise([*runs, len(text)])
        for inner in sentence_starts(text[start:end], language)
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


def _has_lines(text: str) -> bool:
    """Whether more than one line has something on it."""
    inner = text.strip()
    return "\n" in inner or "\r" in inner


def _lines(text: str) -> list[str]:
    lines = text.replace("\r", "\n").split("\n")
    return list(filter(None, map(str.strip, lines)))


def _is_full(line: str, following: str, width: int) -> bool:
    """Whether the line may have ended only because the next word did not fit."""
    # A script without spaces wraps after any character.
    word = following[0] if UNSPACED.match(following) else following.split(maxsplit=1)[0]
    return len(line) + 1 + len(word) > _FULL_LINE * width
