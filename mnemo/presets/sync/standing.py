"""Which of a note's facts stand, when a session, older sessions and a person have all spoken."""

import sys
from collections.abc import Sequence
from itertools import pairwise

from mnemo.presets.sync import logbook
from mnemo.presets.sync.logbook import BLOCKERS, LOG, STATUS, Logbook, Statement, gists
from mnemo.presets.sync.sessions import Sessions
from mnemo.presets.upkeep import prose
from mnemo.presets.upkeep.history import History
from mnemo.presets.upkeep.moments import Moment
from mnemo.presets.upkeep.notefile import NoteFile

_LATER_HEADINGS = (logbook.NEXT_STEPS, "Files touched", "Not known", LOG)


def field_of(note: NoteFile, fact: str) -> tuple[str, ...]:
    value = prose.line(prose.unlinked(note.front.text(fact.lower())))
    return (value,) if value else ()


def items_of(note: NoteFile, heading: str) -> list[str]:
    return [line[2:] for line in note.body(heading) if line.startswith(("- ", "* "))]


def unlogged_edit(
    history: History, path: str, note: NoteFile, log: Logbook, fact: str
) -> Statement | None:
    """The field's value, as a person's statement, if the log does not account for it."""
    values, standing = field_of(note, fact), log.standing(fact)
    if not note.front.fields or gists(values) == gists(standing.values if standing else ()):
        return None
    if not history.is_on_disk(path):
        return None

    def is_edited(version: NoteFile) -> bool:
        has_standing = standing is None or standing.entry in version.text
        return has_standing and field_of(version, fact) == values

    after = standing.moment if standing else None
    return Statement(values, history.edit_moment(path, is_edited, after, log.last_day()))


def statement_text(fact: str, values: Sequence[str], remark: str = "") -> list[str]:
    if not values:
        return [f"{fact} cleared."]
    ending = "." if fact == STATUS else ""
    return [f"{fact}: {value}{remark}{ending}" for value in values]


class SessionFacts:
    """One session's statements about one note. Each method gives the lines to log."""

    def __init__(
        self, history: History, sessions: Sessions, path: str, note: NoteFile, now: Moment
    ) -> None:
        self._history, self._path, self._note = history, path, note
        self._sessions = sessions
        # Of two syncs of a session with one end, the second stands.
        self._now = now._replace(position=sys.maxsize)
        self.log = Logbook(note, sessions)
        # The facts that something newer than this session has settled otherwise.
        self.overruled: list[str] = []
        self._is_before_silent_entry = any(
            moment > now and not (moment.by_hand or sessions.logged_everything(moment.source))
            for _, moment in self.log.entries
        )
        for fact in logbook.FIELDS:
            self._log_hand_edit(fact)
        for heading in logbook.LISTS:
            self._log_removals(heading)

    def _log_hand_edit(self, fact: str) -> None:
        """Now, since after this sync the file's dates no longer tell when it was made."""
        if self.log.standing(fact) is None:
            return
        if edit := unlogged_edit(self._history, self._path, self._note, self.log, fact):
            self.log.add(edit.moment, statement_text(fact, edit.values))

    def _log_removals(self, heading: str) -> None:
        standing = self.log.standing(heading)
        # Version 1 logged items that it never listed.
        if standing is None or not self._sessions.logged_everything(standing.moment.source):
            return
        present = gists(items_of(self._note, heading))
        for item, gist in zip(standing.values, gists(standing.values), strict=True):
            if gist not in present and not self._is_kept_out(heading, gist, standing.moment):
                removal = statement_text(logbook.REMOVALS[heading], [item])
                self.log.add(self._removed_at(heading, gist, standing), removal)

    def _removed_at(self, heading: str, gist: str, listing: Statement) -> Moment:
        def lacks_item(version: NoteFile) -> bool:
            return listing.entry in version.text and gist not in gists(items_of(version, heading))

        return self._history.edit_moment(
            self._path, lacks_item, listing.moment, self.log.last_day()
        )

    def _is_kept_out(self, heading: str, gist: str, moment: Moment) -> bool:
        """Whether a person removed the item after this moment's session had first listed it."""

        def moments(fact: str) -> list[Moment]:
            return [each.moment for each in self.log.statements(fact) if gist in gists(each.values)]

        first = min([moment, *(each for each in moments(heading) if each.source == moment.source)])
        return any(removal > first for removal in moments(logbook.REMOVALS[heading]))

    def state_field(self, fact: str, value: str) -> list[str]:
        was, values = field_of(self._note, fact), (prose.line(prose.unlinked(value)),)
        is_change = gists(was) != gists(values)
        if was and self._is_before_silent_entry:
            return self._too_late(fact, values) if is_change else []
        first = unlogged_edit(self._history, self._path, self._note, self.log, fact)
        if first and first.moment > self._now:
            self.log.add(first.moment, statement_text(fact, first.values))
        if self._is_repetition(fact, values):
            return []
        if not self._is_newest(fact):
            if is_change:
                self.overruled.append(fact)
            return statement_text(fact, values)
        if is_change and self._note.front.fields:
            self._note.set(fact.lower(), value)
        remark = f" (was {prose.label(was[0])})" if was and is_change else ""
        return statement_text(fact, values, remark)

    def assume_status(self, status: str, *, is_new: bool) -> list[str]:
        """What the note would have started with, had this session been synced first."""
        standing, stated = self.log.standing(STATUS), self.log.statements(STATUS)
        is_earliest = bool(stated) and all(self._now < each.moment for each in stated)
        if not (is_new or (is_earliest and self._creator() is not None)):
            return []
        if standing is None or standing.is_assumed:
            self._note.set("status", status)
        return statement_text(STATUS, [status], logbook.ASSUMED)

    def state_list(self, heading: str, items: Sequence[str]) -> list[str]:
        """The items take the place of those that sessions listed. A person's own stay."""
        if self._is_before_silent_entry:
            return self._too_late(heading, items)
        if self._is_repetition(heading, items):
            return []
        if not self._is_newest(heading):
            if gists(items) != gists(items_of(self._note, heading)):
                self.overruled.append(heading)
            return statement_text(heading, items)
        present, leaving = items_of(self._note, heading), self._replaceable(heading, items)
        kept = [each for each in present if each not in leaving]
        present_gists = gists(present)
        wanted = [
            item
            for item, gist in zip(items, gists(items), strict=True)
            if gist in present_gists or not self._is_kept_out(heading, gist, self._now)
        ]
        self._note.replace_own(
            heading,
            [f"- {each}" for each in prose.not_among(wanted, kept)],
            lambda line: line.startswith(("- ", "* ")) and line[2:] in leaving,
            [each for each in _LATER_HEADINGS if each != heading],
        )
        self._note.drop_if_empty(heading)
        logged = [each for said in self.log.statements(heading) for each in said.values]
        unlogged = prose.not_among(leaving, [*logged, *items])
        return [*statement_text(heading, items), *(f"No longer listed: {e}" for e in unlogged)]

    def _replaceable(self, heading: str, new_items: Sequence[str]) -> list[str]:
        """An item that somebody has written under is theirs."""
        lines, standing = self._note.body(heading), self.log.standing(heading)
        annotated = {line[2:] for line, below in pairwise(lines) if below[:1].isspace()}
        items = [each for each in items_of(self._note, heading) if each not in annotated]
        own = set(gists(standing.values if standing else ()))
        if items and not (standing and self._sessions.logged_everything(standing.moment.source)):
            own.update(gists(self._first_items(heading)))
        has_cleared = any(not each.values for each in self._own_statements(heading))
        clears_all = heading == BLOCKERS and not new_items and not has_cleared
        return [
            item
            for item, gist in zip(items, gists(items), strict=True)
            if gist in own or (clears_all and self._added_at(heading, item) < self._now)
        ]

    def _creator(self) -> str | None:
        sources = (each.moment.source for each in self.log.entries)
        return next((s for s in sources if f"- {logbook.CREATED}" in self.log.bullets_of(s)), None)

    def _first_items(self, heading: str) -> list[str]:
        """Version 1 did not log the items that it created a note with."""
        creator = self._creator()
        if creator is None or self._sessions.logged_everything(creator):
            return []
        versions = list(self._history.versions(self._path))
        return items_of(versions[-1].note, heading) if versions else []

    def _added_at(self, heading: str, item: str) -> Moment:
        def has_item(version: NoteFile) -> bool:
            return item in items_of(version, heading)

        return self._history.edit_moment(self._path, has_item, None, self.log.last_day())

    def _own_statements(self, fact: str) -> list[Statement]:
        stated = (each for each in self.log.statements(fact) if not each.is_assumed)
        return [each for each in stated if each.moment.source == self._now.source]

    def _is_repetition(self, fact: str, values: Sequence[str]) -> bool:
        """A continued session counts from its new end, but repeating itself undoes no hand edit."""
        own, standing = self._own_statements(fact), self.log.standing(fact)
        last = max(own, key=lambda each: each.moment, default=None)
        if last is None or standing is None or gists(last.values) != gists(values):
            return False
        return standing.moment.by_hand or last.moment.time == self._now.time

    def _is_newest(self, fact: str) -> bool:
        standing = self.log.standing(fact)
        return standing is None or Statement((), self._now).outranks(standing)

    def _too_late(self, fact: str, values: Sequence[str]) -> list[str]:
        """A later entry of version 1 may have confirmed the fact without logging it."""
        self.overruled.append(fact)
        return [f"Not applied: {text}" for text in statement_text(fact, values)]
