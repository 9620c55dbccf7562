"""What the user asks of a writer, checked before any work starts."""

from collections.abc import Mapping, Sequence
from typing import Annotated, Literal

import msgspec

from textseg_core.errors import InputError
from textseg_core.schema import Settings, parse
from textseg_core.writing.storylines import extract_storyline
from textseg_core.writing.tokens import tokenize

MAX_TITLE = 200
MAX_KEYWORD = 40
MAX_SENTENCE = 400
MAX_PASSES = 8
MAX_SEED = 2**32 - 1
MAX_CREATIVITY = 2.0
DEFAULT_CREATIVITY = 0.8

Search = Literal["sample", "beam", "greedy"]


class Brief(Settings, frozen=True):
    title: str
    passes: Annotated[int, msgspec.Meta(ge=0, le=MAX_PASSES)]
    seed: Annotated[int, msgspec.Meta(ge=0, le=MAX_SEED)]
    creativity: Annotated[float, msgspec.Meta(ge=0, le=MAX_CREATIVITY)] | None
    schema: Literal["static", "dynamic"]
    storyline: Sequence[str] | None
    draft: Sequence[str] | None
    locked: Mapping[int, str] | None
    classroom: bool
    search: Search | Annotated[Sequence[Search], msgspec.Meta(min_length=1)]

    @property
    def searches(self) -> list[Search]:
        """One for each draft. The last that was given serves the rest."""
        given = [self.search] if isinstance(self.search, str) else self.search
        return [given[min(number, len(given) - 1)] for number in range(self.passes + 1)]

    @property
    def given(self) -> dict[int, str]:
        """The first draft's sentences that the user wrote, in order."""
        return dict(sorted((dict(enumerate(self.draft or ())) | dict(self.locked or {})).items()))

    @property
    def keywords(self) -> dict[int, str]:
        """The user's storyline, or else as much of one as their sentences settle."""
        if self.storyline:
            return {place: tokenize(keyword)[0] for place, keyword in enumerate(self.storyline)}
        storyline = extract_storyline([tokenize(sentence) for sentence in self.given.values()])
        return dict(zip(self.given, storyline or (), strict=False))

    @property
    def temperature(self) -> float:
        return DEFAULT_CREATIVITY if self.creativity is None else self.creativity


def check_brief(sentences: int, **arguments: object) -> Brief:
    brief = parse(arguments, Brief, "Cannot write this")
    if not brief.title.strip():
        raise InputError("The title is blank. Type a few words, such as “The Lost Kite”.")
    _check_text(brief.title, "The title", MAX_TITLE)
    if brief.storyline is not None:
        _check_storyline(brief.storyline, sentences)
    if brief.draft is not None and len(brief.draft) != sentences:
        raise InputError(f"A draft needs {sentences} sentences, and this has {len(brief.draft)}.")
    for index, sentence in [*enumerate(brief.draft or ()), *(brief.locked or {}).items()]:
        if not 0 <= index < sentences:
            raise InputError(f"Cannot lock sentence {index}. They count from 0 to {sentences - 1}.")
        _check_text(sentence, f"Sentence {index + 1}", MAX_SENTENCE)
    return brief


def _check_text(text: str, what: str, limit: int) -> None:
    if len(text) > limit:
        raise InputError(f"{what} is too long: {len(text):,} characters. Shorten it to {limit}.")
    if not any(map(str.isalnum, text)):
        raise InputError(f"{what} has no words. Type at least one.")


def _check_storyline(storyline: Sequence[str], length: int) -> None:
    if len(storyline) != length:
        raise InputError(
            f"A storyline needs {length} words, one a sentence, and this has {len(storyline)}."
        )
    for index, keyword in enumerate(storyline):
        _check_text(keyword, f"Storyline word {index + 1}", MAX_KEYWORD)
        if len(tokenize(keyword)) != 1:
            raise InputError(f"Storyline entry {keyword!r} is not a single word. Keep one.")
    if len({keyword.strip().lower() for keyword in storyline}) < length:
        raise InputError("The storyline repeats a word. Make them all different.")
