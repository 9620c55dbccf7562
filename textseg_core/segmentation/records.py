"""The corpus record: the stored form of a segmented document, which users export and train on."""

from bisect import bisect_right
from pathlib import PurePath
from typing import Literal

import msgspec

from textseg_core.documents.document import Document
from textseg_core.segmentation.results import Segmentation

Granularity = Literal["coarse", "fine"]  # a segment starts at a top-level heading, or at any

LEAD_LEVEL, TOP_LEVEL = 1, 2


class Section(msgspec.Struct, frozen=True):
    """Level 1 is a lead, 2 a top-level section, and 3 or more a subsection."""

    sentences: list[str]
    heading: str = ""
    level: int = TOP_LEVEL
    paragraph_starts: list[int] = []
    speakers: list[str] = []  # one for each sentence, or none at all


class Record(msgspec.Struct, frozen=True, kw_only=True):
    """One document, and one line of a corpus file."""

    id: str = ""
    title: str = ""
    lang: str = ""  # such as "de" or "zh-Hant"; English if empty
    sections: list[Section]


def record_of(result: Segmentation) -> Record:
    """A section for each segment. It has only prose, as a heading would give its boundary away."""
    document = result.analysis.document
    sections = [Section([], segment.label, paragraph_starts=[]) for segment in result.segments]
    block_starts = [block.start for block in document.blocks]
    for sentence in result.sentences:
        block = document.blocks[bisect_right(block_starts, sentence.start) - 1]
        section = sections[sentence.segment]
        if block.is_prose and document.spoken(sentence.start, sentence.end).strip():
            if sentence.start == block.start and not block.attached and len(document.blocks) > 1:
                section.paragraph_starts.append(len(section.sentences))
            add_sentence(section, document, sentence.start, sentence.end)
    title = PurePath(document.name).stem
    return Record(id=document.name, title=title, lang=document.language, sections=sections)


def add_sentence(section: Section, document: Document, start: int, end: int) -> None:
    """Append its words, without times or a speaker's label, and its speaker if there are any."""
    section.sentences.append(" ".join(document.spoken(start, end).split()))
    if document.turns:
        section.speakers.append(document.speaker(start))
