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

_TIME = (
    rf"[\[(【*]{{0,3}}(?P<time>{CLOCK})(?: ?(?:[-–—~〜～]|to) ?{CLOCK})?(?![0-9])[\])】*]{{0,3}}"
)
_TIME_FIRST = re.compile(
    rf"(?:(?:\w+ )?[0-9]{{1,3}}\W{{1,4}}?(?<= ))?[^\w\[(]{{0,6}}"
    rf"{_TIME}(?:\(http\S*\))?(?P<title>.*)"
)
_TIME_LAST = re.compile(rf"(?P<title>.{{1,200}}?)(?<![0-9])(?<![0-9]:){_TIME}")
_TIME_OF_DAY = re.compile(r" ?(?:[ap]\.?m|[AP]\.?M|Uhr)\b")
_LOOSE_TIME = re.compile(r"^([0-9]{1,3})[.;]([0-5][0-9])\b")
_INVISIBLE = re.compile(r"[\u200b\u200e\u200f\ufe0f]")
_AROUND_TITLE = " :|,;~〜～–—-"
_SPOKEN_PACE = 3  # characters a second; a list of chapters has fewer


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
    elif file.path.name.lower().endswith(_LISTS):
        chapters = _listed(text)
    else:
        chapters = [] if _is_transcript(text) else _described(text)
    if not chapters:
        raise InputError("No line has a time and a title, such as '0:00 Welcome'.")
    for before, chapter in pairwise(chapters):
        if chapter.time < before.time:
            raise InputError(
                f"{chapter.title!r} starts before {before.title!r}, which is above it."
            )
    return chapters


def _is_transcript(text: str) -> bool:
    cues = from_text(text).cues
    return bool(cues) and cues[-1].end - cues[0].start > _SPOKEN_PACE * cues[-1].end_time


def _listed(text: str) -> list[Chapter]:
    """In a file of nothing but chapters, a line with a time is never passed over."""
    lines = [_LOOSE_TIME.sub(r"\1:\2", line) for line in _lines(text)]
    forms, chapters = _forms(lines), []
    for line in lines:
        if match := forms[0].fullmatch(line) or forms[1].fullmatch(line):
            chapters.append(_chapter(match))
        elif re.match(r"\W*[0-9]+:[0-9]", line):
            raise InputError(f"The time in {line!r:.80} is unreadable. Write it as 2:05.")
    return chapters


def _described(text: str) -> list[Chapter]:
    """A description may mention other times, so its chapters are those that rise in a row."""
    lines = _lines(text)
    form = _forms(lines)[0]
    runs: list[list[Chapter]] = [[]]
    for line in lines:
        if (match := form.fullmatch(line)) and not _TIME_OF_DAY.match(match["title"]):
            chapter = _chapter(match)
            if runs[-1] and chapter.time < runs[-1][-1].time:
                runs.append([])
            runs[-1].append(chapter)
        elif line.lower().startswith("correction"):  # a video site's own name for another list
            runs.append([])
    longest = max(runs, key=len)
    return longest if len(longest) > 1 else []


def _lines(text: str) -> list[str]:
    """With single spaces, and with the digits and colons of any script in ASCII."""
    plain = _INVISIBLE.sub("", text).replace("：", ":")
    plain = re.sub(r"(?![0-9])\d", lambda digit: str(int(digit[0])), plain)
    return [" ".join(line.split()) for line in plain.splitlines()]


def _forms(lines: list[str]) -> list[re.Pattern[str]]:
    """A time opens a line or ends it. The commoner form comes first."""
    forms = (_TIME_FIRST, _TIME_LAST)
    return sorted(forms, key=lambda form: -sum(bool(form.fullmatch(line)) for line in lines))


def _chapter(match: re.Match[str]) -> Chapter:
    return Chapter(seconds(match["time"]), match["title"].removeprefix(". ").strip(_AROUND_TITLE))
