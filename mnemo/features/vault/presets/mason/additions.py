"""Adding a tag, link or paragraph to a page only once, so that a person's deletion lasts."""

from collections.abc import Iterable, Iterator
from functools import cached_property

from mnemo.features.vault import links
from mnemo.features.vault.presets.mason.days import days_of, edit_test
from mnemo.features.vault.presets.mason.statements import (
    PageRecord,
    Statement,
    StatementKind,
    key_of,
)
from mnemo.features.vault.upkeep import prose
from mnemo.features.vault.upkeep.history import History
from mnemo.features.vault.upkeep.moments import Moment, parse_time
from mnemo.features.vault.upkeep.naming import slug
from mnemo.features.vault.upkeep.notefile import NoteFile
from mnemo.formats.obsidian.wikilinks import links_in_text

# The kinds of addition, besides the lists in front matter.
NAME, TEXT, LINK = "name", "text", "link"
_LIST_FIELDS = ("aliases", "tags", "sources")


def addition_key(kind: str, text: str) -> str:
    """Return the hash by which a page's history remembers that a link, text or name was added.

    `kind` may also be a front matter list, such as `tags`. Spellings that differ only in form, such
    as `Gas Kiln` and `gas-kiln` for a tag, get the same hash.
    """
    if kind == LINK:
        normalised = links.name_key(text)
    elif kind == TEXT:
        normalised = prose.comparable_text(text)
    else:
        normalised = slug(text)
    return key_of(f"{kind} {normalised}")


class Additions:
    """One day's additions to one page. Asking whether one may be made also records it."""

    def __init__(self, record: PageRecord, history: History, path: str, day: str) -> None:
        """Prepare to track what `day` adds to the page at `path`, whose history is `record`."""
        self._record = record
        self._history = history
        self._path = path
        self._day = day
        added = record.of_kind(StatementKind.ADDED)
        # By the hash of a tag, link or text, the statement of the last day that added it.
        self._last_added = {statement.key: statement for statement in sorted(added)}
        self._is_day_recorded = any(statement.day == day for statement in added)

    def record_and_keep_new(self, kind: str, texts: Iterable[str]) -> list[str]:
        """Record that this day supplies these tags, links or texts, and return those to add.

        Left out is what this day supplied in an earlier compile, and what a person deleted after
        this day. So compiling a day again never undoes a deletion.
        """
        return [text for text in texts if self._record_addition(addition_key(kind, text))]

    def record_title(self, title: str) -> None:
        """Record a concept's title in its page's history, to find the page if it is retitled."""
        self._record.add(Statement(self._day, StatementKind.ADDED, addition_key(NAME, title)))

    def may_suggest(self, kind: str, text: str) -> bool:
        """Tell whether mnemo may add a link that the agent did not ask for. If so, record it.

        It may only if no day has added it before, so that a suggestion which a person deleted stays
        out.
        """
        key = addition_key(kind, text)
        return key not in self._last_added and self._record_addition(key)

    def was_page_removed(self) -> bool:
        """Tell whether this page, which the caller found missing, was deleted after this day.

        It was if its history, or its last version in git, shows this day or a later one.
        """
        days = {statement.day for statement in self._record.statements}
        if last_version := next(self._history.versions(self._path), None):
            days |= days_of(last_version.note)
        return any(day >= self._day for day in days)

    def _record_addition(self, key: str) -> bool:
        """Record that this day supplies the tag, link or text `key`. Return whether to add it.

        It is not added if this day supplied it before, or if a person deleted it after this day.
        """
        is_new = self._record.add(Statement(self._day, StatementKind.ADDED, key))
        if not is_new or self._was_removed_after_this_day(key):
            return False
        # A day that was compiled before the page had a history may have supplied it unrecorded.
        return self._is_day_recorded or key not in self._added_before_history

    def _was_removed_after_this_day(self, key: str) -> bool:
        """Tell whether a person deleted the tag, link or text with this hash later than this day.

        The deletion is then newer than this day's captures, and wins. It is dated from the file's
        versions.
        """
        last_added = self._last_added.get(key)
        if last_added is None or self._on_disk is None or key in self._keys_on_disk:
            return False
        shows_removal = edit_test(
            self._on_disk, {last_added.day}, lambda version: key not in _addition_keys(version)
        )
        added_at = self._record.moment(last_added)
        removed_at = self._history.estimate_edit_time(self._path, shows_removal, added_at)
        return removed_at > Moment(parse_time(self._day))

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
    def _added_before_history(self) -> set[str]:
        """The hashes of what this day may have added to the page before mnemo kept a history of it.

        If the page's `sources` name this day, that is all that any version of the page has held.
        Otherwise the day was never compiled into it, and added nothing.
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
    """Yield a hash for each alias, tag, source, line, paragraph and link that a page has.

    Comparing them with the hashes in its history shows which additions are still on the page.
    """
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
