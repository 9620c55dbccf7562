"""How a model's probabilities are read for each kind of text."""

from collections.abc import Sequence
from typing import Annotated, Literal, NamedTuple, get_args

import msgspec
import numpy as np
from numpy.typing import NDArray

from textseg_core.errors import InputError
from textseg_core.schema import Settings, Share
from textseg_core.segmentation import metrics

Speech = Literal["lecture", "meeting", "dialogue"]
Kind = Literal["article", Speech]
KINDS: tuple[Kind, ...] = get_args(Kind)

_REACHES = (0, 10, 20, 40, 80, 160)


class Tuning(Settings, frozen=True):
    threshold: Share
    reach: Annotated[int, msgspec.Meta(ge=0)] = 0  # in words; see `gather`


class Scored(NamedTuple):
    """A dev document of N sentences."""

    boundaries: list[bool]  # [N - 1]
    probabilities: NDArray[np.float64]  # [N]
    lengths: NDArray[np.int64]  # [N], in words


def check_kind(kind: object) -> None:
    if kind not in KINDS:
        raise InputError(f"kind must be one of {', '.join(KINDS)}, not {kind!r:.60}.")


def gather(
    probabilities: NDArray[np.float64], lengths: NDArray[np.int64], reach: int
) -> NDArray[np.float64]:  # [N], [N] -> [N]
    """Raise each peak to the chance that a segment ends within `reach` words of it.

    A speaker changes topic over several sentences, so no one of them is likely to be the last.
    Each gap counts towards one peak only, the highest in reach.
    """
    gathered, gaps = probabilities.copy(), probabilities[:-1]
    if not reach:
        return gathered
    places, free = lengths.cumsum()[:-1], np.ones(len(gaps), bool)
    starts, stops = (
        places.searchsorted(places - reach),
        places.searchsorted(places + reach, "right"),
    )
    for peak in np.argsort(-gaps, kind="stable"):
        if free[peak]:
            near = slice(starts[peak], stops[peak])
            gathered[peak] = 1 - np.prod(1 - gaps[near][free[near]])
            free[near] = False
    return gathered


def tune(corpora: Sequence[Sequence[Scored]]) -> Tuning:
    """The reach and threshold with the least Pk, each corpus counting alike."""

    def errors(corpus: Sequence[Scored], reach: int) -> NDArray[np.float64]:
        gaps = [gather(each.probabilities, each.lengths, reach)[:-1] for each in corpus]
        return metrics.pk_by_threshold([each.boundaries for each in corpus], gaps)

    table = np.array([sum(errors(corpus, reach) for corpus in corpora) for reach in _REACHES])
    row, column = np.unravel_index(table.argmin(), table.shape)
    return Tuning(float(metrics.THRESHOLDS[column]), _REACHES[row])
