import pickle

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


@pytest.mark.parametrize(
    ("theirs", "label"),
    [
        ({}, "label"),
        ({"label": 1}, "topic_label"),
        ({"label": 1, "topic_label": 2}, "topic_topic_label"),
    ],
)
def test_the_callers_label_stays(segmenter, segmenter_folder, theirs, label):
    (chunk,) = TopicSplitter(segmenter, threshold=1).create_documents([TEXT], [theirs])
    parser = TopicNodeParser(model=str(segmenter_folder), threshold=1)
    (node,) = parser.get_nodes_from_documents([Document(text=TEXT, metadata=theirs)])
    expected = theirs | {label: segmenter.segment(TEXT, 1).segments[0].label}
    assert node.metadata == expected
    assert chunk.metadata == expected | {"start_index": 0, "end_index": len(TEXT)}


def test_the_callers_offsets_stay(segmenter):
    (chunk,) = TopicSplitter(segmenter, threshold=1).create_documents([TEXT], [{"start_index": 7}])
    offsets = {key: value for key, value in chunk.metadata.items() if key != "label"}
    assert offsets == {"start_index": 7, "topic_start_index": 0, "topic_end_index": len(TEXT)}


def count_words(text):
    return len(text.split())


def nodes_of(parser):
    return len(parser.get_nodes_from_documents([Document(text=TEXT)]))


def test_a_parsers_options_can_change_later(segmenter_folder):
    parser = TopicNodeParser(model=str(segmenter_folder), threshold=1)
    assert nodes_of(parser.model_copy(update={"max_chars": 40})) == 3
    assert nodes_of(parser) == 1
    parser.max_chars = 20
    assert nodes_of(parser) == 6
    parser.max_chars, parser.max_tokens, parser.count_tokens = None, 12, count_words
    assert nodes_of(parser) == nodes_of(parser.model_copy(deep=True)) == 2
    parser.model = "absent"
    with pytest.raises(InputError, match="Unknown model"):
        nodes_of(parser)


def test_a_parser_is_pickled_with_its_counter_or_not_at_all(segmenter_folder):
    options = {"model": str(segmenter_folder), "threshold": 1, "max_tokens": 8}
    assert nodes_of(pickle.loads(pickle.dumps(TopicNodeParser(count_words, **options)))) == 3
    parser = TopicNodeParser(lambda text: len(text.split()), **options)
    with pytest.raises(InputError, match="not a lambda"):
        pickle.dumps(parser)
    assert nodes_of(parser) == 3
