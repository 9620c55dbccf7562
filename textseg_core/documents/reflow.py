"""From printed lines to headings and paragraphs, without running heads and page numbers."""

import re
from collections import Counter
from itertools import pairwise
from statistics import median
from typing import NamedTuple

from textseg_core.documents.assembly import Outline
from textseg_core.documents.document import Kind
from textseg_core.documents.lines import ends_sentence

_PAGE_NUMBER = re.compile(r"(?:page )?[-–— ]*(?:\d{1,4}|[ivx]{1,6})(?: ?(?:of|/) ?\d+)?[-–— ]*")
_DIGITS = re.compile(r"\d+")
_BULLET = re.compile(r"[•◦▪‣●■\uf0b7]")
_COMPOUND = re.compile(r"\b\w+-\w+")
_WORD = re.compile(r"[^\W\d]{2,}")
_NEARBY_PAGES = 4
_HEADING_SIZE = 1.15  # times the body's
_HEADING_WORDS = 25


class Line(NamedTuple):
    """Positions are in points, from the bottom left."""

    text: str
    left: float
    right: float
    y: float
    size: float


def reflow(pages: list[list[Line]]) -> Outline:
    furniture = _furniture(pages)
    body = [[line for line in page if (n, line) not in furniture] for n, page in enumerate(pages)]
    if not any(body):
        body, furniture = pages, set()
    lines = [line for page in body for line in page]
    size = median(line.size for line in lines for _ in range(1 + len(line.text) // 20))
    steps = [a.y - b.y for a, b in pairwise(lines) if a.y - b.y > size / 2]
    pitch = sorted(steps)[len(steps) // 4] if steps else size
    compounds = {word.lower() for line in lines for word in _COMPOUND.findall(line.text)}

    paragraphs: list[list[tuple[int, Line]]] = []
    for number, page in enumerate(body):
        for line in page:
            if not paragraphs or _opens_paragraph([p for _, p in paragraphs[-1][-2:]], line, pitch):
                paragraphs.append([])
            paragraphs[-1].append((number, line))

    pieces: list[tuple[str, Kind, bool]] = []
    printed = [[line.text for _, line in paragraph] for paragraph in paragraphs]
    for paragraph, texts in zip(paragraphs, printed, strict=True):
        texts[:-1] = [_run_on(text, after, compounds) for text, after in pairwise(texts)]
        text = "".join(texts)
        kind = _kind(text, paragraph[0][1].size / (size or 1))
        pieces.append((text, kind, kind == "item" and bool(pieces) and pieces[-1][1] == "item"))

    outline = Outline.join(pieces, _warnings(pages, furniture))
    outline.guess_headings = all(kind != "heading" for _, kind, _ in pieces)
    for (offset, _, _), paragraph, texts in zip(outline.blocks, paragraphs, printed, strict=True):
        for (number, _), text in zip(paragraph, texts, strict=True):
            outline.page_starts += [offset] * (number + 1 - len(outline.page_starts))
            offset += len(text)
    return outline


def _furniture(pages: list[list[Line]]) -> set[tuple[int, Line]]:
    """Top and bottom lines that are a bare number, or recur in that place on pages nearby."""
    by_height = [sorted(page, key=lambda line: line.y) for page in pages]
    margins = [{line: _pattern(line) for line in page[:2] + page[-2:]} for page in by_height]
    found = set()
    for number, margin in enumerate(margins):
        nearby = margins[max(0, number - _NEARBY_PAGES) : number + _NEARBY_PAGES + 1]
        uses = Counter(key for other in nearby for key in set(other.values()))
        for line, key in margin.items():
            outermost = line in (by_height[number][0], by_height[number][-1])
            recurs = uses[key] >= (2 if len(pages) == 2 else 3)
            if recurs or (outermost and _PAGE_NUMBER.fullmatch(line.text.lower())):
                found.add((number, line))
    return found


def _pattern(line: Line) -> tuple[str, int]:
    """A running head may hold the page number. Sentences that differ in a number are content."""
    text = line.text if ends_sentence(line.text) else _DIGITS.sub("0", line.text)
    return text, round(line.y / 4)


def _opens_paragraph(above: list[Line], line: Line, pitch: float) -> bool:
    previous = above[-1]
    step = previous.y - line.y
    small, large = sorted((previous.size, line.size))
    if _BULLET.match(line.text) or (
        previous.size > _HEADING_SIZE * line.size and _is_words(previous.text)
    ):
        return True
    if line.text[0].islower():
        return False
    if large > _HEADING_SIZE * small or step > 1.35 * max(pitch, small):
        return True
    # At the top of a column, the line says nothing of the column before.
    neighbours = [*above, line] if step > 0 else above
    short = previous.right < max(other.right for other in neighbours) - 6 * previous.size
    indented = step > 0 and line.left > previous.left + line.size / 2 and len(above) > 1
    return ends_sentence(previous.text) and (short or indented)


def _kind(text: str, relative_size: float) -> Kind:
    if relative_size >= _HEADING_SIZE and len(text.split()) <= _HEADING_WORDS and _is_words(text):
        return "heading"
    return "item" if _BULLET.match(text) else "paragraph"


def _is_words(text: str) -> bool:
    """As opposed to a formula, whose tall symbols would pass for a heading."""
    readable = "\N{REPLACEMENT CHARACTER}" not in text[:1] + text[-1:]
    return readable and 2 * sum(map(len, _WORD.findall(text))) > len(text)


def _run_on(text: str, following: str, compounds: set[str]) -> str:
    """A line as it reads when the next follows at once, even from another page or column.

    A hyphen at its end stays if the document writes that word with one elsewhere.
    """
    if not (text.endswith("-") and text[-2:-1].isalnum()):
        return text + " "
    word = (text.split()[-1] + following.split()[0]).lower().strip(".,;:!?()")
    divided = text[-2].isalpha() and following[0].islower() and word not in compounds
    return text[:-1] if divided else text


def _warnings(pages: list[list[Line]], furniture: set[tuple[int, Line]]) -> list[str]:
    warnings = []
    if furniture:
        examples = ", ".join(f"“{line.text[:60]}”" for _, line in sorted(furniture)[:3])
        warnings.append(f"Left out: running heads and page numbers, such as {examples}.")
    if blank := [str(number) for number, page in enumerate(pages, start=1) if not page]:
        listed = ", ".join(blank[:10]) + (f" and {len(blank) - 10} more" if blank[10:] else "")
        warnings.append(f"These pages have no text layer and may need OCR: {listed}.")
    return warnings
