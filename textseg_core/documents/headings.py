"""Finds the headings of a text that does not mark them."""

import re
from collections.abc import Sequence
from itertools import groupby

from textseg_core.documents.document import BlockKind
from textseg_core.documents.lines import ends_sentence

DIVISION = re.compile(
    r"(?=[A-Z])(?i:appendix|book|chapter|part|section|volume) "
    r"(?:\d[\d.]*|[IVXLC]+|[A-Z]|(?i:one|two|three|four|five|six|seven|eight|nine|ten))\b\.?"
)
# A speaker's name comes with a time.
_SPEAKER_OR_COURTESY = re.compile(
    r"\d:\d\d|^(?:hi|hello|hey|dear|good (?:morning|afternoon|evening)|yours|sincerely)\b"
    r"|^(?:\w+ )?(?:thanks|thank you|regards|wishes|cheers)$",
    re.IGNORECASE,
)
_MOST_WORDS = 10
_MOST_STACKED = 3  # more short lines in a row are a list, a verse or an address


def guess_headings(blocks: Sequence[tuple[str, BlockKind]]) -> set[int]:
    """Which blocks are short, capitalised, unpunctuated lines above a longer paragraph."""
    short = [kind == "paragraph" and _could_be_heading(text.strip()) for text, kind in blocks]
    headings: set[int] = set()
    for is_short, group in groupby(range(len(blocks) - 1), short.__getitem__):
        stack = list(group)
        line = blocks[stack[-1]][0].strip()
        below, kind = blocks[stack[-1] + 1]
        if not is_short or kind != "paragraph":
            continue
        numbered = len(stack) <= _MOST_STACKED and DIVISION.match(blocks[stack[0]][0].lstrip())
        if (numbered and not short[stack[-1] + 1]) or _is_body(below.strip(), line):
            headings.update(stack if len(stack) <= _MOST_STACKED else stack[-1:])
    return headings


def _could_be_heading(text: str) -> bool:
    if len(text.split(maxsplit=_MOST_WORDS)) > _MOST_WORDS or _SPEAKER_OR_COURTESY.search(text):
        return False
    division = DIVISION.match(text)
    if division and division.end() == len(text):
        return True
    title = text[division.end() :].lstrip(":–—- \r\n") if division else text.lstrip("0123456789.) ")
    return (
        len(title.splitlines()) == 1
        and (bool(division) or title[0].isupper())
        and title[-1].isalnum()
        and "=" not in title
        and not any(map(ends_sentence, title.split()[1:]))
    )


def _is_body(paragraph: str, heading: str) -> bool:
    finished = ends_sentence(paragraph) or paragraph.endswith(":")
    return finished and len(paragraph) > 2 * len(heading)
