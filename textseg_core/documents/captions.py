"""SRT and WebVTT captions, as running text with the time of each cue."""

import html
import re
from itertools import pairwise

from textseg_core.documents import limits
from textseg_core.documents.assembly import Outline
from textseg_core.documents.cues import Caption, parse_captions
from textseg_core.documents.document import Cue

# Only what players know: `x < 5 and y > 3` and `List<U>` are speech.
_MARKUP = re.compile(
    r"""</?(?:[bcisu]|em|strong|ruby)(?:\.[^\s<>]*)?> | (?<!\w)<[BIU]> | </(?:[BIU]|v|rt)>
    | <rt>[^<>]* | (?i:</?(?:font|span|lang)(?:[\s.][^<>]*)?>) | <\d+:[\d:.]+> | \{\\[^{}]*\}""",
    re.VERBOSE,
)
_BREAK = re.compile(r"\n|<br ?/?>|</br>", re.IGNORECASE)
_VOICE = re.compile(r"<v(?:\.[^\s<>]*)?(\s[^<>]*|)>")

_Line = tuple[str, str]  # the speaker, if named, and the words


def read_captions(text: str) -> Outline:
    limits.check_text(text)
    captions = [caption for caption in parse_captions(text) if caption.lines]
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
    return Outline(" ".join(pieces), [], [warning] if untimed else [], cues=cues)


def _add_cue(cues: list[Cue], length: int, start_time: float, end_time: float) -> None:
    """Time never runs backwards: a cue cuts the one before short, or joins it if no later."""
    start = cues[-1].end + 1 if cues else 0
    end = start + length
    if cues:
        last = cues.pop()
        if start_time > last.start_time:
            cues.append(last._replace(end_time=min(last.end_time, start_time)))
        else:
            start, start_time, end_time = last.start, last.start_time, max(last.end_time, end_time)
    cues.append(Cue(start, end, start_time, max(start_time, end_time)))


def _lines(caption: Caption) -> list[_Line]:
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
    """Automatic captions show each line again above the next. Others repeat only what is said."""
    repeated = [
        max(n for n in range(min(len(old), len(new), 4) + 1) if old[len(old) - n :] == new[:n])
        for old, new in pairwise([[], *cues])
    ]
    scrolls = sum(0 < count < len(cue) for count, cue in zip(repeated, cues, strict=True))
    if 4 * scrolls < len(cues):
        return cues
    return [cue[count:] for count, cue in zip(repeated, cues, strict=True)]
