import json
import shutil

import pytest

from textseg_core.checkpoints import Checkpoint
from textseg_core.cli import main


def test_write(writer, writer_folder, capsys):
    command = ["write", "The bee", "--model", str(writer_folder), "--passes", "1", "--seed", "4"]
    story = writer.write("The bee", passes=1, seed=4)
    assert main([*command, "--format", "json"]) == 0
    assert json.loads(capsys.readouterr().out) == story.to_dict()
    assert main(command) == 0
    assert capsys.readouterr().out.endswith(f"The bee\n{story.final}\n\n")


def test_evaluate_can_record_a_writers_scores(writer_folder, stories, tmp_path, capsys):
    copy = shutil.copytree(writer_folder, tmp_path / "copy")
    assert main(["evaluate", str(copy), "--data", str(stories), "--limit", "4", "--record"]) == 0
    assert "people" in capsys.readouterr().out
    assert (
        Checkpoint.open(copy).card().scores["stories test, first 4"]["people"]["title_use"] == 100
    )


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["write", "  "], "blank"),
        (["write", "A", "--model", "fast"], "segmentation model"),
        (["evaluate", "fast", "--data", "absent"], "test.jsonl"),
        (["train", "absent.toml", "--data", ".", "--out", "."], "No such file"),
    ],
)
def test_errors_name_the_cause(arguments, message, capsys):
    assert main(arguments) == 1
    out, err = capsys.readouterr()
    assert message in err
    assert not out
