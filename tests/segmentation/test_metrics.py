from random import Random

import numpy as np
import pytest
import segeval

from textseg_core.segmentation import metrics
from textseg_core.segmentation.corpus.labelled import Ends, label
from textseg_core.segmentation.records import Record, Section


def test_the_scoring_protocol():
    sections = [
        Section(["Lead."], level=1),
        Section(["A.", "***LIST***.", "B ***formula***."], "One", paragraph_starts=[0, 2]),
        Section([], "Two"),
        Section(["C."], "Two a", level=3),
        Section(["D."], "Two b", level=3),
    ]
    document = label(Record(sections=sections))
    assert document.sentences == ["A.", "B .", "C.", "D."]
    assert document.ends == [Ends.PARAGRAPH, Ends.SECTION, Ends.SUBSECTION, Ends.SECTION]
    assert document.boundaries == [False, True, False]


@pytest.mark.parametrize("seed", range(30))
def test_pk_and_windowdiff_agree_with_segeval(seed):
    random = Random(seed)
    gold, guess = ([random.random() < 0.2 for _ in range(40)] for _ in range(2))
    masses = [np.diff([0, *np.flatnonzero(b) + 1, 41]).tolist() for b in (guess, gold)]
    scores, k = metrics.score([gold], [guess]), metrics.window_size(gold)
    assert scores["pk"] == pytest.approx(100 * float(segeval.pk(*masses, window_size=k)))
    assert scores["windowdiff"] == pytest.approx(
        100 * float(segeval.window_diff(*masses, window_size=k))
    )


def test_scores_pool_documents_and_round_half_windows_up():
    assert metrics.window_size([False] * 4) == 3
    assert metrics.window_size([True]) == 2
    scores = metrics.score([[True], [False, True, False]], [[True], [True, False, False]])
    assert scores == {"pk": 50, "windowdiff": 50, "f1": 50, "near_f1": 100, "right_count": 100}


def test_calibration_counts_only_gaps_given_at_least_a_fifth():
    gold = [[True, True, False], [False, False, True, True]]
    given = [[0.19, 0.2, 0.28], [0.01, 0.9, 1.0, 0.95]]
    bins = metrics.reliability(gold, given)
    np.testing.assert_allclose(bins, [(2, 0.24, 0.5), (3, 0.95, 2 / 3)])
    expected = 100 * (2 * 0.26 + 3 * (0.95 - 2 / 3)) / 5
    assert metrics.calibration(gold, given) == {"calibration_error": pytest.approx(expected)}
    assert metrics.calibration([[True]], [[0.1]]) == {}


@pytest.mark.parametrize(
    ("cuts", "near_f1", "right_count"),
    [([3, 12], 100, 100), ([2, 13], 0, 100), ([4, 5, 6], 40, 100), ([], 0, 0), ([7, 8], 100, 100)],
)
def test_a_near_cut_claims_one_boundary(cuts, near_f1, right_count):
    gold, guess = ([gap in places for gap in range(20)] for places in ([5, 10], cuts))
    scores = metrics.score([gold], [guess])
    assert (scores["near_f1"], scores["right_count"]) == (near_f1, right_count)
