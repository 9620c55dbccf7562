"""The cues in SRT or WebVTT source. Files are often edited by hand, so no line is trusted."""

import re
from itertools import groupby
from typing import NamedTuple

from textseg_core.documents.lines import LINE_BREAK
from textseg_core.errors import InputError

_TIME = r"(\d{1,4}:\d\d?:\d\d?(?:[.,]\d{1,6})?|\d{1,4}:\d\d?[.,]\d{1,6})"
_TIMING = re.compile(rf"{_TIME}\s*[-–—]+ ?>\s*{_TIME}(?!\S)")
_DAMAGED_TIMING = re.compile(
    rf"-?\d+:\w+[:.,][\w:.,]++\s*(?:[-–—=>→]|\d+:|$)|\S{{0,20}} ?--> ?{_TIME}"
)
_NOT_SPEECH = re.compile(r"(?:WEBVTT|NOTE)(?:\s|$)|(?:STYLE|REGION)$")


class Caption(NamedTuple):
    times: tuple[float, float] | None  # None if they are missing or unreadable
    lines: list[str]


def parse_captions(text: str) -> list[Caption]:
    """A cue runs to the next one's times, as its text may have blank lines in it."""
    is_vtt = text.lstrip().startswith("WEBVTT")
    lines = map(str.strip, LINE_BREAK.split(text))
    blocks = [list(block) for filled, block in groupby(lines, key=bool) if filled]
    captions = [Caption(None, [])]
    for block, following in zip(blocks, [*blocks[1:], [""]], strict=False):
        if len(block) == 1 and block[0].isdigit() and _TIMING.match(following[0]):
            continue
        timings = {index for index in range(len(block)) if _is_timing(block, index)}
        is_speech = not (is_vtt and _NOT_SPEECH.match(block[0]))
        for index, line in enumerate(block):
            if index in timings and (is_speech or _TIMING.match(line)):
                captions.append(Caption(_times(line), []))
                is_speech = True
            elif is_speech and not (index + 1 in timings and (index == 0 or line.isdigit())):
                captions[-1].lines.append(line)  # anything but the next cue's name or number
    if captions[0].lines and not any(caption.times for caption in captions):
        raise InputError(
            "The file is not SRT or VTT: no line has times like 00:00:01,000 --> 00:00:03,000."
        )
    return captions


def _is_timing(block: list[str], index: int) -> bool:
    """A damaged one is known by its place: first in its block, or under the cue's name."""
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
