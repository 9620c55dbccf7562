import itertools
import json
import os
import re
import shutil
import subprocess
import sys

import pytest
import torch
from safetensors.torch import load_file

from tests.support import toys
from tests.support.toys import ROOT
from textseg_core import Segmenter
from textseg_core.cli import main
from textseg_core.models.checkpoints import Checkpoint
from textseg_core.segmentation.task.objective import SegmentationTask
from textseg_core.training import loop
from textseg_core.training.config import Schedule
from textseg_core.training.state import STATE
from webapp import create_app


class Killed(BaseException):
    pass


def weights(folder):
    return load_file(folder / "model.safetensors")


def kill_at(monkeypatch, owner, name, call):
    original, calls = getattr(owner, name), itertools.count(1)

    def dying(*arguments, **options):
        if next(calls) == call:
            raise Killed
        return original(*arguments, **options)

    monkeypatch.setattr(owner, name, dying)


def test_the_toy_segmenter_beats_the_baselines(segmenter_folder, topics, capsys):
    assert main(["evaluate", str(segmenter_folder), "--data", str(topics), "--format", "json"]) == 0
    table = json.loads(capsys.readouterr().out)
    assert (
        table["toy-segmenter"]["pk"]
        < 10
        < 25
        < min(table["never cut"]["pk"], table["random"]["pk"])
    )
    assert table["toy-segmenter, with paragraphs"]["f1"] > 80


@pytest.mark.parametrize(
    ("config", "corpus"),
    [(toys.SEGMENTER, "topics"), (toys.WRITER, "stories")],
    ids=["topics", "stories"],
)
def test_a_killed_run_resumes_to_the_same_weights(config, corpus, request, tmp_path, monkeypatch):
    data = request.getfixturevalue(corpus)
    toys.train(config, data, tmp_path / "whole", epochs=2)
    monkeypatch.setattr(loop, "SECONDS_BETWEEN_SAVES", 0)
    for step in (4, 12):
        with monkeypatch.context() as patch:
            kill_at(patch, torch.optim.AdamW, "step", step)
            with pytest.raises(Killed):
                toys.train(config, data, tmp_path / "broken", epochs=2)
    toys.train(config, data, tmp_path / "broken", epochs=2)
    torch.testing.assert_close(
        weights(tmp_path / "broken"), weights(tmp_path / "whole"), atol=0, rtol=0
    )


@pytest.mark.parametrize("write", [4, 6, 8, 10])
def test_a_kill_during_a_save_leaves_a_whole_checkpoint_or_none(
    topics, tmp_path, monkeypatch, write
):
    out = tmp_path / "out"
    with monkeypatch.context() as patch:
        kill_at(patch, os, "fsync", write)
        with pytest.raises(Killed):
            toys.train(toys.SEGMENTER, topics, out, epochs=3)
    assert (out / "config.json").exists() == (write > 6)
    if write > 6:
        assert Segmenter.load(out).segment("The bee.").segments
    toys.train(toys.SEGMENTER, topics, out, epochs=3)
    assert [row["epoch"] for row in Checkpoint.open(out).card().curves] == [1, 2, 3]


def test_training_stops_early_and_keeps_the_best(topics, tmp_path, monkeypatch):
    scores, seen = iter([30, 20, 25, 26, 1]), []

    def validate(task):
        seen.append(task.network.side_head.weight.detach().half())
        return {"pk": next(scores)}

    monkeypatch.setattr(SegmentationTask, "validate", validate)
    toys.train(
        toys.SEGMENTER.replace("patience = 9", "patience = 2"), topics, tmp_path / "out", epochs=9
    )
    assert [row["pk"] for row in Checkpoint.open(tmp_path / "out").card().curves] == [
        30,
        20,
        25,
        26,
    ]
    assert torch.equal(weights(tmp_path / "out")["side_head.weight"], seen[1])


def test_a_time_budget_ends_the_run_with_a_checkpoint(topics, tmp_path):
    toys.train(toys.SEGMENTER, topics, tmp_path / "out", "--minutes", "1e-6", epochs=99)
    (row,) = Checkpoint.open(tmp_path / "out").card().curves
    assert row["epoch"] < 1


def test_a_pause_ends_the_stretch_and_not_the_run(topics, tmp_path, capsys):
    toys.train(toys.SEGMENTER, topics, tmp_path / "out", "--pause-after", "1e-9")
    assert "Paused" in capsys.readouterr().out
    toys.train(toys.SEGMENTER, topics, tmp_path / "out")
    assert "Done" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("config", "corpus", "model"),
    [
        (toys.SEGMENTER, "topics", "segmenter_folder"),
        (toys.WRITER, "stories", "writer_folder"),
        (toys.ADAPTED.format(base="{base}"), "stories", "adapted_folder"),
    ],
    ids=["segmenter", "writer", "adapted"],
)
def test_harmful_fine_tuning_keeps_the_starting_weights(
    config, corpus, model, base_folder, request, tmp_path, capsys, monkeypatch
):
    def erase(optimizer):
        for parameter in optimizer.param_groups[0]["params"]:
            parameter.detach().zero_()

    data, start = request.getfixturevalue(corpus), request.getfixturevalue(model)
    out = tmp_path / "out"
    monkeypatch.setattr(torch.optim.AdamW, "step", erase)
    assert (
        toys.train(
            config.replace("{base}", str(base_folder)),
            data,
            out,
            "--init",
            str(start),
            "--minutes",
            "1e-6",
        )
        == 0
    )
    torch.testing.assert_close(weights(out), weights(start), atol=0, rtol=0)
    assert "the starting weights are kept" in capsys.readouterr().out
    card = Checkpoint.open(out).card()
    before, after = card.curves
    assert card.started_from == start.name
    assert before["epoch"] == 0
    assert before["dev_loss"] < after["dev_loss"]
    assert before.keys() == after.keys()


@pytest.mark.parametrize(("scores", "best"), [([20, 30, 10], 2), ([20, 30, 25], 0)])
def test_the_starting_score_survives_a_kill_and_a_pause(
    segmenter_folder, topics, tmp_path, capsys, monkeypatch, scores, best
):
    out, remaining, seen = tmp_path / "out", iter(scores), []

    def validate(task):
        seen.append(task.network.side_head.weight.detach().half())
        return {"pk": next(remaining)}

    def tune(*options):
        toys.train(toys.SEGMENTER, topics, out, "--init", str(segmenter_folder), *options, epochs=2)
        printed = capsys.readouterr().out
        page = create_app({"TESTING": True, "MODEL_FOLDERS": [out]}).test_client().get("/models")
        assert f"from the weights of {segmenter_folder.name}" in page.text
        return printed

    monkeypatch.setattr(SegmentationTask, "validate", validate)
    kill_at(monkeypatch, SegmentationTask, "validate", 1)
    with pytest.raises(Killed):
        tune()
    assert re.search(r"^epoch 0 .* pk 20$", tune("--pause-after", "1e-9"), re.MULTILINE)
    assert re.search(
        rf"Before: epoch 0 .* pk 20\nAfter:  epoch {best} .* pk {scores[best]}\n", tune()
    )
    assert [row["pk"] for row in Checkpoint.open(out).card().curves] == scores
    assert torch.equal(weights(out)["side_head.weight"], seen[best])
    assert torch.equal(weights(segmenter_folder)["side_head.weight"], seen[0])


def test_the_learning_rate_warms_up_and_decays():
    schedule = Schedule(learning_rate=1, warmup=0.1)
    assert [loop.learning_rate(schedule, done) for done in (0, 0.05, 0.5, 1.2)] == [0, 0.5, 0.5, 0]


@pytest.mark.parametrize(
    ("old", "new", "options", "message"),
    [
        ("batch_size", "batchsize", [], "unknown field `batchsize`"),
        ("window = 32", 'pooling = "median"', [], "pooling"),
        ('"segmentation"', '"poetry"', [], "Unknown task"),
        ("[model]", "[model", [], "not a UTF-8 TOML"),
        ("", "", ["--device", "abacus"], "abacus"),
        ("", "", ["--init", "story-rnn"], "writing model"),
        ("", "", ["--threads", "0"], "above zero"),
        ("[training]", "[training]\ngradient_clip = 0", [], "gradient_clip"),
        ("", "", ["--seed", "-1"], "seed"),
    ],
)
def test_a_bad_run_is_refused(topics, tmp_path, capsys, old, new, options, message):
    assert toys.train(toys.SEGMENTER.replace(old, new), topics, tmp_path / "out", *options) == 1
    assert message in capsys.readouterr().err


def test_a_run_overwrites_no_other(segmenter_folder, stories, topics, tmp_path, capsys):
    out = shutil.copytree(segmenter_folder, tmp_path / "out")
    assert toys.train(toys.WRITER, stories, out) == 1
    other_data = shutil.copytree(topics, tmp_path / "data")
    (other_data / "train-2.jsonl").write_text('{"sections": [{"sentences": ["New.", "Words."]}]}')
    assert toys.train(toys.SEGMENTER, other_data, out) == 1
    shutil.rmtree(out / "run")
    assert toys.train(toys.SEGMENTER, topics, out) == 1
    assert capsys.readouterr().err.count("Choose another --out") == 3


def test_a_malformed_record_is_reported_by_line(topics, tmp_path, capsys):
    data = shutil.copytree(topics, tmp_path / "data")
    (data / "dev.jsonl").write_bytes(b'\xef\xbb\xbf{"sections": []}\r\n\r\n{"sections": 3}\r\n')
    assert toys.train(toys.SEGMENTER, data, tmp_path / "out") == 1
    assert "dev.jsonl, line 3" in capsys.readouterr().err


def test_only_frozen_parts_keep_their_weights(segmenter_folder, topics, tmp_path, capsys):
    config = toys.SEGMENTER.replace("[objective]", "[objective]\nfrozen = ['cues']")
    assert toys.train(config, topics, tmp_path) != 0
    assert "--init" in capsys.readouterr().err

    assert toys.train(config, topics, tmp_path, "--init", str(segmenter_folder)) == 0
    start, end = weights(segmenter_folder), load_file(tmp_path / STATE)
    kept = {name for name in start if start[name].float().equal(end[f"network/{name}"])}
    assert kept == {name for name in start if name.startswith(("cues.", "vectors"))}


def test_fine_tuning_credits_both_corpora_and_resumes_on_neither_other_data_nor_weights(
    segmenter_folder, topics, tmp_path, capsys
):
    def train(data, start):
        return toys.train(toys.SEGMENTER, data, tmp_path / "out", "--init", str(start))

    mine = toys.write_corpus(tmp_path / "mine", toys.topic_record, 20)
    assert train(mine, segmenter_folder) == 0
    card = Checkpoint.open(tmp_path / "out").card()
    assert [source.name for source in card.data] == ["topics", "mine"]
    assert card.earlier == Checkpoint.open(segmenter_folder).card().runs

    assert train(topics, segmenter_folder) == 1
    assert "other data" in capsys.readouterr().err
    assert train(mine, shutil.copytree(segmenter_folder, tmp_path / "copy")) == 1
    assert "other weights" in capsys.readouterr().err


def test_two_processes_make_the_same_updates_as_one(topics, tmp_path, pytestconfig):
    if pytestconfig.getoption("--reseed"):
        pytest.skip("the other seed does not reach the processes that torchrun starts")
    one, two = tmp_path / "one", tmp_path / "two"
    toys.train(toys.SEGMENTER + "batches_a_step = 2", topics, one)
    config = tmp_path / "two.toml"
    config.write_text(toys.SEGMENTER.format(epochs=1))
    torchrun = [sys.executable, "-m", "torch.distributed.run", "--nproc-per-node", "2"]
    local = [
        "--rdzv-backend",
        "c10d",
        "--rdzv-endpoint",
        "127.0.0.1:0",
        "--local-addr",
        "127.0.0.1",
    ]
    train = [ROOT / "train.py", config, "--data", topics, "--out", two]
    assert subprocess.check_output([*torchrun, *local, *train], timeout=120).count(b"Done.") == 1
    torch.testing.assert_close(*(load_file(out / "run/state.safetensors") for out in (one, two)))


@pytest.mark.parametrize(
    "name", ["vocabulary.txt", "model.safetensors", "card.json", "config.json"]
)
def test_a_run_replaces_no_file_of_the_users(topics, tmp_path, capsys, name):
    (out := tmp_path / "mine").mkdir()
    (out / name).write_text("Mine")
    assert toys.train(toys.SEGMENTER, topics, out) == 1
    assert f"already holds {name}" in capsys.readouterr().err
    assert [path.read_text() for path in out.iterdir()] == ["Mine"]


@pytest.mark.parametrize(
    ("config", "corpus", "model", "applied", "refused"),
    [
        (toys.SEGMENTER, "topics", "segmenter_folder", "dropout = 0.5", "pooling = 'mean'"),
        (toys.WRITER, "stories", "writer_folder", "dropout = 0.5", "planning = 'none'"),
    ],
    ids=["segmenter", "writer"],
)
def test_a_setting_that_differs_from_the_starts_is_applied_or_refused(
    config, corpus, model, applied, refused, request, tmp_path, capsys
):
    def train(line):
        data, start = map(request.getfixturevalue, (corpus, model))
        changed = config.replace("[model]", f"[model]\n{line}")
        return toys.train(changed, data, tmp_path / "out", "--init", str(start), "--minutes=1e-6")

    assert train(refused) == 1
    assert f"changes `{refused.split()[0]}`" in capsys.readouterr().err
    assert train(applied) == 0
    assert Checkpoint.open(tmp_path / "out").config.model["dropout"] == 0.5


def test_a_start_keeps_its_base_and_its_architecture(
    adapted_folder, writer_folder, stories, tmp_path, capsys
):
    config = toys.ADAPTED.format(base="another/base")
    for start, message in ((adapted_folder, "changes `base`"), (writer_folder, "architecture")):
        assert toys.train(config, stories, tmp_path / "out", "--init", str(start)) == 1
        assert message in capsys.readouterr().err


def test_a_change_to_a_run_is_applied_or_refused(topics, tmp_path, capsys):
    out, slower = tmp_path / "out", toys.SEGMENTER.replace("rate = 0.01", "rate = 0.001")
    for options in (["--pause-after", "1e-9"], []):
        assert toys.train(toys.SEGMENTER, topics, out, *options) == 0
        assert toys.train(toys.SEGMENTER, topics, out, "--seed", "7") == 1
        assert "with the seed 0" in capsys.readouterr().err
    assert toys.train(slower, topics, out) == 1
    assert "finished run with another `learning_rate`" in capsys.readouterr().err
    for _ in range(2):
        assert toys.train(slower, topics, out, epochs=2) == 0
    assert len(Checkpoint.open(out).card().curves) == 2
