"""Which capture made each key point. It is kept in the state, so that pages stay clean."""

from collections.abc import Sequence

from mnemo.features.vault.presets.mason.days import Day, read_state_table, write_state_table
from mnemo.features.vault.presets.mason.statements import key_of
from mnemo.features.vault.upkeep.naming import words_of
from mnemo.features.vault.upkeep.plan import Plan

_TABLE = "point_sources"


class Origins:
    """By a key point's key, the captures that have stated it."""

    def __init__(self, plan: Plan, day: Day) -> None:
        """Load from `_meta/state.json` which capture files stated each key point, to cite them."""
        self._plan = plan
        table = read_state_table(plan, _TABLE)
        self._stored = {key: chunks for key, chunks in table.items() if isinstance(chunks, list)}
        # The same, with what this day adds.
        self._sources: dict[str, list[str]] = dict(self._stored)
        # The words in each of the day's capture files (its chunks), by which `record` guesses the
        # file that a new point came from.
        self._chunk_words = {chunk: set(words_of(text)) for chunk, text in day.chunks.items()}

    def record(self, point: str, sources: Sequence[str]) -> str:
        """Guess which of the capture files `sources` a key point came from, and remember it.

        Return that file: the one that has most of the point's words.
        """
        words = set(words_of(point))
        source = max(sources, key=lambda chunk: len(words & self._chunk_words[chunk]))
        key = key_of(point)
        known = self._sources.get(key, [])
        if source not in known:
            self._sources[key] = [*known, source]
        return source

    def source_to_cite(self, key: str, page_sources: Sequence[str]) -> str:
        """Return the capture file to cite for the key point with this hash, out of `page_sources`.

        That is the first recorded for the point, or the page's only source. If it is unknown,
        return the phrase "an earlier capture", which a callout shows instead.
        """
        for source in self._sources.get(key, ()):
            if source in page_sources:
                return source
        if len(page_sources) == 1:
            return page_sources[0]
        return "an earlier capture"

    def compiled_before(self, key: str, page_sources: Sequence[str]) -> list[str]:
        """Return those of a page's sources that earlier compiles recorded for this key point."""
        return [source for source in self._stored.get(key, ()) if source in page_sources]

    def save(self) -> None:
        write_state_table(self._plan, _TABLE, self._sources)
