import csv
import io
import json

import pytest
from markdown_it import MarkdownIt

from textseg_core import InputError, export, read_document
from textseg_core.cli import segment as segment_command
from textseg_core.segmentation.corpus import read_documents
from textseg_core.segmentation.exports import FORMATS
from textseg_core.segmentation.labels import MAX_LABEL, heading_label, phrase_labels

TEXT = "# Bees *too*\n\nThe hive hums. The wax melts.\n\nThe queen lays.\n\n"
TEXT += "```\ncode\n```\n\nThe rail bends."


@pytest.fixture
def result(segmenter):
    document = read_document(TEXT.encode(), name="notes.md")
    return segmenter.segment(document, threshold=1, split_at=[TEXT.index("The rail")])


def test_json_lines_hold_each_segment_with_its_source(result):
    rows = [json.loads(line) for line in export(result, "jsonl").splitlines()]
    assert [(row["source"], row["segment"]) for row in rows] == [("notes.md", 0), ("notes.md", 1)]
    assert "".join(row["text"] for row in rows) == TEXT


@pytest.mark.parametrize("start", ["=1+1", "+1", "-1", "@SUM(A1)", "\t=1", " \n=1", "＝1"])
def test_csv_cells_cannot_be_formulas(segmenter, start):
    document = read_document(f'{start};=2,"a"'.encode(), "utf-8", name=f"{start}.txt")
    (row,) = csv.DictReader(io.StringIO(export(segmenter.segment(document), "csv")))
    assert row["text"] == "'" + document.text
    assert not any(cell.lstrip().startswith(tuple("=+-@＝")) for cell in row.values())


def test_markdown_keeps_headings_and_adds_the_missing_ones(result):
    html = MarkdownIt().render(export(result, "markdown"))
    assert (html.count("<h1>"), html.count("<h2>"), html.count("<pre>")) == (1, 1, 1)


def test_corrected_boundaries_become_training_data(result, tmp_path):
    (tmp_path / "train.jsonl").write_text(export(result, "training"))
    (document,) = read_documents(tmp_path, "train")
    assert document.sentences == [
        "The hive hums.",
        "The wax melts.",
        "The queen lays.",
        "The rail bends.",
    ]
    assert document.boundaries == [False, False, True]
    assert document.paragraph_ends == [False, True, True, True]


@pytest.mark.parametrize(
    ("format", "message"), [("chapters", "needs times"), ("xls", "Unknown format")]
)
def test_an_impossible_export_is_named(result, format, message):
    with pytest.raises(InputError, match=message):
        export(result, format)


def test_the_command_offers_every_format():
    assert set(segment_command.FORMATS) == set(FORMATS)


@pytest.mark.parametrize(
    ("heading", "label"),
    [
        ("## The **big** [hive](a.html) ##\n\n", "The big hive"),
        ("Title\r\n=====\r\n", "Title"),
        ("# C# and snake_case", "C# and snake_case"),
    ],
)
def test_heading_labels_lose_their_markup(heading, label):
    assert heading_label(heading) == label


def test_phrase_labels_name_what_sets_a_segment_apart():
    labels = phrase_labels(
        [
            "The town has a power station. The power station burns coal for the town.",
            "In the town, a ferry meets each train. Tickets for the ferry are cheap.",
            "x" * 500,
        ]
    )
    assert labels[0].startswith("Power station")
    assert labels[1].startswith("Ferry")
    assert len(labels[2]) == MAX_LABEL
