"""The planner and the story model, joined by one embedding table.

B batch, T target length, S source length, D draft length, K sentences in a story,
E embedding size, H decoder size, P planner size. A pass's `number` is 0 for the first draft.
"""

from typing import NamedTuple, cast

import torch
from torch import Tensor, nn

from textseg_core.nn.decoders import Decoder, GRUDecoder, TransformerDecoder
from textseg_core.text.vocabulary import PAD, START, Vocabulary
from textseg_core.writing.recurrent.prediction import Memory, Words
from textseg_core.writing.recurrent.seq2seq import Seq2Seq, WritingEditingNetwork
from textseg_core.writing.recurrent.settings import WriterSettings
from textseg_core.writing.tokens import SENTENCE_ENDS


class Plan(NamedTuple):
    """A title and storyline, encoded once for all passes."""

    source: Memory
    storyline: Tensor  # [B, K], padding where there is no keyword
    cues: Tensor  # [B, K, E]: each sentence's place and keyword, added to the decoder's input

    def rows(self, index: Tensor | slice) -> "Plan":
        return Plan(self.source.rows(index), self.storyline[index], self.cues[index])


class StoryNetwork(nn.Module):
    sentence_ends: Tensor

    def __init__(self, settings: WriterSettings, vocabulary: Vocabulary) -> None:
        super().__init__()
        size, self.planning = settings.embedding_size, settings.planning
        self.sentence_words = settings.sentence_words
        self.words = Words(len(vocabulary), size, settings.softmax_cutoffs)
        self.places = nn.Parameter(torch.randn(settings.sentences, size) / 2)
        if self.planning != "none":
            self.keyword_cue = nn.Linear(size, size, bias=False)
            self.planner = Seq2Seq(settings, settings.planner_size, settings.planner_dropout)
        if self.planning == "dynamic":
            self.story_cue = nn.Linear(settings.decoder_size, size)
        self.writer = WritingEditingNetwork(settings)
        self.editors = nn.ModuleList(
            GRUDecoder(size, settings.decoder_size)
            if kind == "gru"
            else TransformerDecoder(size, settings.decoder_size, settings.attention_heads)
            for kind in settings.editors
        )
        ends = vocabulary.encode(mark for mark in SENTENCE_ENDS if mark in vocabulary)
        self.register_buffer("sentence_ends", torch.tensor(ends), persistent=False)

    def encode_title(self, title: Tensor) -> Memory:  # [B, S]
        return self.planner.encode(title, self.words.embed(title))

    def read_storyline(
        self,
        previous: Tensor,  # [B, T]
        place: int,  # of the keyword that follows the first of these
        state: Tensor,  # [B, P]
        so_far: Tensor | None = None,  # [B, T, H], the writer's state before each sentence
    ) -> Tensor:  # [B, T, P]
        vectors = self.words.embed(previous) + self.places[place : place + previous.size(1)]
        if so_far is not None:
            vectors = vectors + self.story_cue(so_far)
        return self.planner.decoder.read(self.planner.dropout(vectors), state)[0]

    def encode_plan(self, title: Tensor, storyline: Tensor) -> Plan:  # [B, S], [B, K]
        ids, vectors = title, self.words.embed(title)
        # In the dynamic schema later keywords are still to come, so they reach it as cues alone.
        if self.planning == "static":
            # The storyline goes first, so that all the padding is at the end.
            ids = torch.cat([storyline, title], dim=1)
            vectors = torch.cat([self.words.embed(storyline) + self.places, vectors], dim=1)
        return Plan(self.writer.encode(ids, vectors), storyline, self.cues(storyline))

    def cues(self, storyline: Tensor) -> Tensor:  # [B, K] -> [B, K, E]
        if self.planning == "none":
            return self.places.expand(len(storyline), -1, -1)
        return self.keyword_cue(self.words.embed(storyline)) + self.places

    def encode_draft(self, draft: Tensor) -> Memory:  # [B, D]
        return self.writer.encode_draft(
            draft, self.words.embed(draft) + self.places[self.sentence_index(draft)]
        )

    def begin(self, plan: Plan, number: int = 0) -> Tensor:
        return self._decoder(number).begin(self.writer.initial_state(plan.source))

    def read(
        self, previous: Tensor, cues: Tensor, state: Tensor, number: int = 0
    ) -> tuple[Tensor, Tensor]:
        """The outputs [B, T, H] and new state after the words [B, T], under cues [B, T or 1, E]."""
        vectors = self.writer.dropout(self.words.embed(previous) + cues)
        return self._decoder(number).read(vectors, state)

    def read_story(self, story: Tensor, plan: Plan, number: int = 0) -> Tensor:
        """The outputs [B, T, H] that predict each word of `story` [B, T]."""
        cues = plan.cues.take_along_dim(self.sentence_index(story)[..., None], dim=1)
        return self.read(shift_right(story), cues, self.begin(plan, number), number)[0]

    def sentence_index(self, story: Tensor) -> Tensor:  # [B, T] -> [B, T]
        ended = torch.isin(shift_right(story, PAD), self.sentence_ends).cumsum(1)
        return ended.clamp(max=len(self.places) - 1)

    def _decoder(self, number: int) -> Decoder:
        if not (number and self.editors):
            return self.writer.decoder
        return cast(Decoder, self.editors[min(number, len(self.editors)) - 1])


def shift_right(ids: Tensor, first: int = START) -> Tensor:  # [B, T] -> [B, T]
    return nn.functional.pad(ids[:, :-1], (1, 0), value=first)
