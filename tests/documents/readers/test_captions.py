"""SRT, WebVTT and SBV."""

import pytest

from tests.support.toys import CASES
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


def test_highlighted_words_come_once_and_keep_their_lines_time():
    document = read_document(CASES / "31_highlighted_words.srt")
    assert len(document.text.split()) == 42
    assert document.cues[0][2:] == (0.5, 3.96)


@pytest.mark.parametrize(
    ("shown", "text"),
    [
        ("<u>Go</u> on.|Go on.|Go <u>on.</u>|<u>Go</u> on.|Go <u>on.</u>", "Go on. Go on."),
        ("<u>Go</u> on.|Go <u>on.</u>|<u>No.</u>|No.|<u>No.</u>|Ha.|Ha.", "Go on. No. No. Ha. Ha."),
        ('<font color="red">Go</font> on.|<font color="red">Go on.</font>', "Go on."),
        ("<i><b>Go</b> on.</i>|<i>Go on.</i>|<i>Go <b>on.</b></i>", "Go on."),
        ("Bees|Bees make|Bees make wax.|So|So do|So do I.", "Bees make wax. So do I."),
        ("<i>No.</i>|No.|No. Never.", "No. No. No. Never."),
    ],
)
def test_a_line_shown_again_is_said_once_and_a_line_said_again_is_kept(read, shown, text):
    assert read(*(cue(n, n + 1, line) for n, line in enumerate(shown.split("|")))).text == text


def test_a_mistyped_hour_moves_no_other_cue():
    document = read_document(CASES / "50_mistyped_time.srt")
    assert [document.time(s.start) for s in document.sentences] == [1, 5, 121, 181, 241, 301]
    assert "1 of the cues" in document.warnings[0]


@pytest.mark.parametrize("wrong", range(5))
def test_a_mistyped_start_anywhere_moves_no_other_cue(read, wrong):
    cues = [cue(10 * n + 1, 10 * n + 5, f"Line {n} is here.") for n in range(5)]
    cues[wrong] = "1" + cues[wrong][1:]
    document = read(*cues)
    times = [document.time(sentence.start) for sentence in document.sentences]
    assert times.pop(wrong) < 45
    assert times == [10 * n + 1 for n in range(5) if n != wrong]


def test_only_whole_entities_are_decoded(read):
    assert "?a=1&region=eu&copy=2 for Q&notes." in read_document(CASES / "51_ampersands.srt").text
    assert (
        read(cue(1, 2, "&copy; &#233;&#xE9; &notes; &amp;lt; &#38")).text
        == "© éé &notes; &lt; &#38"
    )


@pytest.mark.parametrize("gap", ["\n\n", "\n", "\r\n\r\n\r\n"])
def test_sbv(gap):
    text = (CASES / "59_youtube.sbv").read_text().replace("\n\n", gap)
    document = read_document(text.encode(), name="a.SBV")
    assert (len(document.text.split()), document.cues[-1].end_time) == (20, 8.5)


def test_a_speaker_on_every_cue_is_named_once_a_turn():
    document = read_document(CASES / "62_speaker_on_every_cue.vtt")
    turns = [(document.time(start), speaker) for start, speaker in document.turns]
    assert turns == [(0, "Tilda Marsh"), (24, "Odo Fenwick"), (48, "Tilda Marsh")]
    assert (document.text.count(":"), len(document.sentences)) == (3, 9)
    assert ":" not in document.spoken(0, len(document.text))


@pytest.mark.parametrize(
    ("shown", "sentences", "speakers"),
    [
        ("<v Ann>So we|<v Ann>went and|<v Al>no", "Ann: So we went and|Al: no", ["Ann", "Al"]),
        ("ANN: We went|home.|AL:|Why?", "ANN: We went home.|AL: Why?", ["ANN", "AL"]),
        (
            ">> We went|home &gt;&gt; why|>> Al: So.",
            ">> We went home|>> why|Al: So.",
            ["", "", "Al"],
        ),
        ("[S_0]: We|[S_0]: went.|[S_1]: Oh.", "S_0: We went.|S_1: Oh.", ["S_0", "S_1"]),
        (
            "ann b: we|ann b: went.|Al's PC: Oh.",
            "ann b: we went.|Al's PC: Oh.",
            ["ann b", "Al's PC"],
        ),
        (
            "Note: It is hot.|We went to|Paris: a city.",
            "Note: It is hot.|We went to Paris: a city.",
            [],
        ),
        ("So x >> 2 is less.", "So x >> 2 is less.", []),
    ],
)
def test_each_turn_starts_a_sentence(read, shown, sentences, speakers):
    document = read(*(cue(n, n + 1, line) for n, line in enumerate(shown.split("|"))))
    assert "|".join(document.text[s.start : s.end].strip() for s in document.sentences) == sentences
    assert [turn.speaker for turn in document.turns] == speakers
