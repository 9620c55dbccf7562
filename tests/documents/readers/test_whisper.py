"""Whisper's JSON."""

import json

import pytest

from tests.support.toys import CASES
from textseg_core import InputError, read_document
from textseg_core.documents.reading import from_paste, from_text


def read(content):
    return read_document(json.dumps(content).encode(), name="a.json")


def test_it_reads_as_the_same_captions_do():
    document, captions = (read_document(CASES / n) for n in ("60_whisper.json", "59_youtube.sbv"))
    assert (document.text, document.cues) == (captions.text, captions.cues)
    segments = json.loads((CASES / "60_whisper.json").read_text())["segments"]
    assert read(segments).cues == captions.cues


@pytest.mark.parametrize("name", ["60_whisper.json", "59_youtube.sbv", "12_lecture.srt"])
def test_it_is_known_unnamed_or_pasted_but_a_string_is_never_altered(name):
    named, text = read_document(CASES / name), (CASES / name).read_text()
    for document in (read_document(text.encode("utf-16")), from_paste(text)):
        assert (document.text, document.cues) == (named.text, named.cues)
    assert from_text(text).text == text


def test_whisperx_has_speakers_and_may_lack_a_time():
    document = read(
        {
            "segments": [
                {"start": 0, "end": 2.5, "text": " If x <b> 3", "speaker": "SPEAKER_00"},
                {"start": float("nan"), "text": "we stop."},
                {"start": 4, "end": 5, "text": " ", "speaker": "SPEAKER_02"},
                {"start": 5, "end": 6, "text": "Why?", "speaker": "SPEAKER_01"},
            ]
        }
    )
    assert document.text == "SPEAKER_00: If x <b> 3 we stop. SPEAKER_01: Why?"
    assert [(document.time(at), who[-1]) for at, who in document.turns] == [(0, "0"), (5, "1")]
    assert "1 of the cues" in document.warnings[0]


@pytest.mark.parametrize(
    ("first", "second", "text"),
    [
        ({"speaker": "0"}, {"speaker": "?"}, "Speaker 0: One. Two."),
        ({"speaker_turn_next": True}, {}, "One. >> Two."),
    ],
)
def test_whisper_cpp(first, second, text):
    document = read(
        {
            "transcription": [
                {"offsets": {"from": 0, "to": 1500}, "text": " One.", **first},
                {"offsets": {"from": 1500, "to": 2250}, "text": " Two.", **second},
            ]
        }
    )
    assert (document.text, document.cues[1][2:]) == (text, (1.5, 2.25))


def test_a_silent_recording_is_empty():
    assert read({"text": "", "segments": [], "language": "en"}).sentences == ()


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ('{"name": "bees", "text": "Hi."}', "not a transcript"),
        ("[]", "not a transcript"),
        ('{"segments": [{"start": "Monday", "end": [], "text": "Hi."}]}', "not a transcript"),
        ('[{"start": 1700000000, "end": 1700003600, "text": "Lunch"}]', "not a transcript"),
        ('{"segments": [{"start": 0, "end": 3, "text": "Hi."}]}', "count characters"),
        ('{"segments": [{"start": 0,', "not valid JSON .*line 1"),
        ("[" * 100_000, "nested too deeply"),
    ],
    ids=lambda value: value[:20],
)
def test_other_json_is_refused_by_name_and_is_plain_text_unnamed(content, message):
    with pytest.raises(InputError, match=message):
        read_document(content.encode(), name="a.json")
    assert read_document(content[:99].encode()).text == content[:99]
