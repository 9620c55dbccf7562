"""The printed lines of a PDF."""

import re
import threading
from collections.abc import Iterator
from contextlib import closing

import pypdfium2 as pdfium

from textseg_core.documents import limits
from textseg_core.documents.assembly import Layout
from textseg_core.documents.readers.pdf.pages import Line
from textseg_core.documents.readers.pdf.reflow import reflow
from textseg_core.errors import InputError

_PDFIUM = threading.Lock()  # it is not thread-safe, even across documents
# At a hyphen that ends a line, PDFium puts a mark and runs on, even into a footer.
_LINE = re.compile(r"([^\s\x02\ufffe](?:[^\r\n\x02\ufffe]*[^\s\x02\ufffe])?)([\x02\ufffe])?")
_UNMAPPED_GLYPH = re.compile(r"[\x00\x01\x03-\x08\x0b\x0c\x0e-\x1f]")
_LOCKED = (pdfium.raw.FPDF_ERR_PASSWORD, pdfium.raw.FPDF_ERR_SECURITY)


def read_pdf(content: bytes) -> Layout:
    """The paragraphs of a PDF that has a text layer."""
    # PDFium would repair a truncated file and give part of its text as if it were all.
    if b"%%EOF" not in content.rstrip(b"\0")[-4096:]:
        raise InputError("The PDF is truncated: its end is missing. Download or save it again.")
    try:
        with _PDFIUM, closing(pdfium.PdfDocument(content)) as document:
            limits.check(len(document), limits.MAX_PAGES, "pages")
            pages, characters = [], 0
            for page in document:
                with closing(page), closing(page.get_textpage()) as text_page:
                    characters += text_page.count_chars()
                    limits.check(characters, limits.MAX_CHARACTERS, "characters")
                    pages.append(list(_lines(text_page)))
    except pdfium.PdfiumError as error:
        if error.err_code in _LOCKED:
            raise InputError("The PDF is encrypted. Save a copy without a password.") from None
        raise InputError(f"The PDF is damaged. Save it again. {error}") from None
    if not any(pages):
        raise InputError(
            "The PDF has no text layer: its pages are pictures. Run OCR on it first, "
            "for example with ocrmypdf."
        )
    return reflow(pages)


def _lines(page: pdfium.PdfTextPage) -> Iterator[Line]:
    """A page's lines in the order they are drawn, which is nearly always the reading order."""
    text = _UNMAPPED_GLYPH.sub("\N{REPLACEMENT CHARACTER}", page.get_text_range())
    units = done = 0  # PDFium counts UTF-16 units
    for match in _LINE.finditer(text):
        boxes = []
        for offset in (match.start(), match.end(1) - 1):
            units += len(text[done:offset].encode("utf-16-le")) // 2
            done = offset
            index = pdfium.raw.FPDFText_GetCharIndexFromTextIndex(page, units)
            boxes.append(page.get_charbox(max(0, index), loose=True))
        (left, low, _, high), (_, last_low, right, last_high) = boxes
        size = min(high - low, last_high - last_low)  # either end may be a drop cap or a bullet
        yield Line(match[1] + ("-" if match[2] else ""), left, right, low, size)
