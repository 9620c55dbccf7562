import csv
import io
import json

import pytest
from markdown_it import MarkdownIt

from textseg_core import InputError, export, read_document
from textseg_core.corpus_io.splits import CorpusFiles
from textseg_core.segmentation.corpus.labelled import read_documents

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


def markdown(segmenter, text, name, **options):
    document = read_document(text.encode(), name=name)
    return export(segmenter.segment(document, threshold=1, **options), "markdown")


def rendered(text):
    return MarkdownIt().enable("table").render(text).replace("\n", "")


def test_markdown_shows_extracted_text_as_it_was(segmenter):
    page = "<h1>A* &lt;i&gt;</h1><p>1. Use &lt;b&gt; and *this*.</p>"
    page += "<ul><li>Wax</li><li>Comb</li></ul><pre># a\n```</pre>"
    page += "<table><tr><td>x</td><td>y</td></tr><tr><td>1</td><td>2</td></tr></table>"
    assert rendered(markdown(segmenter, page, "a.html")) == (
        "<h2>A* &lt;i&gt;</h2><p>1. Use &lt;b&gt; and *this*.</p><ul><li>Wax</li><li>Comb</li></ul>"
        "<pre><code># a```</code></pre><table><thead><tr><th>x</th><th>y</th></tr></thead>"
        "<tbody><tr><td>1</td><td>2</td></tr></tbody></table>"
    )


def test_markdown_of_plain_text_has_no_live_tag_or_stray_fence(segmenter):
    text = "Tags\n~~~~\n\n    Use <b> or `<i>` *now*.\n\n~~~\n\nThanks\n--\n\n- a\n- b"
    assert rendered(markdown(segmenter, text, "a.txt")) == (
        "<h2>Tags</h2><p>Use &lt;b&gt; or <code>&lt;i&gt;</code> <em>now</em>.</p><p>~~~</p>"
        "<p>Thanks--</p><ul><li>a</li><li>b</li></ul>"
    )


def test_markdown_keeps_front_matter_first_and_a_cut_fence_whole(segmenter):
    front, code = "---\ntitle: x\n---\n", "```\n" + "wax = melt(comb)\n" * 9 + "```\n"
    text = markdown(segmenter, f"{front}The hive hums.\n\n{code}", "a.md", max_chars=60)
    assert text.startswith(f"{front}\n## ")
    assert code in text


def test_corrected_boundaries_become_training_data(result, tmp_path):
    (tmp_path / "train.jsonl").write_text(export(result, "training"))
    (document,) = read_documents(CorpusFiles(tmp_path), "train")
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
