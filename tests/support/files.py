"""Small PDF, DOCX and EPUB files, built in memory and read back."""

import io
import zipfile

from textseg_core import read_document

WORD = 'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"'


def blocks(content, name):
    document = read_document(content, name=name)
    return [(b.kind, document.text[b.start : b.end].strip()) for b in document.blocks]


def pdf(pages):
    """Each page is a list of (x, y, size, text)."""
    kids = " ".join(f"{4 + 2 * n} 0 R" for n in range(len(pages)))
    objects = [
        "<</Type/Catalog/Pages 2 0 R>>",
        f"<</Type/Pages/Count {len(pages)}/Kids[{kids}]/MediaBox[0 0 595 842]>>",
        "<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>",
    ]
    for lines in pages:
        stream = "\n".join(f"BT /F {s} Tf {x} {y} Td ({text}) Tj ET" for x, y, s, text in lines)
        page = f"/Parent 2 0 R/Resources<</Font<</F 3 0 R>>>>/Contents {len(objects) + 2} 0 R"
        objects += [
            f"<</Type/Page{page}>>",
            f"<</Length {len(stream)}>>stream\n{stream}\nendstream",
        ]
    body, table = "%PDF-1.4\n", "0000000000 65535 f \n"
    for number, content in enumerate(objects, start=1):
        table += f"{len(body):010} 00000 n \n"
        body += f"{number} 0 obj\n{content}\nendobj\n"
    size = len(objects) + 1
    trailer = f"trailer\n<</Size {size}/Root 1 0 R>>\nstartxref\n{len(body)}\n%%EOF\n"
    return f"{body}xref\n0 {size}\n{table}{trailer}".encode()


def archive(parts):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as file:
        for name, content in parts.items():
            file.writestr(name, content)
    return buffer.getvalue()


def docx(body, prolog="", more=None):
    document = f"{prolog}<w:document {WORD}><w:body>{body}</w:body></w:document>"
    return archive({"word/document.xml": document, **(more or {})})


def word_paragraph(text):
    return f"<w:p><w:r><w:t>{text}</w:t></w:r></w:p>"


def epub(chapters, spine, more=None, items=""):
    items += "".join(f'<item id="{n}" href="text/{n}%201.xhtml"/>' for n in chapters)
    order = "".join(f'<itemref idref="{name}"/>' for name in spine)
    pages = {
        f"OPS/text/{name} 1.xhtml": f'<?xml version="1.0"?><html><head><title/></head><body>{body}'
        for name, body in chapters.items()
    }
    return archive(
        {
            "META-INF/container.xml": '<container><rootfile full-path="OPS/book.opf"/></container>',
            "OPS/book.opf": f"<p><manifest>{items}</manifest><spine>{order}</spine></p>",
            **pages,
            **(more or {}),
        }
    )
