"""Self-critical training (Rennie et al. 2017) of an editing pass, with ROUGE-L as the reward."""

import torch
from torch import Tensor

from textseg_core.nn.softmax import draw
from textseg_core.text.vocabulary import PAD
from textseg_core.writing.recurrent.network import Plan, StoryNetwork
from textseg_core.writing.recurrent.prediction import Memory, Prediction
from textseg_core.writing.recurrent.rollout import roll_out
from textseg_core.writing.subsequence import Reference


def self_critical_losses(
    network: StoryNetwork, plan: Plan, draft: Memory, number: int, references: Tensor
) -> Tensor:  # [sampled words]
    """A sampled story is made likelier by as much as it beats the greedy one, or else less so."""
    sampled, greedy = (
        edited(network, plan, draft, number, references.size(1), sample=sample)
        for sample in (True, False)
    )
    advantages = rewards(sampled, references) - rewards(greedy, references)
    states = network.read_story(sampled, plan, number)
    prediction = network.writer.predict(states, plan.source, draft)
    rows = (sampled != PAD).nonzero()[:, 0]
    return -advantages[rows] * network.words.log_likelihood(prediction, sampled)


def greedy_losses(
    network: StoryNetwork, plan: Plan, draft: Memory, number: int, references: Tensor
) -> Tensor:  # [B]
    """For validation, where the self-critical loss would say nothing about the reward itself."""
    greedy = edited(network, plan, draft, number, references.size(1), sample=False)
    return -rewards(greedy, references)


def edited(
    network: StoryNetwork, plan: Plan, draft: Memory, number: int, max_words: int, *, sample: bool
) -> Tensor:  # [B, T]
    def choose(prediction: Prediction) -> Tensor:
        probabilities = network.words.next_word_probabilities(prediction)
        return draw(probabilities.log()) if sample else probabilities.argmax(1)

    return roll_out(network, plan, choose, max_words, draft, number)


def rewards(stories: Tensor, references: Tensor) -> Tensor:  # [B, T], [B, T'] -> [B]
    ours, theirs = ([row[row != PAD].tolist() for row in each] for each in (stories, references))
    scores = [Reference(wanted).f1(story) for story, wanted in zip(ours, theirs, strict=True)]
    return torch.tensor(scores, device=stories.device)
