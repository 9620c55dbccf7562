"""How much a story shares with the model's other stories for its title.

Choosing by it is minimum Bayes risk decoding (Kumar and Byrne 2004), with ROUGE-L as the gain.
Likelihood alone favours short, empty sentences.
"""

import re
from collections.abc import Iterable
from functools import partial
from itertools import cycle, islice
from statistics import fmean

import torch

from textseg_core.text.vocabulary import SPECIALS
from textseg_core.writing.recurrent.lexicon import Lexicon
from textseg_core.writing.recurrent.network import StoryNetwork
from textseg_core.writing.recurrent.rollout import roll_out
from textseg_core.writing.subsequence import Reference

_STORIES = 32
_TEMPERATURE = 0.9
# Each story has its own people. Agreeing on these would change a story's "I" to the others' "she".
_PERSONAL = re.compile("i|me|my|we|us|our|he|him|his|she|her|they|them|their")


class Consensus:
    """The stories are sampled from `storylines` in turn, the same whatever the user's seed."""

    @torch.inference_mode()
    def __init__(
        self, network: StoryNetwork, lexicon: Lexicon, title: list[int], storylines: list[list[int]]
    ) -> None:
        self._lexicon = lexicon
        each = [*islice(cycle(storylines), _STORIES)]
        plans = network.encode_plan(torch.tensor([title] * _STORIES), torch.tensor(each))
        generator = torch.Generator().manual_seed(0)
        choose = partial(network.words.sample_next, temperature=_TEMPERATURE, generator=generator)
        stories = roll_out(network, plans, choose, len(network.places) * network.sentence_words)
        self._others = [Reference(self._words(story)) for story in stories.tolist()]

    def agreement(self, story: Iterable[int]) -> float:
        words = self._words(story)
        return fmean(other.f1(words) for other in self._others)

    def _words(self, story: Iterable[int]) -> list[str]:
        tokens = self._lexicon.decode(word for word in story if word >= len(SPECIALS))
        return [w for w in map(str.lower, tokens) if w.isalnum() and not _PERSONAL.fullmatch(w)]
