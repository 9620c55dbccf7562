"""A segmentation as Markdown: the text, with a heading for each segment that lacks one."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from itertools import pairwise

from textseg_core.documents.document import Block
from textseg_core.documents.markup import Markup, heading_words, markup_of
from textseg_core.documents.readers.markdown import FRONT_MATTER
from textseg_core.segmentation.results import Segmentation

_INLINE_SIGN = re.compile(r"[\\`*_\[\]<>#&~]")
_LINE_SIGN = re.compile(r"^ *(?:\d+(?=[.)]\s)|(?=[-+=|]))", re.MULTILINE)
_LIST_MARKER = re.compile(r" *(?:[-*+]|\d+[.)]) ")
_BACKTICKS = re.compile(r"`+")
_FENCED = re.compile(r"---|.*(?:```|~~~)")
_INDENT = re.compile(r"^(?: {4}|\t)[ \t]*", re.MULTILINE)
_CODE_SPAN_OR_LOOKALIKE = re.compile(
    r"(`[^`\n]+`)|<(?=[/!?]|[A-Za-z][\w-]*[\s/>])|^ *(?=```|~~~|[-=]{1,2}\s*$)", re.MULTILINE
)


def write_markdown(result: Segmentation) -> str:
    markup = markup_of(result.analysis.document)
    parts: list[str] = []
    for block, start, end, label in _pieces(result, markup):
        piece = result.text[start:end]
        if markup != "markdown":
            piece = _convert(piece, block, markup, opens_block=start == block.start)
        if parts and (label or markup != "markdown"):
            parts[-1] = parts[-1].rstrip() + ("\n" if block.attached and not label else "\n\n")
        parts.append(f"{_heading(label)}\n\n{piece}" if label else piece)
    return "".join(parts).rstrip() + "\n" if parts else ""


def _pieces(result: Segmentation, markup: Markup) -> Iterator[tuple[Block, int, int, str]]:
    """The blocks, divided where segments start, each with the label to put above it.

    A heading would break code, a table or front matter, so it waits for the block after.
    """
    labels = {segment.start: segment.label for segment in result.segments}
    starts = list(labels)
    has_front_matter = markup != "extracted" and FRONT_MATTER.match(result.text)
    waiting = ""
    for block in result.analysis.document.blocks:
        inner = starts[bisect_right(starts, block.start) : bisect_left(starts, block.end)]
        label, waiting = labels.get(block.start, waiting), ""
        if has_front_matter and block.start == 0:
            label, waiting = "", label
        if block.is_prose:
            for start, end in pairwise([block.start, *inner, block.end]):
                yield block, start, end, labels.get(start, label)
        else:
            yield block, block.start, block.end, "" if block.kind == "heading" else label
            waiting = labels[inner[-1]] if inner else waiting


def _convert(text: str, block: Block, markup: Markup, opens_block: bool) -> str:
    """Markdown that shows a block of another format as it was."""
    text = "\n".join(text.splitlines()).strip("\n").rstrip()
    if block.kind == "heading":
        is_marked = markup == "plain" and text.startswith("#")
        return _protect(text) if is_marked else _heading(heading_words(text, markup))
    if markup == "plain" and block.kind != "code":
        return _protect(text if block.kind == "item" else _INDENT.sub("", text))
    if markup == "plain" and _FENCED.match(text):
        return text
    if block.kind == "code":
        fence = "`" * max(3, 1 + max(map(len, _BACKTICKS.findall(text)), default=0))
        return f"{fence}\n{text}\n{fence}"
    if block.kind == "table":
        return _table(text)
    if block.kind == "item" and opens_block:
        marker = _LIST_MARKER.match(text)
        return marker[0] + _escape(text[marker.end() :]) if marker else "- " + _escape(text)
    return _escape(text)


def _heading(words: str) -> str:
    return "## " + _INLINE_SIGN.sub(r"\\\g<0>", " ".join(words.split()))


def _table(text: str) -> str:
    rows = [_INLINE_SIGN.sub(r"\\\g<0>", row) for row in text.splitlines()]
    bars = max(row.count("|") for row in rows)
    rows.insert(1, " | ".join(["---"] * (bars + 1)))
    return "\n".join(f"| {row} |" + " |" * (bars - row.count("|")) for row in rows)


def _escape(text: str) -> str:
    return _LINE_SIGN.sub(r"\g<0>\\", _INLINE_SIGN.sub(r"\\\g<0>", text))


def _protect(text: str) -> str:
    """Plain text keeps the Markdown typed in it, but not tags, stray fences or a signature's --."""
    return _CODE_SPAN_OR_LOOKALIKE.sub(lambda match: match[1] or "\\" + match[0].strip(), text)
