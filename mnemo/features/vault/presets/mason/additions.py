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
        """Prepare to track the tags, links and texts that the captures of `day` add to a wiki page.

        `record` logs each addition as a statement: a day, and a hash of what it added. What is
        logged but no longer on the page was deleted by a person, and must not come back.
        """
        self._record = record
        self._history = history
        self._path = path
        self._day = day
        added = record.of_kind(StatementKind.ADDED)
        # By the hash of a tag, link or text, the statement of the last day that added it.
        self._last_added = {statement.key: statement for statement in sorted(added)}
        # If this is false, the day may have been merged in before the page had such a log.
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
        """Tell whether a person deleted this missing page after the day being merged into the wiki.

        The caller then does not write it again. If its history, or the `sources` of its last
        version in git, show this day or a later one, the page still existed then.
        """
        days = {statement.day for statement in self._record.statements}
        if last_version := next(self._history.versions(self._path), None):
            days |= days_of(last_version.note)
        return any(day >= self._day for day in days)

    def _record_addition(self, key: str) -> bool:
        """Record that the day's captures give this wiki page the tag, link or text hashed as `key`.

        Return whether to put it on the page. That is not done if an earlier merge of the same day
        gave it, or if a person deleted it after that day, so that a deletion lasts.
        """
        is_new = self._record.add(Statement(self._day, StatementKind.ADDED, key))
        if not is_new or self._was_removed_after_this_day(key):
            return False
        # If the day was merged before the page had a history, it may have given it unrecorded.
        return self._is_day_recorded or key not in self._added_before_history

    def _was_removed_after_this_day(self, key: str) -> bool:
        """Tell whether a person deleted a tag, link or text after the day being merged into a page.

        `key` is its hash. The deletion is then newer than the day's captures, and wins.
        """
        last_added = self._last_added.get(key)
        # It was never added, or the page is being written afresh, or it is still there.
        if last_added is None or self._on_disk is None or key in self._keys_on_disk:
            return False
        # A past version shows the deletion if it lacks the item although it already cites the day
        # that added it. The oldest in the latest run of those dates the deletion.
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
        """The hashes of the tags, links and texts that the day being merged may have added earlier.

        If the page's `sources` cite that day's captures, they were merged before mnemo logged
        additions. So all that any version has held is counted, lest something that a person deleted
        be added again. Otherwise the day has added nothing.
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
