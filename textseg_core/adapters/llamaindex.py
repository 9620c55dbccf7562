"""A LlamaIndex `NodeParser`."""

from collections.abc import Sequence
from typing import Any

try:
    from llama_index.core.node_parser import NodeParser
    from llama_index.core.node_parser.node_utils import build_nodes_from_splits
    from llama_index.core.schema import BaseNode, Document, MetadataMode, TextNode
    from pydantic import PrivateAttr
except ImportError as error:
    raise ImportError('This adapter needs LlamaIndex: pip install ".[llamaindex]"') from error

from textseg_core.segmentation.kinds import Kind
from textseg_core.segmentation.options import CutOptions, Measure
from textseg_core.segmentation.segmenter import Segmenter


class TopicNodeParser(NodeParser):
    """Takes `model` and the options of `Segmenter.segment`. Each node's metadata has a `label`."""

    # Fields, because an ingestion pipeline keys its cache by them.
    model: str = "fast"
    kind: Kind = "article"
    threshold: float | None = None
    n_segments: int | None = None
    min_chars: int | None = None
    max_chars: int | None = None
    min_tokens: int | None = None
    max_tokens: int | None = None
    headings: bool = True

    _segmenter: Segmenter = PrivateAttr()
    _options: dict[str, Any] = PrivateAttr()

    def __init__(self, count_tokens: Measure | None = None, **fields: Any) -> None:
        if unknown := fields.keys() - type(self).model_fields.keys():
            raise TypeError(f"TopicNodeParser has no option {min(unknown)!r}.")
        super().__init__(**fields)
        self._options = {k: v for k, v in self if k in CutOptions.__dataclass_fields__}
        self._options["count_tokens"] = count_tokens
        CutOptions(**self._options)
        self._segmenter = Segmenter.load(self.model)

    @classmethod
    def class_name(cls) -> str:
        return "TopicNodeParser"

    def _parse_nodes(
        self, nodes: Sequence[BaseNode], show_progress: bool = False, **kwargs: Any
    ) -> list[BaseNode]:
        texts = [node.get_content(MetadataMode.NONE) for node in nodes]
        parsed: list[BaseNode] = []
        for node, result in zip(
            nodes,
            self._segmenter.segment_batch(texts, kind=self.kind, **self._options),
            strict=True,
        ):
            splits = [segment.text for segment in result.segments]
            children = build_nodes_from_splits(splits, node, id_func=self.id_func)
            for child, segment in zip(children, result.segments, strict=True):
                child.metadata["label"] = segment.label
                child.start_char_idx, child.end_char_idx = segment.start, segment.end
                parsed.append(child)
        return parsed

    def _postprocess_parsed_nodes(
        self, nodes: list[BaseNode], parent_doc_map: dict[str, Document]
    ) -> list[BaseNode]:
        """The base class searches for offsets, which goes wrong where a text repeats itself."""
        exact = [(n, n.start_char_idx, n.end_char_idx) for n in nodes if isinstance(n, TextNode)]
        processed = super()._postprocess_parsed_nodes(nodes, parent_doc_map)
        for node, start, end in exact:
            node.start_char_idx, node.end_char_idx = start, end
        return processed
