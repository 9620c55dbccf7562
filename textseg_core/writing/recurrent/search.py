"""Finds word sequences: by sampling or beam search under hard rules, or by a free rollout."""

from collections.abc import Callable
from dataclasses import dataclass, field
from itertools import islice
from typing import NamedTuple, Protocol

import torch
from torch import Tensor

from textseg_core.errors import InputError
from textseg_core.text.vocabulary import PAD, SPECIALS, START
from textseg_core.writing.recurrent.network import Plan, StoryNetwork
from textseg_core.writing.recurrent.output import Memory, Prediction, draw

CANDIDATES = 16

# From the last words [B, 1], the decoder's states [B, ...] and the position: new states, and the
# next word's probabilities [B, V].
Step = Callable[[Tensor, Tensor, int], tuple[Tensor, Tensor]]

_TOP_WORDS = 30


@dataclass
class Candidate:
    """A word sequence that a search has found, or is extending."""

    ids: list[int] = field(default_factory=list)
    log_probability: float = 0.0
    finished: bool = False


class Rules(NamedTuple):
    """What a search must obey, and when a sequence is finished."""

    allows: Callable[[list[int], int], bool]  # the words so far, and the next
    finishes: Callable[[list[int]], bool]
    max_length: int


class SearchStrategy(Protocol):
    """Sampling or beam search."""

    def propose(self, step: Step, first: int, state: Tensor, rules: Rules) -> list[Candidate]:
        """Sequences that follow the word `first` from `state` [1, ...]. There is at least one."""


def out_of_words() -> InputError:
    return InputError("The model knows too few words to write without repeating itself.")


class Sampler:
    """Top-k sampling, with its own random generator so that other threads cannot affect it."""

    def __init__(self, temperature: float, seed: int) -> None:
        self.temperature = max(temperature, 1e-3)
        self.generator = torch.Generator().manual_seed(seed)

    def propose(self, step: Step, first: int, state: Tensor, rules: Rules) -> list[Candidate]:
        """`CANDIDATES` independent samples."""
        candidates = live = [Candidate() for _ in range(CANDIDATES)]
        previous = torch.full((CANDIDATES, 1), first)
        state = state.expand(CANDIDATES, *state.shape[1:])
        for position in range(rules.max_length):
            state, probabilities = step(previous, state, position)
            self._extend(live, probabilities, rules)
            rows = [row for row, candidate in enumerate(live) if not candidate.finished]
            if not rows:
                break
            live, state = [live[row] for row in rows], state[rows]
            previous = torch.tensor([candidate.ids[-1:] for candidate in live])
        return candidates

    def _extend(self, live: list[Candidate], probabilities: Tensor, rules: Rules) -> None:
        """Add one allowed word to each candidate. A word that a rule forbids is drawn again."""
        probabilities = probabilities + 1e-12
        probabilities[:, : len(SPECIALS)] = 0
        waiting = list(range(len(live)))
        while waiting:
            top = probabilities[waiting].topk(min(_TOP_WORDS, probabilities.size(1)))
            if not top.values[:, 0].all():
                raise out_of_words()
            logs = top.values.log()
            picks = draw(logs / self.temperature, self.generator)[:, None]
            words, scores = (
                values.gather(1, picks)[:, 0].tolist() for values in (top.indices, logs)
            )
            refused = []
            for row, word, score in zip(waiting, words, scores, strict=True):
                candidate = live[row]
                if rules.allows(candidate.ids, word):
                    candidate.ids.append(word)
                    candidate.log_probability += score
                    candidate.finished = rules.finishes(candidate.ids)
                else:
                    probabilities[row, word] = 0
                    refused.append(row)
            waiting = refused


class Beam:
    """Beam search. A width of one is greedy decoding."""

    def __init__(self, width: int) -> None:
        self.width = width

    def propose(self, step: Step, first: int, state: Tensor, rules: Rules) -> list[Candidate]:
        """The likeliest sequences found, the finished ones first."""
        finished: list[Candidate] = []
        live, previous = [Candidate()], torch.tensor([[first]])
        for position in range(rules.max_length):
            state, probabilities = step(previous, state, position)
            grown = self._extend(live, probabilities, rules, self.width - len(finished))
            finished += [candidate for _, candidate in grown if candidate.finished]
            live = [candidate for _, candidate in grown if not candidate.finished]
            if not live:
                break
            state = state[[row for row, candidate in grown if not candidate.finished]]
            previous = torch.tensor([candidate.ids[-1:] for candidate in live])
        if not (finished or live):
            raise out_of_words()
        return finished + live

    def _extend(
        self, live: list[Candidate], probabilities: Tensor, rules: Rules, room: int
    ) -> list[tuple[int, Candidate]]:
        """The likeliest allowed continuations, each with the row that it continues."""
        logs = (probabilities[:, len(SPECIALS) :] + 1e-12).log()
        totals = logs + torch.tensor([[candidate.log_probability] for candidate in live])
        # Sorting every word of every row would take longer than the network's step.
        for count in (min(8 * room, totals.numel()), totals.numel()):
            options = (divmod(int(i), totals.size(1)) for i in totals.flatten().topk(count).indices)
            allowed = (o for o in options if rules.allows(live[o[0]].ids, o[1] + len(SPECIALS)))
            if len(best := [*islice(allowed, room)]) == room:
                break
        grown = []
        for row, column in best:
            ids = [*live[row].ids, column + len(SPECIALS)]
            grown.append((row, Candidate(ids, float(totals[row, column]), rules.finishes(ids))))
        return grown


@torch.no_grad()
def roll_out(
    network: StoryNetwork,
    plan: Plan,
    choose: Callable[[Prediction], Tensor],  # each row's next word, [B]
    max_words: int,
    draft: Memory | None = None,
    number: int = 0,
) -> Tensor:  # [B, T]
    """Write a batch of whole stories, with no search and no rules."""
    word = torch.full_like(plan.storyline[:, 0], START)
    ended, length = torch.zeros_like(word), len(network.places)
    state, written = network.begin(plan, number), list[Tensor]()
    while len(written) < max_words and (ended < length).any():
        cues = plan.cues.take_along_dim(ended.clamp(max=length - 1)[:, None, None], dim=1)
        states, state = network.read(word[:, None], cues, state, number)
        word = choose(network.writer.predict(states, plan.source, draft))
        written.append(word.masked_fill(ended >= length, PAD))
        ended = ended + torch.isin(word, network.sentence_ends)
    return torch.stack(written, dim=1)
