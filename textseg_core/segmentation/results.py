"""A scored document, and the segments cut from it."""

from bisect import bisect_right
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Any, Unpack

from textseg_core.documents.document import Document
from textseg_core.segmentation import metrics
from textseg_core.segmentation.decoding import Reason, decode, sentence_gaps
from textseg_core.segmentation.labels import heading_labels, phrase_labels
from textseg_core.segmentation.options import CutOptions, MoreOptions


@dataclass(frozen=True, slots=True)
class Sentence:
    start: int
    end: int
    probability: float  # that a segment ends after it
    segment: int


@dataclass(frozen=True, slots=True)
class Segment:
    start: int
    end: int
    text: str
    label: str
    reason: Reason  # why it starts where it does
    pages: tuple[int, ...] | None = None
    start_time: float | None = None
    end_time: float | None = None


@dataclass(frozen=True)
class Agreement:
    """The cuts against the author's headings."""

    headings: tuple[int, ...]  # where the author's sections start, after the first
    matched: int
    pk: float
    f1: float


@dataclass(frozen=True)
class Segmentation:
    model: str
    threshold: float
    text: str = field(repr=False)
    warnings: tuple[str, ...]
    sentences: tuple[Sentence, ...] = field(repr=False)
    segments: tuple[Segment, ...]
    agreement: Agreement | None  # with `headings=False`, if the document has any
    analysis: "Analysis" = field(repr=False, compare=False)

    def recut(
        self,
        threshold: float | None = None,
        n_segments: int | None = None,
        min_chars: int | None = None,
        max_chars: int | None = None,
        **more: Unpack[MoreOptions],
    ) -> "Segmentation":
        """What `segment` would give with these options alone, without running the model."""
        return self.analysis.cut(CutOptions(threshold, n_segments, min_chars, max_chars, **more))

    def to_dict(self) -> dict[str, Any]:
        agreement = {"agreement": _plain(self.agreement)} if self.agreement else {}
        return {
            "model": self.model,
            "threshold": self.threshold,
            "text": self.text,
            "warnings": list(self.warnings),
            "sentences": [_plain(sentence) for sentence in self.sentences],
            "segments": [_plain(segment) for segment in self.segments],
            **agreement,
        }


@dataclass(frozen=True)
class Analysis:
    """All that the model has to say of a document. Cutting it again needs nothing else."""

    model: str
    threshold: float
    document: Document
    probabilities: tuple[float, ...]  # one for each of the document's sentences
    warnings: tuple[str, ...] = ()

    def cut(self, options: CutOptions) -> Segmentation:
        threshold = self.threshold if options.threshold is None else float(options.threshold)
        starts, warnings = decode(self.document, self.probabilities, threshold, options)
        return Segmentation(
            model=self.model,
            threshold=threshold,
            text=self.document.text,
            warnings=(*self.document.warnings, *self.warnings, *warnings),
            sentences=self._sentences(list(starts)),
            segments=self._segments(starts, options.headings),
            agreement=None if options.headings else self._agreement(starts),
            analysis=self,
        )

    def _sentences(self, starts: list[int]) -> tuple[Sentence, ...]:
        """A sentence that a maximum size cuts becomes two, and the first has probability 0."""
        sentences = []
        for (start, end, _), probability in zip(
            self.document.sentences, self.probabilities, strict=True
        ):
            segment = bisect_right(starts, start) - 1
            while segment + 1 < len(starts) and starts[segment + 1] < end:
                sentences.append(Sentence(start, starts[segment + 1], 0.0, segment))
                start, segment = starts[segment + 1], segment + 1
            sentences.append(Sentence(start, end, probability, segment))
        return tuple(sentences)

    def _segments(self, starts: dict[int, Reason], use_headings: bool) -> tuple[Segment, ...]:
        document, text = self.document, self.document.text
        spans = list(pairwise([*starts, len(text)]))
        headings = heading_labels(document) if use_headings else {}
        texts = [text[start:end] for start, end in spans]
        return tuple(
            Segment(
                start,
                end,
                piece,
                headings.get(start) or phrases,
                starts[start],
                document.pages(start, end),
                document.time(start),
                document.time(end, ending=True),
            )
            for (start, end), piece, phrases in zip(spans, texts, phrase_labels(texts), strict=True)
        )

    def _agreement(self, starts: dict[int, Reason]) -> Agreement | None:
        gaps = [g for g in sentence_gaps(self.document, self.probabilities) if not g.breaks]
        headings = tuple(gap.offset for gap in gaps if gap.before_heading)
        if not headings:
            return None
        scores = metrics.score(
            [[g.before_heading for g in gaps]], [[g.offset in starts for g in gaps]]
        )
        matched = sum(offset in starts for offset in headings)
        return Agreement(headings, matched, round(scores["pk"], 1), round(scores["f1"], 1))


def _plain(record: Sentence | Segment | Agreement) -> dict[str, Any]:
    """As JSON would give it back, without the fields that do not apply."""
    values = ((name, getattr(record, name)) for name in record.__dataclass_fields__)
    return {k: list(v) if isinstance(v, tuple) else v for k, v in values if v is not None}
