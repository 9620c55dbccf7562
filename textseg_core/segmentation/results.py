"""A scored document, and the segments cut from it."""

from bisect import bisect_right
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import pairwise
from typing import Any, Unpack

from textseg_core.documents.document import Document
from textseg_core.schema import PYTHON_ONLY, to_plain
from textseg_core.segmentation import metrics
from textseg_core.segmentation.cutting.cuts import Gap, Reason, choose_cuts, sentence_gaps
from textseg_core.segmentation.kinds import Kind, Tuning, threshold_for
from textseg_core.segmentation.labels import heading_labels, phrase_labels
from textseg_core.segmentation.options import CutOptions, MoreOptions


@dataclass(frozen=True, slots=True)
class Sentence:
    """`text[start:end]` is one sentence, with the space after it.

    `probability` is the model's that a segment ends after it, and `segment` is the index of the
    segment that holds it. A sentence that its neighbours make a better place for a cut, or
    take a cut from, also has a `score`. The result's threshold met that.
    """

    start: int
    end: int
    probability: float
    segment: int
    score: float | None = None


@dataclass(frozen=True, slots=True)
class Segment:
    """One topic. Its `text` is the document's from `start` to `end`.

    `label` is its heading, or else its most telling terms. `reason` says why it starts there. A
    PDF's segments have `pages`, counted from 1, and those of captions have times, in seconds.
    """

    start: int
    end: int
    text: str
    label: str
    reason: Reason
    pages: tuple[int, ...] | None = None
    start_time: float | None = None
    end_time: float | None = None


@dataclass(frozen=True)
class Agreement:
    """The cuts, compared with the author's headings.

    `headings` has the offsets where the author's sections start, after the first, and `matched`
    counts those that start a segment. `pk` is an error and `f1` a score, both in per cent.
    """

    headings: tuple[int, ...]
    matched: int
    pk: float
    f1: float


@dataclass(frozen=True)
class Segmentation:
    """A document cut into topics, with the `model`, `kind` of text and `threshold` that were used.

    Both `sentences` and `segments` cover `text` in order, with no gap or overlap, and their
    offsets count its Unicode code points. `warnings` says what was left out or guessed, and which
    rules had to give way. With `headings=False`, a document that has headings gets an `agreement`.
    """

    model: str
    kind: Kind
    threshold: float
    text: str = field(repr=False)
    warnings: tuple[str, ...]
    sentences: tuple[Sentence, ...] = field(repr=False)
    segments: tuple[Segment, ...]
    agreement: Agreement | None
    analysis: "Analysis" = field(repr=False, compare=False, metadata=PYTHON_ONLY)

    def recut(
        self,
        threshold: float | None = None,
        n_segments: int | None = None,
        min_chars: int | None = None,
        max_chars: int | None = None,
        **more: Unpack[MoreOptions],
    ) -> "Segmentation":
        """Cut the same document again, without running the model.

        The options are those of `Segmenter.segment`. They start from the defaults, not from the
        earlier call's.
        """
        return self.analysis.cut(CutOptions(threshold, n_segments, min_chars, max_chars, **more))

    def to_dict(self) -> dict[str, Any]:
        """The result as lists and dicts, ready for JSON, without the fields that do not apply."""
        return to_plain(self)


@dataclass(frozen=True)
class Analysis:
    """A document with its boundary probabilities, which can be cut without the model."""

    model: str
    tuning: Tuning
    document: Document
    probabilities: tuple[float, ...]  # one for each of the document's sentences
    warnings: tuple[str, ...] = ()
    kind: Kind = "article"
    scores: tuple[float, ...] = ()  # what a threshold meets, where that is not the probability

    def default_threshold(self, headings: bool = True) -> float:
        """The document's own. Where `headings` start segments, they count among its cuts."""
        gaps = [gap for gap in self._gaps if not gap.breaks]
        open_gaps = [gap.probability for gap in gaps if not (headings and gap.before_heading)]
        expected = sum(self.probabilities[:-1])
        return threshold_for(self.tuning, expected, open_gaps, len(gaps) - len(open_gaps))

    @cached_property
    def _gaps(self) -> list[Gap]:
        return sentence_gaps(self.document, self.scores or self.probabilities)

    @cached_property
    def _unscored(self) -> "Analysis":
        return replace(self, scores=())

    def cut(self, options: CutOptions, *, by_score: bool = False) -> Segmentation:
        """The most probable segments that obey the options.

        In prose, a user's own threshold or count goes by the probabilities, unless `by_score`.
        """
        given = options.threshold
        is_own = given is not None or options.n_segments is not None
        if self.scores and self.kind == "article" and is_own and not by_score:
            return replace(self._unscored.cut(options), analysis=self)
        threshold = self.default_threshold(options.headings) if given is None else float(given)
        starts, warnings = choose_cuts(self.document, self._gaps, threshold, options)
        return Segmentation(
            model=self.model,
            kind=self.kind,
            threshold=threshold,
            text=self.document.text,
            warnings=(*self.document.warnings, *self.warnings, *warnings),
            sentences=self._sentences(list(starts), threshold),
            segments=self._segments(starts, options.headings),
            agreement=None if options.headings else self._agreement(starts),
            analysis=self,
        )

    def _sentences(self, starts: list[int], threshold: float) -> tuple[Sentence, ...]:
        """A sentence that a maximum size cuts becomes two, and the first has probability 0."""
        sentences = []
        for (start, end, _), probability, score in zip(
            self.document.sentences,
            self.probabilities,
            self.scores or self.probabilities,
            strict=True,
        ):
            segment = bisect_right(starts, start) - 1
            while segment + 1 < len(starts) and starts[segment + 1] < end:
                sentences.append(Sentence(start, starts[segment + 1], 0.0, segment))
                start, segment = starts[segment + 1], segment + 1
            matters = score > probability or score < threshold <= probability
            sentences.append(Sentence(start, end, probability, segment, score if matters else None))
        return tuple(sentences)

    def _segments(self, starts: dict[int, Reason], use_headings: bool) -> tuple[Segment, ...]:
        document, text = self.document, self.document.text
        spans = list(pairwise([*starts, len(text)]))
        headings = heading_labels(document) if use_headings else {}
        names = {turn.speaker for turn in document.turns}
        labels = phrase_labels([document.spoken(*span) for span in spans], names)
        return tuple(
            Segment(
                start,
                end,
                text[start:end],
                headings.get(start) or phrases,
                starts[start],
                document.pages(start, end),
                document.time(start),
                document.time(end, ending=True),
            )
            for (start, end), phrases in zip(spans, labels, strict=True)
        )

    def _agreement(self, starts: dict[int, Reason]) -> Agreement | None:
        gaps = [g for g in self._gaps if not g.breaks]
        headings = tuple(gap.offset for gap in gaps if gap.before_heading)
        if not headings:
            return None
        scores = metrics.score(
            [[g.before_heading for g in gaps]], [[g.offset in starts for g in gaps]]
        )
        matched = sum(offset in starts for offset in headings)
        return Agreement(headings, matched, round(scores["pk"], 1), round(scores["f1"], 1))
