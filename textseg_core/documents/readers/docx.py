"""DOCX, by way of HTML."""

import io
import re
from zipfile import ZipFile

import mammoth
from lxml import etree

from textseg_core.documents.assembly import Layout
from textseg_core.documents.readers.archives import check_markup, open_archive, parse_xml
from textseg_core.documents.readers.html import read_html

_STYLE_MAP = "p[style-name='Title'] => h1:fresh"
_UNREAD_PARTS = {
    "word/comments.xml": "comments",
    "word/header": "page headers",
    "word/footer": "page footers",
}
_UNREAD_ELEMENTS = {"oMath": "equations", "altChunk": "embedded documents"}
_TEXT_PARTS = ("word/document", "word/footnotes", "word/endnotes")
# mammoth drops these elements with the text inside them, or knows them by another name.
_WRAPPERS = ("fldSimple", "dir", "bdo", "ruby", "rubyBase")
_SYNONYMS = {"cr": "br", "ptab": "tab"}
_NEEDS_REPAIR = re.compile(rf"<\w+:(?:{'|'.join([*_WRAPPERS, *_SYNONYMS])}|vanish)\b".encode())
_NOTE_BACKLINK = re.compile(r'<a href="#(?:foot|end)note-ref-\d+">↑</a>')
# mammoth restarts a list after each interruption, so its numbers may not be the author's.
_NUMBERED_LIST = re.compile(r'<ol>(?!<li id="(?:foot|end)note-)')


def read_docx(content: bytes) -> Layout:
    """The text that Word shows, with tracked changes accepted."""
    with open_archive(content, "DOCX") as archive:
        names = [name for name in archive.namelist() if name.endswith((".xml", ".rels"))]
        check_markup(archive, names)
        parts = {name: archive.read(name) for name in names}
        left_out = {
            what
            for name, part in parts.items()
            for prefix, what in _UNREAD_PARTS.items()
            if name.startswith(prefix) and b"</w:t>" in part
        }
        converted = mammoth.convert_to_html(
            _repaired(parts, left_out),
            style_map=_STYLE_MAP,
            include_embedded_style_map=False,
            convert_image=mammoth.images.img_element(lambda image: {}),
        )
    markup = _NOTE_BACKLINK.sub("", converted.value)
    markup, numbered = _NUMBERED_LIST.subn('<ol style="list-style: none">', markup)
    if numbered:
        left_out.add("automatic list numbers")
    for element, what in _UNREAD_ELEMENTS.items():
        if any(element in message.message for message in converted.messages):
            left_out.add(what)
    layout = read_html(markup)
    if left_out:
        layout.warnings.append(f"Left out: {', '.join(sorted(left_out))}.")
    # Many people make a heading with bold type rather than a style.
    layout.guess_headings = all(kind != "heading" for _, kind, _ in layout.blocks)
    return layout


def _repaired(parts: dict[str, bytes], left_out: set[str]) -> io.BytesIO:
    """An archive in which mammoth finds the text that Word shows."""
    styles = parse_xml(parts.get("word/styles.xml", b"<styles/>")).iterfind("{*}style")
    hidden_styles = {_attribute(style, "styleId") for style in styles if _vanishes(style)}
    with ZipFile(buffer := io.BytesIO(), "w") as archive:
        for name, part in parts.items():
            is_text = name.startswith(_TEXT_PARTS)
            if is_text and (hidden_styles or _NEEDS_REPAIR.search(part)):
                root = parse_xml(part)
                _repair(root, hidden_styles, left_out)
                part = etree.tostring(root)
            archive.writestr(name, part)
    return buffer


def _repair(root: etree._Element, hidden_styles: set[str | None], left_out: set[str]) -> None:
    word = f"{{{etree.QName(root).namespace}}}"
    for run in root.iter(word + "r"):
        if run.find(word + "t") is not None and _is_hidden(run, hidden_styles):
            run.tag = word + "del"
            left_out.add("hidden text")
    if root.find(f".//{word}rt") is not None:
        left_out.add("ruby readings")
    for name, synonym in _SYNONYMS.items():
        for element in root.iter(word + name):
            element.tag = word + synonym
    etree.strip_tags(root, *(word + name for name in _WRAPPERS))


def _is_hidden(run: etree._Element, hidden_styles: set[str | None]) -> bool:
    if (direct := _vanishes(run)) is not None:
        return direct
    # The style is first in its paragraph: a search for it would pass every other run.
    paragraph = next(run.iterancestors("{*}p"), run)
    styles = [*run.iterfind("{*}rPr/{*}rStyle"), *paragraph[0].iterfind("{*}pStyle")]
    return any(_attribute(style, "val") in hidden_styles for style in styles)


def _vanishes(element: etree._Element) -> bool | None:
    mark = element.find("{*}rPr/{*}vanish")
    return None if mark is None else _attribute(mark, "val") not in ("0", "false", "off")


def _attribute(element: etree._Element, name: str) -> str | None:
    return element.get(etree.QName(etree.QName(element).namespace, name))
