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
    """`plain`, as JSON gave it back, with its tuples restored."""
    builder = _builder(cast(Any, kind))
    value: T = builder(plain) if builder else plain
    return value


@cache
def _builder(kind: Any) -> _Builder | None:
    """None where the JSON value is right as it is."""
    if isinstance(kind, UnionType):
        (present,) = (member for member in get_args(kind) if member is not NoneType)
        inner = _builder(present)
        return inner and (lambda value: None if value is None else inner(value))
    if get_origin(kind) is tuple:
        item = _builder(get_args(kind)[0])
        return (lambda values: tuple(map(item, values))) if item else tuple
    if not hasattr(kind, "_fields"):
        return None
    builders = map(_builder, kind.__annotations__.values())
    nested = [(index, builder) for index, builder in enumerate(builders) if builder]
    new = tuple.__new__

    def build(values: Any) -> Any:
        values = list(values)
        for index, builder in nested:
            values[index] = builder(values[index])
        return new(kind, values)

    return build if nested else (lambda values: new(kind, values))
