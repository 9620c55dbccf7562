"""Transcripts that are typed as ordinary text. The text is kept exactly, so times become stamps."""

import re
from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

from textseg_core.documents.assembly import Layout
from textseg_core.documents.document import BlockKind, Cue, Turn
from textseg_core.documents.lines import ends_sentence
from textseg_core.documents.readers.transcripts.bare_lines import chapter_titles, with_bare_names
from textseg_core.documents.readers.transcripts.evidence import (
    BLANK_LINE,
    is_conversation,
    is_timed,
)
from textseg_core.documents.readers.transcripts.leads import Lead, find_leads
from textseg_core.documents.readers.transcripts.names import is_name
from textseg_core.documents.readers.transcripts.running_text import TURN_MARK, UNNAMED
from textseg_core.documents.readers.transcripts.times import CLOCK, in_order, seconds, timed_cues

_OPENING = 20_000  # characters, in which a transcript has its first time or speaker
_PARAGRAPH = 160  # characters; blank lines that come more often only space the lines out
_PACE = 15  # characters a second, to guess when the last words end
_WITHIN_LINE = re.compile(
    rf"\[({CLOCK})\]|\(([0-9]{{2}}:[0-5][0-9]:[0-5][0-9])\)|(?<!\S)>>+(?!\S)|{re.escape(TURN_MARK)}"
)
_CUE_NUMBER = re.compile(r"\AWEBVTT\s*[0-9]*\s+\Z|(?<![^\r\n])[0-9]{1,6}[ \t]*(?:\r\n?|\n)\Z")
_SET_APART = ("heading", "code", "table")

_Blocks = list[tuple[int, BlockKind, bool]]


def with_speech(layout: Layout) -> Layout:
    """The layout with its turns, stamps and cues if it is a transcript, or else as it is."""
    text = layout.text
    if not any(find_leads(text[:_OPENING])):
        return layout
    leads = _without_stray_names([lead for lead in find_leads(text) if _in_prose(layout, lead)])
    if len(leads) < 2:
        return layout
    if any(lead.time for lead in leads):
        leads = with_bare_names(text, _without_stray_times(leads))
    has_speakers = is_conversation(text, leads)
    has_times = is_timed(text, [lead for lead in leads if lead.time], has_speakers=has_speakers)
    if not (has_speakers or has_times):
        return layout

    leads = list(leads if has_speakers else _without_stray_labels(leads))
    titles = chapter_titles(text, leads)
    leads = [_with_cue_number(text, lead) for lead in leads]
    leads = sorted([*leads, *_within_lines(layout, leads)])
    turns = _turns(text, leads)
    cues, warnings = _cues(text, leads) if has_times else ([], [])
    return replace(
        layout,
        blocks=_blocks(layout, leads, turns, titles),
        warnings=[*layout.warnings, *warnings],
        cues=cues,
        turns=turns,
        stamps=[(lead.start, lead.end) for lead in leads],
    )


def _in_prose(layout: Layout, lead: Lead) -> bool:
    blocks = layout.blocks
    index = max(0, bisect_right(blocks, lead.start, key=lambda block: block[0]) - 1)
    return bool(blocks) and blocks[index][1] not in _SET_APART


def _without_stray_names(leads: list[Lead]) -> list[Lead]:
    """Speech may end a line with a time too, so an odd name needs others like it, and in order."""
    names = Counter(lead.name for lead in leads if lead.form == "named")
    odd = {name for name in names if not is_name(name)}
    if not odd:
        return leads
    is_usual = names.total() - sum(map(names.__getitem__, odd)) > 1
    ordered = _timed_in_order(leads)
    return [
        lead
        for index, lead in enumerate(leads)
        if lead.name not in odd or (index in ordered and (is_usual or names[lead.name] > 1))
    ]


def _without_stray_times(leads: list[Lead]) -> list[Lead]:
    """A line of speech may open with a time of day. It is out of order, and not like the rest."""
    forms = Counter(lead.form for lead in leads if lead.time).most_common(1)
    ordered = _timed_in_order(leads)
    return [
        lead
        for index, lead in enumerate(leads)
        if not lead.time or lead.form == forms[0][0] or index in ordered
    ]


def _timed_in_order(leads: Sequence[Lead]) -> set[int]:
    return set(in_order([seconds(lead.time) if lead.time else None for lead in leads]))


def _without_stray_labels(leads: Sequence[Lead]) -> Iterator[Lead]:
    """Where nobody takes turns, a label is a speaker's only if it is usual or in capitals."""
    counts = Counter(lead.name for lead in leads if lead.name)
    are_usual = 2 * counts.total() >= sum(bool(lead.time) for lead in leads)
    for lead in leads:
        if are_usual or lead.form == "named" or (lead.name.isupper() and counts[lead.name] > 1):
            yield lead
        elif lead.time:
            yield lead._replace(end=lead.time_end, name="")


def _with_cue_number(text: str, lead: Lead) -> Lead:
    """Captions in a string have a number above each pair of times, and perhaps a header."""
    number = lead.until and _CUE_NUMBER.search(text, max(0, lead.start - 16), lead.start)
    return lead._replace(start=number.start()) if number else lead


def _within_lines(layout: Layout, leads: Sequence[Lead]) -> Iterator[Lead]:
    """The bracketed times in the middle of a paragraph, and each `>>` with no name after it."""
    text = layout.text
    ends = [*(lead.start for lead in leads[1:]), len(text)]
    for lead, end in zip(leads, ends, strict=True):
        for mark in _WITHIN_LINE.finditer(text, lead.end, end):
            time = mark[1] or mark[2] or ""
            found = Lead(mark.start(), mark.end(), mark.end(), "" if time else UNNAMED, time=time)
            is_shift = not time and text[mark.end() : mark.end() + 2].strip().isdigit()
            if _in_prose(layout, found) and not is_shift:
                yield found


def _turns(text: str, leads: Sequence[Lead]) -> list[Turn]:
    turns: list[Turn] = []
    speaker, start, end = "", 0, 0
    for lead in leads:
        # A turn starts at the time above its speaker's name.
        if text[end : lead.start].strip("\ufeff").strip() or (turns and turns[-1].start == start):
            start = lead.start
        if lead.name == UNNAMED or (lead.name and lead.name != speaker):
            speaker = lead.name
            turns.append(Turn(start, "" if speaker == UNNAMED else speaker))
        end = lead.end
    return turns


def _cues(text: str, leads: Sequence[Lead]) -> tuple[list[Cue], list[str]]:
    timed = [lead for lead in leads if lead.time]
    edges = pairwise([*(lead.start for lead in timed), len(text)])
    ranges = [(start, start + len(text[start:end].rstrip())) for start, end in edges]
    starts = [seconds(lead.time) for lead in timed]
    following = {index: starts[later] for index, later in pairwise(in_order(starts))}
    times = []
    for index, (lead, start, (_, end)) in enumerate(zip(timed, starts, ranges, strict=True)):
        guess = following.get(index, start + round((end - lead.end) / _PACE, 3))
        times.append((start, seconds(lead.until) if lead.until else guess))
    return timed_cues(ranges, times)


def _blocks(
    layout: Layout, leads: Sequence[Lead], turns: Sequence[Turn], titles: Sequence[tuple[int, int]]
) -> _Blocks:
    """What is above the speech, its headings, code and tables, and a paragraph for each turn."""
    text, first = layout.text, leads[0].start
    blocks = {block[0]: block for block in layout.blocks if block[0] < first}
    starts = [first, *_paragraph_starts(text, leads)]
    starts += [turn.start for turn in turns if turn.start > first and _opens_line(text, turn.start)]
    for index, block in enumerate(layout.blocks):
        if block[1] in _SET_APART:
            blocks[block[0]] = block
        elif index and layout.blocks[index - 1][1] in _SET_APART:
            starts.append(block[0])
    for start in starts:
        if _in_prose(layout, Lead(start, start, start)):
            blocks[start] = (start, "paragraph", False)
    # An indented line may have been given a block both before and after its indentation.
    for start, end in titles:
        blocks[start], blocks[end] = (start, "heading", False), (end, "paragraph", False)
    edges = pairwise([*sorted(blocks), len(text)])
    return [blocks[start] for start, end in edges if text[start:end].strip("\ufeff").strip()]


def _opens_line(text: str, offset: int) -> bool:
    return text[max(0, offset - 20) : offset].rstrip(" \t\xa0")[-1:] in "\r\n"


def _paragraph_starts(text: str, leads: Sequence[Lead]) -> Iterator[int]:
    """The blank lines that end a paragraph, and do not only set a time or a line apart."""
    starts, ends = [lead.start for lead in leads], {lead.end for lead in leads}
    gaps = [gap for gap in BLANK_LINE.finditer(text, starts[0]) if gap.end() < len(text)]
    edges = pairwise([starts[0], *(gap.end() for gap in gaps), len(text)])
    runs = [(start, text[start:end].rstrip()) for start, end in edges]
    spoken = [run for start, run in runs if start + len(run) not in ends]
    is_spaced_out = sum(map(len, spoken)) < _PARAGRAPH * len(spoken)
    is_set_apart = False
    for (start, run), (following, _) in pairwise(runs):
        if start + len(run) in ends:
            continue
        index = bisect_left(starts, following)
        is_lead = starts[index : index + 1] == [following]
        is_finished = ends_sentence(run)
        # A run with no lead that follows a finished one may be a heading, so it ends here too.
        if is_set_apart or (is_finished and not (is_lead and is_spaced_out)):
            yield following
        is_set_apart = is_finished and not is_lead
