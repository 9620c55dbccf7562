"""Decodes a storyline from the recurrent planner: one keyword a sentence, no two alike."""

import math
from collections.abc import Mapping, Sequence

import torch
from torch import Tensor

from textseg_core.text.vocabulary import START
from textseg_core.writing.recurrent.network import StoryNetwork
from textseg_core.writing.recurrent.output import Lexicon
from textseg_core.writing.recurrent.search import Candidate, Rules, Sampler, SearchStrategy, Step
from textseg_core.writing.storylines import is_new_keyword

# The likeliest storyline is made of words that fit any title, so rarer words get some credit.
_RARITY = 0.6


class Planner:
    """Plans one story's storyline. `given` has the user's keywords, by position."""

    @torch.inference_mode()
    def __init__(
        self,
        network: StoryNetwork,
        lexicon: Lexicon,
        search: SearchStrategy,
        title: list[int],
        given: Mapping[int, int],
    ) -> None:
        self.network, self.lexicon, self.search = network, lexicon, search
        self.title, self.given = title, given
        self.memory = network.encode_title(torch.tensor([title]))
        self.state = network.planner.initial_state(self.memory)

    @torch.inference_mode()
    def storyline(self) -> list[int]:
        """The whole storyline at once, which is the static schema."""
        return self._with_given(self._best(self._static_step, len(self.network.places), []))

    @torch.inference_mode()
    def alternatives(self) -> list[list[int]]:
        """A sample of the static schema's storylines, the same whatever the user's seed."""
        rules = self._rules(len(self.network.places), [])
        sampled = Sampler(1, seed=0).propose(self._static_step, START, self.state, rules)
        return [self._with_given(candidate.ids) for candidate in sampled]

    @torch.inference_mode()
    def keyword(self, chosen: Sequence[int], so_far: Tensor) -> int:
        """The dynamic schema's next keyword, from the writer's state [1, H]. Call it in order."""
        previous, place = torch.tensor([[chosen[-1] if chosen else START]]), len(chosen)
        self.state, probabilities = self._step(previous, self.state, place, so_far[:, None])
        if place in self.given:
            return self.given[place]
        (word,) = self._best(lambda _, s, __: (s, probabilities.expand(len(s), -1)), 1, chosen)
        return word

    def _static_step(self, previous: Tensor, state: Tensor, place: int) -> tuple[Tensor, Tensor]:
        if place - 1 in self.given:
            previous = torch.full_like(previous, self.given[place - 1])
        return self._step(previous, state, place)

    def _with_given(self, storyline: list[int]) -> list[int]:
        return [self.given.get(place, word) for place, word in enumerate(storyline)]

    def _step(
        self, previous: Tensor, state: Tensor, place: int, so_far: Tensor | None = None
    ) -> tuple[Tensor, Tensor]:
        states = self.network.read_storyline(previous, place, state, so_far)
        prediction = self.network.planner.predict(states, self.memory.repeat(len(state)))
        return states[:, 0], self.network.words.next_probabilities(prediction, len(self.lexicon))

    def _rules(self, length: int, chosen: Sequence[int]) -> Rules:
        def allows(ids: list[int], word: int) -> bool:
            keyword, *used = self.lexicon.decode([word, *chosen, *ids, *self.given.values()])
            return is_new_keyword(keyword, used) and self.lexicon.is_fit([word])

        return Rules(allows, lambda ids: len(ids) == length, length)

    def _best(self, step: Step, length: int, chosen: Sequence[int]) -> list[int]:
        def rank(candidate: Candidate) -> tuple[bool, float]:
            # A word's id is its rank by frequency. Title words are favoured by copying already.
            rarity = sum(math.log(word) for word in candidate.ids if word not in self.title)
            on_topic = bool({*chosen, *candidate.ids} & {*self.title})
            return on_topic, candidate.log_probability + _RARITY * rarity

        rules = self._rules(length, chosen)
        return max(self.search.propose(step, START, self.state, rules), key=rank).ids
