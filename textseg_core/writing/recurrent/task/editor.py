"""How editing passes are trained: the drafts that they read, and their reward."""

from collections.abc import Sequence
from itertools import accumulate, chain

import torch
from torch import Tensor

from textseg_core.text.vocabulary import PAD
from textseg_core.writing.recurrent.network import Plan, StoryNetwork, pad_ids
from textseg_core.writing.recurrent.output import Memory, Prediction, draw
from textseg_core.writing.recurrent.search import roll_out
from textseg_core.writing.tokens import lcs_f1


@torch.no_grad()
def teacher_forced(network: StoryNetwork, prediction: Prediction, story: Tensor) -> Tensor:
    """The drafts of Wang et al. [B, T]: the likeliest word after each prefix of the reference."""
    real = story != PAD
    features, generate, copy = (part[real][:, None] for part in prediction[:3])
    each = Prediction(features, generate, copy, prediction.copy_ids[real.nonzero()[:, 0]])
    return story.masked_scatter(real, network.words.next_word_probabilities(each).argmax(1))


@torch.no_grad()
def partly_rewritten(
    network: StoryNetwork,
    references: Sequence[Sequence[list[int]]],
    plan: Plan,
    states: Tensor,  # [B, T, H], the first pass's on the references
    share: float,
    temperature: float,
    max_words: int,
) -> Tensor:  # [B, D]
    """The references, with a share of their sentences replaced by free-running ones.

    A teacher-forced draft is unlike any that the editor meets when writing. A wholly free-running
    one says nothing about the reference, and the editor learns to ignore it.
    """
    drafts, device = [list(sentences) for sentences in references], states.device
    chosen = torch.rand(len(drafts), len(network.places)) < share
    rows, places = chosen.nonzero().to(device).unbind(1)
    if len(rows):
        starts = [[0, *accumulate(map(len, draft))] for draft in drafts]
        state = states[rows, pad_ids(starts, device)[rows, places]]  # [N, H]
        source, cues = plan.source.rows(rows), plan.cues[rows, places, None]
        sampled = []
        for _ in range(max_words):
            prediction = network.writer.predict(state[:, None], source)
            sampled.append(network.words.sample_next(prediction, temperature))
            _, state = network.read(sampled[-1][:, None], cues, state)
        ends = set(network.sentence_ends.tolist())
        sentences = torch.stack(sampled, dim=1).tolist()
        for row, place, ids in zip(rows.tolist(), places.tolist(), sentences, strict=True):
            if length := next((n for n, word in enumerate(ids, 1) if word in ends), 0):
                drafts[row][place] = [word for word in ids[:length] if word != PAD]
    return pad_ids([list(chain.from_iterable(draft)) for draft in drafts], device)


def self_critical_losses(
    network: StoryNetwork, plan: Plan, draft: Memory, number: int, references: Tensor
) -> Tensor:  # [sampled words]
    """Self-critical training (Rennie et al. 2017), with ROUGE-L as the reward.

    A sampled story is made likelier by as much as it beats the greedy one, or else less likely.
    """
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
    """The stories that an editing pass makes of the drafts, sampled or greedy."""

    def choose(prediction: Prediction) -> Tensor:
        probabilities = network.words.next_word_probabilities(prediction)
        return draw(probabilities.log()) if sample else probabilities.argmax(1)

    return roll_out(network, plan, choose, max_words, draft, number)


def rewards(stories: Tensor, references: Tensor) -> Tensor:  # [B, T], [B, T'] -> [B]
    """Each story's ROUGE-L against its reference, from 0 to 1."""
    ours, theirs = ([row[row != PAD].tolist() for row in each] for each in (stories, references))
    scores = [lcs_f1(story, wanted) for story, wanted in zip(ours, theirs, strict=True)]
    return torch.tensor(scores, device=stories.device)
