"""Settings for each kind of text."""

import json
from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.support import toys
from textseg_core import InputError, Segmenter
from textseg_core.cli import main
from textseg_core.documents.reading import from_text
from textseg_core.segmentation import metrics
from textseg_core.segmentation.kinds import Tuning, _peak_scores, read, threshold_for
from textseg_core.segmentation.network.inference import Prediction
from textseg_core.segmentation.options import CutOptions
from textseg_core.segmentation.results import Analysis
from textseg_core.segmentation.task.tuning import THRESHOLDS, ScoredDocument, pk_by_threshold, tune
from webapp import create_app

TEXT = "The bee hive honey. " * 6 + "The train rail track. " * 6
SENTENCES = st.lists(st.tuples(st.floats(0, 1), st.integers(1, 30), st.booleans()), min_size=2)


def short_record(random):
    """Its segments are much shorter than those that the model learnt from."""
    sentences = [s for each in toys.topic_record(random)["sections"] for s in each["sentences"]]
    return {"sections": [{"sentences": [sentence]} for sentence in sentences]}


@pytest.fixture(scope="module")
def tuned_folder(tmp_path_factory, segmenter_folder):
    data = tmp_path_factory.mktemp("kinds")
    toys.write_corpus(data / "topics", toys.topic_record, 20)
    (toys.write_corpus(data / "chat", short_record, 0) / "train.jsonl").unlink()
    config = toys.SEGMENTER + "[objective.kinds]\ndialogue = ['chat']\n"
    config += "[[data]]\nname = 'topics'\n[[data]]\nname = 'chat'\n"
    assert toys.train(config, data, data / "tuned", "--init", str(segmenter_folder)) == 0
    return data / "tuned"


def test_for_a_fixed_threshold_a_peak_takes_in_the_gaps_in_reach_each_once():
    probabilities, lengths = (
        np.array([0.1, 0.5, 0.2, 0.4, 0.1, 0.3, 1]),
        np.array([5, 5, 5, 5, 5, 9, 1]),
    )
    expected = [0.1, 1 - 0.9 * 0.5 * 0.8, 0.2, 1 - 0.6 * 0.9, 0.1, 0.3, 1]
    assert read(probabilities, lengths, Tuning(0.5, 5)).scores == pytest.approx(expected)


@given(SENTENCES, st.integers(0, 100))
def test_gathering_never_lowers_a_probability(sentences, reach):
    probabilities, lengths, _ = map(np.array, zip(*sentences, strict=True))
    merged = read(probabilities, lengths, Tuning(0.5, reach)).scores
    assert (probabilities - 1e-12 <= merged).all()
    assert (merged <= 1).all()
    assert merged[-1] == probabilities[-1]


@given(st.lists(SENTENCES, min_size=1, max_size=3))
def test_pk_by_threshold_is_pk(documents):
    gold = [[sentence[2] for sentence in document] for document in documents]
    probabilities = [np.array([sentence[0] for sentence in document]) for document in documents]
    expected = [
        metrics.score(gold, [each >= threshold for each in probabilities])["pk"]
        for threshold in THRESHOLDS[::20]
    ]
    assert pk_by_threshold(gold, probabilities)[::20] == pytest.approx(expected)


@given(SENTENCES, st.integers(0, 100))
def test_gathering_keeps_the_probabilities_and_every_sure_boundary(sentences, reach):
    probabilities, lengths, _ = map(np.array, zip(*sentences, strict=True))
    shown, scores = read(probabilities, lengths, Tuning(0.7, reach, 1.0, gathers=True))
    assert shown.tolist() == probabilities.tolist()
    assert ((scores >= 0) & (scores <= 1)).all()
    assert (scores[probabilities >= 0.7] >= 0.7).all()


def test_a_boundary_that_is_spread_thin_is_one_cut_and_beats_a_lone_spike():
    probabilities = np.zeros(100)
    probabilities[[5, 48, 49, 50, 54]] = 0.3, 0.15, 0.2, 0.15, 0.25
    lengths, tuning = np.full(100, 10), Tuning(0.7, 160, 1.0, gathers=True)
    gathered = _peak_scores(probabilities[:-1], lengths, tuning)
    assert np.flatnonzero(gathered > 0.01).tolist() == [5, 49]
    assert gathered[49] == pytest.approx(0.44)
    scores = read(probabilities, lengths, tuning).scores
    assert np.flatnonzero(scores > 0.02).tolist() == [5, 49]
    assert scores[49] > 0.44 > scores[5]


def test_a_weak_cut_is_made_where_a_boundary_is_due_and_not_in_a_quiet_stretch():
    probabilities = np.zeros(120)
    probabilities[[10, 30, 60]], probabilities[80:100] = (0.9, 0.32, 0.9), 0.05
    probabilities[90] = 0.25
    scores = read(probabilities, np.full(120, 10), Tuning(0.5, cut_share=1.0)).scores
    assert np.flatnonzero(scores >= 0.3).tolist() == [10, 60, 90]


def test_a_stretch_that_has_its_cut_favours_no_second_one():
    probabilities = np.zeros(120)
    probabilities[[60, 61]] = 0.8, 0.28
    scores = read(probabilities, np.full(120, 10), Tuning(0.5, cut_share=1.0)).scores
    assert scores[61] == pytest.approx(0.28, abs=0.01)


@given(st.lists(st.floats(0, 1), min_size=11, max_size=11), st.booleans())
def test_a_result_shows_whatever_its_threshold_met(gaps, gathers):
    tuning = Tuning(0.5, cut_share=1.0, least=0.05, most=0.3, gathers=gathers)
    reading = read(np.append(gaps, 1), np.full(12, 4), tuning)
    shown, scores = (tuple(each.round(6).tolist()) for each in reading)
    result = Analysis("test", tuning, from_text(TEXT), shown, scores=scores).cut(CutOptions())
    for sentence, following in pairwise(result.sentences):
        is_met = (sentence.score or sentence.probability) >= result.threshold
        assert is_met == (sentence.segment != following.segment)


@pytest.mark.parametrize(
    ("expected", "placed", "threshold"),
    [(9, 0, 0.2), (4, 0, 0.3), (9, 1, 0.3), (2, 0, 0.5), (1, 0, 0.75), (2, 3, 0.75), (20, 0, 0.1)],
)
def test_a_documents_threshold_makes_the_cuts_that_the_model_expects(expected, placed, threshold):
    tuning = Tuning(0.5, cut_share=1.0, least=0.1)
    assert threshold_for(tuning, expected, [0.3, 0.01, 0.9, 0.2], placed) == threshold


@pytest.mark.parametrize(("expected", "cuts"), [(2, 4), (9, 9), (36, 18), (0.9, 0)])
def test_the_count_leans_to_what_is_usual_for_the_length(expected, cuts):
    scores = np.linspace(0, 0.4, 400)
    threshold = threshold_for(Tuning(0.5, cut_share=1.0), expected, [*scores])
    assert (scores >= threshold).sum() == cuts


def test_a_likely_boundary_is_cut_past_the_count_unless_there_are_headings_or_one_topic():
    tuning, scores = Tuning(0.5, cut_share=1.0, most=0.3), [0.45, 0.4, 0.35]
    assert threshold_for(tuning, 1.4, scores) == 0.3
    assert threshold_for(tuning, 1.4, scores, placed=2) == 0.75
    assert threshold_for(tuning, 0.9, scores) == 0.75


def test_prose_is_cut_once_beside_a_stray_paragraph_unless_the_user_says_how_often():
    probabilities = np.array([0, 0, 0, 0.38, 0.35, 0, 0, 0, 0, 0.33, 0.28, 1])
    tuning = Tuning(0.5, cut_share=1.0, most=0.3, gathers=True)
    shown, scores = map(tuple, read(probabilities, np.full(12, 4), tuning))
    result = Analysis("test", tuning, from_text(TEXT), shown, scores=scores).cut(CutOptions())

    def last_sentences(result):
        return [i for i, (a, b) in enumerate(pairwise(result.sentences)) if a.segment != b.segment]

    assert last_sentences(result) == [3, 9]
    assert last_sentences(result.recut(threshold=0.34)) == [3, 4]
    assert last_sentences(result.recut(n_segments=3)) == [3, 4]
    assert result.recut(threshold=0.34).recut() == result
    assert last_sentences(result.analysis.cut(CutOptions(0.29), by_score=True)) == [3, 9]


@pytest.mark.parametrize(
    ("votes", "sentences", "is_speech", "has_paragraphs", "kind"),
    [
        ([0.9, 0.02, 0.08, 0, 0], 50, False, True, "article"),
        ([0.9, 0.02, 0.08, 0, 0], 50, False, False, "podcast"),
        ([0.9, 0.02, 0.08, 0, 0], 12, False, False, "article"),
        ([0.999, 0.001, 0, 0, 0], 50, False, False, "article"),
        ([0.999, 0.001, 0, 0, 0], 12, True, True, "lecture"),
        ([0, 0, 0, 0, 0], 50, False, False, "article"),
    ],
)
def test_a_long_unbroken_text_is_speech_unless_the_network_is_sure(
    votes, sentences, is_speech, has_paragraphs, kind
):
    assert Prediction(np.ones(sentences), np.array(votes)).kind(is_speech, has_paragraphs) == kind


def test_headings_count_among_the_expected_cuts_unless_they_are_ignored():
    document = from_text("One is here. Two is here.\n\n# Next\n\nThree is here. Four is here.")
    analysis = Analysis("test", Tuning(0.5, cut_share=1.0), document, (0.45, 0.44, 0.0, 0.43, 1.0))
    assert [s.reason for s in analysis.cut(CutOptions()).segments] == ["start", "heading"]
    ignored = analysis.cut(CutOptions(headings=False))
    assert (ignored.threshold, ignored.segments[1].text[:3]) == (0.45, "Two")


def test_tuning_cuts_more_freely_where_the_model_expects_too_few():
    probabilities, boundaries = np.zeros(200), [gap % 20 == 19 for gap in range(199)]
    probabilities[19:-1:20] = np.linspace(0.2, 0.28, 9)
    shy = ScoredDocument(boundaries, probabilities, np.full(200, 10))
    sure = shy._replace(probabilities=probabilities.astype(bool).astype(float))
    assert tune("article", [[shy]]).cut_share > tune("article", [[sure]]).cut_share == 1


def test_a_kind_has_its_own_default_everywhere(tuned_folder, tmp_path, capsys):
    segmenter = Segmenter.load(tuned_folder)
    result = segmenter.segment(TEXT, kind="dialogue")
    assert (result.kind, segmenter.segment(TEXT).kind) == ("dialogue", "article")
    assert result.analysis.tuning.cut_share >= 1
    assert result.recut() == result == segmenter.segment_batch([TEXT], kind="dialogue")[0]
    assert segmenter.segment(TEXT, 0.9, kind="dialogue").threshold == 0.9

    (path := tmp_path / "chat.txt").write_text(TEXT)
    capsys.readouterr()
    main(["segment", str(path), f"--model={tuned_folder}", "--kind=dialogue", "--format=json"])
    assert json.loads(capsys.readouterr().out) == result.to_dict()

    settings = {"TESTING": True, "MODEL_FOLDERS": [tuned_folder], "WTF_CSRF_ENABLED": False}
    client = create_app(settings).test_client()
    body = {"text": TEXT, "model": "tuned", "kind": "dialogue"}
    assert client.post("/api/segment", json=body).json["threshold"] == result.threshold
    assert f">{result.threshold:.2f}</output>" in client.post("/segment", data=body).text
    assert client.post("/api/segment", json=body | {"kind": "poem"}).status_code == 400


def test_an_untuned_kind_is_a_warning_and_an_unknown_one_an_error(segmenter):
    assert "no settings for a lecture" in segmenter.segment(TEXT, kind="lecture").warnings[-1]
    with pytest.raises(InputError, match="one of article, lecture, podcast, meeting, dialogue"):
        segmenter.segment(TEXT, kind="poem")


def test_evaluate_refuses_a_kind_that_the_model_has_no_settings_for(tuned_folder, topics, capsys):
    command = ["evaluate", str(tuned_folder), "--data", str(topics), "--kind"]
    assert (main([*command, "dialogue"]), main([*command, "lecture"])) == (0, 1)
    assert "Choose article, dialogue" in capsys.readouterr().err


@pytest.mark.parametrize("line", ["meeting = ['misspelt']", "article = []"])
def test_a_slip_in_the_kinds_is_an_error(topics, tmp_path, capsys, line):
    assert toys.train(f"{toys.SEGMENTER}[objective.kinds]\n{line}", topics, tmp_path / "out") == 1
    assert "kinds" in capsys.readouterr().err


def test_fine_tuning_drops_a_fixed_threshold_that_it_cannot_choose_again(
    tuned_folder, topics, tmp_path, capsys
):
    stated = toys.SEGMENTER + "[model.kinds.lecture]\nthreshold = 0.125"
    assert toys.train(stated, topics, tmp_path / "stated", "--init", str(tuned_folder)) == 0
    assert Segmenter.load(tmp_path / "stated").segment(TEXT, kind="lecture").threshold == 0.125

    assert toys.train(toys.SEGMENTER, topics, tmp_path / "out", "--init", f"{tmp_path}/stated") == 0
    assert "settings for lecture are left out" in capsys.readouterr().out
    result = Segmenter.load(tmp_path / "out").segment(TEXT, kind="lecture")
    assert "no settings for a lecture" in result.warnings[-1]


def test_no_cut_falls_midway_between_two_likely_gaps():
    probabilities = np.full(30, 0.01)
    probabilities[[10, 14]] = 0.5
    scores = read(probabilities, np.full(30, 10), Tuning(0.7, 20, 1.0, gathers=True)).scores
    assert np.flatnonzero(scores > 0.3).tolist() == [10, 14]
