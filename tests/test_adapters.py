import pytest
from langchain_core.documents import Document as LangChainDocument
from llama_index.core import Document
from llama_index.core.ingestion import IngestionPipeline

from textseg_core import InputError
from textseg_core.adapters.langchain import TopicSplitter
from textseg_core.adapters.llamaindex import TopicNodeParser

# It repeats itself, so that offsets found by searching would be wrong.
TEXT = "The bee hive hums. " * 6


def test_langchain(segmenter):
    splitter = TopicSplitter(segmenter, threshold=1, max_chars=40)
    chunks = splitter.split_documents([LangChainDocument(TEXT, metadata={"source": "a"})])
    assert [chunk.page_content for chunk in chunks] == splitter.split_text(TEXT) == [TEXT[:38]] * 3
    assert [(c.metadata["source"], c.metadata["start_index"]) for c in chunks] == [
        ("a", 0),
        ("a", 38),
        ("a", 76),
    ]


def test_llamaindex(segmenter_folder):
    parser = TopicNodeParser(
        model=str(segmenter_folder),
        threshold=1,
        max_tokens=8,
        count_tokens=lambda t: len(t.split()),
    )
    source = Document(text=TEXT, metadata={"source": "a"})
    nodes = IngestionPipeline(transformations=[parser]).run(documents=[source])
    assert [(node.start_char_idx, node.end_char_idx) for node in nodes] == [
        (0, 38),
        (38, 76),
        (76, 114),
    ]
    assert all(node.ref_doc_id == source.id_ and node.metadata["source"] == "a" for node in nodes)
    assert nodes[0].next_node.node_id == nodes[1].node_id


@pytest.mark.parametrize("adapter", [TopicSplitter, TopicNodeParser])
def test_bad_options_fail_at_once(adapter):
    with pytest.raises(InputError, match="above max_chars"):
        adapter(min_chars=9, max_chars=8)
    with pytest.raises(TypeError, match="chunk_size"):
        adapter(chunk_size=9)
