"""The values that a document's attributes may have, and text with those filled in."""

import re
from collections.abc import Callable, Iterable

# There are several after an `ifdef`. None stands for one that only the build knows.
Values = tuple[str | None, ...]
NOT_SET: Values = (None,)

REFERENCE = re.compile(r"(?<!\\)\{(\w[\w-]*+(?::[^{}]*+)?)\}")
# Attributes can double each other's values, in number and in length.
_MAX_VALUES = 8
_MAX_LENGTH = 1000
BUILT_IN = {
    "amp": "&",
    "apos": "'",
    "asterisk": "*",
    "blank": "",
    "cpp": "C++",
    "empty": "",
    "nbsp": "\u00a0",
    "outfilesuffix": ".html",
    "plus": "+",
    "sp": " ",
    "vbar": "|",
}


def merged(values: Iterable[str | None]) -> Values:
    """Return the distinct values. If they are too many, the rest count as not known."""
    distinct = tuple(dict.fromkeys(values))
    if len(distinct) > _MAX_VALUES:
        return (*distinct[: _MAX_VALUES - 1], None)
    return distinct


def expanded(text: str, values_of: Callable[[str], Values]) -> Values:
    """Return what a text may be once each `{name}` in it is replaced by a value of that name."""
    if "{" not in text:
        return (text,)
    results: Values = ("",)
    for index, part in enumerate(REFERENCE.split(text)):
        # `split` gives plain text and names in turn.
        endings = values_of(part.lower()) if index % 2 else (part,)
        results = merged(_joined(start, ending) for start in results for ending in endings)
    return results


def _joined(start: str | None, ending: str | None) -> str | None:
    if start is None or ending is None or len(start) + len(ending) > _MAX_LENGTH:
        return None
    return start + ending
