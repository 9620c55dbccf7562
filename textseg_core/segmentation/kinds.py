"""How a model's probabilities are read for each kind of text."""

from typing import Annotated, Literal, get_args

import msgspec
import numpy as np
from numpy.typing import NDArray

from textseg_core.errors import InputError
from textseg_core.schema import Settings, Share

Speech = Literal["lecture", "podcast", "meeting", "dialogue"]
Kind = Literal["article", Speech]
KINDS: tuple[Kind, ...] = get_args(Kind)


class Tuning(Settings, frozen=True):
    """A model's settings for one kind of text, chosen on dev."""

    threshold: Share
    reach: Annotated[int, msgspec.Meta(ge=0)] = 0  # in words; see `merge_peaks`


def check_kind(kind: object) -> None:
    """Raise `InputError` unless it is one of `KINDS`."""
    if kind not in KINDS:
        raise InputError(f"kind must be one of {', '.join(KINDS)}, not {kind!r:.60}.")


def merge_peaks(
    probabilities: NDArray[np.float64], lengths: NDArray[np.int64], reach: int
) -> NDArray[np.float64]:  # [N], [N] -> [N]
    """Raise each peak to the probability that a segment ends within `reach` words of it.

    A speaker changes topic over several sentences, so no one of them is likely to be the last.
    Each gap counts towards one peak only, the highest in reach.
    """
    merged, gaps = probabilities.copy(), probabilities[:-1]
    if not reach:
        return merged
    places, free = lengths.cumsum()[:-1], np.ones(len(gaps), bool)
    starts, stops = (
        places.searchsorted(places - reach),
        places.searchsorted(places + reach, "right"),
    )
    for peak in np.argsort(-gaps, kind="stable"):
        if free[peak]:
            near = slice(starts[peak], stops[peak])
            merged[peak] = 1 - np.prod(1 - gaps[near][free[near]])
            free[near] = False
    return merged
