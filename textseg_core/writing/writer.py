"""`Writer`: the public interface of writing."""

import inspect
import textwrap
from collections import deque
from collections.abc import Callable, Generator
from functools import wraps
from pathlib import Path
from typing import Concatenate, ParamSpec, Protocol, TypeVar

from textseg_core.errors import CheckpointError
from textseg_core.models.checkpoints import Checkpoint
from textseg_core.writing.classroom import unfit_words
from textseg_core.writing.options import OPTIONS, Capabilities, WriteOptions
from textseg_core.writing.results import Event, Story
from textseg_core.writing.storylines import mentions

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")


class Pipeline(Protocol):
    """One architecture's way to plan, draft and edit."""

    def write(self, options: WriteOptions, story: Story) -> Generator[Event, None, Story]:
        """Fill in `story` and return it, yielding every event but the last."""


def _takes(
    declaration: Callable[Arguments, WriteOptions],
) -> Callable[
    [Callable[["Writer", WriteOptions], Result]], Callable[Concatenate["Writer", Arguments], Result]
]:
    """Let callers pass the options as arguments, which `help` and type checkers then show."""

    def decorate(
        method: Callable[["Writer", WriteOptions], Result],
    ) -> Callable[Concatenate["Writer", Arguments], Result]:
        @wraps(method)
        def call(self: "Writer", /, *args: Arguments.args, **kwargs: Arguments.kwargs) -> Result:
            return method(self, declaration(*args, **kwargs))

        signature = inspect.signature(method)
        listed = [signature.parameters["self"], *inspect.signature(declaration).parameters.values()]
        bare = [each.replace(annotation=each.empty) for each in listed]
        vars(call)["__signature__"] = signature.replace(parameters=bare)
        lines = (f"{option.name}: {option.description}" for option in OPTIONS)
        wrapped = (textwrap.fill(line, 88, subsequent_indent="    ") for line in lines)
        call.__doc__ = "\n".join([f"{inspect.getdoc(method)}\n", *wrapped])
        return call

    return decorate


class Writer:
    """Plans, drafts and edits a story from its title.

        story = Writer.load("story-rnn").write("The Lost Kite")
        print(story.storyline, story.final)

    One instance can serve many threads.
    """

    def __init__(self, checkpoint: Checkpoint) -> None:
        """Build a writer from an open checkpoint. Most callers want `Writer.load`."""
        self.name = checkpoint.config.name
        self._pipeline = _load_pipeline(checkpoint)
        self._capabilities = Capabilities(checkpoint)

    @classmethod
    def load(cls, model: str | Path = "story") -> "Writer":
        """Load "story", "story-rnn" or "abstract-rnn", or a checkpoint by its folder.

        "story" downloads its pretrained base at first use. Raises `InputError` if the model is
        unknown or damaged, or if the download fails.
        """
        return cls(Checkpoint.open(model, "writing"))

    @_takes(WriteOptions)
    def write(self, options: WriteOptions) -> Story:
        """Plan a storyline, write a first draft, edit it, and return every step as a `Story`.

        The same arguments give the same story on one machine. Bad ones raise `InputError`.
        """
        return deque(self._events(self._capabilities.check(options)), maxlen=1)[0].story

    @_takes(WriteOptions)
    def stream(self, options: WriteOptions) -> Generator[Event, None, None]:
        """As `write`, but yield an `Event` with the story so far after each step.

        Bad arguments raise `InputError` at once. Closing the generator stops the work.
        """
        return self._events(self._capabilities.check(options))

    def plan(self, title: str, seed: int = 0, creativity: float | None = None) -> tuple[str, ...]:
        """Only the storyline that `write` would follow with these arguments."""
        for event in self.stream(title, 0, seed, creativity):
            if len(event.story.storyline) == self._capabilities.keywords:
                break
        return event.story.storyline

    def _events(self, options: WriteOptions) -> Generator[Event, None, None]:
        story = Story(self.name, options.title, options.seed)
        if options.classroom:
            typed = [options.title, *(options.storyline or ()), *options.given.values()]
            story = story.with_warning(
                "The model will not write {}, which may be unfit for a class. Turn the classroom "
                "filter off to allow it.",
                unfit_words("\n".join(typed)),
            )
        story = yield from self._pipeline.write(options, story)
        unused = [keyword for keyword in story.storyline if not mentions(story.final, keyword)]
        story = story.with_warning("The final story does not use {} from the storyline.", unused)
        yield Event("done", story)


def _load_pipeline(checkpoint: Checkpoint) -> Pipeline:
    """The imports wait until here, because they bring torch."""
    match checkpoint.config.architecture:
        case "recurrent":
            from textseg_core.writing.recurrent.pipeline import RecurrentPipeline

            return RecurrentPipeline(checkpoint)
        case "adapted":
            from textseg_core.writing.adapted.pipeline import AdaptedPipeline

            return AdaptedPipeline(checkpoint)
        case unknown:
            raise CheckpointError(f"The checkpoint's architecture, {unknown!r}, is unknown.")
