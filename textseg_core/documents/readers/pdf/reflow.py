"""From printed lines to headings and paragraphs, without running heads and page numbers."""

import re
from itertools import pairwise

from textseg_core.documents.assembly import Layout
from textseg_core.documents.document import BlockKind
from textseg_core.documents.lines import ends_sentence
from textseg_core.documents.readers.pdf.hyphens import Hyphens
from textseg_core.documents.readers.pdf.pages import (
    LARGER_TYPE,
    PARAGRAPH_GAP,
    Line,
    find_running_heads,
    size_and_pitch,
)

_BULLET = re.compile(r"[•◦▪‣●■\uf0b7]")
_ENUMERATOR = re.compile(r"(\(?)(\d{1,3}|[a-z])([.)])(?:\s|$)")
_WORD = re.compile(r"[^\W\d]{2,}")
_HEADING_WORDS = 25
_ITEM_LINES = 12
_LONG_ITEM = 400  # characters; a longer one is a numbered paragraph


def reflow(pages: list[list[Line]]) -> Layout:
    """Join each page's lines into paragraphs, headings and list items."""
    running_heads = find_running_heads(pages)
    body = [
        [line for line in page if (n, line) not in running_heads] for n, page in enumerate(pages)
    ]
    if not any(body):
        body, running_heads = pages, set()
    lines = [line for page in body for line in page]
    size, pitch = size_and_pitch(lines)
    hyphens = Hyphens([line.text for line in lines])
    items = _item_openers(lines)

    paragraphs: list[list[tuple[int, Line]]] = []
    for number, page in enumerate(body):
        for line in page:
            last = paragraphs[-1] if paragraphs else []
            above = [other for _, other in last[-2:]]
            if not last or line in items or _opens(above, line, pitch, last[0][1] in items):
                paragraphs.append([])
            paragraphs[-1].append((number, line))

    pieces: list[tuple[str, BlockKind, bool]] = []
    printed = [[line.text for _, line in paragraph] for paragraph in paragraphs]
    marked = [paragraph[0][1] in items for paragraph in paragraphs]
    for index, (paragraph, texts) in enumerate(zip(paragraphs, printed, strict=True)):
        texts[:-1] = [hyphens.run_on(text, after) for text, after in pairwise(texts)]
        text = "".join(texts)
        listed = marked[index] and sum(marked[max(0, index - 1) : index + 2]) > 1
        kind = _kind(text, paragraph[0][1].size / (size or 1), listed)
        pieces.append((text, kind, kind == "item" and bool(pieces) and pieces[-1][1] == "item"))

    layout = Layout.join(pieces, _warnings(pages, running_heads))
    layout.guess_headings = all(kind != "heading" for _, kind, _ in pieces)
    for (offset, _, _), paragraph, texts in zip(layout.blocks, paragraphs, printed, strict=True):
        for (number, _), text in zip(paragraph, texts, strict=True):
            layout.page_starts += [offset] * (number + 1 - len(layout.page_starts))
            offset += len(text)
    return layout


def _item_openers(lines: list[Line]) -> set[Line]:
    """The lines that start list items. A number counts only in sequence with one nearby."""
    openers = {line for line in lines if _BULLET.match(line.text)}
    seen: dict[tuple[str, int], int] = {}
    for index, line in enumerate(lines):
        if match := _ENUMERATOR.match(line.text):
            before, count, after = match.groups()
            style = before + ("1" if count.isdigit() else "a") + after
            value = int(count) if count.isdigit() else ord(count)
            earlier = seen.get((style, value - 1))
            if earlier is not None and index - earlier <= _ITEM_LINES:
                openers |= {lines[earlier], line}
            seen[style, value] = index
    return openers


def _opens(above: list[Line], line: Line, pitch: float, in_item: bool) -> bool:
    """Whether the line starts a paragraph."""
    previous = above[-1]
    step = previous.y - line.y
    small, large = sorted((previous.size, line.size))
    if previous.size > LARGER_TYPE * line.size and _is_words(previous.text):
        return True
    if line.text[0].islower():
        return False
    if large > LARGER_TYPE * small or step > PARAGRAPH_GAP * max(pitch, small):
        return True
    # At the top of a column, the line says nothing of the column before.
    neighbours = [*above, line] if step > 0 else above
    short = previous.right < max(other.right for other in neighbours) - 6 * previous.size
    indented = step > 0 and line.left > previous.left + line.size / 2 and len(above) > 1
    return (in_item and short) or (ends_sentence(previous.text) and (short or indented))


def _kind(text: str, relative_size: float, listed: bool) -> BlockKind:
    if relative_size >= LARGER_TYPE and len(text.split()) <= _HEADING_WORDS and _is_words(text):
        return "heading"
    return "item" if _BULLET.match(text) or (listed and len(text) <= _LONG_ITEM) else "paragraph"


def _is_words(text: str) -> bool:
    """Whether it is words and not a formula, whose tall symbols would pass for a heading."""
    readable = "\N{REPLACEMENT CHARACTER}" not in text[:1] + text[-1:]
    return readable and 2 * sum(map(len, _WORD.findall(text))) > len(text)


def _warnings(pages: list[list[Line]], running_heads: set[tuple[int, Line]]) -> list[str]:
    warnings = []
    if running_heads:
        examples = ", ".join(f"“{line.text[:60]}”" for _, line in sorted(running_heads)[:3])
        warnings.append(f"Left out: running heads and page numbers, such as {examples}.")
    if blank := [str(number) for number, page in enumerate(pages, start=1) if not page]:
        listed = ", ".join(blank[:10]) + (f" and {len(blank) - 10} more" if blank[10:] else "")
        warnings.append(f"These pages have no text layer and may need OCR: {listed}.")
    return warnings
