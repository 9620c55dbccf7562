"""From probabilities and cutting rules to the most probable cuts that obey them."""

import math
from collections.abc import Collection, Sequence
from dataclasses import replace
from itertools import pairwise
from typing import Literal, NamedTuple

import numpy as np

from textseg_core.documents.document import Document
from textseg_core.errors import InputError
from textseg_core.segmentation.cutting import chapters
from textseg_core.segmentation.cutting.partition import (
    PartitionProblem,
    best_partition,
    best_partition_into,
)
from textseg_core.segmentation.cutting.sizes import SizeIndex, SizeLimit, divide, size_limits
from textseg_core.segmentation.options import CutOptions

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
    document: Document, gaps: Sequence[Gap], threshold: float, options: CutOptions
) -> tuple[dict[int, Reason], list[str]]:
    """Each segment's start with the reason for it, and warnings of rules that had to give way."""
    if not document.sentences:
        return {}, []
    if stray := {*options.split_at, *options.join_at} - {gap.offset for gap in gaps}:
        raise InputError(
            f"No sentence but the first starts at offset {min(stray)}: cannot cut there."
        )
    asked = size_limits(document, options)
    if any(limit.most for limit in asked):
        inner = [
            Gap(offset, breaks=_WITHIN_SENTENCE + depth)
            for span in document.sentences
            for offset, depth in divide(document.text, span.start, span.end, asked)
        ]
        gaps = sorted([*gaps, *inner])

    limits, length = asked, len(document.text)
    if document.cues and options.min_seconds is None:
        limits = [*asked, *size_limits(document, CutOptions(min_seconds=chapters.LEAST_SECONDS))]
    cuts = _solve(length, gaps, threshold, options, limits)
    if needed := _cuts_for_enough_chapters(document, gaps, threshold, options, limits, cuts):
        cuts = _solve(length, gaps, threshold, options, limits, needed)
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
            counted = (options.n_segments or cut.offset in needed) and not cut.breaks
            starts[cut.offset] = "count" if counted else "size"
    return starts, _warnings(document, gaps, starts, options, asked)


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


def _cuts_for_enough_chapters(
    document: Document,
    gaps: Sequence[Gap],
    threshold: float,
    options: CutOptions,
    limits: Sequence[SizeLimit],
    solved: Sequence[Gap],
) -> set[int]:
    """The best three chapters of a long recording that was `solved` as fewer, if the count is ours.

    The user's own cuts are left aside here, so that removing one does not bring another.
    """
    length, seconds = len(document.text), chapters.duration(document)
    if seconds < chapters.LONG_RECORDING or options.threshold is not None or options.n_segments:
        return set()
    unedited = replace(options, split_at=(), join_at=())
    if len(options.split_at) or len(options.join_at):
        solved = _solve(length, gaps, threshold, unedited, limits)
    found = {cut.offset for cut in solved}
    if len(found) + 1 >= chapters.LEAST_CHAPTERS:
        return set()
    # A greeting is the likeliest boundary in a talk on one topic, but makes a poor chapter.
    even = size_limits(document, CutOptions(min_seconds=seconds / 10))
    three = replace(unedited, n_segments=chapters.LEAST_CHAPTERS, split_at=found)
    for wanted in ([*limits, *even], limits):
        cuts = {cut.offset for cut in _solve(length, gaps, threshold, three, wanted)}
        if not any(_too_short(limit, sorted(cuts), length) for limit in limits):
            return cuts
    return set()


def _solve(
    length: int,
    gaps: Sequence[Gap],
    threshold: float,
    options: CutOptions,
    limits: Sequence[SizeLimit],
    needed: Collection[int] = (),
) -> list[Gap]:
    # Each rule's weight exceeds all that the lesser rules could gain together.
    step = 100 * (len(gaps) + 2)
    heading, shortfall, count, block, manual = (_LOGIT_UNITS * step**n for n in (1, 2, 4, 5, 6))
    chosen = dict.fromkeys(options.split_at, manual) | dict.fromkeys(options.join_at, -manual)
    bar = _logit(threshold)
    gains = [
        # The extra 1 breaks a tie, so that a probability equal to the threshold cuts.
        round(_LOGIT_UNITS * (_logit(gap.probability) - bar))
        + (1 if gap.probability >= threshold else -1)
        + heading * ((gap.before_heading and options.headings) or gap.offset in needed)
        - block * gap.breaks
        + chosen.get(gap.offset, 0)
        for gap in gaps
    ]

    edges = [0, *(gap.offset for gap in gaps), length]
    indexes = [SizeIndex(edges, limit) for limit in limits]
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
            return [gaps[node - 1] for node in nodes[1:-1]]


def _logit(probability: float) -> float:
    return math.log((probability + _LEAST_PROBABILITY) / (1 - probability + _LEAST_PROBABILITY))


def _too_short(limit: SizeLimit, cuts: Sequence[int], length: int) -> int:
    """How many of the segments are under the limit's minimum."""
    spans = pairwise([0, *cuts, length])
    return sum(limit.measure(*span) < limit.least for span in spans) if limit.least else 0


def _warnings(
    document: Document,
    gaps: Sequence[Gap],
    starts: dict[int, Reason],
    options: CutOptions,
    limits: Sequence[SizeLimit],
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
    for limit in limits:
        if short := _too_short(limit, [*starts][1:], len(document.text)):
            warnings.append(
                f"min_{limit.unit} is not met by {short} of the segments: the text is too short "
                "for it, or a stronger rule is in the way."
            )
        if limit.unit == "seconds" and limit.most:
            spans = pairwise([*starts, len(document.text)])
            if long := sum(limit.measure(*span) > limit.most for span in spans):
                warnings.append(
                    f"max_seconds is not met by {long} of the segments, each of one word."
                )
    if fault := chapters.shortfall(document, [*starts], excusing_brevity=True):
        warnings.append(fault)
    settled = {*starts, *options.join_at}
    if options.headings and (
        passed := sum(g.before_heading and g.offset not in settled for g in gaps)
    ):
        warnings.append(
            f"To meet the size or number of segments, {passed} of the headings start none."
        )
    return warnings
