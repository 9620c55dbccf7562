import csv
import io
import json
import shutil
import subprocess
import sys

import pytest
from toys import CASES

from textseg_core.cli import main

BEES = str(CASES / "00_three_topics.txt")


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "in" / "deep").mkdir(parents=True)
    shutil.copy(BEES, tmp_path / "in" / "a.TXT")
    shutil.copy(CASES / "22_no_text_layer.pdf", tmp_path / "in" / "b.pdf")
    shutil.copy(CASES / "24_page.html", tmp_path / "in" / "deep" / "c.html")
    (tmp_path / "in" / "d.png").write_bytes(b"")
    return tmp_path / "in"


def test_standard_input_to_json_keeps_the_text():
    text = "Café one.\r\nTwo 😀."
    command = [sys.executable, "-m", "textseg_core", "segment", "-", "--format", "json"]
    assert json.loads(subprocess.check_output(command, input=text.encode()))["text"] == text


def test_text_has_no_colour_in_a_pipe_and_no_escapes_from_the_document(tmp_path, capsys):
    (tmp_path / "a.txt").write_text("The bee \x1b[2J hums. The rail bends.")
    assert (
        main(["segment", str(tmp_path / "a.txt"), "--n-segments", "2", "--encoding", "ascii"]) == 0
    )
    out = capsys.readouterr().out
    assert "== 2. " in out
    assert "The rail bends." in out
    assert "\x1b" not in out


def test_a_folder_carries_on_past_a_bad_file(folder, capsys):
    assert main(["segment", str(folder), "--format", "csv", "--n-segments", "2"]) == 1
    out, err = capsys.readouterr()
    assert [row["source"][-5:] for row in csv.DictReader(io.StringIO(out))] == ["a.TXT"] * 2 + [
        ".html"
    ] * 2
    assert "b.pdf: The PDF has no text layer" in err
    assert "1 of 3 files" in err
    assert "other types were skipped" in err


def test_several_documents_give_one_json_array(folder, capsys):
    main(["segment", str(folder / "deep"), "--format", "json"])
    (entry,) = json.loads(capsys.readouterr().out)
    assert entry["source"].endswith("c.html")


def test_out_mirrors_the_folder_and_is_not_read_back(folder):
    for _ in range(2):
        main(["segment", str(folder), "--format", "markdown", "--out", str(folder / "out")])
    written = [
        path.relative_to(folder / "out").as_posix() for path in (folder / "out").rglob("*.md")
    ]
    assert sorted(written) == ["a.TXT.md", "deep/c.html.md"]


@pytest.mark.parametrize("out", [".", "deep"])
def test_out_may_be_the_folder_or_hold_it(folder, out, monkeypatch):
    monkeypatch.chdir(folder)
    for _ in range(2):
        assert main(["segment", "deep", "--format", "markdown", "--out", out]) == 0
    assert list(folder.rglob("*.md")) == [folder / out / "c.html.md"]


def test_an_empty_folder_is_reported_and_the_rest_is_read(tmp_path, capsys):
    assert main(["segment", str(tmp_path), BEES, "--format", "json"]) == 1
    out, err = capsys.readouterr()
    assert [entry["source"] for entry in json.loads(out)] == [BEES]
    assert "holds no document" in err


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["segment", "absent.txt"], "No such file"),
        (["segment", "x" * 999], "too long"),
        (["segment", str(CASES / "05b_blank.txt")], "empty"),
        (["segment", BEES, "--model", "nope"], "Unknown model"),
        (["segment", BEES, "--threshold", "7"], "threshold"),
        (["segment", BEES, "--format", "vtt"], "needs times"),
    ],
)
def test_errors_name_the_cause(arguments, message, capsys):
    assert main(arguments) == 1
    out, err = capsys.readouterr()
    assert message in err
    assert not out
