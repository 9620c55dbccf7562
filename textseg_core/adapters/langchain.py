"""A LangChain `TextSplitter`."""

from copy import deepcopy
from typing import Any

try:
    from langchain_core.documents import Document
    from langchain_text_splitters import TextSplitter
except ImportError as error:
    raise ImportError('This adapter needs LangChain: pip install ".[langchain]"') from error

from textseg_core.adapters import beside
from textseg_core.segmentation.kinds import Kind, check_kind
from textseg_core.segmentation.options import CutOptions
from textseg_core.segmentation.segmenter import Segmenter


class TopicSplitter(TextSplitter):
    """Splits LangChain documents at their changes of topic.

    It takes `model`, a name, folder or `Segmenter`, and the options of `Segmenter.segment`. The
    chunks cover the text exactly: they do not overlap and are not stripped.
    """

    def __init__(
        self, model: str | Segmenter = "fast", *, kind: Kind | None = None, **options: Any
    ) -> None:
        super().__init__(chunk_overlap=0, strip_whitespace=False)
        CutOptions(**options)
        check_kind(kind)
        self._segmenter = model if isinstance(model, Segmenter) else Segmenter.load(model)
        self._options: dict[str, Any] = options | {"kind": kind}

    def split_text(self, text: str) -> list[str]:
        """The text of each segment."""
        return [segment.text for segment in self._segmenter.segment(text, **self._options).segments]

    def create_documents(
        self, texts: list[str], metadatas: list[dict[Any, Any]] | None = None
    ) -> list[Document]:
        """A document for each segment, with its text's metadata.

        It gains `label`, `start_index` and `end_index`. Where the metadata already has these, they
        stay, and the segment's are `topic_label`, `topic_start_index` and `topic_end_index`.
        """
        results = self._segmenter.segment_batch(texts, **self._options)
        return [
            Document(
                segment.text,
                metadata=deepcopy(metadata)
                | beside(metadata, start_index=segment.start, end_index=segment.end)
                | beside(metadata, label=segment.label),
            )
            for result, metadata in zip(results, metadatas or [{}] * len(texts), strict=True)
            for segment in result.segments
        ]
