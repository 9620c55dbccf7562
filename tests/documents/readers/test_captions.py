"""SRT and WebVTT."""

import pytest

from textseg_core import read_document


def test_captions_keep_speakers_entities_and_real_repeats():
    cues = ["<v Ada>Bees &amp; wax.", "No.", "No.", "<v Ben>{\\an8}Yes."]
    text = "WEBVTT\n" + "".join(
        f"\n00:0{n}.500 --> 00:0{n + 1}.250\n{c}\n" for n, c in enumerate(cues)
    )
    document = read_document(text.encode(), name="a.vtt")
    assert document.text == "Ada: Bees & wax. No. No. Ben: Yes."
    assert (document.time(0), document.time(len(document.text), ending=True)) == (0.5, 4.25)


@pytest.fixture(params=["srt", "vtt"])
def read(request):
    def read(*cues):
        text = "".join(f"{n}\n{cue}\n\n" for n, cue in enumerate(cues, start=1))
        head = "WEBVTT\n\n" if request.param == "vtt" else ""
        return read_document((head + text).encode(), name=f"a.{request.param}")

    return read


def cue(start, end, speech):
    return f"00:00:{start:02}.000 --> 00:00:{end:02}.000\n{speech}"


@pytest.mark.parametrize(
    ("speech", "text"),
    [
        ("If x < 5 and y > 3, a <b or c> d.", None),
        ("Use List<String> or Set<U>.", None),
        ("So a --> b.", None),
        ("1984", None),
        ("One<br>two<BR />three.", "One two three."),
        ('<I>A</I> <font color="red">b</font> <c.loud>c</c><00:00:01.500> &lt;i&gt;', "A b c <i>"),
        ("One.\n\nA --> b.\n\n1:02:33 was his time.", "One. A --> b. 1:02:33 was his time."),
        ("<v Tom &amp; Al>Hi.</v> <v.loud Ben>Oh,\n<v Ben>no.", "Tom & Al: Hi. Ben: Oh, no."),
    ],
)
def test_speech_is_kept_and_markup_is_not(read, speech, text):
    document = read(cue(1, 2, speech), cue(2, 3, "End."))
    assert (document.text, document.warnings) == (f"{text or speech} End.", ())


@pytest.mark.parametrize(
    ("timing", "warned"),
    [
        ("00:00:03,000 -> 00:00:04,000", False),
        ("0:00:03-->0:00:04", False),
        ("00:00:xx --> 00:00:04,000", True),
        ("00:00:03,000 00:00:04,000", True),
        ("soon --> later", True),
        ("00:00:00,500 --> 00:00:00,900", True),
    ],
)
def test_a_cue_with_damaged_times_keeps_its_words(read, timing, warned):
    document = read(cue(1, 2, "One."), f"{timing}\nTwo.", cue(5, 6, "Three."))
    assert document.text == "One. Two. Three."
    assert ["1 of the cues" in warning for warning in document.warnings] == [True] * warned


def test_notes_styles_and_cue_names_are_not_speech():
    text = f"""WEBVTT\nKind: captions\n\nSTYLE\n::cue {{}}\n\nintro\n{cue(1, 2, "One.")}

NOTE check\nthis\n\n{cue(2, 3, "NOTE two.")}\n3\n{cue(3, 4, "Three.")}"""
    assert read_document(text.encode(), name="a.vtt").text == "One. NOTE two. Three."


def test_time_never_runs_backwards(read):
    spans = [(0, 30), (5, 8), (5, 9), (2, 3), (12, 11), (20, 21)]
    document = read(*(cue(*span, f"Cue {n} is here.") for n, span in enumerate(spans)))
    times = [document.time(offset) for offset in range(len(document.text))]
    assert times == sorted(times)
    assert [document.time(document.text.index(f"Cue {n}")) for n in (0, 1, 4, 5)] == [0, 5, 12, 20]


@pytest.mark.parametrize(
    ("layout", "text"),
    [
        ("WEBVTT||@|It is|42|@|End.", "It is 42 End."),
        ("WEBVTT||@|It is|2|@|3|@|End.", "It is 2 3 End."),
        ("WEBVTT||@|It is||42||@|End.", "It is 42 End."),
        ("WEBVTT||1|@|It is|42|@|End.", "It is 42 End."),
        ("1|@|It is|42|2|@|End.", "It is 42 End."),
        ("1|@|It is|42|@|End.", "It is 42 End."),
        ("1|@|It is|2||2|@|End.", "It is 2 End."),
        ("1|@|One.|2|@|Two.|3|@|End.", "One. Two. End."),
        ("7|@|One.|20|@|Two.|21|@|End.", "One. Two. End."),
        ("7||@|One.||8||@|End.", "One. End."),
        ("1|@|One.||2||@|Two.||5||@|Three.||9||@|End.", "One. Two. Three. End."),
    ],
)
def test_a_number_above_a_cues_times_is_speech_unless_it_numbers_the_cue(layout, text):
    """In the layout, | is a line break and @ a line of times."""
    for second in range(layout.count("@")):
        layout = layout.replace("@", cue(second, second + 1, "").strip(), 1)
    assert read_document(layout.replace("|", "\n").encode(), name="a.vtt").text == text
