"""Where a record or value stands in a JSON file."""

import json
import re
from collections.abc import Iterator, Sequence

from mnemo.model.text import ByteOffsets

_SEPARATORS = re.compile(r"[\s,:]+")


class Locator:
    """Finds key paths in valid JSON. In a list, a step is a string that the list holds."""

    def __init__(self, utf8: bytes) -> None:
        self._text = utf8.decode()
        self._offsets = ByteOffsets(self._text)
        self._members: dict[int, dict[str, tuple[int, int, int]]] = {}

    def span(self, pointer: Sequence[str]) -> tuple[int, int]:
        """The bytes of the deepest step of `pointer` that exists."""
        start = end = 0
        value = self._skip(0)
        for step in pointer:
            if value not in self._members:
                self._members[value] = dict(self._scan(value))
            if step not in self._members[value]:
                break
            start, end, value = self._members[value][step]
        return self._offsets(start), self._offsets(end)

    def _scan(self, position: int) -> Iterator[tuple[str, tuple[int, int, int]]]:
        text, decode = self._text, json.JSONDecoder().raw_decode
        opener = text[position : position + 1]
        if opener not in ("{", "["):
            return
        position = self._skip(position + 1)
        while text[position] not in "}]":
            name, end = decode(text, position)
            start, value = position, position
            position = self._skip(end)
            if opener == "{":
                value = position
                position = self._skip(decode(text, value)[1])
            if isinstance(name, dict):
                # In a list of bindings, each goes by its file.
                name = name.get("file")
                start = dict(self._scan(value)).get("file", (start, end, value))[2]
                end = decode(text, start)[1]
            if isinstance(name, str):
                yield name, (start, end, value)

    def _skip(self, position: int) -> int:
        match = _SEPARATORS.match(self._text, position)
        return match.end() if match else position
