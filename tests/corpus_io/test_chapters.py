"""Captions with a list of chapters, as a corpus."""

import json

import pytest

from tests.support.toys import CASES
from textseg_core.cli import main

TALK = (CASES / "62_speaker_on_every_cue.vtt").read_text()
PANEL = (CASES / "61_youtube_panel.txt").read_text()
LIST = "0:00 Bees\n0:26 Rye\n0:45 The canal\n"
VTT = "WEBVTT\n" + "".join(
    f"\n00:{line[2:4]}.000 --> 00:59.000\n{line[5:]}\n" for line in LIST.splitlines()
)
ABOUT = (
    "Our talk.\n10:30 is when we meet.\n\n- (0:00) Bees\n- (0:26) - Rye\n- (0:45) The canal\nBye."
)


@pytest.fixture
def prepare(tmp_path):
    def run(files, source=""):
        (tmp_path / "in").mkdir()
        for name, text in files.items():
            (tmp_path / "in" / name).write_bytes(text if isinstance(text, bytes) else text.encode())
        out = tmp_path / "out"
        options = ["--out", str(out), "--splits", "test"]
        if main(["prepare", "documents", str(tmp_path / "in" / source), *options]):
            return None
        records = [*map(json.loads, (out / "test.jsonl").read_text().splitlines())]
        return records, (out / "report.txt").read_text()

    return run


@pytest.mark.parametrize(
    ("captions", "name", "chapters"),
    [
        ("talk.vtt", "talk.chapters.txt", LIST),
        ("talk.vtt", "talk.vtt.chapters.txt", LIST.replace("\n", "\r\n\r\n").encode("utf-16")),
        ("talk.vtt", "talk-segments.chapters.txt", "Bees - 0:00\nRye - 0:26\nThe canal - 00:00:45"),
        ("Talk.VTT", "talk.Chapters.vtt", VTT),
        ("talk.en-GB.vtt", "talk.chapters.txt", LIST),
        ("talk.v2.vtt", "talk.v2.txt", ABOUT),
        ("talk.en.vtt", "talk.description", ABOUT),
        ("talk.txt", "talk.chapters.txt", LIST),
        ("talk.md", "talk.txt", LIST),
    ],
    ids=range(9),
)
def test_each_chapter_starts_at_the_nearest_sentence(prepare, captions, name, chapters):
    is_vtt = captions.lower().endswith("vtt")
    (record,), report = prepare({captions: TALK if is_vtt else PANEL, name: chapters})
    sections = record["sections"]
    assert [(each["heading"], each["sentences"][0][:9]) for each in sections] == [
        ("Bees", "A colony "),
        ("Rye", "Rye flour"),
        ("The canal", "The canal"),
    ]
    assert sections[0]["sentences"][0] == "A colony of bees spends the winter in a tight cluster."
    assert sections[1].get("speakers", []) == ["Odo Fenwick"] * 3 * is_vtt
    assert not any(each.get("paragraph_starts") for each in sections)
    assert report == ""


@pytest.mark.parametrize(
    "form",
    [
        "0:{s}{title}",
        "0:{s}～ {title}",
        "【0:{s}】{title}",
        "٠：{s} {title}",
        "0:{s}\u200b {title}",
        "0.{s} {title}",
        "1\ufe0f\u20e3 0:{s} {title}",
        "Chapter 1 - 0:{s} - {title}",
        "{title}-0:{s}",
        "{title}:0:{s}",
    ],
)
def test_a_list_as_people_type_it(prepare, form):
    titles = {"00": "Am Anfang", "26": "PM tips", "45": "はじめに"}
    lines = [form.format(s=s, title=title) for s, title in titles.items()]
    lines[2] = "はじめに (0:45)"
    (record,), _ = prepare({"a.vtt": TALK, "a.chapters.txt": "\n".join(lines)})
    assert [section["heading"] for section in record["sections"]] == [*titles.values()]


def test_a_description_may_have_questions_for_titles_and_corrections_below(prepare):
    titles = ["How do bees spend the winter?", "Am I ready to bake with rye?", "Who dug the canal?"]
    lines = [f"(00:{s}) {title}" for s, title in zip(("00", 26, 45), titles, strict=True)]
    about = "\n".join([*lines, "Corrections:", "0:55 No."])
    (record,), _ = prepare({"a.vtt": TALK, "a.description": about})
    assert [section["heading"] for section in record["sections"]] == titles


def test_what_is_left_out_is_explained(prepare):
    whisper = (CASES / "60_whisper.json").read_text()
    files = {"a.json": whisper, "a.txt": "0:00 Bees\n0:04 Heat\n9:00 Late", "b.chapters.txt": LIST}
    files |= {"a2.vtt": TALK, "a2.txt": PANEL, "c.json": '{"text": "Hi."}', "d.json": "{"}
    (record,), report = prepare(files)
    assert [section["heading"] for section in record["sections"]] == ["Bees", "Heat"]
    assert "a.txt: The chapter at 9:00 is after the end of a.json" in report
    assert report.count("Put a2.chapters.txt beside it") == 2
    assert "b.chapters.txt: It is for the chapters of captions" in report
    assert report.count("not a transcript") == 2


def test_a_document_beside_captions_is_still_a_document(prepare):
    notes = "# One\n\nWe met at 9:30.\n\n# Two\n\nWe left.\n"
    records, _ = prepare({"a.vtt": TALK, "a.txt": notes, "book.chapters.txt": notes + "Late."})
    assert {record["id"] for record in records} == {"a.txt", "book.chapters.txt"}


def test_a_file_named_alone_finds_its_list(prepare):
    (record,), _ = prepare({"a.vtt": TALK, "a.chapters.txt": "0:24 Rye"}, "a.vtt")
    assert [len(section["sentences"]) for section in record["sections"]] == [3, 6]


@pytest.mark.parametrize(
    ("chapters", "message"),
    [
        ("Bees\nRye", "a.chapters.txt: No line has a time"),
        ("0:00 Bees\n9:24 Rye\n0:48 Canal", "'Canal' starts before 'Rye'"),
        ("0:00 Bees\n0:2 Rye", "The time in '0:2 Rye' is unreadable"),
        ("0:00 Bees", "No chapter in a.chapters.txt starts between"),
    ],
)
def test_a_list_that_cannot_be_used_is_named(prepare, capsys, chapters, message):
    assert prepare({"a.vtt": TALK, "a.chapters.txt": chapters}) is None
    assert message in capsys.readouterr().err
