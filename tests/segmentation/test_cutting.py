"""The decoder, against exhaustive search and on any text."""

import math
from itertools import combinations, pairwise
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.support.strategies import any_text
from textseg_core import InputError
from textseg_core.documents.assembly import from_sentences
from textseg_core.documents.reading import from_text
from textseg_core.segmentation.kinds import Tuning
from textseg_core.segmentation.options import CutOptions
from textseg_core.segmentation.results import Analysis


def scored(document, probabilities=None):
    if probabilities is None:
        random = Random(0)
        probabilities = [random.random() for _ in document.sentences[1:]]
    return Analysis("test", Tuning(0.5), document, (*probabilities, 1.0)[: len(document.sentences)])


def texts(text, probabilities=None, **options):
    return [
        s.text for s in scored(from_text(text), probabilities).cut(CutOptions(**options)).segments
    ]


@pytest.mark.parametrize("seed", range(300))
def test_the_cuts_are_the_most_probable_that_fit(seed):
    random = Random(seed)
    count = random.randint(2, 9)
    document = from_sentences(["x" * random.randint(1, 9) for _ in range(count)])
    # Few distinct values, so that ties are common.
    probabilities = [random.choice([0.1, 0.3, 0.3, 0.7, 0.9]) for _ in range(count - 1)]
    least, most = random.randint(0, 14), random.randint(14, 40)
    wanted = random.choice([None, random.randint(1, count)])
    logit = {
        s.end: math.log(p / (1 - p))
        for s, p in zip(document.sentences, probabilities, strict=False)
    }

    def sizes(cuts):
        return [b - a for a, b in pairwise([0, *cuts, len(document.text)])]

    def rank(cuts):
        miss = abs(len(cuts) + 1 - wanted) if wanted else 0
        return -miss, min(sizes(cuts)) >= least, sum(logit[cut] for cut in cuts)

    every = (cuts for n in range(count) for cuts in combinations(logit, n))
    best = max(rank(cuts) for cuts in every if max(sizes(cuts)) <= most)
    result = scored(document, probabilities).cut(CutOptions(None, wanted, least, most))
    cuts = [segment.start for segment in result.segments[1:]]
    assert max(sizes(cuts)) <= most
    assert rank(cuts)[:2] == best[:2]
    if best[1]:
        assert rank(cuts)[2] == pytest.approx(best[2], abs=1e-4)
    assert bool(result.warnings) == (best[:2] != (0, True))


COUNTERS = [
    lambda text: len(text.split()) + 2,
    lambda text: len(text) // 4,
    lambda text: len(text.encode()),
]
sometimes = st.none() | st.integers(1, 60)


@given(
    any_text,
    st.floats(0, 1),
    sometimes,
    sometimes,
    sometimes,
    st.none() | st.integers(4, 30),
    st.sampled_from(COUNTERS),
    st.booleans(),
)
def test_any_text_and_settings(text, threshold, n, least, most, tokens, count, headings):
    if least and most and least > most:
        least, most = most, least
    options = CutOptions(threshold, n, least, most, None, tokens, count, headings=headings)
    result = scored(from_text(text)).cut(options)
    whole = text if text.strip() else ""
    assert "".join(segment.text for segment in result.segments) == whole
    assert "".join(text[s.start : s.end] for s in result.sentences) == whole
    for sentence in result.sentences:
        segment = result.segments[sentence.segment]
        assert segment.start <= sentence.start < sentence.end <= segment.end
    warned = " ".join(result.warnings)
    for segment in result.segments:
        assert segment.text == text[segment.start : segment.end]
        assert len(segment.text) <= (most or math.inf)
        assert count(segment.text) <= (tokens or math.inf)
        assert len(segment.text) >= (least or 0) or "min_chars" in warned
        assert len(result.segments) == (n or len(result.segments)) or "You asked for" in warned


@pytest.mark.parametrize("count", COUNTERS)
def test_token_limits_hold_at_both_ends(count):
    text = " ".join(f"Sentence number {n} is here." for n in range(60))
    least, most = count(text) // 9, count(text) // 4
    sizes = [count(t) for t in texts(text, min_tokens=least, max_tokens=most, count_tokens=count)]
    assert least <= min(sizes) <= max(sizes) <= most


def test_a_probability_equal_to_the_threshold_cuts():
    assert texts("One. Two. Three.", [0.3, 0.299999], threshold=0.3) == ["One. ", "Two. Three."]


def test_a_long_sentence_is_cut_at_clauses_then_words_then_letters():
    assert texts("Aaa bbb, ccc ddd eee", max_chars=13) == ["Aaa bbb, ", "ccc ddd eee"]
    assert texts("Aaaa bbbb cccc", max_chars=9) == ["Aaaa ", "bbbb cccc"]
    assert texts("Abcdef", max_chars=3) == ["Abc", "def"]


STRUCTURED = "# A\n\nOne. Two.\n\n- x. Y.\n- z\n\n# B\n## C\n\nThree.\n"


@pytest.mark.parametrize(
    ("options", "firsts"),
    [
        ({"threshold": 1}, ["# A", "# B"]),
        ({"threshold": 1, "headings": False}, ["# A"]),
        ({"threshold": 0}, ["# A", "Two", "- x", "# B"]),
        ({"n_segments": 99}, ["# A", "Two", "- x", "# B"]),
        ({"n_segments": 1}, ["# A"]),
        ({"threshold": 1, "min_chars": 25}, ["# A"]),
        ({"n_segments": 1, "max_chars": 30}, ["# A", "# B"]),
        ({"threshold": 1, "join_at": [29], "split_at": [24]}, ["# A", "- z"]),
    ],
)
def test_the_earlier_rule_wins(options, firsts):
    assert [text[:3] for text in texts(STRUCTURED, [0.2] * 7, **options)] == firsts


def test_ignoring_headings_compares_the_cuts_with_them():
    analysis = scored(from_text(STRUCTURED), [0, 0.9, 0, 0, 0.9, 0, 0])
    agreement = analysis.cut(CutOptions(headings=False)).agreement
    assert (agreement.headings, agreement.matched, agreement.f1) == ((29,), 1, 66.7)
    assert analysis.cut(CutOptions()).agreement is None


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"threshold": 1.5}, "threshold"),
        ({"threshold": math.nan}, "threshold"),
        ({"n_segments": 0}, "n_segments"),
        ({"n_segments": True}, "n_segments"),
        ({"max_chars": 2.5}, "max_chars"),
        ({"min_chars": 9, "max_chars": 8}, "above max_chars"),
        ({"max_tokens": 5}, "count_tokens"),
        ({"max_tokens": 1, "count_tokens": COUNTERS[0]}, "too small"),
        ({"split_at": [2]}, "offset 2"),
        ({"split_at": [5], "join_at": [5]}, "both"),
    ],
)
def test_bad_settings_are_named(options, message):
    with pytest.raises(InputError, match=message):
        texts("One. Two.", **options)
