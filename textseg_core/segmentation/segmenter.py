"""The public face of segmentation."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Unpack

from textseg_core.checkpoints import Checkpoint
from textseg_core.documents.assembly import from_sentences
from textseg_core.documents.document import Document
from textseg_core.documents.reading import from_text
from textseg_core.errors import InputError
from textseg_core.segmentation.embeddings import Embedder
from textseg_core.segmentation.inference import predict
from textseg_core.segmentation.inputs import Encoder, Passage
from textseg_core.segmentation.kinds import Kind, Tuning, check_kind, gather
from textseg_core.segmentation.network import HierarchicalSegmenter, SegmenterSettings
from textseg_core.segmentation.options import CutOptions, MoreOptions
from textseg_core.segmentation.prose import Prose
from textseg_core.segmentation.results import Analysis, Segmentation

_FOREIGN_SHARE = 0.3  # of the words unknown; English text stays well under it


class Segmenter:
    """Splits documents into topics. One instance can serve many threads."""

    def __init__(self, checkpoint: Checkpoint) -> None:
        self.name = checkpoint.config.name
        self._settings = checkpoint.settings(SegmenterSettings)
        base = self._settings.base
        self._encoder = Encoder(checkpoint.vocabulary(), Embedder(base) if base else None)
        self._network = HierarchicalSegmenter(self._settings, len(self._encoder.vocabulary)).eval()
        checkpoint.load_weights(self._network)

    @classmethod
    def load(cls, model: str | Path = "fast") -> "Segmenter":
        """Load a shipped model by name, or a checkpoint folder."""
        return cls(Checkpoint.open(model, "segmentation"))

    @property
    def threshold(self) -> float:
        """The default, which had the least Pk on the model's dev set."""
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
        """Keep these sentences one for one. The result's text joins them with spaces."""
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
        proses = [Prose(document, self._encoder.vocabulary.ids) for document in documents]
        passages = [self._encoder.encode(p.sentences, p.paragraph_ends) for p in proses]
        answers = predict(self._network, self._encoder, passages, self._settings.window)
        return [
            Analysis(
                self.name,
                tuning.threshold,
                document,
                prose.place(gather(answer, passage.lengths, tuning.reach).tolist()),
                (*self._doubts(passage), *self._untuned(kind)),
            )
            for document, prose, passage, answer in zip(
                documents, proses, passages, answers, strict=True
            )
        ]

    def _untuned(self, kind: Kind) -> tuple[str, ...]:
        if kind == "article" or kind in self._settings.kinds:
            return ()
        return (f"{self.name} has no settings for a {kind}, so it read this as an article.",)

    def _doubts(self, passage: Passage) -> tuple[str, ...]:
        unknown = passage.ids >= len(self._encoder.vocabulary)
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
