"""Inputs that break other tools. Where the model cuts is never asserted."""

import pytest

from tests.support.toys import CASES
from textseg_core import InputError, export, read_document
from textseg_core.segmentation.prose import Prose

BEES = (CASES / "00_three_topics.txt").read_text()[:396]


def read(number, **options):
    return read_document(next(CASES.glob(f"{number}_*")), **options)


@pytest.mark.parametrize("path", sorted(CASES.iterdir()), ids=lambda path: path.name)
@pytest.mark.parametrize("max_chars", [None, 300])
def test_segments_tile_the_text(segmenter, path, max_chars):
    if path.name.startswith("22"):
        with pytest.raises(InputError, match=r"no text layer.*OCR"):
            read_document(path)
        return
    document = read_document(path, "gb18030" if path.name.startswith("20e") else None)
    result = segmenter.segment(document, max_chars=max_chars)
    if path.suffix in (".txt", ".md") and not path.name.startswith("20"):
        assert result.text == path.read_bytes().decode()
    assert "".join(s.text for s in result.segments) == (result.text if result.text.strip() else "")
    assert all(result.text[s.start : s.end] == s.text for s in result.segments)
    assert all(len(s.text) <= (max_chars or len(s.text)) and s.label for s in result.segments)
    assert all(0 <= sentence.probability <= 1 for sentence in result.sentences)


@pytest.mark.parametrize(
    ("number", "count"),
    [
        ("00", 18),
        ("01", 18),
        ("05a", 0),
        ("05b", 0),
        ("05c", 1),
        ("05e", 1),
        ("12", 18),
        ("13a", 12),
        ("14", 6),
        ("15", 18),
        ("19a", 2),
        ("21", 18),
    ],
)
def test_sentence_counts(number, count):
    assert len(read(number).sentences) == count


def test_two_sentences_can_be_two_segments(segmenter):
    assert len(segmenter.segment(read("05d"), n_segments=2).segments) == 2


def test_unpunctuated_text_is_read_in_windows_and_rolling_captions_match_it():
    plain, rolling = read("10"), read("11")
    assert "windows" in plain.warnings[0]
    assert len(plain.text.split()) == 191
    assert rolling.text.split() == plain.text.split()
    assert len(rolling.sentences) == len(plain.sentences) > 10


def test_captions_give_chapters(segmenter):
    result = segmenter.segment(read("12"), threshold=1, split_at=[397, 763])
    assert [line.split()[0] for line in export(result, "chapters").splitlines()] == [
        "0:00",
        "0:36",
        "1:12",
    ]
    assert "00:00:36.000 --> 00:01:12.000" in export(result, "vtt")


def test_a_transcript_from_a_videos_panel_gives_chapters(segmenter):
    panel = read("61")
    topics = [panel.text.index(time) for time in ("0:24", "0:48")]
    result = segmenter.segment(panel, threshold=1, split_at=topics)
    assert len(result.sentences) == 9
    chapters = export(result, "chapters").splitlines()
    assert [line.split()[0] for line in chapters] == ["0:00", "0:24", "0:48"]


def test_chinese_keeps_its_closing_quote_and_gets_a_warning(segmenter):
    result = segmenter.segment(read("13a"))
    assert result.text[result.sentences[3].end - 2 : result.sentences[3].end] == "。”"
    assert "does not know 100% of these words" in result.warnings[0]


def test_the_model_sees_repaired_words(segmenter):
    seen = " ".join(Prose(read("15"), {"concrete"}).sentences)
    assert "concrete" in seen
    assert "refrigerator" in seen


def test_fences_stay_whole_and_headings_stay_with_their_text(segmenter):
    texts = [s.text for s in segmenter.segment(read("17"), threshold=0).segments]
    assert [text.count("```") for text in texts if "```" in text] == [2]
    assert [text.count("~~~") for text in texts if "~~~" in text] == [2]
    assert [text.split("\n")[0] for text in texts if text[0] == "#"] == ["# Hive log", "# Railway"]
    assert all(len(text.strip().splitlines()) > 1 for text in texts if text[0] == "#")


def test_a_table_is_whole_or_cut_between_rows(segmenter):
    result = segmenter.segment(read("18"), threshold=0)
    assert sum("|" in segment.text for segment in result.segments) == 1
    parts = [s.text for s in result.recut(max_chars=400).segments if "|" in s.text]
    assert len(parts) > 1
    assert all(part.endswith("\n") for part in parts)


def test_encodings():
    assert read("20a").text == "The café’s “naïve” menu costs €5 – déjà vu."
    assert read("20c").text == read("20d").text == BEES
    assert read("20e", encoding="gb18030").text == read("13a").text
    with pytest.raises(InputError, match="`encoding`"):
        read("20e")


def test_a_two_column_pdf(segmenter):
    document = read("21")
    assert document.text.split() == read("00").text.split()
    result = segmenter.segment(
        document, threshold=1, split_at=[b.start for b in document.blocks[1:]]
    )
    assert [segment["pages"] for segment in result.to_dict()["segments"]] == [[1], [1, 2], [2, 3]]


def test_tracked_changes():
    text = read("23").text
    assert [word in text for word in ("eighteen", "Sixteen", "warden", "thirty")] == [True] * 3 + [
        False
    ]


def test_a_web_page():
    text = read("24").text
    assert text.startswith("Bees\n\nHoneybees keep")
    assert "write <b> for bold.\n\nSmoker\nVeil" in text
    assert not any(word in text for word in ("Not prose", "Home", "color"))
