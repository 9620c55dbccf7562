"""What a writer gives back."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from difflib import SequenceMatcher
from typing import Any, Literal, NamedTuple

from textseg_core.schema import PYTHON_ONLY, to_plain

_WORD = re.compile(r"\s*(?:[\w'’-]+|\S)")


@dataclass(frozen=True)
class Edit:
    """An editing pass's attempt on one weak sentence.

    It sampled `rewrites` sentences to mend the `fault` in those from `sentence` to `through`,
    counted from 0. The scores are the whole story's, before and with the best rewrite, and higher
    is better. `kept` says whether that rewrite went into the draft.
    """

    sentence: int
    through: int
    fault: str
    rewrites: int
    score_before: float
    score_after: float
    kept: bool

    def __str__(self) -> str:
        outcome = "rewritten" if self.kept else "left as it was"
        onward = f" to {self.through + 1}" if self.through > self.sentence else ""
        return (
            f"Sentence {self.sentence + 1} ({self.fault}){onward}: {outcome}. The story scored "
            f"{self.score_before:.2f}, and {self.score_after:.2f} with the best of "
            f"{self.rewrites} rewrites."
        )


@dataclass(frozen=True)
class Draft:
    """The story's `sentences` after one pass.

    `changed` has the indices of those that differ from the draft before. A writer with a critic
    also lists the `edits` that it tried.
    """

    sentences: tuple[str, ...]
    changed: tuple[int, ...] = ()
    edits: tuple[Edit, ...] = ()

    def to_dict(self) -> dict[str, Any]:
        """The draft as lists and dicts, ready for JSON."""
        return to_plain(self)


@dataclass(frozen=True)
class Glance:
    """A recurrent writer's attention while it wrote one `word`.

    `on_source` has a weight for each source word. In an editing pass, `draft_word` is the word of
    the previous draft with the most weight, `on_draft` is that weight, and `kept` is the share of
    the draft's context that the revision gate let through.
    """

    word: str
    on_source: tuple[float, ...]
    draft_word: str | None = None
    on_draft: float | None = None
    kept: float | None = None


@dataclass(frozen=True)
class Attention:
    """A recurrent writer's attention over one draft, with a `Glance` for each written word.

    `source` has the storyline's words, if the network attends to them, and then the title's.
    """

    source: tuple[str, ...]
    glances: tuple[Glance, ...]


@dataclass(frozen=True)
class Story:
    """What a `model` wrote for a `title` and `seed`.

    `storyline` has a keyword for each sentence. `drafts` has the first draft and one more for each
    editing pass, and `final` is the last one's text. `warnings` names the words that the model
    does not know, and those of the storyline or title that the story lacks.
    """

    model: str
    title: str
    seed: int
    storyline: tuple[str, ...] = ()
    warnings: tuple[str, ...] = ()
    drafts: tuple[Draft, ...] = ()
    final: str = field(init=False, repr=False)
    # For each draft of a recurrent writer. It is many times the story's size, so it is not saved.
    attention: tuple[Attention, ...] = field(default=(), repr=False, metadata=PYTHON_ONLY)

    def __post_init__(self) -> None:
        object.__setattr__(
            self, "final", " ".join(self.drafts[-1].sentences if self.drafts else ())
        )

    def with_draft(
        self, number: int, sentences: Sequence[str], edits: Sequence[Edit] = ()
    ) -> "Story":
        """A copy whose last draft has these sentences and the index `number`."""
        earlier = self.drafts[:number]
        pairs = zip(earlier[-1].sentences if earlier else (), sentences, strict=False)
        changed = tuple(place for place, (old, new) in enumerate(pairs) if old != new)
        return replace(self, drafts=(*earlier, Draft(tuple(sentences), changed, tuple(edits))))

    def with_warning(self, message: str, words: Sequence[str]) -> "Story":
        """A copy with `message` as a warning, `words` replacing its `{}`. No words, no warning."""
        warning = message.format(", ".join(f"“{word}”" for word in words))
        return replace(self, warnings=(*self.warnings, warning)) if words else self

    def to_dict(self) -> dict[str, Any]:
        """The story as lists and dicts, ready for JSON, without its `attention`."""
        return to_plain(self)


@dataclass(frozen=True)
class Event:
    """A step in the writing, with the `story` so far, whose last draft may be unfinished.

    `kind` says what is new: more of the "storyline", a "sentence", a finished "draft", or "done".
    """

    kind: Literal["storyline", "sentence", "draft", "done"]
    story: Story


class Change(NamedTuple):
    """A run of words that an edit kept, removed or added."""

    kind: Literal["kept", "removed", "added"]
    text: str


def word_changes(before: str, after: str) -> list[Change]:
    """The kept and added parts join to give `after`; the kept and removed ones, `before`."""
    old, new = _WORD.findall(" " + before), _WORD.findall(" " + after)
    changes = []
    for tag, a, b, c, d in SequenceMatcher(None, old, new, autojunk=False).get_opcodes():
        if tag == "equal":
            changes.append(Change("kept", "".join(old[a:b])))
        else:
            changes += [Change("removed", "".join(old[a:b])), Change("added", "".join(new[c:d]))]
    return [change for change in changes if change.text]
