"""Blocks in Markdown and plain text. The text itself is kept exactly."""

import re

from markdown_it import MarkdownIt
from markdown_it.token import Token

from textseg_core.documents import limits
from textseg_core.documents.assembly import Outline
from textseg_core.documents.document import Kind
from textseg_core.documents.lines import line_starts

_FRONT_MATTER = re.compile(r"---[ \t]*\r?\n\w[\w-]*:.*?\n---[ \t]*(?:\r?\n|$)", re.DOTALL)
_VERBATIM_HTML = re.compile(r"\s*<(?:pre|table|script|style|!--)", re.IGNORECASE)
_KINDS: dict[str, Kind] = {
    "paragraph_open": "paragraph",
    "html_block": "paragraph",
    "heading_open": "heading",
    "fence": "code",
    "code_block": "code",
    "table_open": "table",
}
_LONG_ITEM = 400  # characters
_LISTS = ("bullet_list_open", "ordered_list_open")


def _parser(*disabled: str) -> MarkdownIt:
    parser = MarkdownIt("commonmark", {"maxNesting": 50}).enable("table")
    return parser.disable(["inline", "text_join", "reference", *disabled])


_MARKDOWN = _parser()
# People type fences, lists and `#` headings in plain text too, but indent for other reasons.
_PLAIN = _parser("code", "html_block")


def read_markdown(text: str) -> Outline:
    return Outline(text, _blocks(text, _MARKDOWN))


def read_plain(text: str) -> Outline:
    return Outline(text, _blocks(text, _PLAIN), guess_headings=True)


def _blocks(text: str, parser: MarkdownIt) -> list[tuple[int, Kind, bool]]:
    limits.check_text(text)
    front_matter = _FRONT_MATTER.match(text)
    skipped = front_matter.end() if front_matter else 0
    body = text[skipped:]
    offsets = [*line_starts(body), len(body)]
    blocks: list[tuple[int, Kind, bool]] = [(0, "code", False)] if front_matter else []
    list_start = list_end = 0
    tokens = parser.parse(body)
    for index, token in enumerate(tokens):
        if not token.map:
            continue
        first, last = token.map
        if (
            token.type in _LISTS
            and first >= list_end
            and (parser is _MARKDOWN or _is_list(tokens, index))
        ):
            list_start, list_end = len(blocks), last
        if token.type not in _KINDS or not body[offsets[first] : offsets[last]].strip():
            continue
        kind = _kind(token, last - first)
        listed = first < list_end
        if listed and kind in ("paragraph", "heading"):
            kind = "item"
        blocks.append((skipped + offsets[first], kind, listed and len(blocks) > list_start))
    return blocks


def _is_list(tokens: list[Token], start: int) -> bool:
    """In plain text, a lone, long or spaced-out item is a numbered heading or paragraph."""
    items = 0
    for index in range(start + 1, len(tokens)):
        token = tokens[index]
        if token.level == tokens[start].level:
            break
        items += token.type == "list_item_open"
        if (token.type == "paragraph_open" and not token.hidden) or len(token.content) > _LONG_ITEM:
            return False
    return items > 1


def _kind(token: Token, lines: int) -> Kind:
    if token.type == "html_block" and _VERBATIM_HTML.match(token.content):
        return "code"
    if token.type == "heading_open" and lines > 2:  # a paragraph with a rule right under it
        return "paragraph"
    return _KINDS[token.type]
