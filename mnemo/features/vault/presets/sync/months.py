"""What happened in each of a project's months, by the dates of its sessions and edits.

A day is `YYYY-MM-DD` and a month is `YYYY-MM`, so both sort as text.
"""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from mnemo.core.index.workspace import Workspace
from mnemo.core.model.facts import FrontMatter
from mnemo.core.model.times import is_date
from mnemo.features.vault import links
from mnemo.features.vault.presets.sync.logbook import (
    STATUS,
    WRITTEN_LOG,
    LoggedFacts,
    Statement,
    WrittenLog,
    comparable_values,
)
from mnemo.features.vault.presets.sync.sessions import LAST_DAY_FIELDS, Sessions
from mnemo.features.vault.presets.sync.standing import unlogged_edit
from mnemo.features.vault.presets.sync.vocabulary import WORK_TYPES
from mnemo.features.vault.upkeep.history import History

# The headings of a monthly rollup.
_SHIPPED = "Shipped"
_ACCEPTED = "Accepted Decisions"
_OPEN = "Open Tasks"
_BLOCKERS = "Blockers"
_ENDED = "Superseded or Rejected"
_READ_NEXT = "Read Next"
_HEADINGS = (_SHIPPED, _ACCEPTED, _OPEN, _BLOCKERS, _ENDED, _READ_NEXT)

# By type and status, the section for a note that ended its month so.
_OUTCOMES = {
    ("task", "done"): _SHIPPED,
    ("decision", "accepted"): _ACCEPTED,
    ("decision", "superseded"): _ENDED,
    ("decision", "rejected"): _ENDED,
}
_MAX_READ_NEXT = 10


class NoteState(NamedTuple):
    """The status that a note had on one day."""

    path: str
    status: str
    day: str


class _Timeline(NamedTuple):
    """A note's life: the days on which it was worked on, and each change of its status."""

    path: str
    note_type: str
    days: list[str]
    changes: list[NoteState]

    def at_end_of(self, month: str) -> NoteState:
        """Return the status that the note had when a `YYYY-MM` month ended, and the day it was set.

        Both are empty if the note had no status yet.
        """
        for change in reversed(self.changes):
            if _month_of(change.day) <= month:
                return change
        return NoteState(self.path, status="", day="")


class Months:
    """One project's history, sorted into months."""

    def __init__(
        self,
        workspace: Workspace,
        history: History,
        sessions: Sessions,
        notes: Sequence[str],
        digests: Sequence[str],
    ) -> None:
        """Read the dates of one project's notes and session digests."""
        self._workspace = workspace
        self._history = history
        self._sessions = sessions
        self._digest_days = {path: _session_days(workspace.front_matter(path)) for path in digests}
        # By note, the last day of each session whose digest links to it.
        self._days_cited: dict[str, list[str]] = {}
        for digest, days in self._digest_days.items():
            for note in links.linked_files(workspace, digest):
                self._days_cited.setdefault(note, []).extend(days[-1:])
        workspace.preload(notes, WRITTEN_LOG)
        self._timelines = [self._timeline(path) for path in notes]

    def with_work(self) -> set[str]:
        """Return the months in which a session ended or a note was worked on."""
        days = []
        for session_days in self._digest_days.values():
            days += session_days
        for timeline in self._timelines:
            days += timeline.days
        return {_month_of(day) for day in days}

    def digests_of(self, month: str) -> list[str]:
        """Return the digests of the sessions that ended in this month."""
        return [digest for digest, days in self._digest_days.items() if _days_in(month, days)]

    def sections_of(self, month: str) -> dict[str, list[NoteState]]:
        """Return the notes to list under each heading of a month's summary page.

        Each has its status at the month's end. A finished note appears in the month that it was
        finished, and an unfinished one in each month that worked on it. "Read Next" has the
        busiest.
        """
        sections: dict[str, list[NoteState]] = {heading: [] for heading in _HEADINGS}
        times_worked_on: Counter[NoteState] = Counter()
        for timeline in self._timelines:
            state = timeline.at_end_of(month)
            outcome = _OUTCOMES.get((timeline.note_type, state.status))
            if outcome and state.day.startswith(month):
                sections[outcome].append(state)

            if days := _days_in(month, timeline.days):
                last_worked_on = state._replace(day=max(days))
                times_worked_on[last_worked_on] = len(days)
                if heading := _heading_if_unfinished(timeline.note_type, state.status):
                    sections[heading].append(last_worked_on)

        for states in sections.values():
            states.sort(key=lambda state: (state.day, state.path), reverse=True)
        sections[_READ_NEXT] = [state for state, _ in times_worked_on.most_common(_MAX_READ_NEXT)]
        return sections

    def _timeline(self, path: str) -> _Timeline:
        """Return the days on which a note was worked on, and each change of its status.

        They come from its Session Log, or else from the session digests that link to it. A status
        that a person has set since the last sync counts too.
        """
        front = self._workspace.front_matter(path)
        note_type = front.text("type")
        log = LoggedFacts(self._workspace.facts(WRITTEN_LOG, path) or WrittenLog(), self._sessions)
        statements = list(log.statements(STATUS))
        days = [moment.day for moment in log.moments]
        if not days:
            days = self._days_cited.get(path, [])
        if note_type in WORK_TYPES:
            edit = unlogged_edit(self._history, path, front, log, STATUS)
            if edit:
                # A hand edit counts as work only if a session has logged a status for the note.
                # Otherwise it would create a rollup for a month without sessions.
                if statements:
                    days.append(edit.moment.day)
                statements.append(edit)
        return _Timeline(path, note_type, days, _status_changes(path, statements))


def _heading_if_unfinished(note_type: str, status: str) -> str:
    """Return the rollup's heading for an unfinished task or blocker, and "" for any other note."""
    if note_type not in ("task", "blocker") or status == "done":
        return ""
    if note_type == "blocker" or status == "blocked":
        return _BLOCKERS
    return _OPEN


def _session_days(front: FrontMatter) -> list[str]:
    """Return the days on which a session first and last ended, from its digest's front matter.

    A session that was continued may have ended in two months, and belongs in both rollups. The
    earlier day comes first.
    """
    days = set()
    for key in LAST_DAY_FIELDS:
        last_day = front.text(key)[:10]
        if is_date(last_day):
            days.add(last_day)
            break
    # In a digest that has `ended_at`, `created` is the day on which the session first ended.
    first_day = front.text("created")[:10]
    if front.text("ended_at") and is_date(first_day):
        days.add(first_day)
    return sorted(days)


def _status_changes(path: str, statements: Iterable[Statement]) -> list[NoteState]:
    """Return each change of a note's status, oldest first, given all the statuses logged for it.

    A logged status is no change if it repeats the last one, or is a default that does not override
    it.
    """
    changes: list[NoteState] = []
    winning = None
    for statement in sorted(statements, key=lambda statement: statement.moment):
        if winning is None or statement.outranks(winning):
            winning = statement
            # A status has one value, or none if it was cleared.
            status = "".join(comparable_values(statement.values))
            if not changes or changes[-1].status != status:
                changes.append(NoteState(path, status, statement.moment.day))
    return changes


def _month_of(day: str) -> str:
    return day[: len("YYYY-MM")]


def _days_in(month: str, days: Iterable[str]) -> list[str]:
    return [day for day in days if day.startswith(month)]
