from random import Random
from statistics import fmean

import pytest
import torch
from safetensors.torch import load_file

from tests.support import toys
from textseg_core import Writer
from textseg_core.models.checkpoints import Checkpoint
from textseg_core.writing.adapted.critic import Critic
from textseg_core.writing.adapted.decoder import Decoder
from textseg_core.writing.adapted.sampling import Sampler
from webapp import create_app

CONFIG = """
name = "toy-rated"
task = "writing"
architecture = "adapted"
[model]
rated = true
[objective]
penalty = 1e-5
[training]
epochs = {epochs}
patience = 20
learning_rate = 0.5
"""


@pytest.fixture(scope="module")
def ratings(workshop):
    return toys.write_corpus(workshop / "ratings", toys.rating_record, 60)


@pytest.fixture(scope="module")
def unrated(workshop, stories, base_folder):
    """Hardly trained, because the toy stories' verbs are random and training can erase them."""
    config, out = toys.ADAPTED.format(base=base_folder), workshop / "toy-unrated"
    assert toys.train(config, stories, out, "--minutes=1e-6") == 0
    return out


@pytest.fixture(scope="module")
def rated(workshop, ratings, unrated):
    out = workshop / "toy-rated"
    assert toys.train(CONFIG, ratings, out, "--init", str(unrated), epochs=150) == 0
    return out


def test_it_learns_the_ratings(rated):
    decoder, random, leads = Decoder(Checkpoint.open(rated)), Random(99), []
    for record in (toys.rating_record(random) for _ in range(20)):
        stories = [([], [*record["opening"], text]) for text in record["ratings"]]
        liked, *rest = (r[-1].rating for r in Critic(decoder, record["title"]).review(stories))
        leads.append(liked - max(rest))
    assert fmean(leads) > 0.5


@pytest.mark.parametrize("verbs", [("saw", "found"), ("found", "saw")])
def test_the_first_draft_follows_them(verbs, unrated, tmp_path, monkeypatch):
    """The candidates for the opening are fixed, so that only the pick is left to the writer."""
    data = toys.write_corpus(tmp_path / "data", lambda r: toys.rating_record(r, *verbs), 60)
    rated = tmp_path / "rated"
    assert toys.train(CONFIG, data, rated, "--init", str(unrated), epochs=150) == 0
    texts = [" Then Ada saw the bee.", " Then Ada found the bee."]
    complete = Sampler.complete

    def offer(sampler, candidates):
        monkeypatch.setattr(Sampler, "complete", complete)
        for candidate, text in zip(candidates, texts, strict=False):
            end = sampler.decoder.read(candidate.end, text)
            (candidate.log_probabilities,) = sampler.decoder.log_probabilities(
                [end.path(candidate.end)]
            )
            candidate.end, candidate.text, candidate.finished = end, text, True

    monkeypatch.setattr(Sampler, "complete", offer)
    story = Writer.load(rated).write("The bee", passes=0)
    assert story.drafts[0].sentences[0] == f"Then Ada {verbs[0]} the bee."


def test_training_the_adapter_again_drops_the_old_rater(
    rated, base_folder, stories, tmp_path, capsys
):
    config, out = toys.ADAPTED.format(base=base_folder), tmp_path / "out"
    assert toys.train(config, stories, out, "--init", str(rated), "--minutes=1e-6") == 0
    assert "rater is left out" in capsys.readouterr().out
    assert Decoder(Checkpoint.open(out)).adapter.rater is None


def test_the_rest_of_the_writer_stays_as_it_was(rated, unrated):
    before, after = (load_file(folder / "model.safetensors") for folder in (unrated, rated))
    assert {name.split(".")[0] for name in after.keys() - before.keys()} == {"rater"}
    assert all(torch.equal(after[name], before[name]) for name in before)


def test_the_models_page_draws_both_steps(rated):
    page = create_app({"MODEL_FOLDERS": [rated]}).test_client().get("/models").text
    section = page.partition("<h2>toy-rated</h2>")[2]
    assert section.index("Critic loss") < section.index("Then ") < section.index("that it picks")


def test_it_needs_a_writer_to_start_from(ratings, tmp_path, capsys):
    assert toys.train(CONFIG, ratings, tmp_path / "out") != 0
    assert "--init" in capsys.readouterr().err
