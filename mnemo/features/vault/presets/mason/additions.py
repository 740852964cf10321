"""Adding to a page once. What a day gave before, and the page lacks, a person has removed."""

from collections.abc import Iterable, Iterator
from functools import cached_property

from mnemo.features.vault import links
from mnemo.features.vault.presets.mason.days import days_of, edit_test
from mnemo.features.vault.presets.mason.statements import Record, Statement, Verb, key_of
from mnemo.features.vault.upkeep import prose
from mnemo.features.vault.upkeep.history import History
from mnemo.features.vault.upkeep.moments import Moment, instant
from mnemo.features.vault.upkeep.naming import slug
from mnemo.features.vault.upkeep.notefile import NoteFile
from mnemo.formats.obsidian.wikilinks import links_in_text

# The kinds of addition, besides the lists in front matter.
NAME, TEXT, LINK = "name", "text", "link"
_LIST_FIELDS = ("aliases", "tags", "sources")


def addition_key(kind: str, text: str) -> str:
    """Return the hash under which an addition is recorded. It ignores how the text is spelt."""
    if kind == LINK:
        normalised = links.name_key(text)
    elif kind == TEXT:
        normalised = prose.comparable_text(text)
    else:
        normalised = slug(text)
    return key_of(f"{kind} {normalised}")


class Additions:
    """One day's additions to one page. Asking whether one may be made also records it."""

    def __init__(self, record: Record, history: History, path: str, day: str) -> None:
        self._record = record
        self._history = history
        self._path = path
        self._day = day
        given = record.having(Verb.GAVE)
        # By key, the statement of the last day that gave it.
        self._last_given = {statement.key: statement for statement in sorted(given)}
        self._is_day_recorded = any(statement.day == day for statement in given)

    def first_given(self, kind: str, texts: Iterable[str]) -> list[str]:
        """Record that this day gives these texts, and return those that the page should get.

        Left out is what this day has given before, and what a person has removed since this day.
        """
        return [text for text in texts if self._give(addition_key(kind, text))]

    def record_title(self, title: str) -> None:
        """Record a title, so that the page is found by it whatever a person renames."""
        self._record.add(Statement(self._day, Verb.GAVE, addition_key(NAME, title)))

    def may_suggest(self, kind: str, text: str) -> bool:
        """Tell whether mnemo may add this of its own accord, and record that it did.

        It adds such a thing only once, whatever the day.
        """
        key = addition_key(kind, text)
        return key not in self._last_given and self._give(key)

    def was_page_removed(self) -> bool:
        """Tell whether the page, which is not there, was removed by a person after this day.

        It was if this day, or a later one, had been compiled into it.
        """
        days = {statement.day for statement in self._record.statements}
        if last_version := next(self._history.versions(self._path), None):
            days |= days_of(last_version.note)
        return any(day >= self._day for day in days)

    def _give(self, key: str) -> bool:
        """Record that this day gives an addition, and return whether the page should get it."""
        is_news = self._record.add(Statement(self._day, Verb.GAVE, key))
        if not is_news or self._was_removed_after_this_day(key):
            return False
        return self._is_day_recorded or key not in self._given_before_records

    def _was_removed_after_this_day(self, key: str) -> bool:
        """Tell whether the page had this addition, and a person took it out after this day."""
        last_given = self._last_given.get(key)
        if last_given is None or self._on_disk is None or key in self._keys_on_disk:
            return False
        shows_removal = edit_test(
            self._on_disk, {last_given.day}, lambda version: key not in _addition_keys(version)
        )
        given_at = self._record.moment(last_given)
        removed_at = self._history.edit_moment(self._path, shows_removal, given_at)
        return removed_at > Moment(instant(self._day))

    @cached_property
    def _on_disk(self) -> NoteFile | None:
        """The page as it is on disk, without what is planned for it."""
        if not self._history.is_on_disk(self._path):
            return None
        return next(self._history.versions(self._path)).note

    @cached_property
    def _keys_on_disk(self) -> set[str]:
        if self._on_disk is None:
            return set()
        return set(_addition_keys(self._on_disk))

    @cached_property
    def _given_before_records(self) -> set[str]:
        """The keys that this day may have given the page before the page had a record.

        If the page's sources name this day, that is all that any version of the page has held.
        """
        versions = self._history.versions(self._path)
        newest = next(versions, None)
        if newest is None or self._day not in days_of(newest.note):
            return set()
        keys = set(_addition_keys(newest.note))
        for version in versions:
            keys.update(_addition_keys(version.note))
        return keys


def _addition_keys(note: NoteFile) -> Iterator[str]:
    """Yield the key of all that a day could have added: list values, lines, paragraphs, links."""
    front = note.front_matter
    for field in _LIST_FIELDS:
        for value in front.values(field):
            yield addition_key(field, value)
    for text in (*note.lines, *note.text.split("\n\n")):
        yield addition_key(TEXT, text)
    for line in note.lines:
        for link in links_in_text(line):
            address, _ = links.split_target(link)
            yield addition_key(LINK, address)
