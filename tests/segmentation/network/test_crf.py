import itertools

import pytest
import torch

from textseg_core.nn.encoders import length_mask
from textseg_core.segmentation.network.crf import CRF
from textseg_core.segmentation.network.heads import CRFHead


def every_path(emissions, transitions):
    """All label sequences of one chain, and their probabilities."""
    steps, labels = emissions.shape
    paths = torch.tensor([*itertools.product(range(labels), repeat=steps)])
    emitted = emissions[torch.arange(steps), paths].sum(1)
    return paths, (emitted + transitions[paths[:, :-1], paths[:, 1:]].sum(1)).softmax(0)


@pytest.mark.parametrize(("labels", "lengths"), [(2, [9, 1, 4, 8]), (3, [2, 5]), (2, [1])])
def test_likelihood_gradient_and_marginals_match_brute_force(labels, lengths):
    torch.manual_seed(0)
    crf, mask = CRF(labels), length_mask(torch.tensor(lengths), max(lengths))
    torch.nn.init.normal_(crf.transitions)
    emissions = torch.randn(*mask.shape, labels, requires_grad=True)
    gold = torch.randint(labels, mask.shape)
    likelihoods = crf.log_likelihood(emissions, gold, mask)
    marginals = crf.log_marginals(emissions, mask).exp()

    expected = []
    for row, length in enumerate(lengths):
        paths, probabilities = every_path(emissions[row, :length], crf.transitions)
        expected.append(probabilities[(paths == gold[row, :length]).all(1)].log())
        summed = (torch.eye(labels)[paths] * probabilities[:, None, None]).sum(0)
        torch.testing.assert_close(marginals[row, :length], summed)
    torch.testing.assert_close(likelihoods, torch.cat(expected))
    inputs = emissions, crf.transitions
    torch.testing.assert_close(
        torch.autograd.grad(likelihoods.sum(), inputs),
        torch.autograd.grad(torch.cat(expected).sum(), inputs),
    )


def test_the_head_gives_marginals_and_the_sequences_loss():
    torch.manual_seed(0)
    head, states = CRFHead(3), torch.randn(1, 5, 3)
    torch.nn.init.normal_(head.crf.transitions, std=2)
    gaps, gold = length_mask(torch.tensor([4]), 5), torch.tensor([False, True, True, False])
    emissions = torch.stack([torch.zeros(4), head.scores(states)[gaps]], dim=1)
    paths, probabilities = every_path(emissions, head.crf.transitions)
    torch.testing.assert_close(head(states, gaps)[gaps].sigmoid(), probabilities @ paths.float())
    (probability,) = probabilities[(paths == gold).all(1)]
    torch.testing.assert_close(head.loss(states, gaps, gold), -probability.log() / 4)


def test_a_long_chain_of_strong_scores_keeps_its_precision():
    torch.manual_seed(0)
    emissions = 10 * torch.randn(1, 400, 2)
    marginals = CRF(2).log_marginals(emissions, torch.ones(1, 400, dtype=torch.bool))
    torch.testing.assert_close(marginals.exp(), emissions.softmax(-1), atol=1e-3, rtol=0)
