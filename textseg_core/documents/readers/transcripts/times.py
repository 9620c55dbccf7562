"""Times as transcripts write them, and cues whose times never run backwards."""

from bisect import bisect_right
from collections.abc import Sequence
from datetime import timedelta

from textseg_core.documents.document import Cue

CLOCK = r"[0-9]{1,3}:[0-5][0-9](?::[0-5][0-9])?+(?:[.,][0-9]{1,3}(?![0-9]))?+"

Times = tuple[float, float]  # a start and an end, in seconds

_WRONG_HOUR = 1800  # seconds; a time that is so far out was mistyped
_HOUR, _TIME_OF_DAY = 3600, 5 * 3600


def seconds(time: str) -> float:
    """The value of a time such as "1:02" or "00:01:02,500"."""
    fields = reversed(time.replace(",", ".").split(":"))
    return sum(float(field) * 60**place for place, field in enumerate(fields))


def in_order(times: Sequence[float | None]) -> list[int]:
    """The indexes of as many of the times as can be kept with none running backwards."""
    least_ends: list[float] = []  # of the runs of each length so far
    ends: list[int] = []
    before: dict[int, int] = {}
    for index, time in enumerate(times):
        if time is not None:
            length = bisect_right(least_ends, time)
            before[index] = ends[length - 1] if length else -1
            least_ends[length : length + 1], ends[length : length + 1] = [time], [index]
    kept, index = [], ends[-1] if ends else -1
    while index >= 0:
        kept.append(index)
        index = before[index]
    return kept[::-1]


def timed_cues(
    ranges: Sequence[tuple[int, int]], times: Sequence[Times | None]
) -> tuple[list[Cue], list[str]]:
    """Cues for these ranges of a text, and a warning if any of their times had to change."""
    trusted = [(index, pair) for index in _trusted(times) if (pair := times[index])]
    warnings = []
    if trusted and (zero := _zero(trusted[0][1][0])):
        trusted = [(index, (round(a - zero, 3), round(b - zero, 3))) for index, (a, b) in trusted]
        warnings.append(
            f"The file's clock starts at {timedelta(seconds=zero)}, so times count from there."
        )
    cues: list[Cue] = []
    done = 0
    for index, (start_time, end_time) in trusted:
        if done < index:  # those in between take the silence before this one, if there is any
            silence = min(cues[-1].end_time if cues else 0, start_time)
            if cues and silence == start_time:
                silence = cues[-1].start_time
            _add(cues, Cue(ranges[done][0], ranges[index - 1][1], silence, start_time))
        _add(cues, Cue(*ranges[index], start_time, max(start_time, end_time)))
        done = index + 1
    if done < len(ranges):
        last = cues[-1].end_time if cues else 0
        _add(cues, Cue(ranges[done][0], ranges[-1][1], last, last))
    if unusable := len(ranges) - len(trusted):
        warnings.append(
            f"The times of {unusable} of the cues are unreadable or out of order, "
            "so their words are timed by the cues around them."
        )
    return cues, warnings


def _zero(first: float) -> int:
    """A video editor's clock starts at one hour, and a meeting's captions give the time of day.

    Any other late start is that of an excerpt, whose times are right as they are.
    """
    if first >= _TIME_OF_DAY:
        return int(first)
    return _HOUR if _HOUR <= first < _HOUR + 60 else 0


def _trusted(times: Sequence[Times | None]) -> list[int]:
    kept = in_order([pair[0] if pair else None for pair in times])
    # No later cue shows that the last one starts too late, but its own end may.
    if len(kept) > 1 and (last := times[kept[-1]]) and (before := times[kept[-2]]):
        return kept[:-1] if last[0] > max(last[1], before[0]) + _WRONG_HOUR else kept
    return kept


def _add(cues: list[Cue], cue: Cue) -> None:
    """A cue ends the one before it, or joins it if it starts no later."""
    if not cues:
        cues.append(cue)
    elif cue.start_time > (last := cues[-1]).start_time:
        cues[-1:] = [last._replace(end_time=min(last.end_time, cue.start_time)), cue]
    else:
        cues[-1] = last._replace(end=cue.end, end_time=max(last.end_time, cue.end_time))
