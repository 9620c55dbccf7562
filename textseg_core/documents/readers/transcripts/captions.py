"""SRT, WebVTT and SBV captions. Files are often edited by hand, so no line is trusted."""

import html
import re
from html.entities import html5
from itertools import accumulate, groupby, pairwise
from typing import NamedTuple

from textseg_core.documents import limits
from textseg_core.documents.assembly import Layout
from textseg_core.documents.lines import LINE_BREAK
from textseg_core.documents.readers.transcripts.repeats import without_repeats
from textseg_core.documents.readers.transcripts.running_text import Caption, Line, running_text
from textseg_core.documents.readers.transcripts.times import Times, seconds
from textseg_core.errors import InputError

_TIME = r"(\d{1,4}:\d\d?:\d\d?(?:[.,]\d{1,6})?|\d{1,4}:\d\d?[.,]\d{1,6})"
_TIMING = re.compile(rf"{_TIME}\s*[-–—]+ ?>\s*{_TIME}(?!\S)")
_SBV_TIMING = re.compile(rf"{_TIME} ?, ?{_TIME}$")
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
_BREAK = re.compile(r"\n|<br ?/?>|</br>|\[br\]", re.IGNORECASE)
_VOICE = re.compile(r"<v(?:\.[^\s<>]*)?(\s[^<>]*|)>")
_ENTITY = re.compile(r"&(#[0-9]{1,7};|#[xX][0-9a-fA-F]{1,6};|\w{2,32};)")


class RawCue(NamedTuple):
    """A cue as the file has it."""

    times: Times | None  # None if they are missing or unreadable
    identifier: str
    lines: list[str]


def read_captions(text: str) -> Layout:
    """The speech as one paragraph, with each thing that was said only once."""
    return running_text(without_repeats(parse_captions(text)))


def parse_captions(text: str) -> list[Caption]:
    """The cues that have words, without their markup."""
    limits.check_text(text)
    return [caption for caption in map(_caption, _parse_cues(text)) if caption.lines]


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
                is_named &= not _SBV_TIMING.match(line)  # SBV names no cue
                cues.append(RawCue(_times(line), cues[-1].lines.pop() if is_named else "", []))
                is_speech = True
            elif is_speech:
                cues[-1].lines.append(line)
        is_lone_number = len(block) == 1 and block[0].isdigit()
    if cues[0].lines and not any(cue.times for cue in cues):
        raise InputError(
            "The file is not SRT or VTT, where a line has times like 00:00:01,000 --> "
            "00:00:03,000, nor SBV, where they are like 0:00:01.000,0:00:03.000."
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
    if _timing(line):
        return True
    if index > 1 or (index == 1 and _is_timing(block, 0)):
        return False
    return bool(_DAMAGED_TIMING.match(line)) or (block[0].isdigit() and "-->" in line)


def _timing(line: str) -> re.Match[str] | None:
    return _TIMING.match(line) or _SBV_TIMING.match(line)


def _times(line: str) -> Times | None:
    match = _timing(line)
    return (seconds(match[1]), seconds(match[2])) if match else None


def _caption(cue: RawCue) -> Caption:
    source = "\n".join(cue.lines)
    unmarked = _MARKUP.split(source)
    turns = ["", *_VOICE.split("".join(unmarked))]
    lines = [
        Line(_plain(voice), words)
        for voice, speech in zip(turns[::2], turns[1::2], strict=True)
        for line in _BREAK.split(speech)
        if (words := _plain(line))
    ]
    return Caption(cue.times, lines, tuple(accumulate(map(len, unmarked[:-1]))))


def _plain(text: str) -> str:
    return " ".join(_ENTITY.sub(_character, text).split())


def _character(entity: re.Match[str]) -> str:
    """`html.unescape` alone would find "&reg" in "&region=eu"."""
    return html.unescape(entity[0]) if entity[1][0] == "#" else html5.get(entity[1], entity[0])
