"""SRT and WebVTT captions, as running text with the time of each cue."""

import html
import re
from itertools import pairwise

import webvtt
from webvtt.errors import MalformedCaptionError, MalformedFileError

from textseg_core.documents import limits
from textseg_core.documents.assembly import Outline
from textseg_core.documents.document import Cue
from textseg_core.documents.lines import LINE_BREAK
from textseg_core.errors import InputError

_POSITIONING = re.compile(r"\{\\[^{}]*\}")


def read_srt(text: str) -> Outline:
    return _read(text, "srt", "a cue number, then a line like 00:00:01,000 --> 00:00:03,000")


def read_vtt(text: str) -> Outline:
    return _read(text, "vtt", "the line WEBVTT")


def _read(text: str, form: str, opening: str) -> Outline:
    limits.check_text(text)
    if not text.strip():
        return Outline("", [])
    source = [line.rstrip() or line for line in LINE_BREAK.split(text.lstrip())]
    try:
        captions = webvtt.from_buffer(source, format=form).captions
    except MalformedFileError:
        raise InputError(f"The file is not {form.upper()}: it must start with {opening}.") from None
    except MalformedCaptionError as error:
        raise InputError(f"The captions are damaged: {error}.") from None

    shown = [_lines(caption) for caption in captions]
    said = _without_rolling(shown)
    pieces: list[str] = []
    cues: list[Cue] = []
    speaker = None
    for caption, lines in zip(captions, said, strict=True):
        if not lines:
            continue
        piece = " ".join(lines)
        if caption.voice and caption.voice != speaker:
            piece, speaker = f"{caption.voice}: {piece}", caption.voice
        start = cues[-1].end + 1 if cues else 0
        cues.append(Cue(start, start + len(piece), _seconds(caption.start), _seconds(caption.end)))
        pieces.append(piece)

    lost = sum("-->" in line for line in source) - len(captions)
    warnings = (
        [f"Left out: {lost} of the cues, with no text or unreadable times."] if lost > 0 else []
    )
    return Outline(" ".join(pieces), [], warnings, cues=cues)


def _lines(caption: webvtt.Caption) -> list[str]:
    lines = html.unescape(_POSITIONING.sub("", caption.text)).splitlines()
    return [" ".join(line.split()) for line in lines if line.strip()]


def _without_rolling(cues: list[list[str]]) -> list[list[str]]:
    """Automatic captions show each line again above the next. Others repeat only what is said."""
    repeated = [
        max(n for n in range(min(len(old), len(new), 4) + 1) if old[len(old) - n :] == new[:n])
        for old, new in pairwise([[], *cues])
    ]
    scrolls = sum(0 < count < len(cue) for count, cue in zip(repeated, cues, strict=True))
    if 4 * scrolls < len(cues):
        return cues
    return [cue[count:] for count, cue in zip(repeated, cues, strict=True)]


def _seconds(timestamp: str) -> float:
    hours, minutes, seconds = map(float, timestamp.split(":"))
    return 3600 * hours + 60 * minutes + seconds
