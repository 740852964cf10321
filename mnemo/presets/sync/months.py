"""What happened in each of a project's months, by the dates of its sessions and edits."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from mnemo.index.vault import links
from mnemo.index.workspace import Workspace
from mnemo.model.times import is_date
from mnemo.presets.sync.logbook import STATUS, Logbook, Statement, gists
from mnemo.presets.sync.sessions import Sessions
from mnemo.presets.sync.standing import unlogged_edit
from mnemo.presets.upkeep.history import History
from mnemo.presets.upkeep.notefile import NoteFile

_BLOCKED, _DONE = "blocked", "done"
_SHIPPED, _ACCEPTED, _ENDED = "Shipped", "Accepted Decisions", "Superseded or Rejected"
_OPEN, _BLOCKERS, _READ_NEXT = "Open Tasks", "Blockers", "Read Next"
_HEADINGS = (_SHIPPED, _ACCEPTED, _OPEN, _BLOCKERS, _ENDED, _READ_NEXT)
# By type and status, the section for a note that ended its month so.
_OUTCOMES = {
    ("task", _DONE): _SHIPPED,
    ("decision", "accepted"): _ACCEPTED,
    ("decision", "superseded"): _ENDED,
    ("decision", "rejected"): _ENDED,
}
_MAX_READ_NEXT = 10


class Standing(NamedTuple):
    """A note as a month left it."""

    path: str
    status: str
    day: str


class _Course(NamedTuple):
    """A note's life: the days on which it was worked on, and each change of its status."""

    path: str
    kind: str
    days: list[str]
    changes: list[Standing]

    def at_end_of(self, month: str) -> Standing:
        earlier = [each for each in self.changes if each.day[:7] <= month]
        return earlier[-1] if earlier else Standing(self.path, "", "")


class Months:
    def __init__(
        self,
        workspace: Workspace,
        history: History,
        sessions: Sessions,
        notes: Sequence[str],
        digests: Sequence[str],
    ) -> None:
        """`notes` and `digests` are those of one project."""
        self._workspace, self._history, self._sessions = workspace, history, sessions
        self._digests = {digest: self._days_of(digest) for digest in digests}
        self._cited: dict[str, list[str]] = {}
        for digest, days in self._digests.items():
            for note in links.linked_files(workspace, digest):
                self._cited.setdefault(note, []).extend(days[-1:])
        self._courses = list(map(self._course, notes))

    def with_work(self) -> set[str]:
        days = [*self._digests.values(), *(course.days for course in self._courses)]
        return {day[:7] for each in days for day in each}

    def digests_of(self, month: str) -> list[str]:
        return [digest for digest, days in self._digests.items() if _within(month, days)]

    def sections_of(self, month: str) -> dict[str, list[Standing]]:
        sections: dict[str, list[Standing]] = {heading: [] for heading in _HEADINGS}
        mentions: Counter[Standing] = Counter()
        for course in self._courses:
            last, days = course.at_end_of(month), _within(month, course.days)
            if outcome := _OUTCOMES.get((course.kind, last.status)):
                if last.day.startswith(month):
                    sections[outcome].append(last)
            elif days and course.kind in ("task", "blocker") and last.status != _DONE:
                is_blocked = course.kind == "blocker" or last.status == _BLOCKED
                sections[_BLOCKERS if is_blocked else _OPEN].append(last._replace(day=max(days)))
            if days:
                mentions[last._replace(day=max(days))] = len(days)
        for listed in sections.values():
            listed.sort(key=lambda each: (each.day, each.path), reverse=True)
        sections[_READ_NEXT] = [each for each, _ in mentions.most_common(_MAX_READ_NEXT)]
        return sections

    def _days_of(self, digest: str) -> list[str]:
        """A session that was continued may have ended in two months."""
        front = self._workspace.front(digest)
        ends = (front.text(key)[:10] for key in ("ended_at", "updated", "applied_at"))
        last = next(filter(is_date, ends), "")
        first = front.text("created")[:10] if front.text("ended_at") else ""
        return sorted(filter(is_date, {first, last}))

    def _course(self, path: str) -> _Course:
        note = NoteFile(path, self._workspace.text(path).decode())
        kind, log = self._workspace.front(path).text("type"), Logbook(note, self._sessions)
        statements = list(log.statements(STATUS))
        days = [moment.day for moment in log.moments] or self._cited.get(path, [])
        is_work = kind in ("task", "blocker", "decision")
        if is_work and (edit := unlogged_edit(self._history, path, note, log, STATUS)):
            # A note that no session has touched makes no month of its own.
            if statements:
                days.append(edit.moment.day)
            statements.append(edit)
        return _Course(path, kind, days, _changes(path, statements))


def _changes(path: str, statements: Iterable[Statement]) -> list[Standing]:
    changes: list[Standing] = []
    standing = None
    for each in sorted(statements, key=lambda each: each.moment):
        if standing is None or each.outranks(standing):
            standing, status = each, "".join(gists(each.values))
            if not changes or changes[-1].status != status:
                changes.append(Standing(path, status, each.moment.day))
    return changes


def _within(month: str, days: Iterable[str]) -> list[str]:
    return [day for day in days if day.startswith(month)]
