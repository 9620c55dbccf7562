"""Lines beside a transcript's times that nothing marks: speakers' names and chapters' titles."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise

from textseg_core.documents.lines import ends_sentence
from textseg_core.documents.readers.transcripts.leads import Lead
from textseg_core.documents.readers.transcripts.names import is_name

_LINE = re.compile(r"\S(?:[^\r\n]*\S)?")
_NEARLY_ALL = 0.8
_LONGEST_TITLE = 100
_CUES_A_CHAPTER = 3  # at the least, on average


def with_bare_names(text: str, leads: list[Lead]) -> list[Lead]:
    """Add the names, if nearly every time has one on the line before it, or every one after it."""
    if not leads or any(lead.name for lead in leads):
        return leads
    between = _lines_between(text, leads)
    above = [lines[-1] if len(lines) > bool(n) else None for n, lines in enumerate(between[:-1])]
    below = [lines[0] if len(lines) > 1 else None for lines in between[1:]]
    for lines in (above, below):
        names = [line if line and _is_bare_name(line[0]) else None for line in lines]
        counts = Counter(name[0] for name in names if name)
        if len(counts) < counts.total() >= _NEARLY_ALL * len(leads):
            return [
                lead._replace(
                    start=min(lead.start, name.start()), end=max(lead.end, name.end()), name=name[0]
                )
                if name
                else lead
                for lead, name in zip(leads, names, strict=True)
            ]
    return leads


def chapter_titles(text: str, leads: Sequence[Lead]) -> list[tuple[int, int]]:
    """Where each title starts and its speech resumes, in the panel of a video with chapters.

    The panel has one line for each time. A chapter adds one above a time, from the very first.
    """
    if any(lead.form not in ("alone", "bare") for lead in leads):
        return []
    above, *between = _lines_between(text, leads)
    if not above or any(len(lines) > 2 for lines in between) or len(between[-1]) > 1:
        return []
    titles = [(above[-1], leads[0])]
    titles += [(ls[1], lead) for ls, lead in zip(between, leads[1:], strict=False) if len(ls) > 1]
    like_speech = sum(
        line[0][0].islower() or line[0].endswith((".", ",")) or len(line[0]) > _LONGEST_TITLE
        for line, _ in titles
    )
    if not 1 < len(titles) <= len(leads) / _CUES_A_CHAPTER or 3 * like_speech > len(titles):
        return []
    return [(line.start(), lead.start) for line, lead in titles]


def _lines_between(text: str, leads: Sequence[Lead]) -> list[list[re.Match[str]]]:
    edges = pairwise([Lead(0, 0, 0), *leads, Lead(len(text), 0, 0)])
    return [list(_LINE.finditer(text, lead.end, following.start)) for lead, following in edges]


def _is_bare_name(line: str) -> bool:
    return is_name(line) and not ends_sentence(line)
