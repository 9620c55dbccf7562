"""Self-critical training (Rennie et al. 2017) of an editing pass, with ROUGE-L as the reward."""

import torch
from torch import Tensor

from textseg_core.nn.softmax import draw
from textseg_core.text.vocabulary import PAD, START
from textseg_core.writing.metrics import subsequence_f1
from textseg_core.writing.recurrent.network import Plan, StoryNetwork
from textseg_core.writing.recurrent.prediction import Memory


def self_critical_losses(
    network: StoryNetwork, plan: Plan, draft: Memory, number: int, references: Tensor
) -> Tensor:  # [sampled words]
    """A sampled story is made likelier by as much as it beats the greedy one, or else less so."""
    sampled, greedy = (
        roll_out(network, plan, draft, number, references.size(1), sample=sample)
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
    greedy = roll_out(network, plan, draft, number, references.size(1), sample=False)
    return -rewards(greedy, references)


@torch.no_grad()
def roll_out(
    network: StoryNetwork, plan: Plan, draft: Memory, number: int, max_words: int, *, sample: bool
) -> Tensor:  # [B, T]
    word = torch.full_like(draft.ids[:, 0], START)
    ended, length = torch.zeros_like(word), len(network.places)
    state, written = network.begin(plan, number), list[Tensor]()
    while len(written) < max_words and (ended < length).any():
        cues = plan.cues.take_along_dim(ended.clamp(max=length - 1)[:, None, None], dim=1)
        states, state = network.read(word[:, None], cues, state, number)
        prediction = network.writer.predict(states, plan.source, draft)
        probabilities = network.words.next_word_probabilities(prediction)
        word = draw(probabilities.log()) if sample else probabilities.argmax(1)
        written.append(word.masked_fill(ended >= length, PAD))
        ended = ended + torch.isin(word, network.sentence_ends)
    return torch.stack(written, dim=1)


def rewards(stories: Tensor, references: Tensor) -> Tensor:  # [B, T], [B, T'] -> [B]
    ours, theirs = ([row[row != PAD].tolist() for row in each] for each in (stories, references))
    return torch.tensor([*map(subsequence_f1, ours, theirs)], device=stories.device)
