"""What users stored with a release opens, whole, and gives the probabilities that it gave."""

import json
import math
from pathlib import Path

import msgspec
import pytest
import torch
from safetensors.torch import load_file

from tests.support import toys
from textseg_core import Segmenter, Writer
from textseg_core.cli import main
from textseg_core.corpus_io.splits import CorpusFiles
from textseg_core.models.checkpoints import Checkpoint
from textseg_core.segmentation.corpus.labelled import label
from textseg_core.segmentation.records import Record
from textseg_core.writing.adapted.critic import Critic
from textseg_core.writing.recurrent.network import shift_right

RELEASED = Path(__file__).parent / "released"
CHECKPOINTS = sorted(RELEASED.glob("*/checkpoints/*"))
TEXT = (
    "The bee hive honey wax. The queen nectar bee. The wax hive zzz.\n\nThe train rail track. "
    "The signal freight train. The platform rail.\n\nThe bread dough oven. The crust loaf flour. "
) * 3
STORYLINE = ["bee", "hive", "honey", "queen", "wax"]
STORY = [f"Then Ada saw the {word}." for word in STORYLINE]
# A base runs in 8-bit integers, which CPUs round in different ways.
TOLERANCE, TOLERANCE_WITH_BASE = 1e-3, 0.04


@pytest.fixture(params=CHECKPOINTS, ids=lambda path: f"{path.parents[1].name}-{path.name}")
def checkpoint(request, monkeypatch):
    monkeypatch.chdir(request.param.parents[1])  # the configs name their bases from there
    return Checkpoint.open(request.param)


def segmenter_outputs(checkpoint):
    segmenter = Segmenter.load(checkpoint.folder)
    results = {kind: segmenter.segment(TEXT, kind=kind) for kind in ("article", "dialogue")}
    found = {kind: [s.probability for s in result.sentences] for kind, result in results.items()}
    return segmenter._predictor.network, found | {
        "thresholds": [r.threshold for r in results.values()]
    }


def recurrent_outputs(checkpoint):
    network, found = Writer.load(checkpoint.folder)._pipeline._network, {}
    texts = (["the", "bee"], STORYLINE, " ".join(STORY).replace(".", " .").split())
    title, storyline, story = (torch.tensor([checkpoint.vocabulary().encode(t)]) for t in texts)
    plan = network.encode_plan(title, storyline)
    for number in range(3):
        states = network.read_story(story, plan, number)
        draft = network.encode_draft(story) if number else None
        prediction = network.writer.predict(states, plan.source, draft)
        found[f"pass {number}"] = network.words.log_likelihood(prediction, story).exp().tolist()
    if network.planning != "none":
        memory = network.encode_title(title)
        state = network.planner.initial_state(memory)
        states = network.read_storyline(shift_right(storyline), 0, state)
        prediction = network.planner.predict(states, memory)
        found["storyline"] = network.words.log_likelihood(prediction, storyline).exp().tolist()
    return network, found


def adapted_outputs(checkpoint):
    decoder = Writer.load(checkpoint.folder)._pipeline.decoder
    critic = Critic(decoder, "The bee")
    (review,) = critic.review([([], STORY)])
    (tokens,) = decoder.log_probabilities([review[-1].end.path(critic.heading)])
    return decoder.adapter, {
        "tokens": [*map(math.exp, tokens)],
        "soundness": [math.exp(judgement.soundness) for judgement in review],
        "ratings": [judgement.rating / 5 for judgement in review],
    }


OUTPUTS = {
    ("segmentation", "recurrent"): segmenter_outputs,
    ("writing", "recurrent"): recurrent_outputs,
    ("writing", "adapted"): adapted_outputs,
}


def test_every_architecture_has_a_released_checkpoint():
    configs = [Checkpoint.open(folder).config for folder in CHECKPOINTS]
    assert {(config.task, config.architecture) for config in configs} == OUTPUTS.keys()


def test_a_checkpoint_has_the_same_weights_and_probabilities(checkpoint):
    network, found = OUTPUTS[checkpoint.task, checkpoint.config.architecture](checkpoint)
    stored = load_file(checkpoint.folder / "model.safetensors")
    torch.testing.assert_close(
        dict(network.state_dict()), stored, check_dtype=False, atol=0, rtol=0
    )
    expected = json.loads(Path("expected.json").read_text())[checkpoint.folder.name]
    tolerance = TOLERANCE_WITH_BASE if checkpoint.base else TOLERANCE
    assert found == {name: pytest.approx(row, abs=tolerance) for name, row in expected.items()}


def test_a_card_is_read_whole(checkpoint):
    stored = json.loads((checkpoint.folder / "card.json").read_text())
    assert stored.items() <= msgspec.to_builtins(checkpoint.card()).items()


def test_a_config_still_trains_the_same_network(checkpoint, toy_data, tmp_path):
    """The card has the command that made the checkpoint."""
    _, _, config, *_ = command = checkpoint.card().command.split()
    start = ["--init", f"checkpoints/{command[-1]}"] if "--init" in command else []
    options = ["--data", str(toy_data), "--out", str(tmp_path), "--minutes", "1e-6", *start]
    assert main(["train", config, *options]) == 0
    old, new = (load_file(path / "model.safetensors") for path in (checkpoint.folder, tmp_path))
    assert {name: new[name].shape for name in new} == {name: old[name].shape for name in old}


@pytest.fixture(scope="module")
def toy_data(tmp_path_factory):
    data = tmp_path_factory.mktemp("released")
    toys.write_corpus(data / "topics", toys.topic_record, 60)
    toys.write_corpus(data / "chat", toys.topic_record, 2)
    toys.write_corpus(data / "stories", toys.story_record, 160)
    toys.write_corpus(data / "ratings", toys.rating_record, 4)
    return data


def test_exported_training_data_is_read_whole():
    path = RELEASED / "0d687f0" / "export.training.jsonl"
    (record,) = CorpusFiles(path).read("train", Record)
    stored = json.loads(path.read_text())
    sections = [{"speakers": []} | section for section in stored["sections"]]
    assert json.loads(msgspec.json.encode(record)) == {"lang": ""} | stored | {"sections": sections}
    assert label(record).boundaries == [False, False, True, False]
    assert label(record).paragraph_ends == [False, True, True, False, True]
