"""Chooses a model's threshold, and how freely it cuts each kind of text, on dev documents."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import ArrayLike, NDArray

from textseg_core.segmentation.kinds import Kind, Tuning, read, threshold_for
from textseg_core.segmentation.metrics import (
    cuts_in_windows,
    score,
    window_size,
)

THRESHOLDS = np.arange(1, 96) / 100

# Between equals the first wins, which trusts the model's own count.
_CUT_SHARES = (1.0, 1.1, 0.9, 1.2, 0.8, 1.35, 0.7, 1.5, 0.6)
_SPOKEN = Tuning(0.7, reach=160, least=0.03, gathers=True)
_UNTUNED: dict[Kind, Tuning] = {
    "article": Tuning(0.5, least=0.05, most=0.3, gathers=True),
    "lecture": _SPOKEN,
    "podcast": _SPOKEN,
    "meeting": _SPOKEN,
    "dialogue": Tuning(0.5, reach=10, least=0.05, most=0.3),
}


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
    kind: Kind = "article"  # as the model tells it


def tune(kind: Kind, corpora: Sequence[Sequence[ScoredDocument]]) -> Tuning:
    """The share of cuts with the most near F1 for its Pk, each corpus counting alike.

    Pk alone would reward not cutting, and near F1 alone cutting too often.
    """
    untuned = replace(_UNTUNED[kind], cut_share=1.0)
    readings = [[read(d.probabilities, d.lengths, untuned) for d in corpus] for corpus in corpora]

    def merit(tuning: Tuning) -> float:
        total = 0.0
        for corpus, each in zip(corpora, readings, strict=True):
            cuts = [
                scores[:-1] >= threshold_for(tuning, shown[:-1].sum(), scores[:-1].tolist())
                for shown, scores in each
            ]
            found = score([document.boundaries for document in corpus], cuts)
            total += found["near_f1"] - found["pk"]
        return total

    return max((replace(untuned, cut_share=share) for share in _CUT_SHARES), key=merit)
