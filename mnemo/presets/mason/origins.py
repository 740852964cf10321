"""Which capture made each key point. It is kept in the state, so that pages stay clean."""

from collections.abc import Sequence
from typing import Any

from mnemo.index.cache import digest
from mnemo.presets.mason.days import Day, read_record
from mnemo.presets.mason.wiki import STATE
from mnemo.presets.upkeep import prose
from mnemo.presets.upkeep.naming import words_of
from mnemo.presets.upkeep.plan import Plan

_KEY = "point_sources"


class Origins:
    def __init__(self, plan: Plan, day: Day) -> None:
        stored = read_record(plan, STATE).get(_KEY)
        rows = stored.items() if isinstance(stored, dict) else ()
        self._sources = {key: list(each) for key, each in rows if isinstance(each, list)}
        self._words = {chunk: set(words_of(text)) for chunk, text in day.chunks.items()}

    def record(self, point: str, sources: Sequence[str]) -> str:
        """Of today's sources, gives the one that has most of the point's words."""
        words = set(words_of(point))
        source = max(sources, key=lambda chunk: len(words & self._words[chunk]))
        known = self._sources.setdefault(_key(point), [])
        known += [source] * (source not in known)
        return source

    def of(self, point: str, page_sources: Sequence[str]) -> str:
        known = (each for each in self._sources.get(_key(point), ()) if each in page_sources)
        return next(known, page_sources[0] if len(page_sources) == 1 else "an earlier capture")

    def for_state(self) -> dict[str, Any]:
        return {_KEY: self._sources} if self._sources else {}


def _key(point: str) -> str:
    return digest(prose.gist(prose.line(point)).encode())[:12]
