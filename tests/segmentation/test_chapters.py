"""Limits in seconds, and default chapters that a video site accepts."""

import json
from itertools import pairwise
from random import Random

import pytest

from tests.support import toys
from textseg_core import InputError, export, read_document
from textseg_core.cli import main
from textseg_core.segmentation.exports import export_warnings
from textseg_core.segmentation.kinds import Tuning
from textseg_core.segmentation.options import CutOptions
from textseg_core.segmentation.results import Analysis


def captions(lengths, pauses=()):
    """A sentence a cue, each of so many seconds."""
    cues, now = ["WEBVTT\n"], 0
    for length, pause in zip(lengths, pauses or [0] * len(lengths), strict=True):
        start, end = (f"{int(t // 60):02}:{t % 60:06.3f}" for t in (now, now + length))
        cues.append(f"{start} --> {end}\nThe bee number {len(cues)} makes some honey.\n")
        now += length + pause
    return "\n".join(cues)


def cut(text, probabilities, **options):
    document = read_document(text.encode())
    return Analysis("test", Tuning(0.5), document, (*probabilities, 1.0)).cut(CutOptions(**options))


def starts(result):
    return [segment.start_time for segment in result.segments]


def is_refused(result):
    return any("Video sites" in warning for warning in result.warnings)


@pytest.mark.parametrize("seed", range(40))
def test_default_chapters_are_ones_that_a_video_site_accepts(seed):
    random = Random(seed)
    lengths = [round(random.uniform(0.5, 9), 3) for _ in range(random.choice([8, 200]))]
    probabilities = [random.random() * random.choice([0.01, 1]) ** (seed % 2) for _ in lengths[1:]]
    if seed % 4 == 0:
        probabilities = [each / 100 for each in probabilities]
    result = cut(captions(lengths), probabilities)
    stamps = [line.split()[0].split(":") for line in export(result, "chapters").splitlines()]
    times = [60 * int(minutes) + int(seconds) for minutes, seconds in stamps]
    assert times[0] == 0
    assert all(end - start >= 10 for start, end in pairwise([*times, sum(lengths)]))
    assert len(times) >= 3 or sum(lengths) < 600
    assert not result.warnings


@pytest.mark.parametrize("seed", range(40))
def test_limits_in_seconds_hold(seed):
    random = Random(seed)
    lengths = [round(random.uniform(1, 9), 3) for _ in range(60)]
    text = captions(lengths, [round(random.random(), 3) for _ in lengths])
    result = cut(text, [random.random() ** 9 for _ in lengths[1:]], min_seconds=25, max_seconds=60)
    assert all(25 <= round(s.end_time - s.start_time, 3) <= 60 for s in result.segments)
    assert all(round(end - start, 3) <= 60 for start, end in pairwise(starts(result)))


def test_a_long_talk_on_one_topic_gets_three_chapters_and_none_is_a_greeting():
    probabilities = [0.01] * 119
    probabilities[2], probabilities[39], probabilities[79] = 0.2, 0.05, 0.04
    result = cut(captions([5] * 120), probabilities)
    assert starts(result) == [0, 200, 400]
    assert [segment.reason for segment in result.segments] == ["start", "count", "count"]

    removed = result.recut(join_at=[result.segments[1].start])
    assert starts(removed) == [0, 400]
    assert is_refused(removed)
    for setting in ({"threshold": 0.5}, {"n_segments": 1}, {"min_seconds": 250}):
        assert starts(result.recut(**setting)) == [0]
        assert is_refused(result.recut(**setting))
    assert len(result.recut(min_seconds=190).segments) == 3


def test_the_users_own_cuts_and_minimum_win_over_ten_seconds():
    result = cut(captions([4] * 9), [0.9] * 8)
    assert starts(result) == [0, 12, 24]
    assert len(result.recut(min_seconds=0).segments) == 9
    placed = result.recut(split_at=[result.sentences[1].start])
    assert starts(placed)[1] == 4
    assert is_refused(placed)


def test_a_short_recording_stays_whole_and_its_chapter_export_says_so():
    result = cut(captions([5] * 20), [0.01] * 19)
    assert (len(result.segments), result.warnings) == (1, ())
    assert "only one" in export_warnings(result, "chapters")[0]
    assert not export_warnings(result, "json")


def test_a_maximum_cuts_a_long_sentence_between_words_and_ignores_a_silence():
    result = cut(captions([70, 5]), [0.0], max_seconds=30)
    assert all(s.end_time - s.start_time <= 30 and s.text[-1] in " ." for s in result.segments)
    assert len(cut(captions([10] * 4, [0, 500, 0, 0]), [0.0] * 3, max_seconds=560).segments) == 1
    assert "each of one word" in " ".join(cut(captions([70]), [], max_seconds=1).warnings)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"min_seconds": 60}, "needs times"),
        ({"max_seconds": 0}, "from 1 up"),
        ({"min_seconds": float("nan")}, "from 0 up"),
        ({"min_seconds": 90, "max_seconds": 60}, "is above max_seconds"),
    ],
)
def test_bad_limits_in_seconds_are_refused(segmenter, options, message):
    with pytest.raises(InputError, match=message):
        segmenter.segment("The bee hive. The train rail.", **options)


def test_the_command_and_the_api_take_seconds(segmenter_folder, app, tmp_path, capsys):
    (path := tmp_path / "talk.vtt").write_text(captions([5] * 24))
    command = ["segment", str(path), f"--model={segmenter_folder}"]
    capsys.readouterr()
    assert main([*command, "--min-seconds=30", "--max-seconds=30", "--format=json"]) == 0
    printed = json.loads(capsys.readouterr().out)
    assert [segment["start_time"] for segment in printed["segments"]] == [0, 30, 60, 90]

    fields = {"model": segmenter_folder.name, "min_seconds": "30", "max_seconds": "30.0"}
    with path.open("rb") as file:
        assert app.test_client().post("/api/segment", data=fields | {"file": file}).json == printed

    assert main([*command, "--n-segments=2", "--format=chapters"]) == 0
    assert "Video sites need three" in capsys.readouterr().err


def test_a_sign_off_is_no_chapter():
    document = read_document(toys.CASES / "47_short_chapters.srt")
    sure = (0.9,) * len(document.sentences)
    result = Analysis("test", Tuning(0.5), document, sure).cut(CutOptions())
    assert min(end - start for start, end in pairwise([*starts(result), 90])) >= 10
