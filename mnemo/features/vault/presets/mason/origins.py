"""Which capture made each key point. It is kept in the state, so that pages stay clean."""

from collections.abc import Sequence

from mnemo.features.vault.presets.mason.days import Day, read_table, write_table
from mnemo.features.vault.presets.mason.statements import key_of
from mnemo.features.vault.upkeep.naming import words_of
from mnemo.features.vault.upkeep.plan import Plan

_TABLE = "point_sources"


class Origins:
    """By a key point's key, the captures that have stated it."""

    def __init__(self, plan: Plan, day: Day) -> None:
        self._plan = plan
        table = read_table(plan, _TABLE)
        self._stored = {key: chunks for key, chunks in table.items() if isinstance(chunks, list)}
        # The same, with what this day adds.
        self._sources: dict[str, list[str]] = dict(self._stored)
        self._chunk_words = {chunk: set(words_of(text)) for chunk, text in day.chunks.items()}

    def record(self, point: str, sources: Sequence[str]) -> str:
        """Record as a point's origin, and return, the day's source that has most of its words."""
        words = set(words_of(point))
        source = max(sources, key=lambda chunk: len(words & self._chunk_words[chunk]))
        key = key_of(point)
        known = self._sources.get(key, [])
        if source not in known:
            self._sources[key] = [*known, source]
        return source

    def of(self, key: str, page_sources: Sequence[str]) -> str:
        """Return the page's source that first stated a point, or vague words if that is unknown."""
        for source in self._sources.get(key, ()):
            if source in page_sources:
                return source
        if len(page_sources) == 1:
            return page_sources[0]
        return "an earlier capture"

    def compiled_before(self, key: str, page_sources: Sequence[str]) -> list[str]:
        """Return the page's sources that had stated a point before this compile began."""
        return [source for source in self._stored.get(key, ()) if source in page_sources]

    def save(self) -> None:
        write_table(self._plan, _TABLE, self._sources)
