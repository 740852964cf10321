"""The versions that a note has had, which tell when a person edited it."""

import os
from collections import defaultdict
from collections.abc import Callable, Iterator
from datetime import datetime
from functools import cached_property
from typing import NamedTuple

from mnemo.edit.transaction import Draft
from mnemo.model.text import normalise
from mnemo.presets.upkeep.moments import Moment, end_of, instant_if_any
from mnemo.presets.upkeep.notefile import NoteFile


class Version(NamedTuple):
    note: NoteFile
    time: datetime


class _Blob(NamedTuple):
    oid: str
    seconds: int


class History:
    """Git is asked once, and only if a question needs it."""

    def __init__(self, draft: Draft, folder: str) -> None:
        self._draft, self._folder = draft, folder

    def is_on_disk(self, path: str) -> bool:
        return self._draft.original(path) is not None

    def versions(self, path: str) -> Iterator[Version]:
        """From the newest to the oldest: the file on disk, then those that git has."""
        if (data := self._draft.original(path)) is not None:
            yield _version(path, data, os.path.getmtime(self._draft.location(path)))
        for oid, seconds in self._blobs.get(path, ()):
            yield _version(path, self._draft.gate.git.objects.read(oid), seconds)

    def edit_moment(
        self,
        path: str,
        is_edited: Callable[[NoteFile], bool],
        after: Moment | None,
        dated: str = "",
    ) -> Moment:
        """When a person left the note in the state that `is_edited` recognises.

        `after` is the newest statement that the note had then, and `dated` is the `updated` day
        that mnemo had given it, if that is known.
        """
        edited, earlier = list[Version](), None
        for version in self.versions(path):
            if edited and not is_edited(version.note):
                earlier = version
                break
            edited.append(version)
        time, updated = min(each.time for each in edited), _updated(edited[-1])
        is_correction = bool(earlier or after)
        known_dates = {dated, _updated(earlier) if earlier else ""} - {""}
        is_redated = bool(known_dates) and updated not in known_dates
        day = instant_if_any(updated)
        # A commit may come days after the edit, so the person's own date counts for more.
        if day and day.date() != time.date() and (is_redated or not is_correction):
            time = end_of(day.date()) if is_correction else day
        return Moment(max(time, after.time) if after else time, by_hand=True)

    @cached_property
    def _blobs(self) -> dict[str, list[_Blob]]:
        """By a file's newest name."""
        repository = self._draft.gate.repository
        if repository is None or repository.head is None:
            return {}
        options = ("-z", "--raw", "--no-abbrev", "--no-relative", "-M", "--format=%at")
        records = iter(
            repository.git.records("log", *options, "--", f":(literal){self._folder or '.'}")
        )
        blobs: defaultdict[str, list[_Blob]] = defaultdict(list)
        renamed: dict[str, str] = {}
        seconds = 0
        for record in records:
            if record.strip().isdigit():
                seconds = int(record)
                continue
            _, mode, _, oid, action = record.split()
            path = next(records)
            if action.startswith("R"):
                new = next(records)
                renamed[path] = renamed.pop(new, new)
            if mode.startswith("100"):
                blobs[renamed.get(path, path)].append(_Blob(oid, seconds))
        return blobs


def _version(path: str, data: bytes, seconds: float) -> Version:
    text = (normalise(data) or b"").decode()
    return Version(NoteFile(path, text), datetime.fromtimestamp(int(seconds)).astimezone())


def _updated(version: Version) -> str:
    return version.note.front.text("updated")[:10]
