"""`Segmenter`: the public interface of segmentation."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Unpack

import numpy as np
from numpy.typing import NDArray

from textseg_core.documents.assembly import from_sentences
from textseg_core.documents.document import Document
from textseg_core.documents.reading import from_text
from textseg_core.errors import InputError
from textseg_core.models.checkpoints import Checkpoint
from textseg_core.segmentation.kinds import Kind, Tuning, check_kind, merge_peaks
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
        """The default threshold for articles, which made the fewest errors on the dev set."""
        return self._settings.threshold

    def segment(
        self,
        document: Document | str,
        threshold: float | None = None,
        n_segments: int | None = None,
        min_chars: int | None = None,
        max_chars: int | None = None,
        *,
        kind: Kind = "article",
        **more: Unpack[MoreOptions],
    ) -> Segmentation:
        """Split a string, or a `Document` from `read_document`, into topics.

        threshold: Cut where the probability is at least this. By default, the model's own.
        n_segments: Cut into exactly this many segments.
        min_chars, max_chars: The least and greatest size of a segment.
        kind: "article", or for speech "lecture", "meeting" or "dialogue".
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
        kind: Kind = "article",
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
        kind: Kind = "article",
        **more: Unpack[MoreOptions],
    ) -> list[Segmentation]:
        """As `segment` on each, but faster for short ones, which the network reads together."""
        if not _is_many(documents):
            raise InputError("segment_batch takes a list of documents. For one, use segment.")
        options = CutOptions(threshold, n_segments, min_chars, max_chars, **more)
        return [each.cut(options) for each in self._analyse([*map(_as_document, documents)], kind)]

    def _analyse(self, documents: Sequence[Document], kind: Kind) -> list[Analysis]:
        check_kind(kind)
        tuning = self._settings.kinds.get(kind, Tuning(self.threshold))
        proses = [Prose(document, self._featurizer.vocabulary.ids) for document in documents]
        passages = [self._featurizer.encode(p.sentences, p.paragraph_ends) for p in proses]
        predicted = self._predictor(passages)
        return [
            Analysis(
                self.name,
                tuning.threshold,
                document,
                prose.place(
                    merge_peaks(probabilities.probabilities, passage.lengths, tuning.reach).tolist()
                ),
                (*self._language_warnings(passage.ids), *self._kind_warnings(kind)),
            )
            for document, prose, passage, probabilities in zip(
                documents, proses, passages, predicted, strict=True
            )
        ]

    def _kind_warnings(self, kind: Kind) -> tuple[str, ...]:
        if kind == "article" or kind in self._settings.kinds:
            return ()
        return (f"{self.name} has no settings for a {kind}, so it read this as an article.",)

    def _language_warnings(self, word_ids: NDArray[np.int32]) -> tuple[str, ...]:
        unknown = word_ids >= len(self._featurizer.vocabulary)
        if not unknown.size or unknown.mean() < _FOREIGN_SHARE:
            return ()
        return (
            f"The model does not know {unknown.mean():.0%} of these words. If the text is not in "
            "English, the language it learnt, its boundaries are unreliable.",
        )


def _is_many(items: object) -> bool:
    return isinstance(items, Iterable) and not isinstance(items, str | bytes)


def _as_document(document: Document | str) -> Document:
    if isinstance(document, Document):
        return document
    if isinstance(document, str):
        return from_text(document)
    raise InputError(f"Cannot segment a {type(document).__name__}. Open a file with read_document.")
