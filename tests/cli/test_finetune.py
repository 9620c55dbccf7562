from random import Random

import pytest

from tests.support import toys
from tests.support.commands import stopped_in
from textseg_core.cli import main
from textseg_core.models.checkpoints import Checkpoint
from webapp import create_app


def write_notes(folder, count):
    """One topic throughout, so only a section's opening line shows where it starts."""
    folder.mkdir(exist_ok=True)
    for number in range(count):
        random, text = Random(number), ""
        for heading in "ABCD":
            lines = [
                " ".join(random.choices(toys.TOPICS[0], k=5)) for _ in range(random.randint(3, 8))
            ]
            text += f"## {heading}\n\nThe comet. {' '.join(f'The {line}.' for line in lines)}\n\n"
        (folder / f"{number}.md").write_text(text)
    return folder


def finetune(folder, out, start, *options):
    return main(["finetune", str(folder), "--out", str(out), "--init", str(start), *options])


def test_it_learns_the_folders_headings_and_the_server_offers_the_result(
    segmenter_folder, tmp_path, capsys, monkeypatch
):
    # At the rate that suits a real model, a toy may gain too little to beat its start.
    monkeypatch.setattr("textseg_core.training.loop.learning_rate", lambda *_: 0.01)
    notes, out = write_notes(tmp_path / "notes", 60), tmp_path / "mine"
    (notes / "broken.pdf").write_text("not a PDF")
    assert finetune(notes, out, segmenter_folder) == 0
    shown = capsys.readouterr()
    rows = [line.split() for line in shown.out.splitlines()]
    pk = {row[0]: float(row[1]) for row in rows if row[0] in ("before", "after")}
    assert pk["after"] < pk["before"] - 10
    assert "Use it" in shown.out
    assert "unchanged" not in shown.out
    assert "fine-tuned" in Checkpoint.open(out).card().description
    assert "broken.pdf" in shown.err
    assert [source.name for source in Checkpoint.open(out).card().data] == ["topics", "notes"]
    client = create_app({"TESTING": True, "MODEL_FOLDERS": [out]}).test_client()
    answer = client.post("/api/segment", json={"text": "The bee. The hive.", "model": "mine"})
    assert answer.json["model"] == "mine"


def test_unchanged_weights_are_called_so_and_a_result_no_better_is_not_recommended(
    segmenter_folder, tmp_path, capsys, monkeypatch
):
    monkeypatch.setattr("textseg_core.training.loop.learning_rate", lambda *_: 0)
    notes = write_notes(tmp_path / "notes", 8)
    assert finetune(notes, tmp_path / "first", segmenter_folder) == 0  # moves the threshold
    assert "the weights are unchanged" in capsys.readouterr().out
    description = Checkpoint.open(tmp_path / "first").card().description
    assert ("unchanged" in description, "fine-tuned" in description) == (True, False)
    assert finetune(notes, tmp_path / "second", tmp_path / "first") == 0
    assert "no better" in capsys.readouterr().out


def test_a_folders_name_does_not_decide_the_split(segmenter_folder, tmp_path, capsys):
    shown = []
    for name in ("notes", "dev", "test"):
        notes, out = write_notes(tmp_path / name, 8), tmp_path / f"from-{name}"
        assert finetune(notes, out, segmenter_folder, "--pause-after", "1e-9") == 0
        shown.append(capsys.readouterr().out.splitlines()[0])
    assert "to learn from" in shown[0]
    assert len(set(shown)) == 1


def test_it_resumes_only_on_the_same_documents(segmenter_folder, tmp_path, capsys):
    notes, out = write_notes(tmp_path / "notes", 8), tmp_path / "mine"
    assert finetune(notes, out, segmenter_folder, "--pause-after", "1e-9") == 0
    assert "Paused" in capsys.readouterr().out
    assert finetune(notes, out, segmenter_folder) == 0
    assert "held-out" in capsys.readouterr().out
    assert finetune(write_notes(notes, 20), out, segmenter_folder) == 1
    assert "other data" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("count", "out", "message"), [(2, "mine", "too few documents"), (5, "notes/mine", "inside")]
)
def test_a_refusal_writes_nothing(count, out, message, segmenter_folder, tmp_path, capsys):
    assert finetune(write_notes(tmp_path / "notes", count), tmp_path / out, segmenter_folder) == 1
    assert message in capsys.readouterr().err
    assert not (tmp_path / out).exists()


def test_it_replaces_no_file_of_the_users(segmenter_folder, tmp_path, capsys):
    (out := tmp_path / "mine").mkdir()
    (out / "vocabulary.txt").write_text("Words to learn")
    assert finetune(write_notes(tmp_path / "notes", 8), out, segmenter_folder) == 1
    assert "already holds vocabulary.txt" in capsys.readouterr().err
    assert [path.read_text() for path in out.iterdir()] == ["Words to learn"]


def test_a_killed_run_leaves_no_text_behind_and_resumes(segmenter_folder, tmp_path):
    notes, left = write_notes(tmp_path / "notes", 8), tmp_path / "left"
    (left / "temporary").mkdir(parents=True)
    arguments = ["finetune", notes, "--out", left / "mine", "--init", segmenter_folder]
    step = "textseg_core.training.loop.Trainer._train_step"
    with stopped_in(step, arguments, TMPDIR=str(left / "temporary")):
        pass
    files = [path for path in left.rglob("*") if path.is_file()]
    assert files
    assert [path for path in files if b"The comet." in path.read_bytes()] == []
    assert finetune(notes, left / "mine", segmenter_folder) == 0


def test_captions_with_chapters_count_as_documents(segmenter_folder, tmp_path, capsys):
    notes = write_notes(tmp_path / "notes", 0)
    for number in range(4):
        lines = [f"The {word} {number}." for word in toys.TOPICS[0][:6]]
        cues = (f"0:00:{n}0.0,0:00:{n}9.0\n{line}\n\n" for n, line in enumerate(lines))
        (notes / f"{number}.sbv").write_text("".join(cues))
        (notes / f"{number or 'other'}.chapters.txt").write_text("0:00 One\n0:30 Two\n")
    (notes / "settings.json").write_text("{}")
    assert finetune(notes, tmp_path / "mine", segmenter_folder, "--pause-after", "1e-9") == 0
    shown = capsys.readouterr()
    assert "1 to learn from, 1 to choose by, 1 held out" in shown.out
    assert "Put 0.chapters.txt beside it" in shown.err
