"""EPUB books."""

import pytest

from tests.support import files
from tests.support.files import blocks
from textseg_core import read_document


def test_epub_follows_the_spine():
    book = files.epub({"a": "<p>Last.</p>", "b": "<h1>Start</h1><p>First.</p>"}, ["b", "a"])
    assert blocks(book, None) == [
        ("heading", "Start"),
        ("paragraph", "First."),
        ("paragraph", "Last."),
    ]


CHAPTERS = {
    "a": "<p class=title>Why bees?</p><p>They sting.</p><p id=x>It rained.</p>",
    "b": "<p>It rained on.</p>",
    "c": "<p>Trains run.</p>",
    "d": "<h2>Bread</h2><p>It rises.</p>",
}
LINKS = {"a%201.xhtml": "Why Bees?", "a%201.xhtml#x": "Rain", "c 1.xhtml": "Rail", "d 1.xhtml": "4"}
NCX = "".join(
    f'<navPoint><navLabel><text>{title}</text></navLabel><content src="text/{link}"/></navPoint>'
    for link, title in LINKS.items()
)
NAV = "".join(f'<li><a href="text/{link}">{title}</a></li>' for link, title in LINKS.items())


@pytest.mark.parametrize(
    ("attribute", "contents"),
    [
        ('media-type="application/x-dtbncx+xml"', f"<ncx>{NCX}</ncx>"),
        (
            'properties="nav"',
            f'<html xmlns:e="http://www.idpf.org/2007/ops"><nav e:type="toc">{NAV}</nav></html>',
        ),
    ],
    ids=["ncx", "nav"],
)
def test_the_table_of_contents_gives_missing_headings(attribute, contents):
    item = f'<item id="toc" href="toc" {attribute}/>'
    found = blocks(files.epub(CHAPTERS, CHAPTERS, {"OPS/toc": contents}, item), None)
    assert [f"# {text}" if kind == "heading" else text for kind, text in found] == [
        *("# Why bees?", "They sting.", "# Rain", "It rained.", "It rained on."),
        *("# Rail", "Trains run.", "# Bread", "It rises."),
    ]


def test_a_short_first_line_is_a_chapter_title():
    book = files.epub({"a": "<p>Chapter 1<p>Bees.", "b": "<div>Chapter 2</div>Rail."}, "ab")
    assert [kind for kind, _ in blocks(book, None)] == ["heading", "paragraph"] * 2


def test_chapters_with_no_title_anywhere_are_reported():
    document = read_document(files.epub(CHAPTERS, "bc"))
    assert "no headings or table of contents" in document.warnings[0]
