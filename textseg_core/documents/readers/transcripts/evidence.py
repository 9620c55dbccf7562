"""Tells a transcript from other text whose lines open with times or labels."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import groupby, pairwise
from statistics import median

from textseg_core.documents.lines import LINE_BREAK, ends_sentence
from textseg_core.documents.readers.transcripts.leads import Lead
from textseg_core.documents.readers.transcripts.times import in_order, seconds

_FEWEST = 3
_SAMPLE = 200  # leads; the rest of a transcript is like its start
_LONGEST_TURN = 4000  # characters, on average
_PARAGRAPHS_A_TURN = 3  # at most, on average, where no times show that it is speech
_TITLE, _INTRODUCTION = 80, 1500  # characters, at most
_SHORT = 20  # bytes, which count alike for all scripts where characters do not
# People say about 15 characters a second. Verses that pass for times come much faster, and the
# items of a timetable or a list of chapters much more slowly.
_FASTEST, _SLOW, _SLOWER, _SLOWEST = 40, 7, 3, 0.5
BLANK_LINE = re.compile(r"(?>\r\n?|\n)[ \t\xa0]*+[\r\n]\s*+")
_STOP = re.compile(r"[.!?…][\"'”’)]*(?:\s|$)|[。！？।؟]")
_MACHINE_WORD = re.compile(r"[\d=_/\\]|^\W?(?:INFO|WARN(?:ING)?|ERROR|DEBUG|TRACE|NOTICE)\b")


def is_conversation(text: str, leads: Sequence[Lead]) -> bool:
    """Whether people take turns, unlike the terms of a glossary or the fields of a form."""
    named = [lead for lead in leads if lead.name]
    if len(named) < _FEWEST or not _covers(text, named) or len(text) > _LONGEST_TURN * len(named):
        return False
    turns = Counter(name for name, _ in groupby(lead.name for lead in named))
    if 2 * sum(count for count in turns.values() if count > 1) < turns.total():
        return False
    said = _said(text, named[: _SAMPLE + 1], leads)[:_SAMPLE]
    speaks = [bool(_STOP.search(words)) or len(words.split()) > 4 for words in said]
    if not any(lead.time for lead in leads):
        first = next(lead for lead in named if turns[lead.name] > 1)
        is_sparse = len(BLANK_LINE.findall(text)) > _PARAGRAPHS_A_TURN * len(named)
        if is_sparse or _is_article(said, first.start, len(text)):
            return False
    return (
        2 * sum(speaks) >= len(said)
        and not _is_log(said)
        and not _is_records([lead.name for lead in named[:_SAMPLE]], said, speaks)
    )


def is_timed(text: str, leads: Sequence[Lead], *, has_speakers: bool) -> bool:
    """Whether these leads' times are places in a recording of the words between them."""
    fewest = 2 if leads and leads[0].form != "bare" else _FEWEST
    if len(leads) < fewest or not _covers(text, leads):
        return False
    sample = leads[:_SAMPLE]
    times = [seconds(lead.time) for lead in sample]
    said = _said(text, leads[: _SAMPLE + 1], leads)[:_SAMPLE]
    steps = [
        (words, later - time)
        for words, (time, later) in zip(said, pairwise(times), strict=False)
        if later > time
    ]
    if 3 * len(in_order(times)) < 2 * len(times) or 2 * len(steps) < len(times) - 1:
        return False
    if median(len(words) / step for words, step in steps) > _FASTEST or _is_log(said):
        return False

    pace = median(_size(words) / step for words, step in steps)
    first = sample[0]
    is_early = times[0] < 60 or first.time.startswith("00:")
    if has_speakers:
        return pace >= (_SLOWEST / 2 if is_early else _SLOWER)
    runs_on = [
        bool(a and b) and not ends_sentence(a) and (b.isupper() or not b[0].isupper())
        for a, b in pairwise(said)
    ]
    flowing = sum(on or bool(_STOP.search(a)) for on, a in zip(runs_on, said, strict=False))
    if flowing < 0.4 * len(runs_on):  # a list of titles
        return False
    if pace >= _SLOW and 4 * sum(runs_on) >= len(runs_on):
        return True
    # Whole sentences after times are also a diary's or a log's, but those do not start from zero.
    if not (is_early or (first.form == "marked" and times[0] < 300)):
        return False
    is_round = all(time % 5 == 0 for time in times)
    least = _SLOWEST if first.form != "bare" else _SLOW if is_round else _SLOWER
    return pace >= least and median(map(_size, said)) > _SHORT


def _covers(text: str, leads: Sequence[Lead]) -> bool:
    """Whether the leads are spread through the text, and are no passage quoted in it."""
    spread = leads[-1].end - leads[0].start
    above, below = leads[0].start, len(text) - leads[-1].end
    return above <= max(300, 2 * spread) and below <= max(600, 2 * spread)


def _said(text: str, some: Sequence[Lead], leads: Sequence[Lead]) -> list[str]:
    """The words from each of some leads to the next of them, less the other leads in between."""
    pieces: list[list[str]] = []
    wanted = set(some)
    for lead, end in zip(leads, [*(lead.start for lead in leads[1:]), len(text)], strict=True):
        if lead in wanted:
            pieces.append([])
        if pieces:
            pieces[-1].append(text[lead.end : end])
        if len(pieces) > _SAMPLE:
            break
    return ["".join(piece).strip() for piece in pieces]


def _size(words: str) -> int:
    return len(words.encode(errors="replace"))


def _is_log(said: Sequence[str]) -> bool:
    words = [word for each in said for word in each[:1000].split()]
    return 5 * sum(bool(_MACHINE_WORD.search(word)) for word in words) > len(words)


def _is_article(said: Sequence[str], start: int, length: int) -> bool:
    """Whether the labels, like pros and cons, recur under headings or only after much prose."""
    titled = sum(
        any(len(run) < _TITLE and run[-1:].isalnum() for run in BLANK_LINE.split(words)[1:])
        for words in said
    )
    return (titled > 1 and 4 * titled > len(said)) or start > max(_INTRODUCTION, length / 4)


def _is_records(names: Sequence[str], said: Sequence[str], speaks: Sequence[bool]) -> bool:
    """Records have the same fields in the same order, and each has a title or a short field."""
    count = len(set(names))
    if len(names) < 2 * count or names[count:] != names[:-count]:
        return False
    closing = [LINE_BREAK.split(words) for words in said[count - 1 : -1 : count]]
    has_titles = all(len(lines) > 1 and not ends_sentence(lines[-1]) for lines in closing)
    is_punctuated = any(map(_STOP.search, said))
    has_short_field = any(not any(speaks[field::count]) for field in range(count))
    return (has_titles and is_punctuated) or has_short_field
