"""EPUB: the pages of its spine, with the titles that its table of contents gives them."""

import posixpath
from collections import defaultdict
from collections.abc import Iterator
from urllib.parse import unquote
from zipfile import ZipFile

from lxml import etree

from textseg_core.documents.assembly import Layout
from textseg_core.documents.encodings import decode_text
from textseg_core.documents.readers.archives import check_markup, open_archive, parse_xml
from textseg_core.documents.readers.html import read_pages
from textseg_core.errors import InputError


def read_epub(content: bytes) -> Layout:
    """The book's pages, in the order of its spine."""
    with open_archive(content, "EPUB") as archive:
        path = _xml(archive, "META-INF/container.xml").find(".//{*}rootfile").get("full-path")
        package = _xml(archive, path)
        items = package.findall(".//{*}manifest/{*}item")
        files = {item.get("id"): _resolve(path, item.get("href")) for item in items}
        spine = [files[item.get("idref")] for item in package.iterfind(".//{*}spine/{*}itemref")]
        names = set(archive.namelist())
        if "META-INF/encryption.xml" in names:
            locked = _xml(archive, "META-INF/encryption.xml").iterfind(".//{*}CipherReference")
            if {unquote(reference.get("URI")) for reference in locked} & set(spine):
                raise InputError("The EPUB is encrypted (DRM). Use a copy that is not.")
        contents = sorted(names & {files[item.get("id")] for item in items if _is_contents(item)})
        check_markup(archive, [*spine, *contents])
        titles: dict[str, dict[str, str]] = defaultdict(dict)
        for name in contents:
            for link, title in _entries(parse_xml(archive.read(name), recover=True)):
                file, _, anchor = link.partition("#")
                titles[_resolve(name, file)].setdefault(unquote(anchor), " ".join(title.split()))
        has_contents = bool(titles)
        layout = read_pages(
            (decode_text(archive.read(name), None, markup=True), {"": "", **titles[name]})
            for name in spine
        )
    if spine[1:] and not has_contents and all(kind != "heading" for _, kind, _ in layout.blocks):
        layout.warnings.append(
            "The book has no headings or table of contents, so its chapters start no segments."
        )
    return layout


def _is_contents(item: etree._Element) -> bool:
    is_ncx = item.get("media-type") == "application/x-dtbncx+xml"
    return is_ncx or "nav" in item.get("properties", "").split()


def _entries(contents: etree._Element | None) -> Iterator[tuple[str, str]]:
    """Each link and its title, in EPUB 2's form or EPUB 3's."""
    if contents is None:
        return
    for target in contents.iterfind(".//{*}navPoint/{*}content"):
        yield target.get("src", ""), target.getparent().findtext("{*}navLabel/{*}text", "")
    for nav in contents.iter("{*}nav"):
        if "toc" in nav.get("{http://www.idpf.org/2007/ops}type", "").split():
            for link in nav.iter("{*}a"):
                yield link.get("href", ""), "".join(link.itertext())


def _resolve(base: str, link: str) -> str:
    return posixpath.normpath(posixpath.join(posixpath.dirname(base), unquote(link)))


def _xml(archive: ZipFile, name: str) -> etree._Element:
    check_markup(archive, [name])
    return parse_xml(archive.read(name))
