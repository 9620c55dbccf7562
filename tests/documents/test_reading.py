"""What holds for every format: how it is chosen, and what is refused."""

import contextlib
import io
from random import Random

import pypdf
import pytest

from tests.support import files
from tests.support.toys import CASES
from textseg_core import InputError, read_document


@pytest.mark.parametrize("name", ["11_rolling.vtt", "12_lecture.srt", "24_page.html"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_a_format_is_known_without_its_suffix(name, encoding):
    named = read_document(CASES / name)
    unnamed = read_document((CASES / name).read_text("utf-8").encode(encoding), name="-")
    assert (unnamed.text, unnamed.cues) == (named.text, named.cues)


@pytest.mark.parametrize("kind", [bytearray, memoryview, io.BytesIO])
def test_bytes_in_any_container(kind):
    assert read_document(kind(b"Bees.")).text == "Bees."


@pytest.mark.parametrize(
    "source", [io.StringIO("Bees."), io.TextIOWrapper(io.BytesIO(b"\xff"), "utf-8"), None]
)
def test_other_sources_are_refused(source):
    with pytest.raises(InputError, match='opened with "rb"'):
        read_document(source)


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
        (b"Just text.", "a.vtt", "not SRT or VTT"),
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
