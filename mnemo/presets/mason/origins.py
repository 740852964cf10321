"""Which capture made each key point. It is kept in the state, so that pages stay clean."""

from collections.abc import Sequence

from mnemo.presets.mason.days import Day, read_table, write_table
from mnemo.presets.mason.statements import key_of
from mnemo.presets.upkeep.naming import words_of
from mnemo.presets.upkeep.plan import Plan

_TABLE = "point_sources"


class Origins:
    def __init__(self, plan: Plan, day: Day) -> None:
        self._plan = plan
        rows = read_table(plan, _TABLE).items()
        self._stored = {key: each for key, each in rows if isinstance(each, list)}
        self._sources = dict(self._stored)
        self._words = {chunk: set(words_of(text)) for chunk, text in day.chunks.items()}

    def record(self, point: str, sources: Sequence[str]) -> str:
        """Of today's sources, gives the one that has most of the point's words."""
        words = set(words_of(point))
        source = max(sources, key=lambda chunk: len(words & self._words[chunk]))
        known = self._sources.get(key_of(point), [])
        if source not in known:
            self._sources[key_of(point)] = [*known, source]
        return source

    def of(self, key: str, page_sources: Sequence[str]) -> str:
        known = (each for each in self._sources.get(key, ()) if each in page_sources)
        return next(known, page_sources[0] if len(page_sources) == 1 else "an earlier capture")

    def compiled_before(self, key: str, page_sources: Sequence[str]) -> list[str]:
        return [each for each in self._stored.get(key, ()) if each in page_sources]

    def save(self) -> None:
        write_table(self._plan, _TABLE, self._sources)
