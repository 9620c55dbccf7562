"""From timed captions to one paragraph, in which each speaker is named once a turn."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from textseg_core.documents.assembly import Layout
from textseg_core.documents.document import Turn
from textseg_core.documents.readers.transcripts.names import NUMBERED_SPEAKER, is_name
from textseg_core.documents.readers.transcripts.times import Times, timed_cues

UNNAMED = ">>"  # how captions mark a change of speaker
TURN_MARK = "[SPEAKER_TURN]"  # and how whisper.cpp does

_LABEL = re.compile(
    r"[\u200e\u200f]?(?:>>++ ?|- ?)?(?:\[([^\[\]:]{1,60})\]|([^\[\]:：]{1,60}?))"
    r" ?(?::(?: |$|(?=[ぁ-鿿]))|： ?)"
)
_NUMBERED = re.compile(rf"{NUMBERED_SPEAKER} ?")
_CHANGE = re.compile(r"(?:^| )(?=>>)")
_NEARLY_ALL = 0.8


class Line(NamedTuple):
    """A line of a caption. Its `speaker` is a name, `UNNAMED`, or "" where the file gives none."""

    speaker: str
    words: str


class Caption(NamedTuple):
    """What is shown at one time."""

    times: Times | None  # None if they are missing or unreadable
    lines: list[Line]
    tags: tuple[int, ...] = ()  # where its markup stood among the words


def running_text(captions: Sequence[Caption]) -> Layout:
    """The captions' words in a row, with their cues, turns and stamps."""
    layout = Layout("", [])
    pieces: list[str] = []
    ranges, times = [], []
    offset, speaker, named = 0, "", ""
    for caption in _with_labels_read(captions):
        start = offset
        for voice, words in caption.lines:
            named = voice or named  # a label may stand alone, above its words
            if not words:
                continue
            if named == UNNAMED or (named and named != speaker):
                label = UNNAMED if named == UNNAMED else f"{named}:"
                layout.turns.append(Turn(offset, "" if named == UNNAMED else named))
                layout.stamps.append((offset, offset + len(label)))
                speaker, words = named, f"{label} {words}"
            pieces.append(words)
            offset, named = offset + len(words) + 1, ""
        if offset > start:
            ranges.append((start, offset - 1))
            times.append(caption.times)
    layout.text = " ".join(pieces)
    layout.cues, layout.warnings = timed_cues(ranges, times)
    return layout


def _with_labels_read(captions: Sequence[Caption]) -> list[Caption]:
    """Move each `NAME:` and `>>` from a line's words to its speaker."""
    said = (line.words for caption in captions for line in caption.lines)
    if any(words.startswith(UNNAMED) or TURN_MARK in words for words in said):
        captions = [caption._replace(lines=[*_divided(caption.lines)]) for caption in captions]
    names = _names(captions)
    return [c._replace(lines=[_read_label(line, names) for line in c.lines]) for c in captions]


def _divided(lines: Sequence[Line]) -> Iterator[Line]:
    for speaker, words in lines:
        parts = _CHANGE.split(words.replace(TURN_MARK, UNNAMED))
        yield from (Line(speaker, part) for part in parts if part)


def _label(line: Line) -> str:
    match = None if line.speaker else _LABEL.match(line.words)
    return match[1] or match[2] if match else ""


def _names(captions: Sequence[Caption]) -> set[str]:
    """The labels that are speakers. Speech has colons too, so most need others like them."""
    openings = Counter(filter(None, (_label(c.lines[0]) for c in captions if c.lines)))
    if len(openings) < openings.total() >= _NEARLY_ALL * len(captions):
        # A meeting's software labels every cue, with whatever people have called themselves.
        return {label for label, count in openings.items() if count > 1 or is_name(label.title())}
    lines = [(label, line.words) for c in captions for line in c.lines if (label := _label(line))]
    counts = Counter(label for label, _ in lines if is_name(label))
    names = set()
    is_dialogue = sum(count > 1 for count in counts.values()) > 1 or (
        len(counts) > 1 and 2 * counts.total() >= len(captions)
    )
    for label, words in lines:
        opens_sentence = not words.partition(":")[2].lstrip()[:1].islower()
        is_marked = words.startswith((UNNAMED, "["))
        if label in counts and (
            is_marked
            or (opens_sentence and (label.isupper() or is_dialogue))
            or (is_dialogue and counts[label] > 1)
        ):
            names.add(label)
    return names


def _read_label(line: Line, names: set[str]) -> Line:
    if numbered := _NUMBERED.match(line.words):
        return Line(numbered[1].title(), line.words[numbered.end() :])
    if (label := _label(line)) in names:
        return Line(label, _LABEL.split(line.words, maxsplit=1)[-1])
    if line.words.startswith(UNNAMED):
        return Line(line.speaker or UNNAMED, line.words.lstrip("> "))
    return line
