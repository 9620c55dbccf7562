"""A segmenter that reads a pretrained encoder's embeddings too."""

import json
import pickle
import shutil
from concurrent.futures import ThreadPoolExecutor
from random import Random

import msgspec
import numpy as np
import pytest
import torch
from transformers import BertConfig, BertModel, XLMRobertaConfig, XLMRobertaModel

from tests.support import toys
from tests.support.servers import BASE, PATIENCE, FakeHub
from textseg_core import Segmenter
from textseg_core.errors import CheckpointError
from textseg_core.models import hub
from textseg_core.models.checkpoints import Checkpoint
from textseg_core.segmentation.network.bert import Bert
from textseg_core.segmentation.network.embeddings import Embedder
from textseg_core.segmentation.task.spool import cached
from webapp import create_app

SENTENCES = ["The bee hive.", "Rail", "The oven, the crust and the loaf.", "", "Star moon dust."]


@pytest.fixture(scope="module")
def grown_folder(encoder_folder, segmenter_folder, topics, tmp_path_factory):
    out = tmp_path_factory.mktemp("grown") / "grown"
    config = toys.SEGMENTER + f"[model.base]\nname = '{encoder_folder}'\n"
    assert toys.train(config, topics, out, "--init", str(segmenter_folder)) == 0
    return out


def probabilities(segmenter, text):
    return [sentence.probability for sentence in segmenter.segment(text).sentences]


def topic_text():
    sections = toys.topic_record(Random(7))["sections"]
    return " ".join(sentence for section in sections for sentence in section["sentences"])


def test_bert_agrees_with_transformers_in_any_order_of_lengths(encoder_folder):
    rows = [[2, 5, 3], [2, 6, 7, 8, 3], [2, 9, 3], [2, 10, 3]]
    ours = Bert(encoder_folder, lambda weight: lambda states: states @ weight.T)
    means = ours(torch.tensor(np.concatenate(rows)), torch.tensor([*map(len, rows)]))
    theirs = BertModel.from_pretrained(encoder_folder)
    for row, mean in zip(rows, means, strict=True):
        expected = theirs(torch.tensor([row])).last_hidden_state[0].mean(0)
        torch.testing.assert_close(mean, expected, atol=1e-5, rtol=1e-4)


def test_an_xlm_roberta_gives_the_mean_state_of_an_inner_layer(tmp_path):
    torch.manual_seed(0)
    sizes = {"hidden_size": 16, "intermediate_size": 32, "num_attention_heads": 2}
    config = XLMRobertaConfig(vocab_size=12, num_hidden_layers=2, initializer_range=0.2, **sizes)
    theirs = XLMRobertaModel(config).eval()
    theirs.save_pretrained(tmp_path)
    ours = Bert(tmp_path, lambda weight: lambda states: states @ weight.T, layers=1)
    rows = [[0, 5, 2], [0, 6, 7, 8, 2]]
    found = ours(torch.tensor(np.concatenate(rows)), torch.tensor([3, 5]))
    states = [theirs(torch.tensor([row]), output_hidden_states=True).hidden_states for row in rows]
    expected = [layers[1][0].mean(0) for layers in states]
    torch.testing.assert_close(found, torch.stack(expected), atol=1e-5, rtol=1e-4)


def test_each_sentence_gets_its_own_embedding_whatever_its_batch(encoder_folder):
    embed = Embedder(hub.Base(str(encoder_folder)))
    alone = np.concatenate([embed([sentence]) for sentence in SENTENCES]).astype(float)
    cosines = embed(SENTENCES * 9) @ alone.T
    assert cosines.argmax(1).tolist() == [*range(len(SENTENCES))] * 9
    assert cosines.max(1) == pytest.approx(1, abs=0.005)
    assert embed([]).shape == (0, 32)


def test_a_cached_document_is_embedded_once(tmp_path):
    calls = []

    def embed(sentences):
        calls.append(sentences)
        return np.full((len(sentences), 2), len(calls), np.float16)

    for sentences, value in ((["a", "b"], 1), (["a b"], 2), (["a", "b"], 1)):
        assert (cached(embed, tmp_path)(sentences) == value).all()
    assert len(calls) == 2


def test_a_model_that_gains_a_base_starts_as_good_as_it_was(grown_folder, segmenter_folder):
    before = min(row["pk"] for row in Checkpoint.open(segmenter_folder).card().curves)
    grown = Checkpoint.open(grown_folder)
    assert grown.card().curves[0]["pk"] == pytest.approx(before)
    assert grown.config.model["base_size"] == 32


def test_the_base_shapes_the_probabilities_once_trained(encoder_folder, topics, tmp_path):
    base = shutil.copytree(encoder_folder, tmp_path / "base")
    config = toys.SEGMENTER + f"[model.base]\nname = '{base}'\n"
    assert toys.train(config, topics, tmp_path / "out") == 0
    first = probabilities(Segmenter.load(tmp_path / "out"), topic_text())
    BertModel(BertConfig.from_pretrained(base)).save_pretrained(base)
    assert probabilities(Segmenter.load(tmp_path / "out"), topic_text()) != first

    (base / "model.safetensors").write_bytes(b"cut short")
    with pytest.raises(CheckpointError, match="damaged or is not a BERT"):
        Segmenter.load(tmp_path / "out")


@pytest.mark.parametrize("text", ["", "One.", "x" * 5000 + ". 月亮。 \ud83d [SEP] Bee hive."])
def test_odd_text_comes_back_whole(grown_folder, segmenter, text):
    result = Segmenter.load(grown_folder).segment(text)
    assert "".join(segment.text for segment in result.segments) == segmenter.segment(text).text


def test_it_can_be_sent_to_a_worker(grown_folder):
    grown = Segmenter.load(grown_folder)
    assert probabilities(pickle.loads(pickle.dumps(grown)), topic_text()) == probabilities(
        grown, topic_text()
    )


def test_a_waiting_form_can_ask_how_far_the_download_is(
    grown_folder, encoder_folder, tmp_path, monkeypatch
):
    remote = shutil.copytree(grown_folder, tmp_path / "remote")
    config = json.loads((remote / "config.json").read_text())
    config["model"]["base"] = msgspec.to_builtins(BASE)
    (remote / "config.json").write_text(json.dumps(config))
    far = FakeHub(encoder_folder, tmp_path, monkeypatch)
    far.flowing.clear()
    app = create_app({"TESTING": True, "MODEL_FOLDERS": [remote]})

    def progress():
        return app.test_client().get("/segment/progress?model=remote").json

    assert (progress(), far.asked) == ({}, [])
    with ThreadPoolExecutor() as pool:
        body = {"text": topic_text(), "model": "remote"}
        answer = pool.submit(app.test_client().post, "/api/segment", json=body)
        assert far.halfway.wait(PATIENCE)
        assert progress() == {"label": "Downloading the model: 363 of 726 MB"}
        far.flowing.set()
    assert (answer.result().status_code, progress()) == (200, {})


def test_the_menu_gives_the_size_of_a_download(grown_folder, monkeypatch):
    client = create_app({"TESTING": True, "MODEL_FOLDERS": [grown_folder]}).test_client()
    assert ">grown</option>" in client.get("/segment").text
    monkeypatch.setattr(hub, "find", lambda base: None)
    assert ">grown (downloads 0 MB, once)</option>" in client.get("/segment").text
