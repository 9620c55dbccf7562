"""Readers of the public segmentation corpora, in the forms that their authors publish."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise
from operator import itemgetter
from typing import Annotated

import msgspec

from textseg_core.corpus_io.records import json_records
from textseg_core.corpus_io.sources import (
    CorpusFormat,
    Entry,
    Findings,
    Notice,
    Severity,
    SourceFile,
)
from textseg_core.documents.sentences import sentence_starts
from textseg_core.errors import InputError
from textseg_core.segmentation.records import LEAD_LEVEL, TOP_LEVEL, Record, Section

_WIKI_MARK = "========"
_WIKI_HEADING = re.compile(r"={8}\s*,\s*([1-9]\d?)\s*,(.*?)\.?")
_CHOI_RULE = re.compile(r"={8,}")
_NOISE = re.compile(r"\{\w+\}")  # such as {vocalsound}
_SPACE_BEFORE_MARK = re.compile(r" (?=[,.?!;:](?: |$))")
_LOOSE_END = 2  # utterances

Offset = Annotated[int, msgspec.Meta(ge=0)]


def document_entry(place: str, record: Record) -> Entry | Notice:
    """The record as an entry, or a notice if it has no text."""
    text = " ".join(sentence for section in record.sections for sentence in section.sentences)
    return (
        Entry(place, record, text) if text else Notice(place, "It has no text.", Severity.LEFT_OUT)
    )


def _read_wiki727(file: SourceFile) -> Findings:
    sections: list[Section] = []
    for number, line in file.lines():
        if heading := _WIKI_HEADING.fullmatch(line):
            sections.append(Section([], heading[2].strip(), int(heading[1])))
        elif not sections or line.startswith(_WIKI_MARK + ","):
            expected = f"a heading such as '{_WIKI_MARK},2,History.'"
            yield Notice(file.place(number), f"Expected {expected}, not {line[:40]!r}.")
            return
        else:
            sections[-1].sentences.append(line)
    yield document_entry(file.place(), Record(id=file.name, sections=sections))


def _read_choi(file: SourceFile) -> Findings:
    segments: list[list[str]] = []
    for number, line in file.lines():
        if _CHOI_RULE.fullmatch(line):
            segments.append([])
        elif segments:
            segments[-1].append(line)
        else:
            yield Notice(file.place(number), f"Expected '==========', not {line[:40]!r}.")
            return
    sections = [Section(sentences) for sentences in segments if sentences]
    yield document_entry(file.place(), Record(id=file.name, sections=sections))


class _Annotation(msgspec.Struct):
    begin: Offset
    length: Offset
    heading: str = msgspec.field(name="sectionHeading")


class _Article(msgspec.Struct):
    text: str
    annotations: Annotated[list[_Annotation], msgspec.Meta(min_length=1)]
    id: str = ""
    title: str = ""
    abstract: str | None = None


def _read_wikisection(file: SourceFile) -> Findings:
    for found in json_records(file, file.text(), _Article):
        if isinstance(found, Notice):
            yield found
            continue
        place, article = found
        try:
            sections = list(_article_sections(article))
        except InputError as error:
            yield Notice(place, str(error))
        else:
            yield document_entry(
                place, Record(id=article.id, title=article.title, sections=sections)
            )


def _article_sections(article: _Article) -> Iterator[Section]:
    annotations = sorted(article.annotations, key=lambda annotation: annotation.begin)
    # The offsets are Java's, which count UTF-16 units.
    units = article.text.encode("utf-16-le", "surrogatepass")
    starts = [2 * annotation.begin for annotation in annotations]
    if starts[-1] > len(units):
        raise InputError(f"The section {annotations[-1].heading!r} begins after the text's end.")
    before, *bodies = (
        units[start:end].decode("utf-16-le", "surrogatepass")
        for start, end in pairwise([0, *starts, len(units)])
    )
    if lead := f"{article.abstract or ''}\n{before}".strip():
        yield _section(lead, "", LEAD_LEVEL)
    parent = None
    for annotation, body in zip(annotations, bodies, strict=True):
        path = [name.strip() for name in annotation.heading.split("|")]
        if len(path) > 1 and path[0] != parent:  # a parent with no text has no annotation
            yield Section([], path[0])
        parent = path[0]
        yield _section(body, path[-1], TOP_LEVEL + len(path) - 1)


def _section(text: str, heading: str, level: int) -> Section:
    section = Section([], heading, level, [])
    for paragraph in filter(str.strip, text.splitlines()):
        section.paragraph_starts.append(len(section.sentences))
        edges = pairwise([*sentence_starts(paragraph), len(paragraph)])
        section.sentences.extend(paragraph[start:end].strip() for start, end in edges)
    return section


class _Topic(msgspec.Struct):
    topic: str
    relevant_text_span: list[tuple[Offset, Offset]]  # first and last utterance


class _Utterance(msgspec.Struct):
    content: str


class _Meeting(msgspec.Struct):
    topic_list: Annotated[list[_Topic], msgspec.Meta(min_length=1)]
    meeting_transcripts: list[_Utterance]


def _read_qmsum(file: SourceFile) -> Findings:
    for number, found in enumerate(json_records(file, file.text(), _Meeting), start=1):
        if isinstance(found, Notice):
            yield found
            continue
        place, meeting = found
        spoken = [_clean(utterance.content) for utterance in meeting.meeting_transcripts]
        spans = [(*span, t.topic) for t in meeting.topic_list for span in t.relevant_text_span]
        for first, last, topic in spans:
            if not first <= last < len(spoken):
                message = f"{topic!r} spans {first} to {last} of {len(spoken)} utterances."
                yield Notice(place, f"{message} Only those within both are used.", Severity.NOTE)
        turns = [(_topic_at(index, spans), text) for index, text in enumerate(spoken) if text]
        sections = _topic_sections(turns)
        name = file.name if number == 1 else f"{file.name}#{number}"
        yield document_entry(place, Record(id=name, sections=sections))


def _topic_sections(turns: Sequence[tuple[str, str]]) -> list[Section]:
    """An utterance or two outside every topic are a loose end of their neighbour."""
    runs = [(topic, [text for _, text in run]) for topic, run in groupby(turns, itemgetter(0))]
    sections: list[Section] = []
    for topic, texts in runs:
        previous = sections[-1] if sections else None
        if previous and (topic == previous.heading or (not topic and len(texts) <= _LOOSE_END)):
            previous.sentences.extend(texts)
        elif previous and not previous.heading and len(previous.sentences) <= _LOOSE_END:
            sections[-1] = Section(previous.sentences + texts, topic)
        else:
            sections.append(Section(texts, topic))
    return sections


def _topic_at(index: int, spans: Sequence[tuple[int, int, str]]) -> str:
    """Where spans overlap, the one that began last."""
    covering = [(first, -last, topic) for first, last, topic in spans if first <= index <= last]
    return max(covering)[2] if covering else ""


def _clean(utterance: str) -> str:
    return _SPACE_BEFORE_MARK.sub("", " ".join(_NOISE.sub("", utterance).split())).lstrip(",.?! ")


WIKI727 = CorpusFormat(
    "wiki727", "Wiki-727K or Wiki-50", _read_wiki727, ("", ".txt"), collection=False
)
CHOI = CorpusFormat("choi", "Choi's .ref files", _read_choi, (".ref",), collection=False)
WIKISECTION = CorpusFormat(
    "wikisection", "WikiSection's JSON", _read_wikisection, (".json", ".jsonl")
)
QMSUM = CorpusFormat("qmsum", "QMSum's JSON", _read_qmsum, (".json", ".jsonl"))
