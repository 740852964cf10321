"""Adding to a page once. What a day gave before, and the page lacks, a person has removed."""

from collections.abc import Iterable, Iterator
from functools import cached_property

from mnemo.extract.formats.obsidian.wikilinks import links_in_text
from mnemo.index.vault import links
from mnemo.presets.mason.days import days_of
from mnemo.presets.mason.statements import GAVE, Record, Statement, key_of
from mnemo.presets.upkeep import prose
from mnemo.presets.upkeep.history import History
from mnemo.presets.upkeep.moments import Moment, instant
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
        # By key, the last day that gave it.
        self._given = {each.key: each for each in sorted(record.having(GAVE))}
        self._has_given = any(each.day == day for each in record.having(GAVE))

    def first_given(self, kind: str, texts: Iterable[str]) -> list[str]:
        """Those that this day has not given before, and that nobody has removed since it."""
        return [text for text in texts if self._is_first(addition_key(kind, text))]

    def note_title(self, title: str) -> None:
        """So that the page is found by it, whatever a person renames."""
        self._record.add(Statement(self._day, GAVE, addition_key(NAME, title)))

    def may_suggest(self, kind: str, text: str) -> bool:
        """What mnemo adds of its own accord, it adds once, whatever the day."""
        key = addition_key(kind, text)
        return key not in self._given and self._is_first(key)

    def was_page_removed(self) -> bool:
        """Of a page that is not there: whether a person removed it after this day."""
        days = {each.day for each in self._record.statements}
        if last := next(self._history.versions(self._path), None):
            days |= days_of(last.note)
        return any(day >= self._day for day in days)

    def _is_first(self, key: str) -> bool:
        is_news = self._record.add(Statement(self._day, GAVE, key))
        if not is_news or self._was_removed_since(key):
            return False
        return self._has_given or key not in self._given_unrecorded

    def _was_removed_since(self, key: str) -> bool:
        last = self._given.get(key)
        if last is None or self._on_disk is None or key in self._held_on_disk:
            return False
        compiled = {last.day} & days_of(self._on_disk)

        def lacks_it(version: NoteFile) -> bool:
            is_later = compiled <= days_of(version)
            return is_later and key not in _held(version)

        removal = self._history.edit_moment(self._path, lacks_it, self._record.moment(last))
        return removal > Moment(instant(self._day))

    @cached_property
    def _on_disk(self) -> NoteFile | None:
        if not self._history.is_on_disk(self._path):
            return None
        return next(self._history.versions(self._path)).note

    @cached_property
    def _held_on_disk(self) -> set[str]:
        return set(_held(self._on_disk)) if self._on_disk else set()

    @cached_property
    def _given_unrecorded(self) -> set[str]:
        """If this day was compiled before the page had a record, all that the page has held."""
        versions = self._history.versions(self._path)
        newest = next(versions, None)
        if newest is None or self._day not in days_of(newest.note):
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
