"""A user's documents as a corpus. Their headings are the labels, and so never part of the text."""

import re
from collections import Counter

from textseg_core.corpus_io.sources import CorpusFormat, Findings, Notice, Severity, SourceFile
from textseg_core.documents.document import Document
from textseg_core.documents.markup import heading_words, markup_of
from textseg_core.documents.reading import SUFFIXES, read_document
from textseg_core.segmentation.corpus.formats import document_entry
from textseg_core.segmentation.corpus.labelled import label
from textseg_core.segmentation.records import TOP_LEVEL, Record, Section

_HASHES = re.compile(r"(#{1,6})\s")
_UNDERLINE = re.compile(r"[\r\n]\s*(?:(=+)|-+)$")
_TAG = re.compile(r"<h([1-6])\b", re.IGNORECASE)
_NUMBERED = re.compile(r"\d{1,2}((?:\.\d{1,2})*)\.?\s")


def _read(file: SourceFile) -> Findings:
    document = read_document(file.path, file.encoding)
    for warning in document.warnings:
        yield Notice(file.place(), warning, Severity.NOTE)
    record = Record(id=file.name, title=file.path.stem, sections=_sections(document))
    if any(label(record).boundaries):
        yield document_entry(file.place(), record)
    else:
        message = "No heading stands between two runs of prose, so it has nothing to teach."
        yield Notice(file.place(), message, Severity.LEFT_OUT)


def _sections(document: Document) -> list[Section]:
    headings = {
        index: document.text[block.start : block.end].strip()
        for index, block in enumerate(document.blocks)
        if block.kind == "heading"
    }
    depths = {i: document.blocks[i].depth + _depth(heading) for i, heading in headings.items()}
    # A depth that occurs once is the title's, and divides nothing.
    counts = Counter(depths.values())
    top = min((d for d, count in counts.items() if count > 1), default=max(counts, default=1))
    sections = [Section([], paragraph_starts=[])]
    for span in document.sentences:
        block, section = document.blocks[span.block], sections[-1]
        if span.start == block.start and span.block in headings:
            name = " ".join(heading_words(headings[span.block], markup_of(document)).split())
            sections.append(Section([], name, TOP_LEVEL + max(0, depths[span.block] - top), []))
        elif block.is_prose:
            if span.start == block.start and not block.attached:
                section.paragraph_starts.append(len(section.sentences))
            section.sentences.append(" ".join(document.text[span.start : span.end].split()))
    return sections if sections[0].sentences else sections[1:]


def _depth(heading: str) -> int:
    """A heading's level, from its markup or from a number such as 2.1."""
    if match := _HASHES.match(heading):
        return len(match[1])
    if match := _UNDERLINE.search(heading):
        return 1 if match[1] else 2
    if match := _TAG.search(heading):
        return int(match[1])
    number = _NUMBERED.match(heading)
    return 1 + (number[1].count(".") if number else 0)


DOCUMENTS = CorpusFormat(
    "documents", "your documents with headings", _read, SUFFIXES, collection=False, published=False
)
