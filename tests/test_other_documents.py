"""HTML, PDF, DOCX, EPUB and captions."""

import contextlib
import io
from random import Random

import files
import pypdf
import pytest
from toys import CASES

from textseg_core import InputError, read_document


def blocks(content, name):
    document = read_document(content, name=name)
    return [(b.kind, document.text[b.start : b.end].strip()) for b in document.blocks]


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
        ("<ul><li>a<ol><li>b</ol><li>c</ul>", [("item", "a"), ("item", "b"), ("item", "c")]),
        ("<meta charset=latin1><p>café", [("paragraph", "café")]),
    ],
)
def test_html(markup, expected):
    assert blocks(markup.encode("utf-8-sig"), "a.html") == expected


def test_html_says_what_it_left_out():
    document = read_document(b"<nav>Menu</nav><p>Text.<img src=a><p hidden>No", name="a.htm")
    assert document.text == "Text."
    assert document.warnings == ("Left out: hidden text, navigation, pictures and other media.",)


def test_epub_follows_the_spine():
    book = files.epub({"a": "<p>Last.</p>", "b": "<h1>Start</h1><p>First.</p>"}, ["b", "a"])
    assert blocks(book, None) == [
        ("heading", "Start"),
        ("paragraph", "First."),
        ("paragraph", "Last."),
    ]


def test_pdf_headings_paragraphs_and_a_page_of_pictures():
    first = [
        (72, 760, 18, "Winter care"),
        (72, 730, 10, "A well-known rule says that bees should be left alone in the"),
        (72, 718, 10, "cold. Few keep it."),
        (72, 694, 10, "The second paragraph gives another rule, which is less well-"),
        (72, 682, 10, "known, and which goes on until the very foot of this pa-"),
        (290, 40, 10, "1"),
    ]
    content = files.pdf([first, [], [(72, 760, 10, "ge and ends on the third.")]])
    assert blocks(content, "a.pdf") == [
        ("heading", "Winter care"),
        ("paragraph", f"{first[1][3]} cold. Few keep it."),
        ("paragraph", f"{first[3][3]}{first[4][3][:-1]}ge and ends on the third."),
    ]
    document = read_document(content)
    assert document.pages(0, 5) == (1,)
    assert document.pages(len(document.text) - 6, len(document.text)) == (3,)
    assert "may need OCR: 2." in document.warnings[-1]


def test_a_tall_formula_is_no_heading():
    text = (72, 700, 10, "The sum above gives the weight of all the hives on the hill, in kilos.")
    assert blocks(files.pdf([[(72, 730, 18, "S = a + b"), text]]), "a.pdf")[0][0] == "paragraph"


def test_pdf_pages_that_differ_only_in_numbers_keep_their_sentences():
    pages = [
        [
            (72, 760, 10, f"Hive {n} weighed {20 + n} kilos."),
            (72, 748, 10, f"It was fed {n} times."),
        ]
        for n in range(5)
    ]
    assert (
        read_document(
            files.pdf([[*p, (72, 700, 10, "End" + "!" * n)] for n, p in enumerate(pages)])
        ).text.count("kilos")
        == 5
    )


def test_captions_keep_speakers_entities_and_real_repeats():
    cues = ["<v Ada>Bees &amp; wax.", "No.", "No.", "<v Ben>{\\an8}Yes."]
    text = "WEBVTT\n" + "".join(
        f"\n00:0{n}.500 --> 00:0{n + 1}.250\n{c}\n" for n, c in enumerate(cues)
    )
    document = read_document(text.encode(), name="a.vtt")
    assert document.text == "Ada: Bees & wax. No. No. Ben: Yes."
    assert (document.time(0), document.time(len(document.text), ending=True)) == (0.5, 4.25)


def test_a_cue_with_broken_times_is_reported():
    text = "1\n00:00:01,000 --> 00:00:02,000\nOne.\n\n2\n00:00:xx --> 00:00:04,000\nTwo.\n"
    assert "1 of the cues" in read_document(text.encode(), name="a.srt").warnings[0]


def encrypted_pdf():
    writer = pypdf.PdfWriter(CASES / "21_two_columns.pdf")
    writer.encrypt("secret", algorithm="RC4-128")
    writer.write(buffer := io.BytesIO())
    return buffer.getvalue()


PDF = (CASES / "21_two_columns.pdf").read_bytes()
DOCX = (CASES / "23_tracked_changes.docx").read_bytes()
DRM = {"META-INF/encryption.xml": '<e><CipherReference URI="OPS/text/a%201.xhtml"/></e>'}
NESTED = "<w:tbl><w:tr><w:tc>" * 900 + "</w:tc></w:tr></w:tbl>" * 900


@pytest.mark.parametrize(
    ("content", "name", "message"),
    [
        (PDF[:1500], "a.pdf", "truncated"),
        (encrypted_pdf(), "a.pdf", "encrypted"),
        (b"%PDF-1.4 nonsense %%EOF", "a.pdf", "damaged"),
        (files.pdf([[]] * 5001), "a.pdf", "5,000 pages"),
        (PDF, "a.txt", "is PDF"),
        (DOCX, "a.epub", "is DOCX"),
        (b"Just text.", "a.pdf", "not PDF"),
        (b"", "a.docx", "empty"),
        (DOCX[:9000], "a.docx", "truncated"),
        (b"\xd0\xcf\x11\xe0" + bytes(99), "a.docx", "password"),
        (files.archive({"xl/workbook.xml": "<a/>"}), "a.docx", "not really DOCX"),
        (files.docx("<w:p/>" * 2_000_000), "a.docx", "times its size"),
        (files.docx(NESTED), "a.docx", "nested"),
        (files.epub({"a": "<p>Hi."}, ["a"], DRM), "a.epub", "DRM"),
        (files.epub({"a": "<p>Hi."}, ["b"]), "a.epub", "damaged"),
        (files.epub({"a": "x" * 900_000}, ["a"] * 99), "a.epub", "bytes of markup"),
        (b"<div>" * 5000 + b"Deep.", "a.html", "nested"),
        (b"Just text.", "a.srt", "not SRT"),
        (b"Just text.", "a.vtt", "WEBVTT"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_refusals_name_the_cause(content, name, message):
    with pytest.raises(InputError, match=message):
        read_document(content, name=name)


def test_parsers_do_not_follow_references(tmp_path):
    secret = tmp_path / "secret.txt"
    secret.write_text("marmalade")
    entity = f'<!DOCTYPE d [<!ENTITY x SYSTEM "{secret.as_uri()}">]>'
    documents = {
        "a.docx": files.docx(files.word_paragraph("Seen &x;"), prolog=entity),
        "a.html": f'{entity}<p>Seen &x;<iframe src="{secret.as_uri()}"></iframe>'.encode(),
        "a.epub": files.epub({"a": f"{entity}<p>Seen &x;"}, ["a"]),
    }
    for name, content in documents.items():
        text = read_document(content, name=name).text
        assert "Seen" in text
        assert "marmalade" not in text


@pytest.mark.parametrize(
    ("content", "name"),
    [
        (PDF, "a.pdf"),
        (files.docx(files.word_paragraph("One. Two.")), "a.docx"),
        (files.epub({"a": "<p>One. Two."}, ["a"]), "a.epub"),
        ((CASES / "12_lecture.srt").read_bytes(), "a.srt"),
        ((CASES / "24_page.html").read_bytes(), "a.html"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_corrupted_file_is_read_or_refused(content, name):
    random = Random(0)
    for _ in range(60):
        damaged = bytearray(content)
        for _ in range(3):
            damaged[random.randrange(len(damaged))] = random.randrange(128)
        with contextlib.suppress(InputError):
            document = read_document(bytes(damaged), name=name)
            assert (
                "".join(document.text[s.start : s.end] for s in document.sentences) == document.text
            )
