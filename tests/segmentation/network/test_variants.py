"""One contract for every choice of the segmenter's parts."""

import json
from random import Random

import msgspec
import numpy as np
import pytest
import torch

from tests.support import toys
from textseg_core import Segmenter
from textseg_core.cli import main
from textseg_core.corpus_io.splits import CorpusFiles
from textseg_core.models.checkpoints import Checkpoint
from textseg_core.segmentation.corpus.labelled import label
from textseg_core.segmentation.network.inference import predict
from textseg_core.segmentation.network.model import HierarchicalSegmenter, SegmenterSettings
from textseg_core.segmentation.network.sentence_encoders import (
    AttentionPooling,
    LastPooling,
    WordStates,
)
from textseg_core.segmentation.records import Record, Section
from textseg_core.segmentation.task.objective import SegmentationTask
from textseg_core.training.config import RunConfig, Schedule, read_config
from textseg_core.training.loop import Trainer

PAPER = toys.ROOT / "configs" / "paper.toml"
TINY = {"vector_size": 16, "sentence_size": 8, "document_size": 16, "heading_words": 8}
TINY |= {"sentence_layers": 1, "document_layers": 1, "cues": False, "dropout": 0}
PLAIN = {"word2vec_epochs": 1, "joined_share": 0, "windowed_share": 0}
PARTS = ("sentence_encoder", "pooling", "document_encoder", "head")
# Each choice of each part appears at least once.
FAMILY = [
    ("bag", "attention", "lstm", "crf"),
    ("lstm", "max", "lstm", "linear"),
    ("transformer", "mean", "gru", "linear"),
    ("gru", "last", "rnn", "gap"),
    ("rnn", "min", "transformer", "gap"),
]


def opened_record(random):
    """Each section opens with the same words, which any member of the family can learn to see."""
    record = toys.topic_record(random)
    for section in record["sections"]:
        section["sentences"][0] = "Now for something else."
    return record


def nested_record(random):
    record = opened_record(random)
    record["sections"][1]["level"] = 3
    return record


def fit(data, out, model, start=None, **schedule):
    training = Schedule(**{"epochs": 3, "batch_size": 3, "learning_rate": 0.02} | schedule)
    config = RunConfig("toy", "segmentation", training=training, model=model, objective=PLAIN)
    trainer = Trainer(SegmentationTask, config, [CorpusFiles(data)], out, start=start)
    trainer.run()
    return trainer.task


def probabilities(task, documents):
    passages = [task.featurizer.encode(each, [False] * len(each)) for each in documents]
    return [each.probabilities for each in predict(task.network, task.featurizer, passages, 400)]


def evaluate(model, data, capsys):
    capsys.readouterr()
    assert main(["evaluate", str(model), "--data", str(data), "--format", "json"]) == 0
    return json.loads(capsys.readouterr().out)


@pytest.fixture(scope="module")
def opened(tmp_path_factory):
    return toys.write_corpus(tmp_path_factory.mktemp("family") / "opened", opened_record, 100)


@pytest.fixture(scope="module", params=FAMILY, ids="-".join)
def member(request, tmp_path_factory):
    """The task as it stands after its only epoch, and the checkpoint saved then."""
    folder = tmp_path_factory.mktemp("member")
    data, out = toys.write_corpus(folder / "data", opened_record, 500), folder / "out"
    model = TINY | dict(zip(PARTS, request.param, strict=True))
    return fit(data, out, model, epochs=1), out


def test_a_toy_task_is_learnt(member, opened, capsys):
    assert evaluate(member[1], opened, capsys)["toy"]["f1"] > 90


def test_padding_and_neighbours_change_nothing(member):
    task, _ = member
    documents = [["bee hive", "", "now for something else", "rail zzz", "wax"], ["bee", "moon"]]
    documents += [
        ["star " * 40] * 30,
        *(document.sentences for document in task.dev_sets["data"][:3]),
    ]
    for document, together in zip(documents, probabilities(task, documents), strict=True):
        np.testing.assert_allclose(probabilities(task, [document])[0], together, rtol=1e-3)


def test_a_checkpoint_round_trips(member):
    task, out = member
    sentences = task.dev_sets["data"][0].sentences
    loaded = Segmenter.load(out).segment_sentences(sentences).sentences
    assert Checkpoint.open(out).settings(SegmenterSettings) == task.settings
    expected = probabilities(task, [sentences])[0]
    np.testing.assert_allclose([s.probability for s in loaded], expected, atol=5e-3)


@pytest.mark.parametrize("precision", [torch.float32, torch.bfloat16])
def test_every_weight_gets_a_gradient(member, precision):
    task, _ = member
    with torch.autocast("cpu", torch.bfloat16, precision == torch.bfloat16):
        loss = task.loss(task.batches(3, Random(0))[0])
    gradients = torch.autograd.grad(loss, list(task.network.parameters()))
    assert all(gradient.isfinite().all() and gradient.any() for gradient in gradients)


def test_attention_weighs_each_sentences_own_words():
    torch.manual_seed(0)
    pooling, words = AttentionPooling(4), torch.randn(6, 4)
    expected = [(pooling.score(own).softmax(0) * own).sum(0) for own in words.split([2, 1, 3])]
    states = WordStates(words.flip(0), torch.arange(6).flip(0))
    torch.testing.assert_close(pooling(states, torch.tensor([2, 1, 3])), torch.stack(expected))


def test_last_pooling_takes_each_directions_final_state():
    states = WordStates(torch.tensor([[1, 2], [3, 4], [5, 6], [7, 8]]), torch.arange(4))
    assert LastPooling()(states, torch.tensor([3, 1])).tolist() == [[5, 2], [7, 8]]


def test_a_transformer_knows_the_order():
    torch.manual_seed(0)
    settings = SegmenterSettings(**TINY, document_encoder="transformer")
    encoder = HierarchicalSegmenter(settings, 9).document_encoder
    states = encoder(torch.ones(1, 2, 8), torch.ones(1, 2, dtype=torch.bool))
    assert not torch.allclose(states[0, 0], states[0, 1], atol=0.01)


def test_a_transformers_heads_must_divide_its_width(topics, tmp_path, capsys):
    parts = 'document_encoder = "transformer"\nattention_heads = 5'
    assert toys.train(toys.SEGMENTER.replace("window = 32", parts), topics, tmp_path / "out") == 1
    assert "24, which is twice document_size" in capsys.readouterr().err


def test_fine_granularity_cuts_at_every_heading():
    levels = {"Lead": 1, "One": 2, "One a": 3, "One a i": 4, "Two": 2}
    record = Record(sections=[Section(["A."], name, level) for name, level in levels.items()])
    assert label(record).boundaries == [False, False, True]
    assert label(record, "fine").boundaries == [True, True, True]


def test_a_models_granularity_is_trained_and_scored(tmp_path, capsys):
    data = toys.write_corpus(tmp_path / "nested", nested_record, 24)
    coarse = fit(data, tmp_path / "coarse", TINY, epochs=1)
    start = Checkpoint.open(tmp_path / "coarse")
    fine = fit(data, tmp_path / "fine", {"granularity": "fine"}, start, batch_size=2)
    assert [sum(task.dev_sets["nested"][0].boundaries) for task in (coarse, fine)] == [1, 2]
    assert evaluate(tmp_path / "fine", data, capsys)["toy"]["f1"] > 90


def test_evaluate_gives_calibration_for_the_model_alone(segmenter_folder, topics, capsys):
    table = evaluate(segmenter_folder, topics, capsys)
    assert ["calibration_error" in row for row in table.values()] == [True, True, False, False]


def test_the_papers_config_trains(tmp_path):
    data = toys.write_corpus(tmp_path / "data", toys.topic_record, 2)
    out = tmp_path / "out"
    assert (
        main(["train", str(PAPER), "--data", str(data), "--out", str(out), "--minutes=1e-6"]) == 0
    )
    assert 0 < Segmenter.load(out).segment("The bee. The rail.").sentences[0].probability < 1


def test_the_papers_config_is_small_enough_to_ship():
    settings = msgspec.convert(read_config(PAPER).model, SegmenterSettings)
    network = HierarchicalSegmenter(settings, settings.vocabulary_size)
    weights = sum(2 * tensor.numel() for tensor in network.state_dict().values())
    assert weights + 12 * settings.vocabulary_size < 20e6
