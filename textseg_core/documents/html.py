"""Text and blocks from HTML, which is also how DOCX and EPUB are read."""

import re
from collections.abc import Iterable

from lxml import etree

from textseg_core.documents import limits
from textseg_core.documents.assembly import Outline
from textseg_core.documents.document import Kind
from textseg_core.errors import TooLargeError

_HEADINGS = ("h1", "h2", "h3", "h4", "h5", "h6")
_LISTS = ("ul", "ol", "dl")
_BLOCK_TAGS = """address article aside blockquote body caption center dd details div dt fieldset
figcaption figure footer form header hr legend li main p pre section summary table td th tr"""
_BLOCKS = frozenset([*_BLOCK_TAGS.split(), *_HEADINGS, *_LISTS])
_NOT_TEXT = frozenset(["title", "script", "style", "template", "noscript", "select", "rt", "rp"])
_PICTURES = frozenset(["img", "svg", "video", "audio", "canvas", "iframe", "object"])
_LAYOUT_CELL = 1_000  # characters; a table with so long a cell is a page's layout

# Legal in XHTML, but an HTML parser would take the rest of the file for the element's content.
_SELF_CLOSED = re.compile(r"<(title|script|style|textarea|iframe)\b[^<>]*/>", re.IGNORECASE)
# The parser drops whatever follows these; browsers show it.
_PAGE_END = re.compile(r"</(?:body|html)\s*>", re.IGNORECASE)
_SPACES = re.compile(r"[ \t\r\n\f]+")


def read_html(markup: str) -> Outline:
    return read_pages([markup])


def read_pages(pages: Iterable[str]) -> Outline:
    extractor = _Extractor()
    for markup in pages:
        limits.check(len(markup), limits.MAX_MARKUP_BYTES, "bytes of markup")
        limits.check(markup.count("<"), limits.MAX_TAGS, "tags")
        parser = etree.HTMLParser(
            encoding="utf-8", remove_comments=True, remove_pis=True, no_network=True, huge_tree=True
        )
        markup = _PAGE_END.sub("", _SELF_CLOSED.sub("", markup))
        root = etree.fromstring(markup.encode(errors="replace") or b" ", parser)
        if root is not None:
            _check_nesting(root)
            extractor.visit(root)
            extractor.end_block()
    warnings = [f"Left out: {', '.join(sorted(extractor.left_out))}."] if extractor.left_out else []
    return Outline.join(extractor.pieces, warnings)


def _check_nesting(root: etree._Element) -> None:
    depth = 0
    for event, _ in etree.iterwalk(root, events=("start", "end")):
        depth += 1 if event == "start" else -1
        if depth > limits.MAX_NESTING:
            raise TooLargeError(
                f"The markup is nested more than {limits.MAX_NESTING} deep. Save it as plain text."
            )


class _Extractor:
    def __init__(self) -> None:
        self.pieces: list[tuple[str, Kind, bool]] = []
        self.left_out: set[str] = set()
        self._text: list[str] = []
        self._kind: Kind = "paragraph"
        self._list_start: int | None = None  # in `pieces`

    def visit(self, element: etree._Element) -> None:
        tag = element.tag
        if self._skips(element):
            return
        if tag == "br":
            self._text.append("\n" if self._kind in ("paragraph", "code") else " ")
        elif self._kind in ("heading", "code", "table"):
            self._visit_within_block(element)
        elif tag in _BLOCKS:
            self.end_block()
            outer = self._kind, self._list_start
            self._kind = _kind_of(element) or self._kind
            if self._list_start is not None and self._kind == "heading":
                self._kind = "item"
            if tag in _LISTS and self._list_start is None:
                self._list_start = len(self.pieces)
            self._visit_content(element)
            self.end_block()
            self._kind, self._list_start = outer
        else:
            self._visit_content(element)

    def end_block(self) -> None:
        text, self._text = "".join(self._text), []
        if self._kind != "code":
            lines = (_SPACES.sub(" ", line).strip(" |") for line in text.split("\n"))
            text = "\n".join(lines if self._kind == "paragraph" else filter(None, lines))
        if text.strip():
            attached = self._list_start is not None and len(self.pieces) > self._list_start
            self.pieces.append((text.strip("\n"), self._kind, attached))

    def _visit_within_block(self, element: etree._Element) -> None:
        self._visit_content(element)
        if element.tag in ("td", "th"):
            self._text.append(" | ")
        elif element.tag in _BLOCKS:
            ends_line = self._kind == "code" or element.tag in ("tr", "caption")
            self._text.append("\n" if ends_line else " ")

    def _visit_content(self, element: etree._Element) -> None:
        self._add(element.text)
        for child in element:
            self.visit(child)
            self._add(child.tail)

    def _add(self, text: str | None) -> None:
        if text:
            self._text.append(text if self._kind == "code" else _SPACES.sub(" ", text))

    def _skips(self, element: etree._Element) -> bool:
        tag = element.tag
        if tag in _PICTURES:
            self.left_out.add("pictures and other media")
        elif tag == "nav" or element.get("role") == "navigation":
            self.left_out.add("navigation")
        elif tag == "footer" and not list(element.iterancestors("article", "main", "blockquote")):
            self.left_out.add("the page's footer")
        elif element.get("hidden") is not None:
            self.left_out.add("hidden text")
        else:
            return tag in _NOT_TEXT
        return True


def _kind_of(element: etree._Element) -> Kind | None:
    if element.tag in _HEADINGS:
        return "heading"
    if element.tag in _LISTS:
        return "item"
    if element.tag == "pre":
        return "code"
    if element.tag == "table" and not _is_layout(element):
        return "table"
    return None


def _is_layout(table: etree._Element) -> bool:
    return next(table.iter(*_HEADINGS), None) is not None or any(
        sum(map(len, cell.itertext())) > _LAYOUT_CELL for cell in table.iter("td")
    )
