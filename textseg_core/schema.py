"""Typed records at the edges: checked settings coming in, and plain results going out."""

import dataclasses
from functools import cache
from typing import Annotated, Any, TypeVar

import msgspec

from textseg_core.errors import InputError

Positive = Annotated[int, msgspec.Meta(gt=0)]
NonNegative = Annotated[float, msgspec.Meta(ge=0)]
Share = Annotated[float, msgspec.Meta(ge=0, le=1)]

# The metadata of a result's field that is for Python alone, and so not in `to_dict` or the API.
PYTHON_ONLY = {"python_only": True}

T = TypeVar("T")


class Settings(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """A misspelt key is an error, never a silent default."""


def parse(value: object, schema: type[T], source: str, *, from_strings: bool = False) -> T:
    """Check `value` against `schema`. An error's message starts with `source`."""
    try:
        return msgspec.convert(value, schema, strict=not from_strings)
    except msgspec.ValidationError as error:
        raise InputError(f"{source}: {error}") from None


def exported_fields(result: Any) -> list[dataclasses.Field[Any]]:
    """The fields of a dataclass that `to_plain` gives."""
    return [each for each in dataclasses.fields(result) if each.metadata != PYTHON_ONLY]


def to_plain(value: Any) -> Any:
    """A result as JSON would give it back, without the fields that are None."""
    if isinstance(value, tuple):
        return [*map(to_plain, value)]
    if not (names := _exported_names(value.__class__)):
        return value
    # Nearly every field is a number or a string, and a call for each would double the time.
    return {
        name: each if isinstance(each, (int, float, str)) else to_plain(each)
        for name in names
        if (each := getattr(value, name)) is not None
    }


@cache
def _exported_names(result: type) -> list[str]:
    return (
        [each.name for each in exported_fields(result)] if dataclasses.is_dataclass(result) else []
    )
