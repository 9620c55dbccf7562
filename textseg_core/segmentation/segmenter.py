"""`Segmenter`: the public interface of segmentation."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Unpack

import numpy as np
from numpy.typing import NDArray

from textseg_core.documents.assembly import from_sentences
from textseg_core.documents.document import Document
from textseg_core.documents.languages import language_name
from textseg_core.documents.reading import from_text
from textseg_core.errors import InputError
from textseg_core.models.checkpoints import Checkpoint
from textseg_core.segmentation.kinds import Kind, Tuning, check_kind, read, without_paragraphs
from textseg_core.segmentation.options import CutOptions, MoreOptions
from textseg_core.segmentation.prose import Prose
from textseg_core.segmentation.results import Analysis, Segmentation

_FOREIGN_SHARE = 0.3  # of the words unknown; English text stays well under it


class Segmenter:
    """Splits documents into topics, with a boundary probability for every sentence.

        result = Segmenter.load().segment(read_document("report.pdf"))
        for segment in result.segments:
            print(segment.start, segment.end, segment.label)

    One instance can serve many threads, and can be pickled to send it to a worker.
    """

    def __init__(self, checkpoint: Checkpoint) -> None:
        """Build a segmenter from an open checkpoint. Most callers want `Segmenter.load`."""
        # The import waits until here, because it brings torch.
        from textseg_core.segmentation.network.inference import Predictor

        self.name = checkpoint.config.name
        self._predictor = Predictor(checkpoint)
        self._settings, self._featurizer = self._predictor.settings, self._predictor.featurizer

    @classmethod
    def load(cls, model: str | Path = "fast") -> "Segmenter":
        """Load "fast", "accurate" or "paper", or a checkpoint by its folder.

        "accurate" downloads its pretrained base at first use. Raises `InputError` if the model is
        unknown or damaged, or if the download fails.
        """
        return cls(Checkpoint.open(model, "segmentation"))

    @property
    def threshold(self) -> float:
        """The one fixed threshold that made the fewest errors on the model's dev set."""
        return self._settings.threshold

    def segment(
        self,
        document: Document | str,
        threshold: float | None = None,
        n_segments: int | None = None,
        min_chars: int | None = None,
        max_chars: int | None = None,
        *,
        kind: Kind | None = None,
        **more: Unpack[MoreOptions],
    ) -> Segmentation:
        """Split a string, or a `Document` from `read_document`, into topics.

        threshold: Cut where the probability is at least this. By default it is worked out from
            the document, to make about as many cuts as the model expects.
        n_segments: Cut into exactly this many segments.
        min_chars, max_chars: The least and greatest size of a segment.
        kind: "article", or for speech "lecture", "podcast", "meeting" or "dialogue". By default
            the model tells it.
        min_seconds, max_seconds: The least and greatest length of a recording's segment.
        min_tokens, max_tokens, count_tokens: Sizes by your own function from text to a count.
        headings: If True, the default, each heading starts a segment. If False, the model decides
            alone, and the result's `agreement` compares its cuts with the headings.
        split_at, join_at: The starts of sentences that must, or must not, begin a segment.

        A maximum always holds. Any other rule that has to give way is named in the result's
        `warnings`. Bad options raise `InputError`.
        """
        options = CutOptions(threshold, n_segments, min_chars, max_chars, **more)
        return self._analyse([_as_document(document)], kind)[0].cut(options)

    def segment_sentences(
        self,
        sentences: Iterable[str],
        threshold: float | None = None,
        n_segments: int | None = None,
        min_chars: int | None = None,
        max_chars: int | None = None,
        *,
        kind: Kind | None = None,
        **more: Unpack[MoreOptions],
    ) -> Segmentation:
        """As `segment`, for text that is already split into sentences.

        The result has one sentence for each that was given, and its text joins them with spaces.
        """
        listed = list(sentences) if _is_many(sentences) else None
        if listed is None or not all(isinstance(item, str) for item in listed):
            raise InputError(
                "segment_sentences takes a list of strings. For one text, use segment."
            )
        return self.segment(
            from_sentences(listed), threshold, n_segments, min_chars, max_chars, kind=kind, **more
        )

    def segment_batch(
        self,
        documents: Iterable[Document | str],
        threshold: float | None = None,
        n_segments: int | None = None,
        min_chars: int | None = None,
        max_chars: int | None = None,
        *,
        kind: Kind | None = None,
        **more: Unpack[MoreOptions],
    ) -> list[Segmentation]:
        """As `segment` on each, but faster for short ones, which the network reads together."""
        if not _is_many(documents):
            raise InputError("segment_batch takes a list of documents. For one, use segment.")
        options = CutOptions(threshold, n_segments, min_chars, max_chars, **more)
        return [each.cut(options) for each in self._analyse([*map(_as_document, documents)], kind)]

    def _analyse(self, documents: Sequence[Document], kind: Kind | None) -> list[Analysis]:
        check_kind(kind)
        proses = [Prose(document, self._featurizer.vocabulary.ids) for document in documents]
        encode = self._featurizer.encode
        passages = [encode(each.sentences, each.paragraph_ends, each.speakers) for each in proses]
        analyses, kinds = [], self._settings.kinds
        for document, prose, passage, prediction in zip(
            documents, proses, passages, self._predictor(passages), strict=True
        ):
            has_paragraphs = bool(passage.paragraph_ends[:-1].any())
            told = prediction.kind(bool(document.cues or document.turns), has_paragraphs)
            used = kind or (told if told in kinds else "article")
            tuning = kinds.get(used) or kinds.get("article") or Tuning(self.threshold)
            if used == "article" and not has_paragraphs:
                tuning = without_paragraphs(tuning)
            shown, scores = read(prediction.probabilities, passage.lengths, tuning)
            warnings = self._language_warnings(document, passage.ids) + self._kind_warnings(kind)
            apart = () if np.array_equal(shown, scores) else prose.place(scores)
            analyses.append(
                Analysis(self.name, tuning, document, prose.place(shown), warnings, used, apart)
            )
        return analyses

    def _kind_warnings(self, kind: Kind | None) -> tuple[str, ...]:
        if kind in (None, "article", *self._settings.kinds):
            return ()
        return (f"{self.name} has no settings for a {kind}, so it read this as an article.",)

    def _language_warnings(self, document: Document, ids: NDArray[np.int32]) -> tuple[str, ...]:
        unknown = np.mean(ids >= len(self._featurizer.vocabulary)) if ids.size else 0
        if unknown >= _FOREIGN_SHARE:
            return (
                f"The model does not know {unknown:.0%} of these words. If the text is not in a "
                "language that it learnt, its boundaries are unreliable.",
            )
        # Word pieces can spell any language, so only its name shows that one is foreign.
        learnt = self._settings.languages
        if self._settings.aligned_size and document.language not in ("", *learnt):
            return (
                f"The text seems to be in {language_name(document.language)}, a language that the "
                "model did not learn from, so its boundaries are less reliable.",
            )
        return ()


def _is_many(items: object) -> bool:
    return isinstance(items, Iterable) and not isinstance(items, str | bytes)


def _as_document(document: Document | str) -> Document:
    if isinstance(document, Document):
        return document
    if isinstance(document, str):
        return from_text(document)
    raise InputError(f"Cannot segment a {type(document).__name__}. Open a file with read_document.")
