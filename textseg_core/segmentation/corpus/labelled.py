"""Segmentation corpora, read by the protocol of Koshorek et al. 2018."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from enum import IntEnum

from textseg_core.corpus_io.splits import Corpus
from textseg_core.segmentation.records import LEAD_LEVEL, TOP_LEVEL, Granularity, Record

_SAME_LANGUAGE = {"": "en", "nb": "no", "nn": "no"}  # as `Document.language` names them
_LIST_LINE = "***LIST***."
_PLACEHOLDER = re.compile(r"\*\*\*(?:LIST|formula|codice)\*\*\*")


class Ends(IntEnum):
    """The largest unit that a sentence closes."""

    SENTENCE = 0
    PARAGRAPH = 1
    SUBSECTION = 2
    SECTION = 3


@dataclass(frozen=True)
class LabelledDocument:
    """A corpus record as a model sees it: sentences, each with the unit that it ends."""

    sentences: list[str]
    ends: list[Ends]
    headings: list[str]  # of each sentence's segment; a training target, never an input
    has_paragraphs: bool
    speakers: list[str] = field(default_factory=list)  # one for each sentence, or none at all
    language: str = "en"
    lead: int = 0  # sentences above the first heading, if they were kept

    @property
    def boundaries(self) -> list[bool]:
        """One for each gap between sentences."""
        return [end == Ends.SECTION for end in self.ends[:-1]]

    @property
    def paragraph_ends(self) -> list[bool]:
        """One for each sentence, and all False if the corpus marks no paragraphs."""
        return [self.has_paragraphs and end >= Ends.PARAGRAPH for end in self.ends]


def read_documents(
    corpus: Corpus, split: str, granularity: Granularity = "coarse", keep_lead: bool = False
) -> Iterator[LabelledDocument]:
    """The split's documents that have at least two sentences."""
    documents = (label(record, granularity, keep_lead) for record in corpus.read(split, Record))
    return (document for document in documents if len(document.sentences) - document.lead > 1)


def first_sentences(
    documents: Iterable[LabelledDocument], most: int | None
) -> Iterator[LabelledDocument]:
    """The first documents, whole, until they have at least `most` sentences."""
    count = 0
    for document in documents:
        yield document
        count += len(document.sentences)
        if most and count >= most:
            return


def label(
    record: Record, granularity: Granularity = "coarse", keep_lead: bool = False
) -> LabelledDocument:
    """Drop the lead and placeholders. If coarse, fold subsections into their parents."""
    sentences: list[str] = []
    ends: list[Ends] = []
    headings: list[str] = []
    speakers: list[str] = []

    def close(unit: Ends) -> None:
        if ends:
            ends[-1] = max(ends[-1], unit)

    heading, lead = "", 0
    for section in record.sections:
        if section.level == LEAD_LEVEL and (sentences or not keep_lead):
            continue
        starts_segment = (
            section.level == TOP_LEVEL or granularity == "fine" or 0 < lead == len(ends)
        )
        if starts_segment:
            heading = section.heading
        close(Ends.SECTION if starts_segment else Ends.SUBSECTION)
        for index, sentence in enumerate(section.sentences):
            if index in section.paragraph_starts:
                close(Ends.PARAGRAPH)
            if sentence.strip() != _LIST_LINE:
                sentences.append(_PLACEHOLDER.sub("", sentence))
                ends.append(Ends.SENTENCE)
                headings.append(heading)
                speakers.append(section.speakers[index] if index < len(section.speakers) else "")
        if section.level == LEAD_LEVEL:
            lead = len(sentences)
    close(Ends.SECTION)
    has_paragraphs = any(section.paragraph_starts for section in record.sections)
    code = record.lang.partition("-")[0].lower()
    language = _SAME_LANGUAGE.get(code, code)
    named = speakers if any(speakers) else []
    return LabelledDocument(sentences, ends, headings, has_paragraphs, named, language, lead)
