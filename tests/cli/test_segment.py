import csv
import errno
import io
import json
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support.toys import CASES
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


def test_only_transcripts_among_a_folders_json_files_are_read(tmp_path, capsys):
    assert main(["segment", BEES, "--format", "json", "--out", str(tmp_path)]) == 0
    shutil.copy(CASES / "60_whisper.json", tmp_path / "talk.json")
    (tmp_path / "settings.json").write_text('{"text": "Hi."}')
    (tmp_path / "broken.json").write_text("{")
    assert main(["segment", str(tmp_path), "--format", "json"]) == 0
    shown = capsys.readouterr()
    assert [Path(result["source"]).name for result in json.loads(shown.out)] == ["talk.json"]
    assert "3 files of other types" in shown.err
    assert main(["segment", str(tmp_path / "settings.json")]) == 1
    assert "not a transcript" in capsys.readouterr().err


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


@pytest.fixture
def talks(tmp_path, monkeypatch, segmenter_folder):
    """Runs the command on the folder `a`, which holds one document."""
    monkeypatch.chdir(tmp_path)
    Path("a").mkdir()
    Path("a/talk.txt").write_text("The bee hums. The rail bends.")
    command = ["segment", "a", "--format", "markdown", "--model", str(segmenter_folder)]
    return lambda out, *options: main([*command, "--out", out, *options])


def results(out):
    return sorted(path.relative_to(out).as_posix() for path in Path(out).rglob("*.md"))


@pytest.mark.parametrize("out", ["a", "elsewhere"])
@pytest.mark.parametrize("is_an_edited_result", [False, True])
def test_out_replaces_no_file_of_the_users(talks, out, is_an_edited_result, capsys):
    if is_an_edited_result:
        assert talks(out) == 0
    Path(out).mkdir(exist_ok=True)
    Path(out, "talk.txt.md").write_text("My own notes.")
    Path("a/zoo.txt").write_text("The comet falls.")
    assert talks(out) == 1
    assert Path(out, "talk.txt.md").read_text() == "My own notes."
    assert f"{Path(out, 'talk.txt.md')} is in the way" in capsys.readouterr().err
    assert "zoo.txt.md" in results(out)


def test_out_replaces_its_own_results_and_recognises_an_identical_file(talks):
    for count in (1, 2, 1):
        assert talks("a", "--n-segments", str(count)) == 0
        assert Path("a/talk.txt.md").read_text().count("## ") == count
    assert results("a") == ["talk.txt.md"]
    Path("b").mkdir()
    Path("a/talk.txt.md").rename("b/talk.txt.md")
    assert (talks("b", "--n-segments", "1"), talks("b", "--n-segments", "2")) == (0, 0)


def test_documents_inside_out_or_behind_a_link_are_read_once(talks):
    for folder in ("a/2024", "far"):
        Path(folder).mkdir()
        Path(folder, "notes.txt").write_text("The comet falls.")
    Path("a/linked").symlink_to("../far")
    Path("a/2024/loop").symlink_to("..")
    for _ in range(2):
        assert talks("a/2024") == 0
        assert results("a/2024") == ["2024/notes.txt.md", "linked/notes.txt.md", "talk.txt.md"]


def test_what_cannot_be_listed_is_reported(talks, monkeypatch, capsys):
    def iterdir(folder, original=Path.iterdir):
        if folder.name == "private":  # permissions would not stop a test that runs as root
            raise PermissionError(errno.EACCES, "Permission denied")
        return original(folder)

    Path("a/private").mkdir()
    Path("a/moved").symlink_to("nowhere")
    monkeypatch.setattr(Path, "iterdir", iterdir)
    assert talks("out") == 1
    errors = capsys.readouterr().err
    assert "private: Cannot read it: Permission denied" in errors
    assert "moved: Cannot read it" in errors
    assert results("out") == ["talk.txt.md"]


def test_a_failed_write_is_named_and_keeps_the_earlier_result(talks, monkeypatch, capsys):
    def full(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    talks("out", "--n-segments", "1")
    earlier, names = Path("out/talk.txt.md").read_bytes(), {*Path("out").iterdir()}
    with monkeypatch.context() as patch:
        patch.setattr("os.fsync", full)
        assert talks("out", "--n-segments", "2") == 1
    assert "talk.txt.md: No space left" in capsys.readouterr().err
    assert (Path("out/talk.txt.md").read_bytes(), {*Path("out").iterdir()}) == (earlier, names)
    assert talks("out", "--n-segments", "2") == 0
