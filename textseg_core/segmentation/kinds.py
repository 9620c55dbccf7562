"""How a model's probabilities are read for each kind of text. A document has N sentences."""

from collections.abc import Iterator, Sequence
from typing import Annotated, Literal, NamedTuple, get_args

import msgspec
import numpy as np
from numpy.typing import NDArray

from textseg_core.errors import InputError
from textseg_core.schema import NonNegative, Settings, Share

Speech = Literal["lecture", "podcast", "meeting", "dialogue"]
Kind = Literal["article", Speech]
KINDS: tuple[Kind, ...] = get_args(Kind)

_SHADOW = 1e-3  # what is left of the score of a gap beside a likelier one


class Tuning(Settings, frozen=True):
    """A model's settings for one kind of text.

    With a `cut_share`, each document gets its own threshold, from `least` up to `threshold`.
    """

    threshold: Share
    reach: Annotated[int, msgspec.Meta(ge=0)] = 0  # words on each side that a peak stands for
    cut_share: NonNegative | None = None  # cuts for each boundary that the model expects
    least: Share = 0.0
    spread: Annotated[float, msgspec.Meta(ge=0, le=1 / 3)] = 0.0  # given to each next gap


class Reading(NamedTuple):
    """For each sentence, the probability of a boundary after it, and what a threshold meets."""

    probabilities: NDArray[np.float64]  # [N]
    scores: NDArray[np.float64]  # [N]


def check_kind(kind: object) -> None:
    """Raise `InputError` unless it is one of `KINDS`, or None."""
    if kind is not None and kind not in KINDS:
        raise InputError(f"kind must be one of {', '.join(KINDS)}, not {kind!r:.60}.")


def read(probabilities: NDArray[np.float64], lengths: NDArray[np.int64], tuning: Tuning) -> Reading:
    """The network's `probabilities` [N] for sentences of these `lengths` [N], in words.

    A speaker changes topic over several sentences, and that is one boundary. Only the likeliest
    gap in reach keeps its score. Against a fixed threshold it needs the others' probability too.
    """
    shown, gaps = probabilities.copy(), probabilities[:-1]
    if tuning.spread and len(gaps):
        weights = [tuning.spread, 1 - 2 * tuning.spread, tuning.spread]
        shown[:-1] = gaps = np.convolve(np.pad(gaps, 1, "edge"), weights, "valid")
    scores = shown if tuning.cut_share is None else shown.copy()
    for peak, near in _peaks(gaps, lengths, tuning.reach):
        if tuning.cut_share is None:
            shown[peak] = 1 - np.prod(1 - gaps[near])
        else:
            scores[near] *= np.where((near == peak) | (gaps[near] >= tuning.threshold), 1, _SHADOW)
    return Reading(shown, scores)


def threshold_for(
    tuning: Tuning, expected: float, scores: Sequence[float], placed: int = 0
) -> float:
    """The threshold that makes about the `expected` number of cuts, counting those `placed`.

    A model that is unsure where a topic ends still knows how often: the sum of its probabilities
    is the number of boundaries that it expects.
    """
    if tuning.cut_share is None:
        return tuning.threshold
    wanted = min(round(tuning.cut_share * expected) - placed, len(scores))
    if wanted <= 0:
        return tuning.threshold
    return min(max(sorted(scores)[-wanted], tuning.least), tuning.threshold)


def _peaks(
    gaps: NDArray[np.float64], lengths: NDArray[np.int64], reach: int
) -> Iterator[tuple[int, NDArray[np.int64]]]:
    """Each peak, the highest first, with the gaps within `reach` words that no other has taken."""
    if not reach:
        return
    places, free = lengths.cumsum()[:-1], np.ones(len(gaps), bool)
    starts, stops = (
        places.searchsorted(places - reach),
        places.searchsorted(places + reach, "right"),
    )
    for peak in np.argsort(-gaps, kind="stable").tolist():
        if free[peak]:
            near = starts[peak] + free[starts[peak] : stops[peak]].nonzero()[0]
            free[near] = False
            yield peak, near
