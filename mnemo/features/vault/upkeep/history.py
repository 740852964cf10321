"""The versions that a note has had, which tell when a person edited it."""

import os
from collections import defaultdict
from collections.abc import Callable, Iterator
from datetime import datetime
from functools import cached_property
from typing import NamedTuple

from mnemo.core.edit.transaction import Draft
from mnemo.core.model.text import text_or_empty
from mnemo.features.vault.upkeep.moments import Moment, end_of, parse_time_or_none
from mnemo.features.vault.upkeep.naming import DAY_LENGTH
from mnemo.features.vault.upkeep.notefile import NoteFile

# The mode that git gives an ordinary file starts so, unlike a symlink's or a deleted file's.
_FILE_MODE_PREFIX = "100"


class Version(NamedTuple):
    """A note as it once was, with the time at which it was saved or committed."""

    note: NoteFile
    time: datetime


class _Blob(NamedTuple):
    oid: str
    seconds: int


class History:
    """The past versions of the notes in a folder. Git is asked once, and only if it is needed."""

    def __init__(self, draft: Draft, folder: str) -> None:
        self._draft = draft
        self._folder = folder

    def is_on_disk(self, path: str) -> bool:
        """Tell whether the file existed before the current command planned any write."""
        return self._draft.original(path) is not None

    def versions(self, path: str) -> Iterator[Version]:
        """Yield a note's versions, newest first: the file on disk, then those that git has."""
        data = self._draft.original(path)
        if data is not None:
            yield _version(path, data, os.path.getmtime(self._draft.location(path)))
        for oid, seconds in self._blobs.get(path, ()):
            yield _version(path, self._draft.gate.repo.objects.read(oid), seconds)

    def estimate_edit_time(
        self,
        path: str,
        is_edited: Callable[[NoteFile], bool],
        after: Moment | None,
        mnemo_updated_day: str = "",
    ) -> Moment:
        """Estimate when a person edited a note by hand, to order that edit against logged changes.

        It is the time of the oldest version in the latest run that `is_edited` accepts, or the day
        that the person put in its `updated` field. It is never before `after`, the newest change
        logged until then. `mnemo_updated_day` is what mnemo last wrote in `updated`, if known: any
        other day there was set by the person.
        """
        edited, before_edit = self._split_at_edit(path, is_edited)
        time = min(version.time for version in edited)
        updated = _updated_day(edited[-1])

        dates_before_edit = {mnemo_updated_day}
        if before_edit:
            dates_before_edit.add(_updated_day(before_edit))
        dates_before_edit.discard("")

        # A commit may come days after the edit, so the person's own date counts for more.
        stated_day = parse_time_or_none(updated)
        if stated_day and stated_day.date() != time.date():
            is_new_note = before_edit is None and after is None
            if is_new_note:
                # The day's start, so that the sessions of that day override a note's first text.
                time = stated_day
            elif dates_before_edit and updated not in dates_before_edit:
                # The day's end, so that a correction overrides the sessions of that day.
                time = end_of(stated_day.date())

        if after:
            time = max(time, after.time)
        return Moment(time, by_hand=True)

    def _split_at_edit(
        self, path: str, is_edited: Callable[[NoteFile], bool]
    ) -> tuple[list[Version], Version | None]:
        """Split a note's versions at the hand edit that `is_edited` recognises, to date that edit.

        Return the latest run of versions that show it, newest first, and the version before them,
        if any. The newest is not tested, since that is where the caller found the edit.
        """
        edited: list[Version] = []
        for version in self.versions(path):
            if edited and not is_edited(version.note):
                return edited, version
            edited.append(version)
        return edited, None

    @cached_property
    def _blobs(self) -> dict[str, list[_Blob]]:
        """Each file's committed versions, newest first, under the file's newest name."""
        repository = self._draft.gate.repository
        if repository is None or repository.head is None:
            return {}
        options = ("-z", "--raw", "--no-abbrev", "--no-relative", "-M", "--format=%at")
        pathspec = f":(literal){self._folder or '.'}"
        return _parse_raw_log(iter(repository.git.records("log", *options, "--", pathspec)))


def _parse_raw_log(records: Iterator[str]) -> dict[str, list[_Blob]]:
    """Group the blobs in `git log --raw` by their file's newest name, following renames.

    A commit gives its time, and then for each file a record such as `:100644 100644 a1 b2 M`
    and the path. A rename has two paths.
    """
    blobs: defaultdict[str, list[_Blob]] = defaultdict(list)
    newest_names: dict[str, str] = {}
    seconds = 0
    for record in records:
        if record.strip().isdigit():
            seconds = int(record)
            continue
        _old_mode, mode, _old_oid, oid, action = record.split()
        path = next(records)
        if action.startswith("R"):
            new_path = next(records)
            # The log runs from newest to oldest, so earlier commits know the file as `path`.
            newest_names[path] = newest_names.pop(new_path, new_path)
        # A deleted file or a symlink has no text to read.
        if mode.startswith(_FILE_MODE_PREFIX):
            blobs[newest_names.get(path, path)].append(_Blob(oid, seconds))
    return blobs


def _version(path: str, data: bytes, seconds: float) -> Version:
    """Make a version from a file's bytes and a Unix time. A binary file gives an empty note."""
    text = text_or_empty(data).decode()
    return Version(NoteFile(path, text), datetime.fromtimestamp(int(seconds)).astimezone())


def _updated_day(version: Version) -> str:
    """Return the day in the note's `updated` field, without any time after it."""
    return version.note.front_matter.text("updated")[:DAY_LENGTH]
