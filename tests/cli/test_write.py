import io
import json

import pytest

from textseg_core.cli import main
from textseg_core.writing.options import split_draft

DRAFT = ["Dr. Ada saw a bee.", "It flew.", "Was it lost?", "She ran after it!", "They got home."]


def test_write(writer, writer_folder, capsys):
    command = ["write", "The bee", "--model", str(writer_folder), "--passes", "1", "--seed", "4"]
    story = writer.write("The bee", passes=1, seed=4)
    assert main([*command, "--format", "json"]) == 0
    assert json.loads(capsys.readouterr().out) == story.to_dict()
    assert main(command) == 0
    assert capsys.readouterr().out.endswith(f"The bee\n{story.final}\n\n")


@pytest.mark.parametrize(
    "content",
    [
        b"The bee\nA caf\xc3\xa9, a train",
        "\r\n The\xa0bee \r\n\r\nA café, a train\r\n".encode("utf-16"),
        b'{"title": "The bee", "id": 1}\n\n{"title": "A caf\\u00e9, a train"}\n',
    ],
)
def test_a_file_of_titles_gives_each_story_as_if_written_alone(
    content, writer, writer_folder, tmp_path, capsys
):
    (tmp_path / "titles").write_bytes(content)
    command = ["write", "--titles", str(tmp_path / "titles"), "--model", str(writer_folder)]
    assert main([*command, "--seed", "4", "--passes", "1"]) == 0
    alone = [writer.write("The bee", 1, seed=4), writer.write("A café, a train", 1, seed=5)]
    assert [*map(json.loads, capsys.readouterr().out.splitlines())] == [s.to_dict() for s in alone]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("t.txt", "The bee\n\n---\n", "line 3: The title has no words"),
        ("t.jsonl", '{"title": "The bee"}\n{"name": "Ada"}', "line 2: Object missing"),
        ("t.json", '["The bee", "The comet"]', "line 1: Expected `object`"),
        ("t.txt", "\n \n", "has no titles"),
        ("t.CSV", "title,id\nThe bee,1", "is a table"),
    ],
)
def test_a_bad_file_of_titles_is_refused_before_any_story(
    name, content, message, writer_folder, tmp_path, capsys
):
    (tmp_path / name).write_text(content)
    assert main(["write", "--titles", str(tmp_path / name), "--model", str(writer_folder)]) == 1
    out, err = capsys.readouterr()
    assert message in err
    assert not out


def test_write_takes_every_way_of_steering(adapted, adapted_folder, monkeypatch, capsys):
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(" ".join(DRAFT).encode("utf-16"))))
    command = ["write", "The drunk bee", "--model", str(adapted_folder), "--format", "json"]
    steering = ["--draft", "-", "--lock", "1=A=B won.", "--lock", "5=The end.", "--no-classroom"]
    assert main([*command, *steering]) == 0
    locked = {0: "A=B won.", 4: "The end."}
    story = adapted.write("The drunk bee", draft=DRAFT, locked=locked, classroom=False)
    assert json.loads(capsys.readouterr().out) == story.to_dict()


def test_write_prints_each_step_once_with_its_report(adapted, adapted_folder, capsys):
    assert main(["write", "The bee", "--model", str(adapted_folder), "--schema", "dynamic"]) == 0
    story = adapted.write("The bee", schema="dynamic")
    sections = [section.splitlines() for section in capsys.readouterr().out.strip().split("\n\n")]
    assert [s[0] for s in sections] == ["Storyline", "First draft", "Pass 1", "Pass 2", "The bee"]
    assert sections[0][1] == " → ".join(story.storyline)
    for section, draft in zip(sections[2:4], story.drafts[1:], strict=True):
        outcome = " ".join(draft.sentences) if draft.changed else "Found nothing better."
        assert section[1:] == [outcome, *(f"- {edit}" for edit in draft.edits)]


def test_a_draft_cannot_send_escapes_to_the_terminal(writer_folder, tmp_path, capsys):
    (tmp_path / "draft.txt").write_text("\n".join(DRAFT))
    command = [
        "write",
        "A \x1b[2J bee",
        "--model",
        str(writer_folder),
        "--lock",
        "2=It \x1b[1m ran.",
    ]
    assert main([*command, "--draft", str(tmp_path / "draft.txt")]) == 0
    out, err = capsys.readouterr()
    assert f"Your draft\n{DRAFT[0]}" in out
    assert "\x1b" not in out + err


@pytest.mark.parametrize(
    ("text", "sentences"),
    [
        (" ".join(DRAFT), DRAFT),
        ("\r\n\r\n".join(DRAFT) + "\n", DRAFT),
        ("Dr. Ada saw\na bee. It flew. Was\nit lost? She\nran after it! They\ngot home.", DRAFT),
        ("a bee\nit flew\nit fell", ["a bee", "it flew", "it fell"]),
        ("Oh. A bee.\nB.\nC.\nD.\nE.", ["Oh. A bee.", "B.", "C.", "D.", "E."]),
        (" \n", []),
    ],
)
def test_a_draft_is_lines_or_running_text(text, sentences):
    assert split_draft(text, 5) == sentences


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--lock", "0=Hi."], "from 1 to 5"),
        (["--lock", "2=Hi.", "--lock", "2=Ho."], "twice"),
        (["--lock", "2="], "Sentence 2 has no words"),
        (["--draft", "absent.txt"], "absent.txt"),
        (["--draft", __file__], "draft"),
        (["--passes", "99"], "passes"),
    ],
)
def test_bad_steering_is_named_before_the_model_loads(
    writer_folder, options, message, monkeypatch, capsys
):
    monkeypatch.delattr("textseg_core.writing.writer.Writer.__init__")
    assert main(["write", "A", "--model", str(writer_folder), *options]) == 1
    assert message in capsys.readouterr().err
