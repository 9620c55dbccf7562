"""Chooses a model's thresholds, and its reach for each kind of speech, on dev documents."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import ArrayLike, NDArray

from textseg_core.segmentation.kinds import Tuning, merge_peaks
from textseg_core.segmentation.metrics import (
    cuts_in_windows,
    score,
    window_size,
)

THRESHOLDS = np.arange(1, 96) / 100

_REACHES = (0, 10, 20, 40, 80, 160)


def pk_by_threshold(
    gold: Sequence[ArrayLike], probabilities: Sequence[ArrayLike]
) -> NDArray[np.float64]:
    """Pk at each of `THRESHOLDS`. A window has a cut if its likeliest gap does."""
    errors, probes = np.zeros(len(THRESHOLDS)), 0
    for truth, gaps in zip(gold, probabilities, strict=True):
        if (k := window_size(truth)) <= np.size(truth):
            peaks = sliding_window_view(np.asarray(gaps), k).max(1)
            wrong = (peaks >= THRESHOLDS[:, None]) != (cuts_in_windows(truth, k) > 0)
            errors, probes = errors + wrong.sum(1), probes + len(peaks)
    return 100 * errors / max(1, probes)


def best_threshold(gold: Sequence[ArrayLike], probabilities: Sequence[ArrayLike]) -> float:
    """The threshold with the least Pk; between equals, the best F1."""

    def f1(threshold: float) -> float:
        return score(gold, [np.asarray(gaps) >= threshold for gaps in probabilities])["f1"]

    errors = pk_by_threshold(gold, probabilities)
    return max(THRESHOLDS[errors == errors.min()].tolist(), key=f1)


class ScoredDocument(NamedTuple):
    """A dev document of N sentences."""

    boundaries: list[bool]  # [N - 1]
    probabilities: NDArray[np.float64]  # [N]
    lengths: NDArray[np.int64]  # [N], in words


def tune(corpora: Sequence[Sequence[ScoredDocument]]) -> Tuning:
    """The reach and threshold with the least Pk, each corpus counting alike."""

    def errors(corpus: Sequence[ScoredDocument], reach: int) -> NDArray[np.float64]:
        gaps = [merge_peaks(each.probabilities, each.lengths, reach)[:-1] for each in corpus]
        return pk_by_threshold([each.boundaries for each in corpus], gaps)

    table = np.array([sum(errors(corpus, reach) for corpus in corpora) for reach in _REACHES])
    row, column = np.unravel_index(table.argmin(), table.shape)
    return Tuning(float(THRESHOLDS[column]), _REACHES[row])
