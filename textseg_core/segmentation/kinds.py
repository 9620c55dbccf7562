"""How a model's probabilities are read for each kind of text. A document has N sentences."""

import math
from collections.abc import Iterator, Sequence
from typing import Annotated, Literal, NamedTuple, get_args

import msgspec
import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from textseg_core.errors import InputError
from textseg_core.schema import NonNegative, Settings, Share

Speech = Literal["lecture", "podcast", "meeting", "dialogue"]
Kind = Literal["article", Speech]
KINDS: tuple[Kind, ...] = get_args(Kind)

_SHADOW = 0.04  # what is left of the score of a gap beside a likelier one
# A gap's own probability counts most, so that a sure boundary is cut exactly where it is.
_GATHERED = (0.65, 0.8, 1.0, 0.8, 0.65)
_SIDE = len(_GATHERED) // 2
_OWN_SHARE = 0.4  # of the likeliest probability among those gathered
_USUAL_CUTS = 0.45  # times the root of the sentences: 4 in a blog post, 20 in a long interview
_UNMARKED_SHARE = 0.7
_DOUBT = 1.3  # boundaries that a model may expect in a text on one topic
_SURE_SCORE = 0.75  # it cuts even such a text, or one that has its headings
_MOST_REACH = 1 / 10  # of a text, since a short one has short sections
_DUE = 0.45  # the chance of a boundary in a stretch, above which a cut there is wanted
_DUE_WEIGHT = 6  # log-odds for each unit of chance above that
_LIKELY_CUT = 0.3  # the score that settles the stretches around it
_FAINT = 0.03  # a score under this is never cut by default, and is not worth weighing


class Tuning(Settings, frozen=True):
    """A model's settings for one kind of text.

    With a `cut_share`, each document gets its own threshold, from `least` to `most`, and
    `threshold` is the probability of a sure boundary.
    """

    threshold: Share
    reach: Annotated[int, msgspec.Meta(ge=0)] = 0  # words on each side that a peak stands for
    cut_share: NonNegative | None = None  # cuts for each boundary that the model expects
    least: Share = 0.0
    most: Share = 1.0
    gathers: bool = False  # whether a gap's score takes in its neighbours' probabilities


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

    A speaker changes topic over several sentences, and a short paragraph between two topics could
    go with either, so no one gap is likely to be the boundary. Their probabilities are gathered
    into the likeliest, and the others make no second cut.
    """
    shown, gaps = probabilities.copy(), probabilities[:-1]
    if not len(gaps):
        return Reading(shown, shown)
    if tuning.cut_share is None:
        if tuning.reach:
            for peak, near in _peaks(gaps, lengths, tuning.reach):
                shown[peak] = 1 - np.prod(1 - gaps[near])
        return Reading(shown, shown)

    scores = _peak_scores(gaps, lengths, tuning) if tuning.reach or tuning.gathers else gaps
    return Reading(shown, np.append(_weigh_by_stretches(scores, gaps), shown[-1]))


def threshold_for(
    tuning: Tuning, expected: float, scores: Sequence[float], placed: int = 0
) -> float:
    """The threshold that makes about the `expected` number of cuts, counting those `placed`.

    A model that is unsure where a topic ends still knows how often: the sum of its probabilities
    is the number of boundaries that it expects. On unfamiliar text that sum is too low, and on
    speech it errs both ways, so it is met halfway by the number that is usual for the length.
    """
    if tuning.cut_share is None:
        return tuning.threshold
    sure = max(tuning.threshold, _SURE_SCORE)
    if expected < _DOUBT:
        return sure
    usual = _USUAL_CUTS * math.sqrt(len(scores) + placed)
    wanted = min(round(tuning.cut_share * math.sqrt(expected * usual)) - placed, len(scores))
    lowest_kept = sorted(scores)[-wanted] if wanted > 0 else 1
    # An author who gives headings has marked the likely boundaries, so only sure ones are added.
    most = sure if placed else min(tuning.most, tuning.threshold)
    return min(max(lowest_kept, tuning.least), most)


def without_paragraphs(tuning: Tuning) -> Tuning:
    """For prose that shows no paragraph break, where each further cut is more often wrong."""
    if tuning.cut_share is None:
        return tuning
    share = _UNMARKED_SHARE * tuning.cut_share
    return msgspec.structs.replace(tuning, cut_share=share, gathers=False)


def _peak_scores(
    gaps: NDArray[np.float64], lengths: NDArray[np.int64], tuning: Tuning
) -> NDArray[np.float64]:  # [N - 1], [N] -> [N - 1]
    gathered, side = (_gather(gaps), _SIDE) if tuning.gathers else (gaps, 0)
    is_sure = gaps >= tuning.threshold
    scores = np.where(is_sure, gaps, gaps * _SHADOW)
    reach = min(tuning.reach, round(lengths.sum() * _MOST_REACH))
    for peak, _ in _peaks(gathered + is_sure, lengths, reach, side):
        scores[peak] = min(gathered[peak], 1)
    return scores


def _weigh_by_stretches(
    scores: NDArray[np.float64], gaps: NDArray[np.float64]
) -> NDArray[np.float64]:  # [N - 1], [N - 1] -> [N - 1]
    """Favour a cut in a stretch that probably holds a boundary and has no better cut yet.

    A stretch is half an expected segment long, as Pk's window is. A weak cut that would part a
    quiet stretch loses by the same rule, so this is a greedy step towards the least expected Pk.
    """
    width = min(len(gaps), max(2, round((len(gaps) + 1) / (2 * gaps.sum() + 2))))
    totals = np.append(0, gaps.cumsum())
    due = ((totals[width:] - totals[:-width]).clip(max=1) - _DUE) / width  # by the first gap
    weighed = scores.copy()
    for gap in np.argsort(-scores, kind="stable")[: np.count_nonzero(scores >= _FAINT)].tolist():
        around = due[max(0, gap - width + 1) : gap + 1]
        favoured = scores[gap] * math.exp(_DUE_WEIGHT * around.sum())
        weighed[gap] = favoured / (favoured + (1 - scores[gap]))
        if weighed[gap] >= _LIKELY_CUT:
            around[:] = 0
    return weighed


def _gather(gaps: NDArray[np.float64]) -> NDArray[np.float64]:  # [N - 1] -> [N - 1]
    windows = sliding_window_view(np.pad(gaps, _SIDE), len(_GATHERED))
    # Between two likely gaps lies one that gathers both, and is itself no place to cut.
    is_place = gaps >= _OWN_SHARE * windows.max(1)
    return np.where(is_place, windows @ _GATHERED, gaps)


def _peaks(
    gaps: NDArray[np.float64], lengths: NDArray[np.int64], reach: int, side: int = 0
) -> Iterator[tuple[int, NDArray[np.int64]]]:
    """Each peak, the highest first, with the gaps near it that no other has taken.

    Those lie within `reach` words, or within `side` sentences.
    """
    places, free, index = lengths.cumsum()[:-1], np.ones(len(gaps), bool), np.arange(len(gaps))
    starts = np.minimum(places.searchsorted(places - reach), index - side).clip(min=0)
    stops = np.maximum(places.searchsorted(places + reach, "right"), index + side + 1)
    for peak in np.argsort(-gaps, kind="stable").tolist():
        if free[peak]:
            near = starts[peak] + free[starts[peak] : stops[peak]].nonzero()[0]
            free[near] = False
            yield peak, near
