"""Where a record or value stands in a JSON file."""

import json
import re
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from mnemo.model.text import ByteOffsets

_SEPARATORS = re.compile(r"[\s,:]+")


class _Member(NamedTuple):
    # Its key or, in a list, its value; and where that is written.
    name: Any
    start: int
    end: int
    value: int


class Locator:
    """Finds key paths in valid JSON. In a list, a step is a string that the list holds."""

    def __init__(self, utf8: bytes) -> None:
        self._text = utf8.decode()
        self._offsets = ByteOffsets(self._text)
        self._members: dict[int, dict[str, _Member]] = {}

    def span(self, pointer: Sequence[str]) -> tuple[int, int]:
        """The bytes of the deepest step of `pointer` that exists."""
        found = _Member("", 0, 0, self._skip(0))
        for step in pointer:
            if found.value not in self._members:
                members = map(self._by_file, self._scan(found.value))
                self._members[found.value] = {m.name: m for m in members if type(m.name) is str}
            if step not in self._members[found.value]:
                break
            found = self._members[found.value][step]
        return self._offsets(found.start), self._offsets(found.end)

    def strings(self, table: str, depth: int) -> Iterator[tuple[list[Any], int, int]]:
        """The strings at most `depth` below a top-level key: their steps, and their bytes."""
        top = (member for member in self._scan(self._skip(0)) if member.name == table)
        return (found for member in top for found in self._strings([], member.value, depth))

    def _strings(
        self, steps: list[Any], at: int, depth: int
    ) -> Iterator[tuple[list[Any], int, int]]:
        if self._text[at] == '"':
            end = json.JSONDecoder().raw_decode(self._text, at)[1]
            yield steps, self._offsets(at + 1), self._offsets(end - 1)
        elif depth:
            for member in self._scan(at):
                yield from self._strings([*steps, member.name], member.value, depth - 1)

    def _scan(self, position: int) -> Iterator[_Member]:
        text, decode = self._text, json.JSONDecoder().raw_decode
        opener = text[position : position + 1]
        if opener not in ("{", "["):
            return
        position = self._skip(position + 1)
        while text[position] not in "}]":
            name, end = decode(text, position)
            value = self._skip(end) if opener == "{" else position
            yield _Member(name, position, end, value)
            position = self._skip(decode(text, value)[1] if opener == "{" else end)

    def _by_file(self, member: _Member) -> _Member:
        """In a list of bindings, each goes by its file."""
        inner = self._scan(member.value) if isinstance(member.name, dict) else ()
        for file in (each for each in inner if each.name == "file"):
            name, end = json.JSONDecoder().raw_decode(self._text, file.value)
            return _Member(name, file.value, end, member.value)
        return member

    def _skip(self, position: int) -> int:
        match = _SEPARATORS.match(self._text, position)
        return match.end() if match else position
