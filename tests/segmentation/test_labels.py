from unicodedata import normalize

import pytest

from textseg_core import read_document
from textseg_core.segmentation.labels import MAX_LABEL, heading_labels, phrase_labels


@pytest.mark.parametrize(
    ("name", "heading", "label"),
    [
        ("a.md", "## The **big** [hive](a.html) ##", "The big hive"),
        ("a.md", "Title\r\n=====", "Title"),
        ("a.md", "# C# and snake_case", "C# and snake_case"),
        ("a.md", "## [1.2.0] - 2024\n\n[1.2.0]: a.html", "[1.2.0] - 2024"),
        ("a.md", "# A* search in `a[i]*2` {#search}", "A* search in a[i]*2"),
        ("a.md", "# Hive [![Build](b.svg)](ci) ![Docs][badge]", "Hive"),
        ("a.md", "# ![Hive](logo.png)", "Hive"),
        ("a.md", '# <a name="q"></a>Q &amp; _A_[¶](#q)', "Q & A"),
        ("a.md", '<h1 align="center">\nBig<br>hive</h1>', "Big hive"),
        ("a.txt", "~~~~~\nTitle\n~~~~~", "Title"),
        ("a.txt", "Using *args and *rest", "Using *args and *rest"),
        ("a.txt", "CHAPTER I.\n\nThe Storm", "CHAPTER I: The Storm"),
        ("a.html", "<h1># of __init__ in &lt;a&gt;<a>¶</a></h1>", "# of __init__ in <a>"),
    ],
)
def test_heading_labels_are_what_a_reader_sees(name, heading, label):
    text = f"{heading}\n\nThe hive hums all through the night and for most of the day."
    assert heading_labels(read_document(text.encode(), name=name))[0] == label


def test_the_subject_of_the_whole_document_does_not_lead_its_labels():
    texts = [f"The hive has a {part}. Look in the hive." for part in ("roof", "floor", "door")]
    assert [label.split(",")[0] for label in phrase_labels(texts)] == ["Roof", "Floor", "Door"]


@pytest.mark.parametrize("form", ["NFC", "NFD"])
def test_a_label_does_not_depend_on_how_accents_are_stored(form):
    assert phrase_labels([normalize(form, "They met Hélène Müller.")]) == ["Hélène Müller, met"]


def test_a_label_has_no_word_twice():
    assert phrase_labels(["they ran trains freight trains"]) == ["Trains, ran, freight"]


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


def test_a_speakers_name_is_in_no_label(segmenter):
    turns = ["Wren Odo: Well Tilda, the hive is warm.", "Tilda: Yes Wren, Odo hives are warm."]
    result = segmenter.segment("\n".join(turns * 6), n_segments=3)
    labels = " ".join(segment.label for segment in result.segments).lower()
    assert "hive" in labels
    assert not any(name in labels for name in ("wren", "odo", "tilda"))
