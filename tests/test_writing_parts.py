import pytest
import torch

from textseg_core.nn.padding import pad_ids
from textseg_core.nn.softmax import TiedAdaptiveSoftmax
from textseg_core.text.rake import candidate_phrases, word_scores
from textseg_core.text.vocabulary import SPECIALS, UNK, Vocabulary
from textseg_core.writing import metrics
from textseg_core.writing.corpus import StoryRecord, learn_case, plan_stories
from textseg_core.writing.recurrent.network import StoryNetwork
from textseg_core.writing.recurrent.settings import WriterSettings
from textseg_core.writing.storylines import extract_storyline
from textseg_core.writing.tokens import detokenize, tokenize_sentence

VOCABULARY = Vocabulary([*SPECIALS, ".", *"abcdefghijklmno"])


@pytest.fixture
def network():
    torch.manual_seed(0)
    sizes = dict.fromkeys(["embedding_size", "encoder_size", "decoder_size", "planner_size"], 8)
    return StoryNetwork(
        WriterSettings(softmax_cutoffs=(8, 14), sentences=2, **sizes), VOCABULARY
    ).eval()


def predict(network, titles, drafts):
    plan = network.encode_plan(pad_ids(titles, "cpu"), pad_ids([[5, 6]] * len(titles), "cpu"))
    states = network.read_story(pad_ids([[7, 4, 8, 9]] * len(titles), "cpu"), plan)
    return network.writer.predict(states, plan.source, network.encode_draft(pad_ids(drafts, "cpu")))


def test_padding_changes_nothing_but_the_draft_does(network):
    def first_row(titles, drafts):
        return network.words.next_probabilities(predict(network, titles, drafts), 20)[0]

    alone = first_row([[9]], [[7, 4]])
    torch.testing.assert_close(alone, first_row([[9], [9, 10, 11]], [[7, 4], [8, 9, 4, 12, 4]]))
    assert not torch.allclose(alone, first_row([[9]], [[12, 4]]))


def test_training_and_decoding_see_one_distribution(network):
    """Id 20 is an unknown word of the title, which can only be copied."""
    prediction = predict(network, [[9, 20]], [[7, 4]])
    probabilities = network.words.next_probabilities(prediction, 21)[0]
    assert probabilities.sum().item() == pytest.approx(1, abs=1e-5)

    def likelihood(word):
        return network.words.log_likelihood(prediction, torch.tensor([[7, 4, 8, word]]))[-1].exp()

    torch.testing.assert_close(
        torch.stack([likelihood(w) for w in range(1, 21)]), probabilities[1:]
    )
    torch.testing.assert_close(likelihood(21), probabilities[UNK])


def test_sampling_follows_the_adaptive_softmax():
    torch.manual_seed(0)
    softmax, features = TiedAdaptiveSoftmax(9, 4, [3, 6]), torch.randn(1, 4)
    shares = softmax.sample(features.expand(20_000, -1), 1.0).bincount(minlength=9) / 20_000
    torch.testing.assert_close(shares, softmax.log_probs(features)[0].exp(), atol=0.015, rtol=0)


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


def test_story_measures():
    story = ["One two three four", "One two three five"]
    assert metrics.intra_story_repetition([story]) == 50
    assert metrics.inter_story_repetition([story[:1], story[:1]]) == 50
    assert metrics.storyline_use([story], [["five", "six"]]) == 50
    assert metrics.title_use([story, story], ["The Four", "The Six"]) == 50
    assert metrics.bleu([story], [story]) == 100
