"""A segmenter whose base has a reader of its own."""

import pytest
import torch
from safetensors.torch import load_file
from torch.nn import functional as F

from tests.support import toys
from textseg_core import Segmenter
from textseg_core.models.checkpoints import WEIGHTS, Checkpoint
from textseg_core.models.hub import Base
from textseg_core.segmentation.network.inference import Predictor
from textseg_core.segmentation.network.model import BaseReader, SegmenterSettings, gap_mask
from textseg_core.training.state import STATE

WORDS = toys.SEGMENTER.replace("[model]", "[model]\ndocument_cues = true")
FROZEN = WORDS.replace("[objective]", "[objective]\nfrozen = ['word_reader']")
SENTENCES = ["The bee hive.", "Honey wax.", "The oven crust.", "A loaf.", "Star moon dust."]


def with_reader(config, base):
    reads = config.replace("[model]", "[model]\nbase_reader = true")
    return reads + f"[model.base]\nname = '{base}'\n"


@pytest.fixture(scope="module")
def words_folder(topics, tmp_path_factory):
    out = tmp_path_factory.mktemp("words") / "words"
    assert toys.train(WORDS, topics, out) == 0
    return out


@pytest.fixture(scope="module")
def both_folder(words_folder, encoder_folder, topics, tmp_path_factory):
    out, config = tmp_path_factory.mktemp("both") / "both", with_reader(FROZEN, encoder_folder)
    assert toys.train(config, topics, out, "--init", str(words_folder)) == 0
    return out


def batch_of(predictor, *documents):
    featurizer = predictor.featurizer
    passages = [featurizer.encode(each, [False] * len(each)) for each in documents]
    return featurizer.collate(passages, torch.device("cpu"))


def changed(before, after):
    """The names of the weights that the run in `after` has moved since the checkpoint `before`."""
    start, end = load_file(before / WEIGHTS), load_file(after / STATE)
    return {name for name in start if not start[name].float().equal(end[f"network/{name}"].float())}


def test_a_frozen_word_reader_keeps_all_its_weights_while_the_other_learns(
    words_folder, both_folder
):
    assert not changed(words_folder, both_folder)
    first, *_, last = Checkpoint.open(both_folder).card().curves
    assert last["train_loss"] < first["train_loss"]


def test_the_logit_is_the_mean_of_the_two_readers(words_folder, both_folder):
    words, both = (Predictor(Checkpoint.open(each)) for each in (words_folder, both_folder))
    batch, reader = batch_of(both, SENTENCES), both.network.base_reader
    states, mask = reader.encode(batch)
    own = reader.head(states, gap_mask(mask))[mask]
    alone, _ = words.network(batch_of(words, SENTENCES))
    torch.testing.assert_close(both.network(batch)[0], (alone + own) / 2)
    assert not torch.allclose(alone, own)


def test_it_ignores_what_a_documents_sentences_share_and_the_other_documents(both_folder):
    predictor = Predictor(Checkpoint.open(both_folder))
    reader, batch = predictor.network.base_reader, batch_of(predictor, SENTENCES[:3], SENTENCES)
    alone, _ = reader.encode(batch_of(predictor, SENTENCES[:3]))
    batch.embeddings[:3] += torch.linspace(-1, 1, batch.embeddings.size(1))
    torch.testing.assert_close(reader.encode(batch)[0][:1, :3], alone, atol=0.02, rtol=0)


def test_whitening_brings_loud_directions_down_to_the_next():
    torch.manual_seed(0)
    settings = SegmenterSettings(document_cues=True, base=Base("b"), base_reader=True, base_size=4)
    reader, embeddings = BaseReader(settings, 6), torch.randn(500, 4) * torch.tensor([9, 4, 2, 1])
    reader.whiten_by([embeddings + 5, embeddings - 7])
    centred = F.normalize(embeddings - embeddings.mean(0))
    whitened = centred - centred @ reader.loud @ reader.loud.T
    before, after = (torch.linalg.eigvalsh(each.T @ each) for each in (centred, whitened))
    torch.testing.assert_close(after, before[[0, 1, 1, 1]], atol=0, rtol=1e-3)


def test_fine_tuning_moves_both_readers_and_keeps_the_whitening(both_folder, topics, tmp_path):
    assert toys.train(WORDS, topics, tmp_path, "--init", str(both_folder)) == 0
    moved = changed(both_folder, tmp_path)
    assert {"cues.content.weight", "base_reader.content.weight"} <= moved
    assert "base_reader.loud" not in moved
    assert load_file(tmp_path / WEIGHTS)["base_reader.loud"].any()


def test_both_readers_can_be_trained_at_once(encoder_folder, topics, tmp_path):
    assert toys.train(with_reader(WORDS, encoder_folder), topics, tmp_path) == 0
    for text in ("", "One.", "The bee hive. " * 9):
        result = Segmenter.load(tmp_path).segment(text)
        assert all(0 <= sentence.probability <= 1 for sentence in result.sentences)
        assert "".join(segment.text for segment in result.segments).strip() == text.strip()


@pytest.mark.parametrize(
    ("config", "message"),
    [
        (FROZEN, "there is no base_reader"),
        (WORDS.replace("[model]", "[model]\nbase_reader = true"), "base_reader needs a base"),
    ],
)
def test_a_config_that_lacks_a_part_is_refused(
    config, message, words_folder, topics, tmp_path, capsys
):
    assert toys.train(config, topics, tmp_path, "--init", str(words_folder)) == 1
    assert message in capsys.readouterr().err
