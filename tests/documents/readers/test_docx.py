"""Word documents."""

import pytest

from tests.support import files
from textseg_core import read_document


def run(text, properties=""):
    return f"<w:r><w:rPr>{properties}</w:rPr><w:t>{text}</w:t></w:r>"


STYLES = f"""<w:styles {files.WORD}><w:style w:type="character" w:styleId="Key">
<w:name w:val="Key"/><w:rPr><w:vanish/></w:rPr></w:style></w:styles>"""
RUBY = f"<w:r><w:ruby><w:rt>{run('x')}</w:rt><w:rubyBase>{run('b')}</w:rubyBase></w:ruby></w:r>"


@pytest.mark.parametrize(
    ("middle", "text", "left_out"),
    [
        (f'<w:fldSimple w:instr="SEQ Figure">{run("7")}</w:fldSimple>', "a7c", None),
        (f"<w:dir><w:bdo>{run('b')}</w:bdo></w:dir>", "abc", None),
        ("<w:r><w:cr/></w:r>", "a\nc", None),
        ("<w:r><w:ptab/></w:r>", "a c", None),
        (run("2", '<w:vertAlign w:val="superscript"/>'), "a²c", None),
        (run("b", '<w:vanish w:val="0"/>'), "abc", None),
        (run("b", "<w:vanish/>"), "ac", "hidden text"),
        (run("b", '<w:rStyle w:val="Key"/>'), "ac", "hidden text"),
        (RUBY, "abc", "ruby readings"),
        ("<w:altChunk/>", "ac", "embedded documents"),
    ],
)
def test_the_text_is_what_word_shows(middle, text, left_out):
    more = {"word/styles.xml": STYLES} if "Key" in middle else None
    document = read_document(files.docx(f"<w:p>{run('a')}{middle}{run('c')}</w:p>", more=more))
    assert document.text == text
    assert document.warnings == ((f"Left out: {left_out}.",) if left_out else ())


def test_an_empty_first_cell_keeps_its_column():
    cells = "".join(f"<w:tc>{files.word_paragraph(text)}</w:tc>" for text in ("", "May", "June"))
    assert read_document(files.docx(f"<w:tbl><w:tr>{cells}</w:tr></w:tbl>")).text == "| May | June"


def test_list_numbers_are_reported_and_never_invented():
    numbering = f"""<w:numbering {files.WORD}><w:abstractNum w:abstractNumId="0">
    <w:lvl w:ilvl="0"><w:start w:val="5"/><w:numFmt w:val="decimal"/></w:lvl></w:abstractNum>
    <w:num w:numId="1"><w:abstractNumId w:val="0"/></w:num></w:numbering>"""
    listed = '<w:pPr><w:numPr><w:ilvl w:val="0"/><w:numId w:val="1"/></w:numPr></w:pPr>'
    body = f"<w:p>{listed}{run('Smoker')}</w:p>"
    document = read_document(files.docx(body, more={"word/numbering.xml": numbering}))
    assert (document.text, document.warnings) == ("Smoker", ("Left out: automatic list numbers.",))
