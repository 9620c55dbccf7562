"""The JSON of openai-whisper, faster-whisper, WhisperX and whisper.cpp."""

import json
from contextlib import suppress
from typing import Any

from textseg_core.documents import limits
from textseg_core.documents.assembly import Layout
from textseg_core.documents.readers.transcripts.running_text import (
    UNNAMED,
    Caption,
    Line,
    running_text,
)
from textseg_core.documents.readers.transcripts.times import Times
from textseg_core.errors import InputError, TooLargeError

_LATEST = 1000 * 3600  # seconds; anything later is a date, and not a place in a recording
_ADVICE = "To segment other text, save it as a .txt file."

_Segment = dict[str, Any]


def is_whisper(text: str) -> bool:
    """Whether the text is a transcript in JSON, even one that is too large to read."""
    try:
        _segments(text)
    except InputError as error:
        return isinstance(error, TooLargeError)
    return True


def read_whisper(text: str) -> Layout:
    """The speech as one paragraph."""
    captions, changes = [], False
    for segment in _segments(text):
        speaker = _speaker(segment) or (UNNAMED if changes else "")
        captions.append(
            Caption(_times(segment), [Line(speaker, " ".join(segment["text"].split()))])
        )
        changes = segment.get("speaker_turn_next") is True
    return running_text(captions)


def _segments(text: str) -> list[_Segment]:
    try:
        # Unlike msgspec, `json` takes the NaN that WhisperX writes.
        content = json.loads(text, strict=False)
    except (ValueError, RecursionError) as error:
        cause = "it is nested too deeply" if isinstance(error, RecursionError) else error
        raise InputError(f"The file is not valid JSON ({cause}). {_ADVICE}") from None
    segments, is_silent = content, False
    if isinstance(content, dict):
        segments = content.get("segments", content.get("transcription"))
        is_silent = segments == [] and content.get("text") == "" and "language" in content
    if not (
        isinstance(segments, list)
        and all(isinstance(each, dict) and isinstance(each.get("text"), str) for each in segments)
        and (is_silent or any(map(_times, segments)))
    ):
        raise InputError(
            'The JSON is not a transcript. Whisper\'s has "segments", each with "start", "end" and '
            f'"text", and whisper.cpp\'s has "transcription". {_ADVICE}'
        )
    if segments and all(map(_counts_characters, segments)):
        raise InputError(
            "The JSON is not a transcript: its segments count characters, as TextSeg's results do, "
            "and not seconds. Give the document that it was made from."
        )
    limits.check(len(segments), limits.MAX_LINES, "segments")
    return segments


def _counts_characters(segment: _Segment) -> bool:
    start, end = segment.get("start"), segment.get("end")
    return isinstance(start, int) and isinstance(end, int) and end - start == len(segment["text"])


def _times(segment: _Segment) -> Times | None:
    with suppress(KeyError, TypeError, ValueError, OverflowError):
        if offsets := segment.get("offsets"):
            start, end = float(offsets["from"]) / 1000, float(offsets["to"]) / 1000
        else:
            start, end = float(segment["start"]), float(segment["end"])
        if 0 <= start < _LATEST and 0 <= end < _LATEST:
            return start, end
    return None


def _speaker(segment: _Segment) -> str:
    speaker = segment.get("speaker")
    name = " ".join(str(speaker).split()) if isinstance(speaker, str | int) else ""
    # whisper.cpp numbers its speakers, and writes "?" when it cannot tell.
    return f"Speaker {name}" if name.isdigit() else name.strip("?")
