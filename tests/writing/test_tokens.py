import pytest

from textseg_core.writing.corpus.records import StoryRecord, learn_case, plan_stories
from textseg_core.writing.storylines import candidate_phrases, extract_storyline, word_scores
from textseg_core.writing.tokens import detokenize, tokenize_sentence


@pytest.mark.parametrize(
    "sentence",
    [
        "Mr. Lee's dog didn't bark, so I'm sad.",
        "It cost $1,200.50 at 5:30, or 10% more!",
        "Was it well-made?",
    ],
)
def test_detokenizing_undoes_tokenizing(sentence):
    assert detokenize(tokenize_sentence(sentence)) == sentence


def test_lower_case_tokenised_stories_are_restored():
    cased = StoryRecord("x", ["Then Ada and I met the bill.", "Bill paid, said Bill."])
    plain = StoryRecord("ADA 's Day", ["ada did n't run .", "then i slept ."], cased=False)
    first, second = plan_stories([cased, plain], learn_case([cased]), 2)
    assert first.sentences[1][0] == "Bill"
    assert second.title[:2] == ["Ada", "'s"]
    assert second.sentences == [["Ada", "didn't", "run", "."], ["then", "I", "slept", "."]]


def test_rake_scores_degree_over_frequency():
    phrases = candidate_phrases(["red", "kite", "and", "the", "kite", ",", "wind"])
    assert word_scores(phrases) == {"red": 2, "kite": 1.5, "wind": 1}


def test_a_storyline_has_one_new_keyword_a_sentence():
    sentences = [["Ada", "had", "a", "kite", "."], ["the", "kite", "was", "in", "a", "tree", "."]]
    assert extract_storyline([*sentences, ["Ada", "got", "the", "kite", "."]]) == [
        "kite",
        "tree",
        "Ada",
    ]
    assert extract_storyline([["kite", "."], ["Kite", "!"]]) is None
