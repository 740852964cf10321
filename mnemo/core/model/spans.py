"""Asking whether an offset falls in any of many ranges."""

from bisect import bisect_right
from collections.abc import Iterable, Iterator

Span = tuple[int, int]


class Spans:
    """Half-open ranges of offsets, merged where they overlap. `offset in spans` is fast."""

    def __init__(self, spans: Iterable[Span]) -> None:
        """Sort and merge the ranges, so that an offset can be found by binary search."""
        self._starts: list[int] = []
        self._ends: list[int] = []
        for start, end in sorted(spans):
            if self._ends and start < self._ends[-1]:
                self._ends[-1] = max(end, self._ends[-1])
            else:
                self._starts.append(start)
                self._ends.append(end)

    def __contains__(self, offset: int) -> bool:
        index = bisect_right(self._starts, offset)
        return index > 0 and offset < self._ends[index - 1]

    def __iter__(self) -> Iterator[Span]:
        return zip(self._starts, self._ends, strict=True)
