"""Text and blocks from HTML, which is also how DOCX and EPUB are read."""

import re
from collections.abc import Iterable, Mapping

from lxml import etree

from textseg_core.documents import limits
from textseg_core.documents.assembly import Layout
from textseg_core.documents.document import BlockKind
from textseg_core.documents.readers.notation import formula, item_numbers, local_name, script
from textseg_core.errors import TooLargeError

_HEADINGS = ("h1", "h2", "h3", "h4", "h5", "h6")
_LISTS = ("ul", "ol", "dl")
_CELLS = ("td", "th")
_BLOCK_TAGS = """address article aside blockquote body caption center dd details div dt fieldset
figcaption figure footer form header hr legend li main p pre section summary table td th tr"""
_BLOCKS = frozenset([*_BLOCK_TAGS.split(), *_HEADINGS, *_LISTS])
_NOT_TEXT = frozenset(["title", "script", "style", "template", "rp"])
_UNREAD = {
    **dict.fromkeys(["del", "s", "strike"], "struck-out text"),
    "noscript": "text for browsers without scripts",
    "select": "drop-down lists",
    "rt": "ruby readings",
}
_PICTURES = frozenset(["img", "svg", "video", "audio", "canvas", "iframe", "object"])
_LAYOUT_CELL = 1_000  # characters; a table with so long a cell is a page's layout
_TITLE_WORDS = 10

# Legal in XHTML, but an HTML parser would take the rest of the file for the element's content.
_SELF_CLOSED = re.compile(r"<(title|script|style|textarea|iframe)\b[^<>]*/>", re.IGNORECASE)
# The parser drops whatever follows these; browsers show it.
_PAGE_END = re.compile(r"</(?:body|html)\s*>", re.IGNORECASE)
_SPACES = re.compile(r"[ \t\r\n\f]+")
_HIDDEN = re.compile(r"(?<![\w-])(?:display\s*:\s*none|visibility\s*:\s*hidden)", re.IGNORECASE)
_UNNUMBERED = re.compile(r"list-style(?:-type)?\s*:\s*none", re.IGNORECASE)


def read_html(markup: str) -> Layout:
    """The text that a browser shows, less the navigation and the page's footer."""
    return read_pages([(markup, {})])


def read_pages(pages: Iterable[tuple[str, Mapping[str, str]]]) -> Layout:
    """Each page has the titles of its chapters by anchor, "" being its top.

    They are used if it has no headings. An empty title marks a start whose title is unknown.
    """
    extractor = _Extractor()
    for markup, titles in pages:
        limits.check(len(markup), limits.MAX_MARKUP_BYTES, "bytes of markup")
        limits.check(markup.count("<"), limits.MAX_TAGS, "tags")
        parser = etree.HTMLParser(
            encoding="utf-8", remove_comments=True, remove_pis=True, no_network=True, huge_tree=True
        )
        markup = _PAGE_END.sub("", _SELF_CLOSED.sub("", markup))
        root = etree.fromstring(markup.encode(errors="replace") or b" ", parser)
        if root is not None:
            _check_nesting(root)
            extractor.read(root, titles if next(root.iter(*_HEADINGS), None) is None else {})
    warnings = [f"Left out: {', '.join(sorted(extractor.left_out))}."] if extractor.left_out else []
    layout = Layout.join(extractor.pieces, warnings)
    layout.depths = {layout.blocks[index][0]: depth for index, depth in extractor.depths.items()}
    return layout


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
        self.pieces: list[tuple[str, BlockKind, bool]] = []
        self.depths: dict[int, int] = {}  # of headings, by index in `pieces`
        self.left_out: set[str] = set()
        self._text: list[str] = []
        self._kind: BlockKind = "paragraph"
        self._list_start: int | None = None  # in `pieces`
        self._numbers: dict[etree._Element, str] = {}
        self._number = ""  # waits for its item's first text, which may be in a block of its own
        self._titles: Mapping[str, str] = {}
        self._title: str | None = None  # waits for its chapter's first block

    def read(self, root: etree._Element, titles: Mapping[str, str]) -> None:
        self._titles, self._title = titles, titles.get("")
        self._visit(root)
        self._end_block()

    def _visit(self, element: etree._Element) -> None:
        tag = element.tag
        if self._skips(element):
            return
        if tag == "ol" and not _UNNUMBERED.search(element.get("style", "")):
            self._numbers.update(item_numbers(element))
        if tag == "br":
            self._text.append("\n" if self._kind in ("paragraph", "code") else " ")
        elif local_name(element) == "math":
            self._add(formula(element))
        elif tag in ("sup", "sub") and next(element.iterdescendants(*_BLOCKS), None) is None:
            self._visit_script(element)
        elif self._kind in ("heading", "code", "table"):
            self._visit_within_block(element)
        elif tag in _BLOCKS:
            self._end_block()
            outer = self._kind, self._list_start
            self._kind = _kind_of(element) or self._kind
            if self._list_start is not None and self._kind == "heading":
                self._kind = "item"
            if tag in _LISTS and self._list_start is None:
                self._list_start = len(self.pieces)
            count = len(self.pieces)
            self._visit_content(element)
            self._end_block()
            if self._kind == "heading" and len(self.pieces) > count:
                self.depths[len(self.pieces) - 1] = 1 + _HEADINGS.index(tag)
            self._kind, self._list_start = outer
        else:
            self._visit_content(element)

    def _end_block(self) -> None:
        text, self._text = "".join(self._text), []
        if self._kind != "code":
            lines = [_SPACES.sub(" ", line).strip(" ") for line in text.split("\n")]
            if self._kind == "table":
                lines = [row for row in lines if row.replace("|", "").strip()]
            text = "\n".join(lines)
        if not text.strip():
            return
        text, kind = text.strip("\n"), self._kind
        attached = self._list_start is not None and len(self.pieces) > self._list_start
        if self._title is not None and not attached:
            if kind == "paragraph" and _is_title(text, self._title):
                kind = "heading"
            elif self._title:
                self.pieces.append((self._title, "heading", False))
        self._title = None
        self.pieces.append((text, kind, attached))

    def _visit_script(self, element: etree._Element) -> None:
        start = len(self._text)
        number, self._number = self._number, ""
        self._visit_content(element)
        self._text[start:] = [number, script("".join(self._text[start:]), element.tag)]

    def _visit_within_block(self, element: etree._Element) -> None:
        if element.tag in _CELLS and any(
            other.tag in _CELLS for other in element.itersiblings(preceding=True)
        ):
            self._text.append(" | ")
        self._visit_content(element)
        if element.tag in _BLOCKS:
            ends_line = self._kind == "code" or element.tag in ("tr", "caption")
            self._text.append("\n" if ends_line else " ")

    def _visit_content(self, element: etree._Element) -> None:
        if (anchor := element.get("id")) and anchor in self._titles:
            self._title = self._titles[anchor]
        if number := self._numbers.pop(element, ""):
            self._number += f"{number}. "
        self._add(element.text)
        for child in element:
            self._visit(child)
            self._add(child.tail)
        if number:
            self._number = ""

    def _add(self, text: str | None) -> None:
        if not text:
            return
        if self._number and text.strip():
            text, self._number = self._number + text, ""
        self._text.append(text if self._kind == "code" else _SPACES.sub(" ", text))

    def _skips(self, element: etree._Element) -> bool:
        tag = element.tag
        if tag in _PICTURES:
            self.left_out.add("pictures and other media")
        elif tag == "nav" or element.get("role") == "navigation":
            self.left_out.add("navigation")
        elif tag == "footer" and not list(element.iterancestors("article", "main", "blockquote")):
            self.left_out.add("the page's footer")
        elif element.get("hidden") is not None or _HIDDEN.search(element.get("style", "")):
            self.left_out.add("hidden text")
        elif tag in _UNREAD:
            if any(text.strip() for text in element.itertext()):
                self.left_out.add(_UNREAD[tag])
        else:
            return tag in _NOT_TEXT
        return True


def _is_title(text: str, listed_title: str) -> bool:
    words = text.split()
    if " ".join(words).casefold() == listed_title.casefold():
        return True
    return len(words) <= _TITLE_WORDS and text[-1].isalnum() and not text[0].islower()


def _kind_of(element: etree._Element) -> BlockKind | None:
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
