"""Where a record or value stands in a JSON file."""

import json
import re
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from mnemo.core.model.text import ByteOffsets

_SEPARATORS = re.compile(r"[\s,:]+")


class _Member(NamedTuple):
    """A pair of an object, or an item of a list."""

    # Its key or, in a list, its value; and where that is written.
    name: Any
    start: int
    end: int
    value_start: int


class Locator:
    """Finds key paths in valid JSON. In a list, a step is a string that the list holds."""

    def __init__(self, utf8: bytes) -> None:
        self._text = utf8.decode()
        self._offsets = ByteOffsets(self._text)
        self._members: dict[int, dict[str, _Member]] = {}

    def span(self, pointer: Sequence[str]) -> tuple[int, int]:
        """Return the byte span at which a path of keys ends in the JSON, to point a finding at.

        If a key is missing, it is the span of the last one found, or (0, 0) if there is none.
        """
        deepest = _Member(name="", start=0, end=0, value_start=self._skip_separators(0))
        for step in pointer:
            members = self._members_by_name(deepest.value_start)
            if step not in members:
                break
            deepest = members[step]
        return self._offsets(deepest.start), self._offsets(deepest.end)

    def strings(self, table: str, depth: int) -> Iterator[tuple[list[Any], int, int]]:
        """Yield each string value at most `depth` levels below the top-level key `table`.

        Each comes as the keys or list items that lead to it, and its start and end in bytes.
        """
        for member in self._scan(self._skip_separators(0)):
            if member.name == table:
                yield from self._strings([], member.value_start, depth)

    def _strings(
        self, steps: list[Any], position: int, depth: int
    ) -> Iterator[tuple[list[Any], int, int]]:
        """Yield each string at most `depth` levels inside the JSON value at `position`.

        Each comes as its path, which starts with `steps`, and its byte span without the quotes.
        """
        if self._text[position] == '"':
            _, end = json.JSONDecoder().raw_decode(self._text, position)
            yield steps, self._offsets(position + 1), self._offsets(end - 1)
        elif depth:
            for member in self._scan(position):
                yield from self._strings([*steps, member.name], member.value_start, depth - 1)

    def _members_by_name(self, position: int) -> dict[str, _Member]:
        """Index the JSON object or list at `position`, to look up one step of a key path.

        An object's members go by their keys, and a list's by their string value or `file` field.
        """
        if position not in self._members:
            members = {}
            for member in map(self._named_by_file, self._scan(position)):
                if type(member.name) is str:
                    members[member.name] = member
            self._members[position] = members
        return self._members[position]

    def _scan(self, position: int) -> Iterator[_Member]:
        """Yield the name and offsets of each member of the JSON object or list at `position`.

        The name is an object's key, or a list's item itself. Any other value has no members.
        """
        text, decode = self._text, json.JSONDecoder().raw_decode
        opener = text[position : position + 1]
        if opener not in ("{", "["):
            return
        position = self._skip_separators(position + 1)
        while text[position] not in "}]":
            name, end = decode(text, position)
            if opener == "{":
                value_start = self._skip_separators(end)
                yield _Member(name, position, end, value_start)
                _, end = decode(text, value_start)
            else:
                yield _Member(name, position, end, position)
            position = self._skip_separators(end)

    def _named_by_file(self, member: _Member) -> _Member:
        """Let a key path select a list's item such as `{"file": "a.py"}` by the step `a.py`.

        The item's span becomes that of the file name, so that a finding points there. Any other
        member is returned as it is.
        """
        # A list's item has no key, so its `name` is its decoded value.
        if isinstance(member.name, dict):
            for pair in self._scan(member.value_start):
                if pair.name == "file":
                    file, end = json.JSONDecoder().raw_decode(self._text, pair.value_start)
                    return _Member(
                        name=file, start=pair.value_start, end=end, value_start=member.value_start
                    )
        return member

    def _skip_separators(self, position: int) -> int:
        """Return the first offset from `position` on that is not a space, comma or colon."""
        match = _SEPARATORS.match(self._text, position)
        return match.end() if match else position


def string_at(utf8: bytes, start: int, end: int) -> str:
    """Return the value of the JSON string whose bytes, without its quotes, are this span."""
    text: str = json.loads(utf8[start - 1 : end + 1])
    return text
