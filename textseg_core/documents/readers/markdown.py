"""Blocks in Markdown and plain text. The text itself is kept exactly."""

import re

from markdown_it import MarkdownIt
from markdown_it.token import Token

from textseg_core.documents import limits
from textseg_core.documents.assembly import Layout
from textseg_core.documents.document import BlockKind
from textseg_core.documents.lines import line_starts
from textseg_core.documents.readers.plain import hide_false_markup

FRONT_MATTER = re.compile(r"---[ \t]*\r?\n\w[\w-]*:.*?\n---[ \t]*(?:\r?\n|$)", re.DOTALL)
HTML_HEADING = re.compile(
    r"(?:\s*<[^<>]*>){0,5}?\s*<h[1-6]\b.{0,1000}?</h[1-6]>(?:\s*</\w+>)*\s*",
    re.DOTALL | re.IGNORECASE,
)
_NO_BREAK_AFTER_MARKER = re.compile(r"\xa0(?<=[#*+.)-].)")
_VERBATIM_HTML = re.compile(r"\s*<(?:pre|table|script|style|!--)", re.IGNORECASE)
_KINDS: dict[str, BlockKind] = {
    "paragraph_open": "paragraph",
    "html_block": "paragraph",
    "heading_open": "heading",
    "fence": "code",
    "code_block": "code",
    "table_open": "table",
}
_MAYBE_MARKUP = re.compile(r"\n(?:[-+*_=#>~`:]|[^\S\n]|\d+[.)])")
_BLANK_LINES = re.compile(r"\n\n+")
_LONG_ITEM = 400  # characters
_LISTS = ("bullet_list_open", "ordered_list_open")


def _parser(*disabled: str) -> MarkdownIt:
    parser = MarkdownIt("commonmark", {"maxNesting": 50}).enable("table")
    return parser.disable(["inline", "text_join", "reference", *disabled])


_MARKDOWN = _parser()
# People type fences, lists and `#` headings in plain text too, but indent for other reasons.
_PLAIN = _parser("code", "html_block")


def read_markdown(text: str) -> Layout:
    """The blocks that CommonMark finds, and tables."""
    return _read(text, _MARKDOWN)


def read_plain(text: str) -> Layout:
    """As `read_markdown`, for only the Markdown that people type in plain text."""
    limits.check_text(text)
    if "|" in text or "\r" in text or _MAYBE_MARKUP.search(f"\n{text}"):
        return _read(text, _PLAIN)
    # The parser would find the same paragraphs, in as long as the model takes to read them.
    starts = [len(text) - len(text.lstrip("\n")), *(m.end() for m in _BLANK_LINES.finditer(text))]
    blocks: list[tuple[int, BlockKind, bool]] = [
        (start, "paragraph", False) for start in dict.fromkeys(starts) if start < len(text)
    ]
    return Layout(text, blocks, guess_headings=True)


def _read(text: str, parser: MarkdownIt) -> Layout:
    limits.check_text(text)
    front_matter = FRONT_MATTER.match(text)
    skipped = front_matter.end() if front_matter else 0
    body = _NO_BREAK_AFTER_MARKER.sub(" ", text[skipped:])
    offsets = [*line_starts(body), len(body)]
    blocks: list[tuple[int, BlockKind, bool]] = [(0, "code", False)] if front_matter else []
    list_start = list_end = 0
    warnings = []
    tokens = parser.parse(hide_false_markup(body) if parser is _PLAIN else body)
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
        start, end = skipped + offsets[first], skipped + offsets[last]
        is_html = token.type == "html_block" and kind == "paragraph"
        if is_html and (heading := HTML_HEADING.match(text, start, end)):
            blocks.append((start, "heading", False))
            start = heading.end()
        if start < end:
            blocks.append((start, kind, listed and len(blocks) > list_start))
        if token.type == "fence" and end == len(text) and _is_unclosed(token, text[start:]):
            line = len(line_starts(text[:start]))
            warnings.append(f"The code fence on line {line} is never closed, so the rest is code.")
    return Layout(text, blocks, warnings, guess_headings=parser is _PLAIN)


def _is_unclosed(fence: Token, source: str) -> bool:
    return not source.rstrip().endswith(fence.markup)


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


def _kind(token: Token, lines: int) -> BlockKind:
    if token.type == "html_block" and _VERBATIM_HTML.match(token.content):
        return "code"
    if token.type == "heading_open" and lines > 2:  # a paragraph with a rule right under it
        return "paragraph"
    return _KINDS[token.type]
