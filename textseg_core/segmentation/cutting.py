"""From probabilities and cutting rules to the most probable cuts that obey them."""

import math
from collections.abc import Sequence
from itertools import pairwise
from typing import Literal, NamedTuple

import numpy as np

from textseg_core.documents.document import Document
from textseg_core.errors import InputError
from textseg_core.segmentation.options import CutOptions
from textseg_core.segmentation.partition import (
    PartitionProblem,
    best_partition,
    best_partition_into,
)
from textseg_core.segmentation.sizes import SizeIndex, divide

Reason = Literal["start", "manual", "heading", "topic", "size", "count"]

# What a cut would break, the mildest first. Only a maximum size or the user can force such a cut.
_FREE, _AFTER_HEADING, _BETWEEN_ITEMS, _WITHIN_ITEM, _WITHIN_SENTENCE = 0, 2, 3, 4, 5
_LOGIT_UNITS = 10**7
_LEAST_PROBABILITY = 1e-7


class Gap(NamedTuple):
    """A place where a segment could start."""

    offset: int
    probability: float = 0.0
    breaks: int = _FREE
    before_heading: bool = False


def choose_cuts(
    document: Document, probabilities: Sequence[float], threshold: float, options: CutOptions
) -> tuple[dict[int, Reason], list[str]]:
    """Each segment's start with the reason for it, and warnings of rules that had to give way."""
    if not document.sentences:
        return {}, []
    gaps = sentence_gaps(document, probabilities)
    if stray := {*options.split_at, *options.join_at} - {gap.offset for gap in gaps}:
        raise InputError(
            f"No sentence but the first starts at offset {min(stray)}: cannot cut there."
        )
    if any(limit.most for limit in options.size_limits):
        gaps += [
            Gap(offset, breaks=_WITHIN_SENTENCE + depth)
            for span in document.sentences
            for offset, depth in divide(document.text, span.start, span.end, options.size_limits)
        ]
        gaps.sort()

    cuts = [gaps[node - 1] for node in _solve(document.text, gaps, threshold, options)[1:-1]]
    split_at = set(options.split_at)
    starts: dict[int, Reason] = {0: "start"}
    for cut in cuts:
        if cut.offset in split_at:
            starts[cut.offset] = "manual"
        elif cut.before_heading and options.headings:
            starts[cut.offset] = "heading"
        elif cut.probability >= threshold and not cut.breaks:
            starts[cut.offset] = "topic"
        else:
            starts[cut.offset] = "count" if options.n_segments and not cut.breaks else "size"
    return starts, _warnings(document.text, gaps, starts, options)


def sentence_gaps(document: Document, probabilities: Sequence[float]) -> list[Gap]:
    """The gap between each two sentences, with what a cut there would break."""
    gaps = []
    for (before, after), probability in zip(
        pairwise(document.sentences), probabilities, strict=False
    ):
        above, block = document.blocks[before.block], document.blocks[after.block]
        if above.kind == "heading":
            breaks = _AFTER_HEADING
        elif before.block == after.block:
            breaks = _WITHIN_ITEM if block.kind == "item" else _FREE
        else:
            breaks = _BETWEEN_ITEMS if block.attached else _FREE
        gaps.append(Gap(after.start, probability, breaks, block.kind == "heading" and not breaks))
    return gaps


def _solve(text: str, gaps: Sequence[Gap], threshold: float, options: CutOptions) -> list[int]:
    # Each rule's weight exceeds all that the lesser rules could gain together.
    step = 100 * (len(gaps) + 2)
    heading, shortfall, count, block, manual = (_LOGIT_UNITS * step**n for n in (1, 2, 4, 5, 6))
    chosen = dict.fromkeys(options.split_at, manual) | dict.fromkeys(options.join_at, -manual)
    bar = _logit(threshold)
    gains = [
        # The extra 1 breaks a tie, so that a probability equal to the threshold cuts.
        round(_LOGIT_UNITS * (_logit(gap.probability) - bar))
        + (1 if gap.probability >= threshold else -1)
        + heading * (gap.before_heading and options.headings)
        - block * gap.breaks
        + chosen.get(gap.offset, 0)
        for gap in gaps
    ]

    edges = [0, *(gap.offset for gap in gaps), len(text)]
    indexes = [SizeIndex(text, edges, limit) for limit in options.size_limits]
    previous = np.arange(len(edges)) - 1
    while True:
        earliest = np.max([0 * previous, *(index.earliest() for index in indexes)], axis=0)
        latest = np.min([previous, *(index.latest() for index in indexes)], axis=0)
        problem = PartitionProblem(
            [0, *gains, 0], earliest.clip(max=previous).tolist(), latest.tolist(), shortfall
        )
        if options.n_segments:
            nodes = best_partition_into(problem, options.n_segments, count)
        else:
            nodes = best_partition(problem)
        if not sum(index.tighten(nodes) for index in indexes):
            return nodes


def _logit(probability: float) -> float:
    return math.log((probability + _LEAST_PROBABILITY) / (1 - probability + _LEAST_PROBABILITY))


def _warnings(
    text: str, gaps: Sequence[Gap], starts: dict[int, Reason], options: CutOptions
) -> list[str]:
    warnings = []
    if broken := sum(bool(gap.breaks) and starts.get(gap.offset) == "size" for gap in gaps):
        warnings.append(
            f"To keep to the maximum size, {broken} of the cuts fall inside a sentence, list, "
            "table or code block, or right after a heading."
        )
    if kept := sum(offset in starts for offset in options.join_at):
        warnings.append(f"The maximum size needs {kept} of the boundaries that you removed.")
    if options.n_segments and len(starts) != options.n_segments:
        cause = (
            "the maximum size or your own boundaries need that many"
            if len(starts) > options.n_segments
            else "there are no more places to cut"
        )
        warnings.append(
            f"You asked for {options.n_segments} segments and got {len(starts)}: {cause}."
        )
    for unit, measure, least, _ in options.size_limits:
        spans = pairwise([*starts, len(text)])
        if least and (short := sum(measure(text[start:end]) < least for start, end in spans)):
            warnings.append(
                f"min_{unit} is not met by {short} of the segments: the text is too short for it, "
                "or a stronger rule is in the way."
            )
    settled = {*starts, *options.join_at}
    if options.headings and (
        passed := sum(g.before_heading and g.offset not in settled for g in gaps)
    ):
        warnings.append(
            f"To meet the size or number of segments, {passed} of the headings start none."
        )
    return warnings
