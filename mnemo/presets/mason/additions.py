"""Adding to a page once. What a day gave before, and the page lacks, a person has removed."""

from collections.abc import Iterable, Iterator
from functools import cached_property

from mnemo.extract.formats.obsidian.wikilinks import links_in_text
from mnemo.index.vault import links
from mnemo.presets.mason.days import days_in
from mnemo.presets.mason.statements import GAVE, Record, Statement, key_of
from mnemo.presets.upkeep import prose
from mnemo.presets.upkeep.history import History
from mnemo.presets.upkeep.naming import slug
from mnemo.presets.upkeep.notefile import NoteFile

# The kinds of addition, besides the lists in front matter.
NAME, TEXT, LINK = "name", "text", "link"
_LISTS = ("aliases", "tags", "sources")


def addition_key(kind: str, text: str) -> str:
    if kind == LINK:
        return key_of(f"{kind} {links.name_key(text)}")
    return key_of(f"{kind} {prose.gist(text) if kind == TEXT else slug(text)}")


class Additions:
    """One day's additions to one page."""

    def __init__(self, record: Record, history: History, path: str, day: str) -> None:
        self._record, self._history, self._path, self._day = record, history, path, day
        given = record.having(GAVE)
        self._ever_given = {each.key for each in given}
        self._has_given = any(each.day == day for each in given)

    def first_given(self, kind: str, texts: Iterable[str]) -> list[str]:
        """Those that this day has not given before."""
        return [text for text in texts if self._is_first(addition_key(kind, text))]

    def may_suggest(self, kind: str, text: str) -> bool:
        """What mnemo adds of its own accord, it adds once, whatever the day."""
        key = addition_key(kind, text)
        return key not in self._ever_given and self._is_first(key)

    def was_page_removed(self) -> bool:
        """Of a page that is not there: whether a person removed it after this day."""
        days = {each.day for each in self._record.statements}
        if last := next(self._history.versions(self._path), None):
            days |= days_in(last.note.front.values("sources"))
        return any(day >= self._day for day in days)

    def _is_first(self, key: str) -> bool:
        is_news = self._record.add(Statement(self._day, GAVE, key))
        return is_news and (self._has_given or key not in self._given_unrecorded)

    @cached_property
    def _given_unrecorded(self) -> set[str]:
        """If this day was compiled before the page had a record, all that the page has held."""
        versions = self._history.versions(self._path)
        newest = next(versions, None)
        if newest is None or self._day not in days_in(newest.note.front.values("sources")):
            return set()
        return {key for each in (newest, *versions) for key in _held(each.note)}


def _held(note: NoteFile) -> Iterator[str]:
    front = note.front
    for kind in _LISTS:
        yield from (addition_key(kind, value) for value in front.values(kind))
    for text in (*note.lines, *note.text.split("\n\n")):
        yield addition_key(TEXT, text)
    for line in note.lines:
        yield from (addition_key(LINK, links.split_target(each)[0]) for each in links_in_text(line))
