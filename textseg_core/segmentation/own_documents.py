"""A user's documents as a corpus. Their headings are the labels, and so never part of the text."""

import re
from collections import Counter

from textseg_core.documents.document import Document
from textseg_core.documents.reading import SUFFIXES, read_document
from textseg_core.preparing.entries import Findings, Format, Kind, Notice
from textseg_core.preparing.sources import SourceFile
from textseg_core.segmentation.corpus import TOP_LEVEL, Record, Section, label
from textseg_core.segmentation.formats import document_entry

_HASHES = re.compile(r"(#{1,6})\s+(.*?)(?:\s+#+)?", re.DOTALL)
_UNDERLINED = re.compile(r"(.*?)\s*[\r\n]\s*(?:(=+)|-+)", re.DOTALL)
_TAGGED = re.compile(r".*?<h([1-6])\b[^<>]*>(.*?)</h\1>.*", re.DOTALL | re.IGNORECASE)
_NUMBERED = re.compile(r"\d{1,2}((?:\.\d{1,2})*)\.?\s")


def _read(file: SourceFile) -> Findings:
    document = read_document(file.path, file.encoding)
    for warning in document.warnings:
        yield Notice(file.place(), warning, Kind.NOTE)
    record = Record(id=file.name, title=file.path.stem, sections=_sections(document))
    if any(label(record).boundaries):
        yield document_entry(file.place(), record)
    else:
        message = "No heading stands between two runs of prose, so it has nothing to teach."
        yield Notice(file.place(), message, Kind.LEFT_OUT)


def _sections(document: Document) -> list[Section]:
    headings = {
        index: _heading(document.text[block.start : block.end].strip())
        for index, block in enumerate(document.blocks)
        if block.kind == "heading"
    }
    # A depth that occurs once is the title's, and divides nothing.
    depths = Counter(depth for depth, _ in headings.values())
    top = min((d for d, count in depths.items() if count > 1), default=max(depths, default=1))
    sections = [Section([], paragraph_starts=[])]
    for span in document.sentences:
        block, section = document.blocks[span.block], sections[-1]
        if span.start == block.start and span.block in headings:
            depth, name = headings[span.block]
            sections.append(
                Section([], " ".join(name.split()), TOP_LEVEL + max(0, depth - top), [])
            )
        elif block.is_prose:
            if span.start == block.start and not block.attached:
                section.paragraph_starts.append(len(section.sentences))
            section.sentences.append(" ".join(document.text[span.start : span.end].split()))
    return sections if sections[0].sentences else sections[1:]


def _heading(text: str) -> tuple[int, str]:
    """Its depth, from its markup or a number such as 2.1, and its words."""
    if match := _HASHES.fullmatch(text):
        return len(match[1]), match[2]
    if match := _UNDERLINED.fullmatch(text):
        return 1 if match[2] else 2, match[1]
    if match := _TAGGED.fullmatch(text):
        return int(match[1]), match[2]
    number = _NUMBERED.match(text)
    return 1 + (number[1].count(".") if number else 0), text


DOCUMENTS = Format(_read, SUFFIXES, collection=False)
