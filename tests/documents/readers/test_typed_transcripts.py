"""Transcripts in plain text, and the text that only looks like one."""

from dataclasses import replace
from itertools import pairwise
from random import Random

import pytest

from tests.support.files import docx, word_paragraph
from tests.support.toys import CASES
from textseg_core import read_document
from textseg_core.documents.document import Document
from textseg_core.documents.reading import from_text

PANEL = (CASES / "61_youtube_panel.txt").read_text()
LINES = PANEL.splitlines()[1::2]
TOPICS = [" ".join(LINES[n : n + 6]) for n in (0, 6, 12)]
NAMES = ["Tilda Marsh", "Odo", "Tilda Marsh"]


def said(document):
    return [" ".join(document.spoken(s.start, s.end).split()) for s in document.sentences]


SENTENCES = said(from_text(" ".join(LINES)))


def typed(form, pieces, step):
    return "".join(
        form.format(
            t=f"{n * step // 60}:{n * step % 60:02}",
            long=f"00:{n * step // 60:02}:{n * step % 60:02}",
            loose=f"{n * step // 60}:{n * step % 60}",
            s=n * step,
            name=NAMES[n * step // 24],
            words=words,
            n=n + 1,
        )
        for n, words in enumerate(pieces)
    )


@pytest.mark.parametrize(("name", "line_end"), [("a.txt", "\n"), ("a.md", "\r\n"), ("", "\r")])
@pytest.mark.parametrize(
    "form",
    [
        "{t}\n{words}\n",
        "{t}\n\n{words}\n\n",
        "{t}\n4 seconds\n{words}\n",
        "{t}1 minute, 4 seconds{words}\n",
        "{t}1 Minute, 4 Sekunden{words}\n",
        "[{s}.00s -> {s}.90s] {words}\n",
        "{long}:00 - {long}:24\n{words}\n\n",
        "{t} {words}\n",
        "  {t}\t{words}\n\n",
        "{long} - {words}\n",
        "[{long}] {words}\n",
        "- ({t}) {words}\n",
        "[{t}](https://example.org/?t=1) {words}\n",
        "[{long}.000 --> {long}.900]  {words}\n",
        "\n\n[{long}] {name}: {words}",
        "{t}\n{name}: {words}\n",
    ],
)
def test_sentences_run_across_times(form, name, line_end):
    text = typed(form, LINES, 4).replace("\n", line_end)
    document = read_document(text.encode(), name=name)
    assert (document.text, said(document), document.warnings) == (text, SENTENCES, ())
    assert [document.time(s.start) for s in document.sentences[::3]] == [0, 24, 48]
    assert [block.kind for block in document.blocks] == ["paragraph"] * (3 if "name" in form else 1)
    assert [turn.speaker for turn in document.turns] == (NAMES if "name" in form else [])


@pytest.mark.parametrize(
    ("header", "form"),
    [
        ("", "{n}\n{long},000 --> {long},900\n{words}\n\n"),
        ("WEBVTT\n\n", "{long}.000 --> {long}.900\n{words}\n\n"),
        ("", "{long}.000,{long}.900\n{words}\n\n"),
    ],
)
def test_captions_in_a_string_keep_their_text(header, form):
    document = from_text(text := header + typed(form, LINES, 4))
    assert (document.text, said(document), len(document.cues)) == (text, SENTENCES, 18)


@pytest.mark.parametrize(
    "form",
    [
        "{name} ({long}): {words}\n",
        "{name} ({t}):\n{words}\n\n",
        "{name}: ({t}) {words}\n\n",
        "{name} ({long}) {words}\n\n",
        "{name}: {long} {words}\n\n",
        "{name} ([{t}](https://example.org/?t=1)):\n{words}\n\n",
        "{name}  {t}\n{words}\n\n",
        "{name}  {t}\n\n{words}\n\n",
        "[{name}] {long}\n{words}\n\n",
        "**{name}** [{long}]: {words}\n\n",
        "{name}\n({long}) {words}\n",
        "{name}\n{t}\n{words}\n\n",
        "0:{loose}.0 --> 0:{loose}.900\n{name}\n{words}\n",
        "{long} {name}\n{words}\n",
        "{name}: {words}\n",
        "**{name}:** {words}\n\n",
        "{name}:\n\n{words}\n\n",
        ">> {name}: {words}\n",
    ],
)
def test_speakers_take_turns(form):
    document = from_text(typed(form, TOPICS, 24))
    starts = [sentence.start for sentence in document.sentences[::3]]
    assert (said(document), document.turns) == (SENTENCES, tuple(zip(starts, NAMES, strict=True)))
    is_timed = "{t}" in form or "{lo" in form
    assert [*map(document.time, starts)] == ([0, 24, 48] if is_timed else [None] * 3)
    assert [block.kind for block in document.blocks] == ["paragraph"] * 3


def test_titles_headings_and_code_stay_what_they_are():
    document = from_text(
        f"# A talk\n\nRecorded in May.\n\n[0:10] Ann: {TOPICS[0]}\n\n[0:34] Al: Yes\n\n"
        f"[0:35] Ann: {TOPICS[1]} [0:59] Good.\n\nThe canal\n\n[1:00] Al: {TOPICS[2]}\n\n"
        "```\nAnn: 1\n```\n"
    )
    kinds = "heading paragraph paragraph paragraph paragraph heading paragraph code"
    assert [block.kind for block in document.blocks] == kinds.split()
    assert (len(document.turns), document.time(0)) == (4, 10)
    assert document.time(document.text.index("[0:59]")) == 59


def test_a_panels_chapter_titles_are_headings():
    document = from_text("Bees\n" + PANEL.replace("0:24", "Why rye?\n0:24"))
    assert [block.kind for block in document.blocks] == ["heading", "paragraph"] * 2
    assert said(document) == ["Bees", *SENTENCES[:3], "Why rye?", *SENTENCES[3:]]


@pytest.mark.parametrize("form", ["{t}\n{words}\n", "{t}4 seconds{words}\n"])
def test_one_odd_title_loses_no_other(form):
    lines = typed(form + "\0", LINES, 4).split("\0")
    titles = {0: "Bees\n", 6: "iPhone timers\n", 12: "The canal\n"}
    document = from_text("".join(titles.get(n, "") + line for n, line in enumerate(lines)))
    assert [block.kind for block in document.blocks] == ["heading", "paragraph"] * 3


def test_a_panel_in_capitals_with_no_stops_has_its_times():
    lines = [line.upper().replace(".", "") for line in LINES]
    assert len(from_text(typed("{t}\n{words}\n", lines, 4)).cues) == 18


@pytest.mark.parametrize(
    "odd", ["odo", "Unknown speaker", "iPhone", "Odo | Acme", "Голос за кадром"]
)
def test_a_name_above_a_time_may_be_anything(odd):
    text = typed("{name}  {t}\n{words}\n\n", TOPICS, 24).replace("Odo", odd)
    document = from_text(text + "and we left at 0:10\n")
    assert [turn.speaker for turn in document.turns] == [NAMES[0], odd, NAMES[0]]
    assert said(document)[:8] == SENTENCES[:8]
    assert len(document.cues) == 3


@pytest.mark.parametrize("name", ["a.docx", "a.html"])
def test_a_transcript_is_one_in_any_format(name):
    turns = typed("{name}  {t}<br/>{words}\n", TOPICS, 24).splitlines()
    word = "".join(word_paragraph(t.replace("<br/>", "</w:t><w:br/><w:t>")) for t in turns)
    page = "".join(f"<p>{turn}</p>" for turn in turns).encode()
    document = read_document(docx(word) if name == "a.docx" else page, name=name)
    assert said(document) == SENTENCES
    assert [(document.time(at), who) for at, who in document.turns] == [
        *zip([0, 24, 48], NAMES, strict=True)
    ]


def test_long_notes_above_a_transcript_do_not_hide_it():
    notes = f"{TOPICS[0]}\n\n" * 20
    turns = "".join(f"{NAMES[n % 2]} ({n}:00): {TOPICS[n % 3]}\n" for n in range(20))
    assert len(from_text(notes + turns).cues) == 20


@pytest.mark.parametrize(
    ("clock", "first", "warned"), [("14:07", 0, True), ("01:00", 0, True), ("01:20", 4800, False)]
)
def test_a_time_of_day_or_an_editors_clock_counts_from_its_start(clock, first, warned):
    text = typed("[{name}] {long}\n{words}\n\n", TOPICS, 24).replace(" 00:00", f" {clock}")
    document = from_text(text)
    assert [document.time(turn.start) - first for turn in document.turns] == [0, 24, 48]
    assert any("count from there" in warning for warning in document.warnings) == warned


def test_verses_have_no_times():
    places = ["John 3:16", "John 8:12", "Romans 8:28", "John 14:27", "Romans 15:13"]
    assert not from_text("".join(f"{place}\n{TOPICS[0]}\n\n" for place in places)).cues


@pytest.mark.parametrize("name", ["a.txt", "a.srt"])
@pytest.mark.parametrize("mark", ["(speaker {who}) {{words}}", "{{words}} [SPEAKER_TURN]"])
def test_the_speaker_marks_of_whisper_cpp(name, mark):
    times = "{long}.000 --> {long}.900"
    form = f"[{times}]  " if name == "a.txt" else f"{{n}}\n{times}\n"
    lines = [mark.format(who=n % 2).format(words=words) for n, words in enumerate(TOPICS)]
    lines[-1] = lines[-1].removesuffix(" [SPEAKER_TURN]")
    document = read_document(typed(form + "{words}\n\n", lines, 24).encode(), name=name)
    assert said(document) == SENTENCES
    first, second, third = (document.speaker(s.start) for s in document.sentences[::3])
    assert first != second != third


@pytest.mark.parametrize("case", ["60_whisper.json", "62_speaker_on_every_cue.vtt"])
def test_captions_that_were_saved_as_text_are_still_captions(case):
    saved = read_document((CASES / case).read_bytes(), name=f"{case}.txt")
    assert replace(saved, name=case) == read_document(CASES / case)


def test_two_turns_are_enough_with_times():
    document = from_text(f"Ann (00:01:02): {TOPICS[0]}\nAl (00:01:26): {TOPICS[1]}")
    assert [(document.time(at), who) for at, who in document.turns] == [(62, "Ann"), (86, "Al")]


def test_a_time_of_day_is_speech_and_a_mistyped_time_moves_no_other():
    text = PANEL.replace("so the dough", "10:30 dough").replace("0:12", "50:12")
    document = from_text(text)
    assert "10:30 dough" in said(document)[3]
    assert [document.time(s.start) for s in document.sentences[::3]] == [0, 24, 48]
    assert "1 of the cues" in document.warnings[0]


def test_an_unpunctuated_excerpt_is_windowed_by_its_words_alone():
    lines = [line.lower().replace(".", "").replace(",", "") for line in LINES]
    document = from_text(typed("1{t}\n{words}\n", lines, 4))
    assert said(document) == said(from_text(" ".join(lines)))
    assert document.time(0) == 600


A, B, C = SENTENCES[::3]


@pytest.mark.parametrize(
    "text",
    [
        f"{A} We met at\n9:30 and left at\n9:45 or so, and by\n9:50 it rained. {TOPICS[1] * 5}",
        "06:12 Leeds to York\n06:15 Leeds to Hull\n06:19 Leeds to Selby\n",
        "9:00 coffee and a chat\n9:30 the first talk\n10:15 questions from the floor\n",
        f"9:00 {A}\n9:05 {B}\n9:10 {C}\n",
        f"9:00 am {A}\n9:04 am {B}\n9:08 am {C}\n",
        "0:00 Welcome from the chair.\n0:10 Minutes of the last meeting.\n0:20 Any other business.",
        "0:00 How do bees spend the winter?\n4:12 Why is rye dough so sticky?\n9:31 Who dug it?",
        "0:00 The Winter Cluster\n0:03 Baking With Rye\n0:07 The Old Canal\n",
        f"3:16 {A[:-1]},\n3:17 and {B}\n3:18 {C}\n",
        f"John 3:16\n{A}\n\nJohn 3:19\n{B}\n\nJohn 3:27\n{C}\n",
        f"[10:00:01] {A}\n[10:00:05] {B}\n[10:00:09] {C}\n",
        "[00:00:01] INFO opened port 80\n[00:00:03] WARN slow disk sda1\n[00:00:04] INFO done x=1",
        f"Note: {A}\n\nWarning: {B}\n\nNote: {C}\n\nWarning: {A}",
        f"Colony: {A}\nRye: {B}\nCanal: {C}\n",
        f"From: Ann\nTo: Al\nSubject: Bees\n\n{A}\n\nFrom: Al\nTo: Ann\nSubject: Re: Bees\n\n{B}",
        f"Bee\nHabitat: {A}\nDiet: {B}\n\nWasp\nHabitat: {C}\nDiet: {A}\n",
        f"Species: Bee\nHabits: {A}\nSpecies: Wasp\nHabits: {B}\n",
        f"{TOPICS[0]}\n\nAnn: Why?\nAl: It is cold.\nAnn: I see.\n\n{TOPICS[1] * 5}",
        f"```\n{PANEL}```",
        "".join(f"{t}\n\n{A}\n\nVorteile:\n\n{B}\n\nNachteile:\n\n{C}\n\n" for t in "XYZZ"),
        f"{A}\n\nHinweis: {B}\n\nAchtung: {C}\n\nHinweis: {A}\n\nAchtung: {B}",
        "他说：蜜蜂冬天抱成一团。\n她说：外层的会交换位置。\n" * 2,
        f"Monday 09:00\n{A}\n\nTuesday 10:00\n{B}\n\nMonday 11:00\n{C}\n",
        f"Ventajas: {A}\n\nDesventajas: {B}\n\n".join(["", *[f"{C}\n\n" * 6] * 3]),
    ],
    ids=range(24),
)
def test_other_text_is_no_transcript(text):
    document = from_text(text)
    assert (document.cues, document.turns, document.stamps) == ((), (), ())


def test_spoken_is_the_text_without_its_stamps():
    document = Document("0123456789", stamps=((0, 2), (4, 5), (5, 7), (9, 10)))
    for start in range(11):
        for end in range(start, 11):
            expected = "".join(digit for digit in "2378" if start <= int(digit) < end)
            assert document.spoken(start, end) == expected


@pytest.mark.parametrize("suffix", [".txt", ".md", ".srt"])
def test_a_disordered_transcript_is_still_a_sound_document(suffix):
    noise = [
        "\n",
        "\n\n",
        "\r",
        "  ",
        "\n# H\n",
        "\n- ",
        "\n---\n",
        ">> ",
        " >> ",
        "\nAl:",
        "\nAnn: ",
    ]
    noise += [
        "\n0:30\n",
        " [0:07] ",
        "\n```\n",
        "\n    ",
        '"',
        "\nAl  0:09\n",
        "\n7\n",
        ". ",
        "\xa0",
    ]
    forms = ["{t}\n{words}\n", "{name} ({t}): {words}\n\n", "[{t}] {name}: {words}\n"]
    forms = ["{long},000 --> {long},900\n{name}: {words}\n\n"] if suffix == ".srt" else forms
    random, stamped = Random(0), 0
    for _ in range(150):
        parts = typed(random.choice(forms), LINES, 4).splitlines(keepends=True)
        for _ in range(random.randrange(12)):
            parts.insert(random.randrange(len(parts) + 1), random.choice(noise))
        document = read_document("".join(parts).encode(), name=f"a{suffix}")
        text, starts = document.text, [sentence.start for sentence in document.sentences]
        assert "".join(text[s.start : s.end] for s in document.sentences) == text
        assert all(text[s.start : s.end].strip() for s in document.sentences)
        assert {turn.start for turn in document.turns} <= set(starts)
        assert all(a < b <= c for (a, b), (c, _) in pairwise([*document.stamps, (len(text), 0)]))
        assert not any(a < start < b for a, b in document.stamps for start in starts)
        times = [document.time(start) or 0 for start in starts]
        assert times == sorted(times)
        stamped += bool(document.stamps)
    assert stamped > 100
