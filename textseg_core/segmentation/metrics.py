"""Pk (Beeferman et al. 1999), WindowDiff (Pevzner and Hearst 2002), F1 and other scores.

A document's boundaries are one flag for each gap between its sentences. All scores are
percentages, and pool the probes or gaps of all documents.
"""

from bisect import bisect_left
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from textseg_core.models.cards import Scores

# Nearly all gaps get a probability near zero, and would hide any error in the rest.
_BIN_STARTS = np.arange(2, 10) / 10
NEAR = 2  # sentences between a cut and a boundary that it is right about, at most


class Bin(NamedTuple):
    """A point of a reliability plot."""

    gaps: int
    probability: float  # their mean
    frequency: float  # the share of them that are boundaries


def window_size(gold: ArrayLike) -> int:
    """Half the mean gold segment length, halves rounded up, at least 2."""
    sentences, segments = np.size(gold) + 1, int(np.count_nonzero(gold)) + 1
    return max(2, (sentences + segments) // (2 * segments))


def score(gold: Sequence[ArrayLike], predicted: Sequence[ArrayLike]) -> Scores:
    """Pk, WindowDiff, F1, near F1 and right count over all the documents.

    Near F1 accepts a cut within `NEAR` sentences of a boundary that no other cut has claimed. Right
    count is the share of documents given from half to twice their author's number of segments.
    """
    return score_tallies(
        [tally(truth, guess) for truth, guess in zip(gold, predicted, strict=True)]
    )


def tally(truth: ArrayLike, guess: ArrayLike) -> list[int]:
    """One document's counts, for `score_tallies`."""
    k = window_size(truth)
    in_truth, in_guess = cuts_in_windows(truth, k), cuts_in_windows(guess, k)
    pk_errors, window_errors = (in_truth > 0) != (in_guess > 0), in_truth != in_guess
    flags = pk_errors, window_errors, np.logical_and(truth, guess), np.append(truth, guess)
    boundaries, cuts = np.flatnonzero(truth).tolist(), np.flatnonzero(guess).tolist()
    is_right_count = 0.5 <= (len(cuts) + 1) / (len(boundaries) + 1) <= 2
    counts = (int(np.count_nonzero(each)) for each in flags)
    return [len(in_truth), *counts, _near_hits(boundaries, cuts), int(is_right_count)]


def score_tallies(tallies: ArrayLike) -> Scores:
    """The scores from documents' tallies, which a bootstrap can resample."""
    rows = np.reshape(tallies, (-1, 7))
    probes, pk_errors, window_errors, hits, cuts, near_hits, right_counts = rows.sum(0).tolist()
    return {
        "pk": 100 * pk_errors / max(1, probes),
        "windowdiff": 100 * window_errors / max(1, probes),
        "f1": 100 * 2 * hits / max(1, cuts),
        "near_f1": 100 * 2 * near_hits / max(1, cuts),
        "right_count": 100 * right_counts / max(1, len(rows)),
    }


def reliability(gold: Sequence[ArrayLike], probabilities: Sequence[ArrayLike]) -> list[Bin]:
    """The gaps given at least 0.2, in bins 0.1 wide. Empty bins are left out."""
    truth, probability = np.concatenate(gold), np.concatenate(probabilities)
    bin_of = np.digitize(probability, _BIN_STARTS)
    members = (bin_of == index for index in np.unique(bin_of[bin_of > 0]))
    return [
        Bin(int(m.sum()), float(probability[m].mean()), float(truth[m].mean())) for m in members
    ]


def calibration(gold: Sequence[ArrayLike], probabilities: Sequence[ArrayLike]) -> Scores:
    """Expected calibration error (Naeini et al. 2015) over those bins, if there are any."""
    bins = reliability(gold, probabilities)
    if not bins:
        return {}
    error = sum(each.gaps * abs(each.probability - each.frequency) for each in bins)
    return {"calibration_error": 100 * error / sum(each.gaps for each in bins)}


def cuts_in_windows(boundaries: ArrayLike, k: int) -> NDArray[np.int64]:
    """The number of cuts between sentence i and sentence i + k, for every i."""
    segment_of = np.concatenate([[0], np.cumsum(boundaries, dtype=np.int64)])
    return segment_of[k:] - segment_of[:-k]


def _near_hits(boundaries: Sequence[int], cuts: Sequence[int]) -> int:
    """The most pairs of a boundary and a near cut. Taking the earliest of each finds them."""
    hits = free = 0
    for cut in cuts:
        free = bisect_left(boundaries, cut - NEAR, free)
        if free < len(boundaries) and boundaries[free] <= cut + NEAR:
            hits, free = hits + 1, free + 1
    return hits
