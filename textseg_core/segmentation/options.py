"""The rules for cutting a scored document."""

from collections.abc import Callable, Collection
from dataclasses import dataclass
from numbers import Integral, Real
from typing import TypedDict

from textseg_core.errors import InputError

SizeFunction = Callable[[str], int]


class MoreOptions(TypedDict, total=False):
    """The keyword-only cutting options; see `CutOptions`."""

    min_tokens: int | None
    max_tokens: int | None
    count_tokens: SizeFunction | None
    min_seconds: float | None
    max_seconds: float | None
    headings: bool
    split_at: Collection[int]
    join_at: Collection[int]


@dataclass(frozen=True)
class CutOptions:
    """The options of `Segmenter.segment`, checked.

    Where rules conflict the earlier wins, and the result carries a warning: the maximum,
    `split_at` and `join_at`, whole blocks, `n_segments`, the minimum, headings, the threshold.
    """

    threshold: float | None = None  # by default, worked out from the document
    n_segments: int | None = None
    min_chars: int | None = None
    max_chars: int | None = None
    min_tokens: int | None = None
    max_tokens: int | None = None
    count_tokens: SizeFunction | None = None
    min_seconds: float | None = None  # by default, the ten that a video site asks for
    max_seconds: float | None = None
    headings: bool = True  # False leaves the cuts to the model, and compares them with the author's
    split_at: Collection[int] = ()  # starts of sentences that must begin a segment
    join_at: Collection[int] = ()  # and of those that must not

    def __post_init__(self) -> None:
        if self.threshold is not None and not _within(self.threshold, Real, 0, 1):
            raise InputError(f"threshold must be a number from 0 to 1, not {self.threshold!r}.")
        for name in ("n_segments", "min_chars", "max_chars", "min_tokens", "max_tokens"):
            value, floor = getattr(self, name), 0 if name.startswith("min") else 1
            if value is not None and not _within(value, Integral, floor, 10**12):
                raise InputError(f"{name} must be a whole number from {floor} up, not {value!r}.")
        if (self.min_tokens or self.max_tokens) and not callable(self.count_tokens):
            raise InputError(
                "A limit in tokens needs count_tokens: a function from text to a count."
            )
        for name, floor in (("min_seconds", 0), ("max_seconds", 1)):
            value = getattr(self, name)
            if value is not None and not _within(value, Real, floor, 10**9):
                raise InputError(f"{name} must be a number from {floor} up, not {value!r}.")
        for unit in ("chars", "tokens", "seconds"):
            least, most = getattr(self, f"min_{unit}"), getattr(self, f"max_{unit}")
            if least and most and least > most:
                raise InputError(f"min_{unit} ({least}) is above max_{unit} ({most}). Change one.")
        for name in ("split_at", "join_at"):
            offsets = getattr(self, name)
            if not isinstance(offsets, Collection) or not all(
                _within(offset, Integral, 0, 10**12) for offset in offsets
            ):
                raise InputError(f"{name} must be a list of offsets, not {offsets!r:.60}.")
        if both := set(self.split_at) & set(self.join_at):
            raise InputError(f"Offset {min(both)} is in both split_at and join_at. Remove one.")

    def tokens(self, text: str) -> int:
        """What `count_tokens` makes of a text, checked."""
        count = self.count_tokens(text) if self.count_tokens else 0
        if not _within(count, Real, 0, 10**12):
            raise InputError(
                f"count_tokens must return a number from 0 up, not {count!r:.60}. "
                "For a tokeniser, give lambda text: len(tokenizer.encode(text))."
            )
        return count


def _within(value: float, kind: type, least: float, most: float) -> bool:
    return isinstance(value, kind) and not isinstance(value, bool) and least <= value <= most
