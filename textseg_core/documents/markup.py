"""What in a document's text is markup, and a heading's words without it."""

import re
from typing import Literal

from markdown_it import MarkdownIt

from textseg_core.documents.document import Document
from textseg_core.documents.readers.markdown import HTML_HEADING

# Plain text may hold some Markdown. In text extracted from another format, every sign is literal.
Markup = Literal["markdown", "plain", "extracted"]

_HASHES = re.compile(r"^[\s>]*#{1,6}(?:\s|$)|\s#+\s*$")
_RULE = re.compile(r"^[ \t>]*(?:=+|-+|~{3,})[ \t]*$", re.MULTILINE)
_DEFINITION = re.compile(r"\n *\[[^\[\]]+\]:.*", re.DOTALL)
_ANCHOR_OR_NOTE = re.compile(r"\{#[^{}]*\}|\[\^[^\[\]]*\]|\[#\]\([^()]*\)")
_REFERENCE = re.compile(r"(?<=\])\[[^\[\]]*\]")
_INLINE = MarkdownIt("commonmark").enable("strikethrough")


def markup_of(document: Document) -> Markup:
    """Which of the document's signs are markup, by the format that it was read from."""
    if document.format in (".md", ".markdown"):
        return "markdown"
    return "plain" if document.format == ".txt" else "extracted"


def heading_words(heading: str, markup: Markup) -> str:
    """A heading as a reader sees it, without hashes, links or emphasis."""
    if markup != "extracted":
        lines = "\n".join(heading.splitlines())
        if _HASHES.match(lines) or _RULE.search(lines) or HTML_HEADING.match(lines):
            heading = _rendered(_HASHES.sub("", _DEFINITION.sub("", _RULE.sub("", lines))))
    return heading.strip().strip("¶")  # the permalink that documentation tools add


def _rendered(inline: str) -> str:
    # The definitions are elsewhere in the file, so a reference is read as a link to nowhere.
    inline = _REFERENCE.sub("()", _ANCHOR_OR_NOTE.sub("", " ".join(inline.split())))
    tokens = _INLINE.parseInline(inline.replace("<br", " <br"))[0].children or []
    words = "".join(token.content for token in tokens if token.type in ("text", "code_inline"))
    return words.strip() or " ".join(token.content for token in tokens if token.type == "image")
