"""A LlamaIndex `NodeParser`."""

import pickle
from collections.abc import Sequence
from typing import Any

try:
    from llama_index.core.node_parser import NodeParser
    from llama_index.core.node_parser.node_utils import build_nodes_from_splits
    from llama_index.core.schema import BaseNode, Document, MetadataMode, TextNode
    from pydantic import ConfigDict, Field, PrivateAttr
except ImportError as error:
    raise ImportError('This adapter needs LlamaIndex: pip install ".[llamaindex]"') from error

from textseg_core.adapters import beside
from textseg_core.errors import InputError
from textseg_core.segmentation.kinds import Kind
from textseg_core.segmentation.options import CutOptions, SizeFunction
from textseg_core.segmentation.segmenter import Segmenter


class TopicNodeParser(NodeParser):
    """Splits LlamaIndex documents at their changes of topic.

    It takes `model`, a name or a folder, and the options of `Segmenter.segment`, which can also be
    set later. Each node's metadata gains `label`, or `topic_label` if its document has a `label`.
    """

    model_config = ConfigDict(validate_assignment=True)

    # These are fields, because an ingestion pipeline keys its cache by them.
    model: str = "fast"
    kind: Kind | None = None
    threshold: float | None = None
    n_segments: int | None = None
    min_chars: int | None = None
    max_chars: int | None = None
    min_tokens: int | None = None
    max_tokens: int | None = None
    headings: bool = True
    count_tokens: SizeFunction | None = Field(default=None, exclude=True)

    _segmenters: dict[str, Segmenter] = PrivateAttr(default_factory=dict)

    def __init__(self, count_tokens: SizeFunction | None = None, **fields: Any) -> None:
        if unknown := fields.keys() - type(self).model_fields.keys():
            raise TypeError(f"TopicNodeParser has no option {min(unknown)!r}.")
        super().__init__(**fields)
        self.count_tokens = count_tokens
        CutOptions(**self._options())
        self._segmenter()

    @classmethod
    def class_name(cls) -> str:
        """The name under which LlamaIndex serialises it."""
        return "TopicNodeParser"

    def __getstate__(self) -> dict[str, Any]:
        """The base class would drop a counter that cannot be pickled, even from this parser."""
        try:
            pickle.dumps(self.count_tokens)
        except (pickle.PicklingError, AttributeError, TypeError) as error:
            raise InputError(
                f"count_tokens cannot be pickled ({error}). To send the parser to other processes, "
                "give it a function defined at the top of a module, not a lambda."
            ) from None
        return super().__getstate__()

    def _options(self) -> dict[str, Any]:
        return {name: value for name, value in self if name in CutOptions.__dataclass_fields__}

    def _segmenter(self) -> Segmenter:
        if self.model not in self._segmenters:
            self._segmenters = {self.model: Segmenter.load(self.model)}
        return self._segmenters[self.model]

    def _parse_nodes(
        self, nodes: Sequence[BaseNode], show_progress: bool = False, **kwargs: Any
    ) -> list[BaseNode]:
        texts = [node.get_content(MetadataMode.NONE) for node in nodes]
        parsed: list[BaseNode] = []
        for node, result in zip(
            nodes,
            self._segmenter().segment_batch(texts, kind=self.kind, **self._options()),
            strict=True,
        ):
            splits = [segment.text for segment in result.segments]
            children = build_nodes_from_splits(splits, node, id_func=self.id_func)
            for child, segment in zip(children, result.segments, strict=True):
                child.metadata |= beside(node.metadata, label=segment.label)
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
