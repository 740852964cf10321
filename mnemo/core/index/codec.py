"""Named tuples to JSON and back. The cache holds data only, never anything that runs."""

import json
from collections.abc import Callable
from functools import cache
from types import NoneType, UnionType
from typing import Any, TypeVar, cast, get_args, get_origin

T = TypeVar("T")
_Builder = Callable[[Any], Any]

_ENCODER = json.JSONEncoder(separators=(",", ":"), check_circular=False)


def encode(value: object) -> bytes:
    return _ENCODER.encode(value).encode()


def rebuild(kind: type[T], plain: Any) -> T:
    """Return a value that JSON gave back, with its lists turned into the tuples of `kind`."""
    builder = _builder(cast(Any, kind))
    value: T = builder(plain) if builder else plain
    return value


@cache
def _builder(kind: Any) -> _Builder | None:
    """Return a function that turns a JSON value into a `kind`, or None if it is one already."""
    if isinstance(kind, UnionType):
        return _optional_builder(kind)
    if get_origin(kind) is tuple:
        return _tuple_builder(kind)
    if hasattr(kind, "_fields"):
        return _named_tuple_builder(kind)
    return None


def _optional_builder(kind: Any) -> _Builder | None:
    """Return a function that rebuilds an `X | None` from JSON, or None if X needs no rebuilding.

    No other kind of union is cached.
    """
    (present,) = set(get_args(kind)) - {NoneType}
    build_present = _builder(present)
    if build_present is None:
        return None

    def build(value: Any) -> Any:
        if value is None:
            return None
        return build_present(value)

    return build


def _tuple_builder(kind: Any) -> _Builder:
    """Return a function that rebuilds a `tuple[X, ...]` from a JSON list of X."""
    build_item = _builder(get_args(kind)[0])
    if build_item is None:
        return tuple
    return lambda values: tuple(map(build_item, values))


def _named_tuple_builder(kind: Any) -> _Builder:
    """Return a function that rebuilds the named tuple `kind` from the JSON list of its fields."""
    nested = []
    for index, field_type in enumerate(kind.__annotations__.values()):
        if build_field := _builder(field_type):
            nested.append((index, build_field))
    # This is faster than the named tuple's own constructor, which is written in Python.
    new_tuple = tuple.__new__
    if not nested:
        return lambda values: new_tuple(kind, values)

    def build(values: Any) -> Any:
        values = list(values)
        for index, build_field in nested:
            values[index] = build_field(values[index])
        return new_tuple(kind, values)

    return build
