import pytest
import torch

from textseg_core.text.vocabulary import SPECIALS, UNK, Vocabulary
from textseg_core.writing.recurrent.network import RecurrentSettings, StoryNetwork, pad_ids
from textseg_core.writing.recurrent.output import TiedAdaptiveSoftmax

VOCABULARY = Vocabulary([*SPECIALS, ".", *"abcdefghijklmno"])


@pytest.fixture
def network():
    torch.manual_seed(0)
    sizes = dict.fromkeys(["embedding_size", "encoder_size", "decoder_size", "planner_size"], 8)
    return StoryNetwork(
        RecurrentSettings(softmax_cutoffs=(8, 14), sentences=2, **sizes), VOCABULARY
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
