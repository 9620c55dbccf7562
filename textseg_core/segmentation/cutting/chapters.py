"""What a video site asks of a recording's chapters, which the default cuts obey."""

from collections.abc import Sequence
from itertools import pairwise

from textseg_core.documents.document import Document

LEAST_SECONDS = 10
LEAST_CHAPTERS = 3
LONG_RECORDING = 600  # seconds; a shorter one on a single topic is better left whole


def duration(document: Document) -> float:
    """The second at which a recording's speech ends, or 0 for a text with no times."""
    return document.cues[-1].end_time if document.cues else 0


def shortfall(
    document: Document, starts: Sequence[int], excusing_brevity: bool = False
) -> str | None:
    """Why a video site would refuse chapters that start at these offsets, if it would.

    With `excusing_brevity`, too few chapters count against a long recording only.
    """
    if not document.cues:
        return None
    times = [0, *(int(document.time(start) or 0) for start in starts[1:]), duration(document)]
    short = sum(end - start < LEAST_SECONDS for start, end in pairwise(times))
    faults = []
    if len(starts) < LEAST_CHAPTERS and not (excusing_brevity and times[-1] < LONG_RECORDING):
        faults.append(f"there {'is only one' if len(starts) == 1 else 'are only two'}")
    if short and len(starts) > 1:
        faults.append(f"{short} of these {'is' if short == 1 else 'are'} shorter")
    if not faults:
        return None
    return f"Video sites need three chapters of ten seconds or more, and {' and '.join(faults)}."
