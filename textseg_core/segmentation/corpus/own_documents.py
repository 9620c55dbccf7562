"""A user's documents as a corpus. Headings or chapters are the labels, and so never in the text."""

import re
from bisect import bisect_left
from collections import Counter

from textseg_core.corpus_io.sources import CorpusFormat, Findings, Notice, Severity, SourceFile
from textseg_core.documents.document import Document
from textseg_core.documents.markup import heading_words, markup_of
from textseg_core.documents.reading import SUFFIXES, is_document, read_document
from textseg_core.segmentation.corpus.chapter_lists import (
    DESCRIPTION,
    Chapter,
    find_chapters,
    has_recording,
    is_chapter_list,
)
from textseg_core.segmentation.corpus.formats import document_entry
from textseg_core.segmentation.corpus.labelled import label
from textseg_core.segmentation.exports import clock
from textseg_core.segmentation.records import TOP_LEVEL, Record, Section, add_sentence

_HASHES = re.compile(r"(#{1,6})\s")
_UNDERLINE = re.compile(r"[\r\n]\s*(?:(=+)|-+)$")
_TAG = re.compile(r"<h([1-6])\b", re.IGNORECASE)
_NUMBERED = re.compile(r"\d{1,2}((?:\.\d{1,2})*)\.?\s")


def _read(file: SourceFile) -> Findings:
    if is_chapter_list(file):
        if not has_recording(file):
            message = "It is for the chapters of captions, and none of the same name are beside it."
            yield Notice(file.place(), message, Severity.LEFT_OUT)
    elif file.folders and file.suffix == ".json" and not is_document(file.path, file.encoding):
        yield Notice(file.place(), "It is not a transcript in Whisper's JSON.", Severity.LEFT_OUT)
    else:
        yield from _read_document(file)


def _read_document(file: SourceFile) -> Findings:
    document = read_document(file.path, file.encoding)
    for warning in document.warnings:
        yield Notice(file.place(), warning, Severity.NOTE)
    found = find_chapters(file) if document.cues else None
    if found:
        source, listed = found
        chapters = [chapter for chapter in listed if chapter.time <= document.cues[-1].end_time]
        for chapter in listed[len(chapters) :]:
            late = f"The chapter at {clock(chapter.time)} is after the end of {file.path.name}."
            yield Notice(source.place(), late, Severity.NOTE)
        sections = _chapter_sections(document, chapters)
        lack = f"No chapter in {source.path.name} starts between two of its sentences"
    else:
        sections = _sections(document)
        lack = "No heading stands between two runs of prose"
    record = Record(id=file.name, title=file.path.stem, lang=document.language, sections=sections)
    if any(label(record).boundaries):
        yield document_entry(file.place(), record)
    elif document.cues and not found:
        message = (
            f"It has no chapters to learn from. Put {file.path.stem}.chapters.txt beside it, "
            "with a line such as '0:00 Welcome' for each."
        )
        yield Notice(file.place(), message, Severity.LEFT_OUT)
    else:
        yield Notice(file.place(), f"{lack}, so it has nothing to teach.", Severity.LEFT_OUT)


def _chapter_sections(document: Document, chapters: list[Chapter]) -> list[Section]:
    """Each chapter starts at the sentence nearest its time. Of two at one, the later is kept."""
    spans = [
        span
        for span in document.sentences
        if document.blocks[span.block].is_prose
        and span.end > document.cues[0].start  # a title or a date may be above the speech
        and document.spoken(span.start, span.end).strip()
    ]
    times = [document.time(span.start) or 0 for span in spans]
    titles = {0: ""}
    for time, title in chapters:
        after = bisect_left(times, time)
        distances = [(abs(times[i] - time), i) for i in (after - 1, after) if 0 <= i < len(times)]
        titles[min(distances, default=(0, 0))[1]] = title
    sections = []
    for index, span in enumerate(spans):
        if index in titles:
            sections.append(Section([], titles[index], speakers=[]))
        add_sentence(sections[-1], document, span.start, span.end)
    return sections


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
        elif block.is_prose and document.spoken(span.start, span.end).strip():
            if span.start == block.start and not block.attached and not document.cues:
                section.paragraph_starts.append(len(section.sentences))
            add_sentence(section, document, span.start, span.end)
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
    "documents",
    "your documents with headings, or captions with chapters",
    _read,
    (*SUFFIXES, DESCRIPTION),
    collection=False,
    published=False,
    paired=True,
)
