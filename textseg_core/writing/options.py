"""A writer's options, declared once for Python, the command line, the page and the API."""

import re
from collections.abc import Mapping, Sequence
from itertools import pairwise
from typing import Annotated, Any, Literal, NamedTuple, cast

import msgspec
from msgspec import Meta, inspect

from textseg_core.documents.sentences import SENTENCE_END, sentence_starts
from textseg_core.errors import InputError
from textseg_core.models.checkpoints import Checkpoint
from textseg_core.schema import Settings, parse
from textseg_core.writing.storylines import extract_storyline
from textseg_core.writing.tokens import tokenize

# The first four limits count characters.
MAX_TITLE = 200
MAX_KEYWORD = 40
MAX_SENTENCE = 400
MAX_DRAFT = 5_000
MAX_PASSES = 8
MAX_SEED = 2**32 - 1
MAX_CREATIVITY = 2.0
DEFAULT_CREATIVITY = 0.8

Search = Literal["sample", "beam", "greedy"]

_FINISHED = re.compile(rf"{SENTENCE_END}$")


def _about(label: str, description: str) -> Meta:
    return Meta(title=label, description=description)


class WriteOptions(Settings, frozen=True):
    """What a writer is asked for. `Writer.write` takes these fields as its arguments."""

    title: Annotated[str, _about("Title", f"The story's title, up to {MAX_TITLE} characters.")]
    passes: Annotated[
        int,
        Meta(ge=0, le=MAX_PASSES),
        _about("Editing passes", f"Editing passes after the first draft, from 0 to {MAX_PASSES}."),
    ] = 2
    seed: Annotated[
        int, Meta(ge=0, le=MAX_SEED), _about("Seed", "Another seed gives another story.")
    ] = 0
    creativity: Annotated[
        Annotated[float, Meta(ge=0, le=MAX_CREATIVITY)] | None,
        _about(
            f"Creativity, 0 to {MAX_CREATIVITY:g}",
            f"The sampling temperature, from 0 to {MAX_CREATIVITY:g}. "
            f"If it is not given, it is {DEFAULT_CREATIVITY}.",
        ),
    ] = None
    schema: Annotated[
        Literal["static", "dynamic"],
        _about(
            "Planning",
            "static plans the whole storyline first, and dynamic a word before each sentence.",
        ),
    ] = "static"
    storyline: Annotated[
        Sequence[str] | None, _about("Storyline", "Your own keywords, one for each sentence.")
    ] = None
    draft: Annotated[
        Sequence[str] | None, _about("Your draft", "Your own sentences, as the first draft.")
    ] = None
    locked: Annotated[
        Mapping[int, str] | None,
        _about("Lock", "Sentences that stand as typed in every draft, by their index from 0."),
    ] = None
    classroom: Annotated[
        bool,
        _about("Keep it fit for a classroom", "Write no word that is unfit for a class."),
    ] = True
    search: Annotated[
        Search | Annotated[Sequence[Search], Meta(min_length=1)],
        _about(
            "Search, for recurrent models",
            "For a recurrent model: sample, beam or greedy, or a list with one for each draft.",
        ),
    ] = "sample"

    @property
    def searches(self) -> list[Search]:
        """The search for each draft. The last one given is used for the remaining drafts."""
        given = [self.search] if isinstance(self.search, str) else self.search
        return [given[min(number, len(given) - 1)] for number in range(self.passes + 1)]

    @property
    def given(self) -> dict[int, str]:
        """The first draft's sentences that the user wrote, in order."""
        return dict(sorted((dict(enumerate(self.draft or ())) | dict(self.locked or {})).items()))

    @property
    def keywords(self) -> dict[int, str]:
        """The user's storyline by position, or else a keyword from each sentence they wrote."""
        if self.storyline:
            return {place: tokenize(keyword)[0] for place, keyword in enumerate(self.storyline)}
        storyline = extract_storyline([tokenize(sentence) for sentence in self.given.values()])
        return dict(zip(self.given, storyline or (), strict=False))

    @property
    def temperature(self) -> float:
        """`creativity`, or its default."""
        return DEFAULT_CREATIVITY if self.creativity is None else self.creativity


class Option(NamedTuple):
    """A field of `WriteOptions`, as a flag, a form's field or a docstring needs it."""

    name: str
    label: str
    description: str
    default: Any  # None if it has none
    type: inspect.Type  # with its limits or choices; of a union, the first member


def _describe(field: inspect.Field) -> Option:
    assert isinstance(field.type, inspect.Metadata), f"{field.name} needs a label"
    about, type = field.type.extra_json_schema or {}, field.type.type
    return Option(
        field.name,
        about["title"],
        about["description"],
        None if field.required else field.default,
        type.types[0] if isinstance(type, inspect.UnionType) else type,
    )


OPTIONS = tuple(map(_describe, cast(inspect.StructType, inspect.type_info(WriteOptions)).fields))


def _check_options(options: WriteOptions, sentences: int) -> WriteOptions:
    # A struct's constructor checks no type or limit.
    options = parse(msgspec.structs.asdict(options), WriteOptions, "Cannot write this")
    if not options.title.strip():
        raise InputError("The title is blank. Type a few words, such as “The Lost Kite”.")
    _check_text(options.title, "The title", MAX_TITLE)
    if options.storyline is not None:
        _check_storyline(options.storyline, sentences)
    if options.draft is not None and len(options.draft) != sentences:
        raise InputError(f"A draft needs {sentences} sentences, and this has {len(options.draft)}.")
    for index, sentence in [*enumerate(options.draft or ()), *(options.locked or {}).items()]:
        if not 0 <= index < sentences:
            raise InputError(f"Cannot lock sentence {index}. They count from 0 to {sentences - 1}.")
        _check_text(sentence, f"Sentence {index + 1}", MAX_SENTENCE)
    return options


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


class _Settings(msgspec.Struct):
    """The keys of any writer's `[model]` table that decide what it can be asked for."""

    sentences: int = 5
    planning: str = "static"


class Capabilities:
    """What a writer can do, read from its config, so that a bad request starts no download."""

    def __init__(self, checkpoint: Checkpoint) -> None:
        settings = checkpoint.settings(_Settings)
        self.name, self.sentences = checkpoint.config.name, settings.sentences
        self.keywords = 0 if settings.planning == "none" else settings.sentences
        self._recurrent = checkpoint.config.architecture == "recurrent"
        self._dynamic = settings.planning == "dynamic" or not self._recurrent

    def check(self, options: WriteOptions) -> WriteOptions:
        """A checked copy of the options. Raises `InputError` if this writer cannot take them."""
        options = _check_options(options, self.sentences)
        if not self.keywords and (options.storyline or options.schema == "dynamic"):
            raise InputError(f"{self.name} writes with no plan. Give no storyline or schema.")
        if options.schema == "dynamic" and not self._dynamic:
            raise InputError(
                f"{self.name} plans the whole storyline first. Choose the static schema."
            )
        if {*options.searches} != {"sample"} and not self._recurrent:
            raise InputError(
                f"{self.name} only samples. For beam or greedy search, choose a recurrent model, "
                "such as story-rnn."
            )
        return options


def split_draft(text: str, length: int) -> list[str]:
    """Read one sentence a line, or running text, which may be wrapped."""
    lines = [" ".join(line.split()) for line in text.splitlines() if line.strip()]
    if len(lines) == length and all(map(_FINISHED.search, lines)):
        return lines
    running = " ".join(lines)
    bounds = pairwise([*sentence_starts(running), len(running)])
    sentences = [running[start:end].strip() for start, end in bounds]
    if len(sentences) == length or any(len(sentence_starts(line)) > 1 for line in lines):
        return sentences
    return lines
