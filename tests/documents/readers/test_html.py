"""Web pages."""

import pytest

from tests.support.files import blocks
from textseg_core import read_document


@pytest.mark.parametrize(
    ("markup", "expected"),
    [
        ("", []),
        ("<!-- nothing -->", []),
        ("bare <i>text</i>", [("paragraph", "bare text")]),
        ("<p>One.</p></body></html><p>Two.", [("paragraph", "One."), ("paragraph", "Two.")]),
        ("<div>One.<br><br>Two.</div>", [("paragraph", "One.\n\nTwo.")]),
        ("<pre>a\n\tb</pre>", [("code", "a\n\tb")]),
        ("<H2>A<br>B</H2>", [("heading", "A B")]),
        ("<table><tr><th>a<th>b<tr><td><p>1<td>2</table>", [("table", "a | b\n1 | 2")]),
        ("<table><tr><td><h1>A</h1><p>B.</table>", [("heading", "A"), ("paragraph", "B.")]),
        ("<ul><li>a<ol><li>b</ol><li>c</ul>", [("item", "a"), ("item", "1. b"), ("item", "c")]),
        ("<meta charset=latin1><p>café", [("paragraph", "café")]),
    ],
)
def test_html(markup, expected):
    assert blocks(markup.encode("utf-8-sig"), "a.html") == expected


def test_html_says_what_it_left_out():
    document = read_document(b"<nav>Menu</nav><p>Text.<img src=a><p hidden>No", name="a.htm")
    assert document.text == "Text."
    assert document.warnings == ("Left out: hidden text, navigation, pictures and other media.",)


def read(markup):
    return read_document(markup.encode(), name="a.html")


@pytest.mark.parametrize(
    ("markup", "text"),
    [
        ("<table><tr><td><th>b<tr><td>1<td><tr><td><td><tr><td><td><td>3", "| b\n1 |\n| | 3"),
        ("<p>|x| is the size of |x|<ul><li>| a", "|x| is the size of |x|\n\n| a"),
        ("10<sup>6</sup> 10<sup><i>-3</i> </sup>H<sub>2</sub>O", "10⁶ 10⁻³ H₂O"),
        ("e<sup>x+1</sup> x<sub>i</sub> 1<sup>st</sup> A<sup>®</sup>", "e^(x+1) x_i 1st A®"),
        (
            "<math><semantics><mrow><msup><mi>x</mi><mn>2</mn></msup><mo>=</mo><mfrac><mn>1</mn>"
            "<mrow><mi>a</mi><mo>+</mo><msqrt><mn>3</mn></msqrt></mrow></mfrac></mrow>"
            "<annotation>x^2</annotation></semantics></math>",
            "x^2 = 1/(a + √(3))",
        ),
        ("<m:math><m:msub><m:mi>a</m:mi><m:mn>1</m:mn></m:msub></m:math>", "a_1"),
        ("<ol start=4><li><p>a<li><li>b<li value=9>c</ol>d", "4. a\n6. b\n9. c\n\nd"),
        ("<ol reversed type=I><li>a<li>b</ol><ol type=a><li>c", "II. a\nI. b\n\na. c"),
        ("<ol style='list-style: none'><li>a", "a"),
    ],
)
def test_what_layout_says_is_written_out(markup, text):
    assert read(markup).text == text


def test_a_note_mark_ends_its_sentence():
    document = read("<p>Bees sting.<sup>1</sup> Wasps bite.<sup>[2]</sup> Ants march.")
    sentences = [document.text[s.start : s.end] for s in document.sentences]
    assert sentences == ["Bees sting.¹ ", "Wasps bite.[2] ", "Ants march."]


@pytest.mark.parametrize(
    ("element", "warning"),
    [
        ("<span style='color:red; DISPLAY: none'>30</span>", "hidden text"),
        ("<span style='visibility:hidden'>30</span>", "hidden text"),
        ("<del>30</del>", "struck-out text"),
        ("<noscript>30</noscript>", "text for browsers without scripts"),
        ("<select><option>30</select>", "drop-down lists"),
    ],
)
def test_unread_text_is_reported(element, warning):
    document = read(f"<p>Pay {element}<ins>18</ins>.")
    assert (document.text, document.warnings) == ("Pay 18.", (f"Left out: {warning}.",))


@pytest.mark.parametrize(
    ("declaration", "encoding", "text"),
    [
        ("<meta charset=windows-1251>", "cp1251", "Пчёлы спят."),
        ('<meta http-equiv=content-type content="text/html; charset=KOI8-R">', "koi8-r", "Мёд."),
        ('<?xml version="1.0" encoding="Shift_JIS"?>', "shift_jis", "蜂は眠る。"),
        ("<meta charset=iso-8859-15>", "iso-8859-15", "Honey costs €5."),
        ("<meta charset=iso-8859-1>", "cp1252", "The café’s “menu”."),
        ("<meta charset=utf-8>", "cp1252", "The café’s “menu”."),
        ("<meta charset=windows-1251>", "utf-8", "Пчёлы спят."),
    ],
)
def test_a_declared_encoding_is_used_unless_it_is_stale(declaration, encoding, text):
    assert read_document(f"{declaration}<p>{text}".encode(encoding), name="a.html").text == text
