"""A LangChain `TextSplitter`."""

from copy import deepcopy
from typing import Any

try:
    from langchain_core.documents import Document
    from langchain_text_splitters import TextSplitter
except ImportError as error:
    raise ImportError('This adapter needs LangChain: pip install ".[langchain]"') from error

from textseg_core.segmentation.kinds import Kind, check_kind
from textseg_core.segmentation.options import CutOptions
from textseg_core.segmentation.segmenter import Segmenter


class TopicSplitter(TextSplitter):
    """Takes the options of `Segmenter.segment`. Chunks tile the text: no overlap, no stripping."""

    def __init__(
        self, model: str | Segmenter = "fast", *, kind: Kind = "article", **options: Any
    ) -> None:
        super().__init__(chunk_overlap=0, strip_whitespace=False)
        CutOptions(**options)
        check_kind(kind)
        self._segmenter = model if isinstance(model, Segmenter) else Segmenter.load(model)
        self._options: dict[str, Any] = options | {"kind": kind}

    def split_text(self, text: str) -> list[str]:
        return [segment.text for segment in self._segmenter.segment(text, **self._options).segments]

    def create_documents(
        self, texts: list[str], metadatas: list[dict[Any, Any]] | None = None
    ) -> list[Document]:
        results = self._segmenter.segment_batch(texts, **self._options)
        return [
            Document(
                segment.text,
                metadata=deepcopy(metadata)
                | {"start_index": segment.start, "end_index": segment.end, "label": segment.label},
            )
            for result, metadata in zip(results, metadatas or [{}] * len(texts), strict=True)
            for segment in result.segments
        ]
