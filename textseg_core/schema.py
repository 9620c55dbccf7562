"""Typed, checked settings, for whatever arrives as TOML or JSON."""

from typing import Annotated, TypeVar

import msgspec

from textseg_core.errors import InputError

Positive = Annotated[int, msgspec.Meta(gt=0)]
NonNegative = Annotated[float, msgspec.Meta(ge=0)]
Share = Annotated[float, msgspec.Meta(ge=0, le=1)]

T = TypeVar("T")


class Settings(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """A misspelt key is an error, never a silent default."""


def parse(value: object, schema: type[T], source: str, *, from_strings: bool = False) -> T:
    try:
        return msgspec.convert(value, schema, strict=not from_strings)
    except msgspec.ValidationError as error:
        raise InputError(f"{source}: {error}") from None
