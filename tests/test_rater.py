from random import Random
from statistics import fmean

import pytest
import torch
import toys
from safetensors.torch import load_file

from textseg_core import Writer
from textseg_core.checkpoints import Checkpoint
from textseg_core.writing.adapted.critic import Critic
from textseg_core.writing.adapted.decoder import Decoder
from webapp import create_app

CONFIG = """
name = "toy-rated"
task = "writing"
architecture = "adapted"
[model]
rated = true
[training]
epochs = {epochs}
patience = 20
learning_rate = 0.5
"""


@pytest.fixture(scope="module")
def ratings(workshop):
    return toys.write_corpus(workshop / "ratings", toys.rating_record, 60)


@pytest.fixture(scope="module")
def rated(workshop, ratings, adapted_folder):
    out = workshop / "toy-rated"
    assert toys.train(CONFIG, ratings, out, "--init", str(adapted_folder), epochs=15) == 0
    return out


def test_it_learns_the_ratings(rated):
    decoder, record = Decoder(Checkpoint.open(rated)), toys.rating_record(Random(99))
    stories = [([], [*record["opening"], text]) for text in record["ratings"]]
    liked, *rest = (r[-1].rating for r in Critic(decoder, record["title"]).review(stories))
    assert liked > max(rest) + 0.5


def test_the_first_draft_follows_them(rated, adapted):
    """One seed gives both writers the same candidates for an opening, so only the pick differs."""
    critic = Critic(Decoder(Checkpoint.open(rated)), "The bee")

    def mean_rating(writer):
        drafts = [writer.write("The bee", 0, seed, 0.5).drafts[0] for seed in range(12)]
        reviews = critic.review([([], draft.sentences[:1]) for draft in drafts])
        return fmean(review[0].rating for review in reviews)

    assert mean_rating(Writer.load(rated)) > mean_rating(adapted) + 0.2


def test_the_rest_of_the_writer_stays_as_it_was(rated, adapted_folder):
    before, after = (load_file(folder / "model.safetensors") for folder in (adapted_folder, rated))
    assert {name.split(".")[0] for name in after.keys() - before.keys()} == {"rater"}
    assert all(torch.equal(after[name], before[name]) for name in before)


def test_the_models_page_draws_both_steps(rated):
    page = create_app({"MODEL_FOLDERS": [rated]}).test_client().get("/models").text
    section = page.partition("<h2>toy-rated</h2>")[2]
    assert section.index("Critic loss") < section.index("Then ") < section.index("that it picks")


def test_it_needs_a_writer_to_start_from(ratings, tmp_path, capsys):
    assert toys.train(CONFIG, ratings, tmp_path / "out") != 0
    assert "--init" in capsys.readouterr().err
