"""SRT and WebVTT captions, as running text with the time of each cue."""

import html
import re
from itertools import groupby, pairwise
from typing import NamedTuple

from textseg_core.documents import limits
from textseg_core.documents.assembly import Layout
from textseg_core.documents.document import Cue
from textseg_core.documents.lines import LINE_BREAK
from textseg_core.errors import InputError

_TIME = r"(\d{1,4}:\d\d?:\d\d?(?:[.,]\d{1,6})?|\d{1,4}:\d\d?[.,]\d{1,6})"
_TIMING = re.compile(rf"{_TIME}\s*[-–—]+ ?>\s*{_TIME}(?!\S)")
_DAMAGED_TIMING = re.compile(
    rf"-?\d+:\w+[:.,][\w:.,]++\s*(?:[-–—=>→]|\d+:|$)|\S{{0,20}} ?--> ?{_TIME}"
)
_NUMBER = re.compile(r"\d{1,9}")
_NOT_SPEECH = re.compile(r"(?:WEBVTT|NOTE)(?:\s|$)|(?:STYLE|REGION)$")

# Only what players know: `x < 5 and y > 3` and `List<U>` are speech.
_MARKUP = re.compile(
    r"""</?(?:[bcisu]|em|strong|ruby)(?:\.[^\s<>]*)?> | (?<!\w)<[BIU]> | </(?:[BIU]|v|rt)>
    | <rt>[^<>]* | (?i:</?(?:font|span|lang)(?:[\s.][^<>]*)?>) | <\d+:[\d:.]+> | \{\\[^{}]*\}""",
    re.VERBOSE,
)
_BREAK = re.compile(r"\n|<br ?/?>|</br>", re.IGNORECASE)
_VOICE = re.compile(r"<v(?:\.[^\s<>]*)?(\s[^<>]*|)>")

_Line = tuple[str, str]  # the speaker, if named, and the words


class RawCue(NamedTuple):
    """A cue as the file has it."""

    times: tuple[float, float] | None  # None if they are missing or unreadable
    identifier: str
    lines: list[str]


def _parse_cues(text: str) -> list[RawCue]:
    """A cue runs to the next one's times, as its text may have blank lines in it."""
    is_vtt = text.lstrip().startswith("WEBVTT")
    lines = map(str.strip, LINE_BREAK.split(text))
    cues = [RawCue(None, "", [])]  # the first holds any text above the first times
    is_lone_number = False  # of the block before
    for block in (list(block) for filled, block in groupby(lines, key=bool) if filled):
        timings = {index for index in range(len(block)) if _is_timing(block, index)}
        is_speech = not (is_vtt and _NOT_SPEECH.match(block[0]))
        for index, line in enumerate(block):
            if index in timings and (is_speech or _TIMING.match(line)):
                is_named = index == 1 and is_speech and 0 not in timings
                # In a numbered file, a blank line may have strayed in under the number.
                is_named |= (
                    index == 0 and is_lone_number and (len(cues) == 1 or bool(cues[1].identifier))
                )
                cues.append(RawCue(_times(line), cues[-1].lines.pop() if is_named else "", []))
                is_speech = True
            elif is_speech:
                cues[-1].lines.append(line)
        is_lone_number = len(block) == 1 and block[0].isdigit()
    if cues[0].lines and not any(cue.times for cue in cues):
        raise InputError(
            "The file is not SRT or VTT: no line has times like 00:00:01,000 --> 00:00:03,000."
        )
    _drop_stray_identifiers(cues)
    return cues


def _drop_stray_identifiers(cues: list[RawCue]) -> None:
    """Where a blank line is missing, a cue's number is the last line of the cue before.

    Speech can end in a number too, so one is dropped only if it fits the file's own numbering.
    """
    above = [cue.identifier or "".join(before.lines[-1:]) for before, cue in pairwise(cues)]
    numbers = [int(line) if _NUMBER.fullmatch(line) else None for line in above]
    if not above or not (cues[1].identifier or numbers[0] is not None):
        return
    for index, number in enumerate(numbers):
        if number is None or cues[index + 1].identifier:
            continue
        counts_on = index == 0 or numbers[index - 1] == number - 1
        if counts_on or number == index + 1 or numbers[index + 1 : index + 2] == [number + 1]:
            cues[index].lines.pop()


def _is_timing(block: list[str], index: int) -> bool:
    """A damaged timing line is known by its place: first in its block, or under an identifier."""
    line = block[index]
    if _TIMING.match(line):
        return True
    if index > 1 or (index == 1 and _is_timing(block, 0)):
        return False
    return bool(_DAMAGED_TIMING.match(line)) or (block[0].isdigit() and "-->" in line)


def _times(line: str) -> tuple[float, float] | None:
    match = _TIMING.match(line)
    return (_seconds(match[1]), _seconds(match[2])) if match else None


def _seconds(time: str) -> float:
    fields = reversed(time.replace(",", ".").split(":"))
    return sum(float(field) * 60**place for place, field in enumerate(fields))


def read_captions(text: str) -> Layout:
    """The speech as one paragraph. Files are often edited by hand, so no line is trusted."""
    limits.check_text(text)
    captions = [caption for caption in _parse_cues(text) if caption.lines]
    said = _without_rolling([_lines(caption) for caption in captions])
    pieces: list[str] = []
    cues: list[Cue] = []
    speaker, untimed = "", 0
    for caption, lines in zip(captions, said, strict=True):
        if not lines:
            continue
        words = []
        for voice, line in lines:
            words.append(f"{voice}: {line}" if voice and voice != speaker else line)
            speaker = voice or speaker
        pieces.append(" ".join(words))
        times = caption.times or (0, 0)
        untimed += not caption.times or (bool(cues) and times[0] < cues[-1].start_time)
        _add_cue(cues, len(pieces[-1]), *times)

    warning = (
        f"The times of {untimed} of the cues are unreadable or out of order, "
        "so their words are timed with the cue before."
    )
    return Layout(" ".join(pieces), [], [warning] if untimed else [], cues=cues)


def _add_cue(cues: list[Cue], length: int, start_time: float, end_time: float) -> None:
    """Keep times in order. A cue ends the one before it, or joins it if it starts no later."""
    start = cues[-1].end + 1 if cues else 0
    end = start + length
    if cues:
        last = cues.pop()
        if start_time > last.start_time:
            cues.append(last._replace(end_time=min(last.end_time, start_time)))
        else:
            start, start_time, end_time = last.start, last.start_time, max(last.end_time, end_time)
    cues.append(Cue(start, end, start_time, max(start_time, end_time)))


def _lines(caption: RawCue) -> list[_Line]:
    turns = ["", *_VOICE.split(_MARKUP.sub("", "\n".join(caption.lines)))]
    return [
        (_plain(voice), words)
        for voice, speech in zip(turns[::2], turns[1::2], strict=True)
        for line in _BREAK.split(speech)
        if (words := _plain(line))
    ]


def _plain(text: str) -> str:
    return " ".join(html.unescape(text).split())


def _without_rolling(cues: list[list[_Line]]) -> list[list[_Line]]:
    """Drop the lines that automatic captions show again as they scroll, and keep real repeats."""
    repeated = [
        max(n for n in range(min(len(old), len(new), 4) + 1) if old[len(old) - n :] == new[:n])
        for old, new in pairwise([[], *cues])
    ]
    scrolls = sum(0 < count < len(cue) for count, cue in zip(repeated, cues, strict=True))
    if 4 * scrolls < len(cues):
        return cues
    return [cue[count:] for count, cue in zip(repeated, cues, strict=True)]
