import dataclasses
import json
from random import Random

import numpy as np
import pytest
import torch

from tests.support import toys
from textseg_core import InputError, Segmenter, read_document
from textseg_core.segmentation.network.inference import predict
from textseg_core.segmentation.network.inputs import Featurizer
from textseg_core.segmentation.network.model import HierarchicalSegmenter, SegmenterSettings
from textseg_core.text.vocabulary import SPECIALS, Vocabulary

FEATURIZER = Featurizer(Vocabulary([*SPECIALS, *toys.TOPICS[0], *toys.TOPICS[1]]))


def toy_sentences(seed, documents=1):
    random = Random(seed)
    sections = [s for _ in range(documents) for s in toys.topic_record(random)["sections"]]
    return [sentence for section in sections for sentence in section["sentences"]]


def passage(sentences):
    return FEATURIZER.encode(sentences, [False] * len(sentences))


@pytest.mark.parametrize(
    "parts",
    [
        {},
        {"cues": False, "sentence_encoder": "lstm", "head": "linear"},
        {"sentence_encoder": "gru", "pooling": "last", "document_encoder": "rnn"},
        {"sentence_encoder": "rnn", "pooling": "min", "document_encoder": "gru"},
        {"pooling": "mean"},
        {"document_cues": True},
    ],
)
def test_padding_changes_nothing_whatever_the_parts(parts):
    torch.manual_seed(0)
    settings = SegmenterSettings(vector_size=8, sentence_size=6, document_size=6, **parts)
    network = HierarchicalSegmenter(settings, len(FEATURIZER.vocabulary)).eval()
    network.vectors.normal_()
    short, long = passage(["bee hive", "", "rail zzz", "wax"]), passage(toy_sentences(0))
    alone, together = (
        predict(network, FEATURIZER, [short], 99),
        predict(network, FEATURIZER, [long, short], 99),
    )
    assert len(set(alone[0].probabilities)) == 4
    np.testing.assert_allclose(alone[0].probabilities, together[1].probabilities, atol=1e-5)


def test_a_long_document_is_scored_everywhere(segmenter):
    """The toy model reads 32 sentences at once."""
    probabilities = [
        s.probability for s in segmenter.segment_sentences(toy_sentences(1, 20)).sentences
    ]
    assert probabilities[-1] == 1
    assert all(0 < probability < 1 for probability in probabilities[:-1])


def test_sentences_are_kept_one_for_one(segmenter):
    sentences = ["Two here. Really two.", "", "# no heading\nat all", "last"]
    result = segmenter.segment_sentences(sentences)
    assert [result.text[s.start : s.end].strip() for s in result.sentences] == sentences


def test_recut_and_batch_agree_with_segment(segmenter):
    texts = [" ".join(toy_sentences(seed)) for seed in range(3)] + [""]
    one_by_one = [segmenter.segment(text, n_segments=4) for text in texts]
    assert [segmenter.segment(t, max_chars=9).recut(n_segments=4) for t in texts] == one_by_one
    batch = segmenter.segment_batch(texts, n_segments=4)
    assert [result.segments for result in batch] == [result.segments for result in one_by_one]


def test_the_model_never_sees_headings_or_code(segmenter):
    def prose_chances(heading):
        text = (
            f"The bee hive. The wax.\n\n```\n{heading}\n```\n\n# {heading}\n\nThe rail. The track."
        )
        return [sentence.probability for sentence in segmenter.segment(text).sentences]

    probabilities = prose_chances("bread oven")
    assert probabilities == prose_chances("moon")
    assert [probability > 0 for probability in probabilities] == [
        True,
        False,
        True,
        False,
        True,
        True,
    ]


def test_results_are_frozen_and_plain(segmenter):
    result = segmenter.segment("The bee. The rail.")
    assert json.loads(json.dumps(result.to_dict())) == result.to_dict()
    assert list(result.to_dict()) == [
        "model",
        "kind",
        "threshold",
        "text",
        "warnings",
        "sentences",
        "segments",
    ]
    with pytest.raises(dataclasses.FrozenInstanceError):
        result.segments[0].label = "other"


@pytest.mark.parametrize(
    ("method", "argument"),
    [
        ("segment", b"bytes"),
        ("segment_sentences", "text"),
        ("segment_sentences", [1]),
        ("segment_sentences", None),
        ("segment_batch", "text"),
        ("segment_batch", read_document(b"One.")),
    ],
)
def test_the_wrong_kind_of_input_is_named(segmenter, method, argument):
    with pytest.raises(InputError, match=r"segment|read_document"):
        getattr(segmenter, method)(argument)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"split_at": None}, "split_at must be a list"),
        ({"split_at": 5}, "split_at must be a list"),
        ({"join_at": ["5", 5]}, "join_at must be a list"),
        ({"max_tokens": 5, "count_tokens": str.split}, "count_tokens must return a number"),
        ({"min_tokens": 5, "count_tokens": lambda text: None}, "count_tokens must return a number"),
    ],
)
def test_the_wrong_kind_of_option_is_named(segmenter, options, message):
    with pytest.raises(InputError, match=message):
        segmenter.segment("One. Two.", **options)


def test_the_shipped_model_warns_of_languages_that_it_did_not_learn():
    fast = Segmenter.load()
    for case in ("13a", "14", "65", "78"):
        assert fast.segment(read_document(next(toys.CASES.glob(f"{case}_*")))).warnings == ()
    finnish = (
        "Mehiläiset viettävät talven tiiviissä pallossa, ja ulommaiset vaihtavat paikkaa "
        "sisempien kanssa. Hoitaja nostaa pesää tammikuussa ja arvioi hunajan määrän."
    )
    assert "Finnish" in fast.segment(finnish).warnings[0]
