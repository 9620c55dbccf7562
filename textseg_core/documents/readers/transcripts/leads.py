"""What opens a line of a typed transcript: a time, a speaker's name, or both."""

import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

from textseg_core.documents.lines import LINE_BREAK
from textseg_core.documents.readers.transcripts.names import (
    NUMBERED_SPEAKER,
    could_be_name,
    is_name,
)
from textseg_core.documents.readers.transcripts.times import CLOCK

# How the time is written: "0:24 words", "0:24" above its words, "[0:24]" or "Ann 0:24".
Form = Literal["", "bare", "alone", "marked", "named"]

_GAP = r"[ \t\xa0]{0,20}+"
_LINE_END = rf"(?={_GAP}(?:[\r\n]|\Z))"
# Teams has written "0:0:6.120", faster-whisper prints "6.00s", and an editor adds the frame.
_MOMENT = (
    rf"[0-9]{{1,2}}:[0-9]{{1,2}}:[0-9]{{1,2}}\.[0-9]{{1,3}}+|{CLOCK}|[0-9]{{1,6}}\.[0-9]{{2}}(?=s)"
)
_TAIL = r"(?:(?<=\.[0-9]{2})s|(?<=:[0-9]{2}:[0-9]{2})[:;][0-9]{2}\b)?+"
_UNTIL = rf"(?:{_GAP}(?:-{{1,2}}>|[-–—,]){_GAP}(?P<until>{_MOMENT}){_TAIL})?"
_TIME = rf"(?P<time>{_MOMENT}){_TAIL}{_UNTIL}"
_LINK = r"(?:\(http[^\s()]{1,300}\))?"
# A video's panel repeats each time for screen readers, as in "1:041 minute, 4 seconds".
_UNIT = (
    r"(?:1 (?:hour|minute|second|Stunde|Minute|Sekunde|hora|minuto|segundo)"
    r"|[0-9]{1,2} (?:(?:hour|minute|second|hora|minuto|segundo)s|(?:Stunde|Minute|Sekunde)n))"
)
_READ_OUT = rf"{_UNIT}(?:(?:,| und| y| e) {_UNIT}){{0,2}}"
_NAME = r"(?P<name>[^\W\d_][^\r\n:：\[\]*]{0,59}?)"
_BOLD = r"(?:\*\*|__)?"
_COLON = rf"{_BOLD} ?(?::{_BOLD}(?!\S)|(?:：|:(?=[ぁ-鿿])){_BOLD})"

_TIME_FIRST = re.compile(
    rf"(?:[-*•] )?{_BOLD}(?:(?P<bracket>[\[(]) ?)?{_TIME}"
    rf"(?(bracket) ?[\])]{_LINK}{_BOLD}"
    rf"|(?:{_READ_OUT}|(?:\r\n?|\n){_READ_OUT}{_LINE_END}"
    rf"|{_BOLD}(?=:?(?:\s|\Z))(?! ?(?i:[ap]\.?m)\b)))"
    rf"(?::(?!\S)| [-–—|](?= ))?"
)
_NAME_AND_TIME = re.compile(
    rf"{_BOLD}\[?{_NAME}\]?{_BOLD}(?::{_BOLD})?"
    rf"(?:[ \t\xa0]{{1,20}}+(?:[-–—|•·] )?|(?=[\[(]))"
    rf"(?P<bracket>\(?\[|\()?{_TIME}(?(bracket)(?:\]{_LINK}\)?|\))){_BOLD}"
    rf"(?::{_BOLD}(?!\S)|{_LINE_END}|(?:(?<=[\])])|(?<=0[0-4]:..:..))(?!\S))"
)
_LABEL = re.compile(rf"{_GAP}(?:>>++ ?)?{_BOLD}\[?{_NAME}\]?{_COLON}")
_NUMBERED = re.compile(rf"{_GAP}{NUMBERED_SPEAKER}")
_INDENT = re.compile(rf"[\ufeff\u200e\u200f]?{_GAP}")
_NOTHING_MORE = re.compile(_LINE_END)
_TIME_AHEAD = re.compile(r".[*_ \t\xa0\[(]{0,20}+[0-9]")
_MOST_WORDS = 10
_REACH = 90  # the most characters before a lead's first colon


class Lead(NamedTuple):
    """`text[start:time_end]` has the time, if there is one, and any label runs on to `end`."""

    start: int
    time_end: int
    end: int
    name: str = ""
    form: Form = ""
    time: str = ""
    until: str = ""


def find_leads(text: str) -> Iterator[Lead]:
    """Each line's lead. Only the lines with a colon, or an arrow between seconds, can have one."""
    colons = text.replace("：", ":").replace("s -> ", "s ->:")
    position = 0
    while (colon := colons.find(":", position)) >= 0:
        reach = max(position, colon - _REACH)
        start = max(text.rfind("\n", reach, colon), text.rfind("\r", reach, colon)) + 1 or position
        lead = _lead(text, start, colon) if colon - start <= _REACH else None
        if lead:
            yield lead
        if not (line_end := LINE_BREAK.search(text, max(colon, lead.end if lead else 0))):
            return
        position = line_end.end()


def _lead(text: str, start: int, colon: int) -> Lead | None:
    # Most colons in prose fail these tests, which are much quicker than the patterns.
    opening = text[start:colon]
    if len(opening.split()) > _MOST_WORDS:
        return None
    if not (
        _TIME_AHEAD.match(text, colon) or is_name(opening.strip("\ufeff\u200e\u200f \t\xa0*_[]>"))
    ):
        return None
    start = indent.end() if (indent := _INDENT.match(text, start)) else start
    if time := _TIME_FIRST.match(text, start):
        form: Form = "alone" if _NOTHING_MORE.match(text, time.end()) else "bare"
        form = "marked" if time["bracket"] or (time["until"] and "." in time["time"]) else form
        label = _LABEL.match(text, time.end())
        end, name = (label.end(), label["name"]) if label and is_name(label["name"]) else (0, "")
        if numbered := _NUMBERED.match(text, time.end()):
            end, name = numbered.end(), numbered[1].title()
        return Lead(
            start,
            time.end(),
            end or time.end(),
            _tidy(name),
            form,
            time["time"],
            time["until"] or "",
        )
    if (both := _NAME_AND_TIME.match(text, start)) and could_be_name(both["name"]):
        name = _tidy(both["name"])
        return Lead(start, both.end(), both.end(), name, "named", both["time"], both["until"] or "")
    if (label := _LABEL.match(text, start)) and is_name(label["name"]):
        return Lead(start, start, label.end(), _tidy(label["name"]))
    return None


def _tidy(name: str) -> str:
    return " ".join(name.split())
