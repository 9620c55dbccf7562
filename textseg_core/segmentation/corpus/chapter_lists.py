"""A recording's chapters, from the list that lies beside its captions."""

import re
from itertools import pairwise
from typing import NamedTuple

from textseg_core.corpus_io.sources import SourceFile
from textseg_core.documents.readers.transcripts.captions import parse_captions
from textseg_core.documents.readers.transcripts.times import CLOCK, seconds
from textseg_core.documents.reading import (
    CAPTION_SUFFIXES,
    TEXT_SUFFIXES,
    from_text,
    is_document,
    read_document,
)
from textseg_core.errors import InputError

DESCRIPTION = ".description"  # as yt-dlp names a video's
# What follows the recording's name, the likeliest to be meant first. The page's download has
# "-segments". Files with the other endings may be something else, so their content decides.
_LISTS = tuple(f"{tag}.chapters{end}" for tag in ("", "-segments") for end in (".txt", ".vtt"))
_ENDINGS = (*_LISTS, DESCRIPTION, f"{DESCRIPTION}.txt", ".txt")
_LANGUAGE = re.compile(r"\.[a-z]{2,3}(?:[-_][a-z0-9]{2,8}){0,2}$")

_TIME = rf"[\[(*]{{0,3}}(?P<time>{CLOCK})(?: ?(?:[-–—]|to) ?{CLOCK})?[\])*]{{0,3}}"
_TIME_FIRST = re.compile(
    rf"(?:[0-9]{{1,3}}[.)] )?[^\w\[(]{{0,6}}{_TIME}(?:\(http\S*\))?(?! ?(?i:[ap]\.?m)\b)"
    r"(?:[\s:|.,;–—-]+|$)(?P<title>.*)"
)
_TIME_LAST = re.compile(rf"(?P<title>.{{1,200}}?)\s{_TIME}")


class Chapter(NamedTuple):
    """A chapter's start, in seconds, and its title."""

    time: float
    title: str


def find_chapters(recording: SourceFile) -> tuple[SourceFile, list[Chapter]] | None:
    """The list beside these captions, and its chapters in order. A bad list raises `InputError`."""
    for name in _list_names(recording):
        for file in recording.beside(name):
            if file.path.name.lower() != name or file.path == recording.path:
                continue
            try:
                return file, _chapters(file)
            except InputError as error:
                if name.endswith(_LISTS):
                    raise InputError(f"Its chapter list {file.path.name}: {error}") from None
    return None


def is_chapter_list(file: SourceFile) -> bool:
    """Whether the file is a list of chapters by its name, or by its content and its neighbours."""
    name = file.path.name.lower()
    if name.endswith(DESCRIPTION):
        return True
    if not name.endswith(_ENDINGS) or not (name.endswith(_LISTS) or _recordings(file)):
        return False
    try:
        _chapters(file)
    except InputError:
        return name.endswith(_LISTS) and has_recording(file)
    return True


def has_recording(file: SourceFile) -> bool:
    """Whether there are captions that would look for their chapters in this file."""
    return bool(_recordings(file))


def _list_names(recording: SourceFile) -> list[str]:
    name, stem = recording.path.name.lower(), recording.path.stem.lower()
    stems = dict.fromkeys([name, stem, _LANGUAGE.sub("", stem)])
    names = [stem + ending for stem in stems for ending in _ENDINGS]
    return sorted(names, key=lambda name: not name.endswith(_LISTS))


def _recordings(file: SourceFile) -> list[SourceFile]:
    name = file.path.name.lower()
    stems = [name.removesuffix(ending) for ending in _ENDINGS if name.endswith(ending)]
    return [
        other
        for stem in stems
        for other in file.beside(stem if "." in stem else f"{stem}.")
        if other.path != file.path and name in _list_names(other) and _is_timed(other)
    ]


def _is_timed(file: SourceFile) -> bool:
    if file.path.name.lower().endswith(_LISTS):
        return False
    if file.suffix not in TEXT_SUFFIXES:
        is_speech = file.suffix in (*CAPTION_SUFFIXES, ".json")
        return is_speech and is_document(file.path, file.encoding)
    try:
        return bool(read_document(file.path, file.encoding).cues)
    except InputError:
        return False  # it is reported when its own turn comes


def _chapters(file: SourceFile) -> list[Chapter]:
    text = file.text()
    if file.suffix == ".vtt":
        chapters = []
        for times, lines, _ in parse_captions(text):
            title = " ".join(line.words for line in lines)
            if times is None:
                raise InputError(f"The times of {title!r} are unreadable.")
            chapters.append(Chapter(times[0], title))
    else:
        chapters = _listed(text)
        if not file.path.name.lower().endswith(_LISTS):
            chapters = [] if from_text(text).cues else _longest_run(chapters)
    if not chapters:
        raise InputError("No line has a time and a title, such as '0:00 Welcome'.")
    for before, chapter in pairwise(chapters):
        if chapter.time < before.time:
            raise InputError(
                f"{chapter.title!r} starts before {before.title!r}, which is above it."
            )
    return chapters


def _listed(text: str) -> list[Chapter]:
    """The lines that open with a time or, if there are more of those, that end with one."""
    lines = [" ".join(line.split()) for line in text.split("\n")]
    forms = [[*filter(None, map(form.fullmatch, lines))] for form in (_TIME_FIRST, _TIME_LAST)]
    return [
        Chapter(seconds(match["time"]), match["title"].strip(" :|–—-"))
        for match in max(forms, key=len)
    ]


def _longest_run(chapters: list[Chapter]) -> list[Chapter]:
    """A description may mention other times, so its chapters are those that rise in a row."""
    runs: list[list[Chapter]] = [[]]
    for chapter in chapters:
        if runs[-1] and chapter.time < runs[-1][-1].time:
            runs.append([])
        runs[-1].append(chapter)
    longest = max(runs, key=len)
    return longest if len(longest) > 1 else []
