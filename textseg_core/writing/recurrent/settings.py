"""The `[model]` table of a recurrent writer."""

from typing import Annotated, Literal

import msgspec

from textseg_core.schema import Positive, Settings, Share


class WriterSettings(Settings, frozen=True):
    vocabulary_size: Positive = 12_000
    softmax_cutoffs: tuple[Positive, ...] = (1_000, 4_000)
    genre: Literal["story", "abstract"] = "story"
    sentences: Positive = 5
    sentence_words: Positive = 22  # the most that it writes
    embedding_size: Positive = 256
    encoder_size: Positive = 128
    decoder_size: Positive = 512
    planner_size: Positive = 256
    dropout: Share = 0.15
    planner_dropout: Share = 0.3
    planning: Literal["static", "dynamic", "none"] = "static"
    self_attention: bool = False  # between two recurrent layers, in the encoders of title and plan
    # A decoder for each editing pass; later passes reuse the last. With none, all share the first.
    editors: Annotated[tuple[Literal["gru", "transformer"], ...], msgspec.Meta(max_length=8)] = ()
    attention_heads: Positive = 4

    def __post_init__(self) -> None:
        widths = {"2 * encoder_size": 2 * self.encoder_size} if self.self_attention else {}
        widths |= {"decoder_size": self.decoder_size} if "transformer" in self.editors else {}
        for name, width in widths.items():
            if width % self.attention_heads:
                raise ValueError(f"attention_heads must divide {name}, which is {width}")
