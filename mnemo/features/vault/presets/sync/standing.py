"""Deciding whose value a note's field or list keeps: a session's, another's, or a person's.

The newest wins. A fact is a front matter field such as Status, or a list such as Next steps.
"""

import sys
from collections.abc import Sequence
from itertools import pairwise

from mnemo.core.model.facts import FrontMatter
from mnemo.features.vault.presets.sync import logbook
from mnemo.features.vault.presets.sync.logbook import (
    BLOCKERS,
    LOG,
    STATUS,
    Logbook,
    LoggedFacts,
    Statement,
    comparable_value,
    comparable_values,
)
from mnemo.features.vault.presets.sync.sessions import Sessions
from mnemo.features.vault.upkeep import prose
from mnemo.features.vault.upkeep.history import History
from mnemo.features.vault.upkeep.moments import Moment
from mnemo.features.vault.upkeep.notefile import NoteFile

# A list's new section goes above the first of these that the note has.
_LATER_HEADINGS = (logbook.NEXT_STEPS, "Files touched", "Not known", LOG)
_BULLETS = ("- ", "* ")


def field_of(note: NoteFile, fact: str) -> tuple[str, ...]:
    """Return the front matter field named by `fact`, such as `Due`, as `(value,)` or `()`.

    Links are reduced to their text, so that it can be compared with a value in the Session Log.
    """
    return _as_logged(note.front_matter, fact)


def _as_logged(front: FrontMatter, fact: str) -> tuple[str, ...]:
    value = prose.escaped_line(prose.unlinked(front.text(fact.lower())))
    if not value:
        return ()
    return (value,)


def items_of(note: NoteFile, heading: str) -> list[str]:
    """Return the text of each top-level bullet under a heading."""
    return [_without_bullet(line) for line in note.body(heading) if line.startswith(_BULLETS)]


def _without_bullet(line: str) -> str:
    return line[len("- ") :]


def unlogged_edit(
    history: History, path: str, front: FrontMatter, log: LoggedFacts, fact: str
) -> Statement | None:
    """Detect that a person changed a front matter field, such as `Status`, after it was logged.

    Return the field's present value, dated from the file's history, to be weighed against what
    sessions say. Return None if it is the value that the note's Session Log already gives.
    """
    values = _as_logged(front, fact)
    winning = log.winning_statement(fact)
    logged_values = winning.values if winning else ()
    if not front.fields:
        return None
    if comparable_values(values) == comparable_values(logged_values):
        return None
    # Nobody can have edited a note that this sync is about to create.
    if not history.is_on_disk(path):
        return None

    def has_edit(version: NoteFile) -> bool:
        # A version from before that log entry may have the value too, but not from this edit.
        if winning is not None and winning.entry not in version.text:
            return False
        return field_of(version, fact) == values

    logged_at = winning.moment if winning else None
    return Statement(values, history.estimate_edit_time(path, has_edit, logged_at, log.last_day()))


def statement_text(fact: str, values: Sequence[str], remark: str = "") -> list[str]:
    """Return the Session Log lines that record a field's or list's values, without bullets.

    That is `Due: VALUE` for each value, or `Due cleared.` if there is none. `remark`, such as `
    (was todo)`, follows each value.
    """
    if not values:
        return [f"{fact} cleared."]
    # The log's reader ignores a status that has no full stop.
    ending = "." if fact == STATUS else ""
    return [f"{fact}: {value}{remark}{ending}" for value in values]


class SessionFacts:
    """Applies a session's values to one note's fields and lists, unless newer values are logged."""

    def __init__(
        self, history: History, sessions: Sessions, path: str, note: NoteFile, session_end: Moment
    ) -> None:
        """Prepare to apply what an agent's session reported, such as a status, to one note.

        The newest value wins, and `session_end` may be long past. So read the note's Session Log,
        which dates each value, and first add to it what a person has edited since the last sync.
        """
        self._history = history
        self._sessions = sessions
        self._path = path
        self._note = note
        # `position` is a line number in the log, and breaks ties. With the highest, this sync beats
        # an earlier one of the same session with the same end time.
        self._session_end = session_end._replace(position=sys.maxsize)
        self.log = Logbook(note, sessions)
        # The fields and lists that this session did not change, since a newer value is logged.
        self.overruled: list[str] = []
        # Older versions of mnemo logged only changes. So such a later session may have confirmed
        # the note's present values without a trace, and this one must not overwrite them.
        self._older_mnemo_logged_later_session = self._has_older_mnemo_entry_after(session_end)
        for fact in logbook.FIELDS:
            self._log_hand_edit(fact)
        for heading in logbook.LISTS:
            self._log_removals(heading)

    def _has_older_mnemo_entry_after(self, now: Moment) -> bool:
        """Tell whether a session later than `now` was logged by an older version of mnemo.

        That version logged only the values that a session changed. So the later session may have
        confirmed any present value, and an earlier session must not overwrite it.
        """
        for _, moment in self.log.entries:
            is_later_session = moment > now and not moment.by_hand
            if is_later_session and not self._sessions.logged_everything(moment.source):
                return True
        return False

    def _log_hand_edit(self, fact: str) -> None:
        """If a person has changed a field such as `Status` since it was logged, log that edit.

        It must be logged now, since after this sync the file's dates no longer tell when it was
        made. A field that was never logged is skipped.
        """
        if self.log.winning_statement(fact) is None:
            return
        if edit := unlogged_edit(
            self._history, self._path, self._note.front_matter, self.log, fact
        ):
            self.log.add(edit.moment, statement_text(fact, edit.values))

    def _log_removals(self, heading: str) -> None:
        """Log each item that a session listed under `heading` and a person has since deleted.

        The logged removal keeps a repeated or older session from putting the item back.
        """
        winning = self.log.winning_statement(heading)
        # An older mnemo logged items that it never put in the list, so their absence proves
        # nothing.
        if winning is None or not self._sessions.logged_everything(winning.moment.source):
            return
        present = comparable_values(items_of(self._note, heading))
        for item in winning.values:
            if comparable_value(item) in present:
                continue
            is_already_logged = self._was_removed_by_hand(heading, item, winning.moment)
            if is_already_logged:
                continue
            removal = statement_text(logbook.REMOVALS[heading], [item])
            self.log.add(self._removed_at(heading, item, winning), removal)

    def _removed_at(self, heading: str, item: str, listing: Statement) -> Moment:
        """Estimate from the note's versions when a person deleted `item` from a list.

        `listing` is the log's record of the session that had put the item under `heading`.
        """
        comparable_item = comparable_value(item)

        def lacks_item(version: NoteFile) -> bool:
            # A version from before that session's log entry lacks the item too, but not by
            # deletion.
            if listing.entry not in version.text:
                return False
            return comparable_item not in comparable_values(items_of(version, heading))

        return self._history.estimate_edit_time(
            self._path, lacks_item, listing.moment, self.log.last_day()
        )

    def _was_removed_by_hand(self, heading: str, item: str, moment: Moment) -> bool:
        """Tell whether the log shows that a person deleted a list item after a session listed it.

        `moment` names the session and its time. If that session was synced several times, its first
        listing counts, so that syncing it again does not bring the item back.
        """
        first_listed = moment
        for listed in self._times_item_was_logged(heading, item):
            if listed.source == moment.source:
                first_listed = min(first_listed, listed)
        removals = self._times_item_was_logged(logbook.REMOVALS[heading], item)
        return any(removal > first_listed for removal in removals)

    def _times_item_was_logged(self, fact: str, item: str) -> list[Moment]:
        """Return when, and by whom, `item` was logged under the label `fact` in the Session Log.

        For `Next steps` that is each time a session listed it, and for `Removed from next steps`
        each time a person deleted it. The caller compares the two to see which came later.
        """
        comparable_item = comparable_value(item)
        moments = []
        for statement in self.log.statements(fact):
            if comparable_item in comparable_values(statement.values):
                moments.append(statement.moment)
        return moments

    def apply_field(self, fact: str, value: str) -> list[str]:
        """Set a front matter field such as `Status` to `value`, unless a newer value is logged.

        Return the lines for the session's entry in the note's log, such as
        `Status: done (was todo).`, or none if an earlier sync of this session logged the same. A
        value that loses is logged too, as history, and its field is added to `overruled`, so that
        the user is told.
        """
        old_values = field_of(self._note, fact)
        values = (prose.escaped_line(prose.unlinked(value)),)
        is_change = comparable_values(old_values) != comparable_values(values)
        # Older versions of mnemo logged only changes, so that later session may have confirmed the
        # present value without a trace. It stays, and this one is logged as `Not applied: ...`.
        if old_values and self._older_mnemo_logged_later_session:
            if is_change:
                return self._report_not_applied(fact, values)
            return []

        # A value that a person set after this session goes into the log, where it outranks this.
        hand_edit = unlogged_edit(
            self._history, self._path, self._note.front_matter, self.log, fact
        )
        if hand_edit and hand_edit.moment > self._session_end:
            self.log.add(hand_edit.moment, statement_text(fact, hand_edit.values))

        if self._session_already_logged(fact, values):
            return []
        if not is_change:
            return statement_text(fact, values)
        if not self._is_newest(fact):
            self.overruled.append(fact)
            return statement_text(fact, values)
        # A person's note without front matter is not given any. There the value is only logged.
        if self._note.front_matter.fields:
            self._note.set(fact.lower(), value)
        if old_values:
            return statement_text(fact, values, f" (was {prose.label(old_values[0])})")
        return statement_text(fact, values)

    def assume_status(self, status: str, *, is_new: bool) -> list[str]:
        """Give a default `status` to a note whose session states none. Return the lines to log.

        Only the note's first session does so: the one that creates it (`is_new`), or an older one
        that is synced late. The default never replaces a status that a session or person stated.
        """
        if not is_new:
            statements = self.log.statements(STATUS)
            # A note that a person wrote, or whose log has no status, gets no default.
            if not statements or self._creating_session() is None:
                return []
            # This session is not the first.
            if any(statement.moment <= self._session_end for statement in statements):
                return []
        winning = self.log.winning_statement(STATUS)
        if winning is None or winning.is_assumed:
            self._note.set("status", status)
        return statement_text(STATUS, [status], logbook.ASSUMED)

    def apply_list(self, heading: str, items: Sequence[str]) -> list[str]:
        """Replace a list such as Next steps with the session's `items`, unless a newer is logged.

        Only what sessions had listed is replaced, and a person's own items stay. Return the lines
        for the session's entry in the note's log, or none if an earlier sync of it logged the same.
        Items that lose are logged too, and `heading` joins `overruled`, so that the user is told.
        """
        # Older versions of mnemo logged only changes, so that later session may have confirmed the
        # present list without a trace. It stays, and these items are logged as `Not applied: ...`.
        if self._older_mnemo_logged_later_session:
            return self._report_not_applied(heading, items)
        if self._session_already_logged(heading, items):
            return []
        log_lines = statement_text(heading, items)
        if not self._is_newest(heading):
            if comparable_values(items) != comparable_values(items_of(self._note, heading)):
                self.overruled.append(heading)
            return log_lines

        outgoing = self._replaceable_items(heading, items)
        self._replace_items(heading, outgoing, items)
        # An item that leaves the list must survive somewhere in the log.
        recorded = list(items)
        for statement in self.log.statements(heading):
            recorded += statement.values
        for item in prose.new_blocks(outgoing, recorded):
            log_lines.append(f"No longer listed: {item}")
        return log_lines

    def _replace_items(self, heading: str, outgoing: list[str], incoming: Sequence[str]) -> None:
        """Rewrite the list under `heading`: remove the `outgoing` items and add the `incoming`.

        An incoming item is not added if a person deleted it after this session listed it.
        """
        present = items_of(self._note, heading)
        comparable_present = comparable_values(present)
        wanted = []
        for item in incoming:
            is_present = comparable_value(item) in comparable_present
            if is_present or not self._was_removed_by_hand(heading, item, self._session_end):
                wanted.append(item)
        staying = [item for item in present if item not in outgoing]
        bullets = [f"- {item}" for item in prose.new_blocks(wanted, staying)]

        def is_outgoing(line: str) -> bool:
            return line.startswith(_BULLETS) and _without_bullet(line) in outgoing

        later_headings = [later for later in _LATER_HEADINGS if later != heading]
        self._note.replace_generated(heading, bullets, is_outgoing, later_headings)
        self._note.drop_if_empty(heading)

    def _replaceable_items(self, heading: str, new_items: Sequence[str]) -> list[str]:
        """Return the items under `heading` that give way to this session's `new_items`.

        They are those that sessions listed, and not a person's own. The exception is a session that
        reports `"blockers": []`, which also clears those that a person added before it ended.
        """
        items = _unannotated_items(self._note, heading)
        if not items:
            return []
        from_sessions = self._items_from_sessions(heading)
        # A continued session is synced again with a later end. If it repeats its empty list, that
        # must not clear a blocker that a person has added since its earlier sync.
        cleared_in_earlier_sync = any(
            not statement.values for statement in self._own_statements(heading)
        )
        clears_all = heading == BLOCKERS and not new_items and not cleared_in_earlier_sync
        replaceable = []
        for item in items:
            is_from_session = comparable_value(item) in from_sessions
            if is_from_session or (
                clears_all and self._added_at(heading, item) < self._session_end
            ):
                replaceable.append(item)
        return replaceable

    def _items_from_sessions(self, heading: str) -> list[str]:
        """Return, normalised for comparison, the items that sessions put under `heading`.

        A new session may replace these, but not a person's. They are the newest logged list, plus
        the items that the note was created with if an older mnemo, which did not log those, wrote
        it.
        """
        winning = self.log.winning_statement(heading)
        if winning is None:
            return comparable_values(self._unlogged_first_items(heading))
        if self._sessions.logged_everything(winning.moment.source):
            return comparable_values(winning.values)
        return comparable_values(winning.values) + comparable_values(
            self._unlogged_first_items(heading)
        )

    def _creating_session(self) -> str | None:
        """Return the name of the session that created the note, or None if none logged that."""
        for _, moment in self.log.entries:
            if f"- {logbook.CREATED}" in self.log.lines_of_session(moment.source):
                return moment.source
        return None

    def _unlogged_first_items(self, heading: str) -> list[str]:
        """Return the items that were under `heading` when an older mnemo created the note.

        That version did not log them, so they are read from the note's oldest version in git. For
        any other note, return an empty list.
        """
        creator = self._creating_session()
        if creator is None or self._sessions.logged_everything(creator):
            return []
        newest_first = list(self._history.versions(self._path))
        if not newest_first:
            return []
        return items_of(newest_first[-1].note, heading)

    def _added_at(self, heading: str, item: str) -> Moment:
        """Return when a person added this item to the list under the heading."""

        def has_item(version: NoteFile) -> bool:
            return item in items_of(version, heading)

        return self._history.estimate_edit_time(self._path, has_item, None, self.log.last_day())

    def _own_statements(self, fact: str) -> list[Statement]:
        """Return the values that earlier syncs of this same session logged for a field or list.

        A default status that mnemo assumed is left out, since the session did not state it.
        """
        statements = []
        for statement in self.log.statements(fact):
            if statement.moment.source == self._session_end.source and not statement.is_assumed:
                statements.append(statement)
        return statements

    def _session_already_logged(self, fact: str, values: Sequence[str]) -> bool:
        """Tell whether an earlier sync of this session logged these values, so they can be skipped.

        A session that was continued has a later end time, and logs its values again under that
        time. The exception is when a person has changed them since: a repetition must not undo that
        edit.
        """
        own_statements = self._own_statements(fact)
        winning = self.log.winning_statement(fact)
        if not own_statements or winning is None:
            return False
        latest = max(own_statements, key=lambda statement: statement.moment)
        if comparable_values(latest.values) != comparable_values(values):
            return False
        return winning.moment.by_hand or latest.moment.time == self._session_end.time

    def _is_newest(self, fact: str) -> bool:
        """Tell whether this session's value for a field or list would beat all the logged ones."""
        winning = self.log.winning_statement(fact)
        # Only the times are compared, so the statement needs no values.
        return winning is None or Statement((), self._session_end).outranks(winning)

    def _report_not_applied(self, fact: str, values: Sequence[str]) -> list[str]:
        """Return log lines such as `Not applied: Due: 2026-06-01`, for values that are not set.

        This is for a note with a later session that an older version of mnemo logged. That version
        logged only the values that a session changed, so the later session may have confirmed the
        present one, and would then win. `fact` joins `overruled`, so that the user is told.
        """
        self.overruled.append(fact)
        return [f"Not applied: {text}" for text in statement_text(fact, values)]


def _unannotated_items(note: NoteFile, heading: str) -> list[str]:
    """Return the bullets under `heading` that have no indented line below them.

    A person who writes under an item has adopted it, so a sync must not remove it.
    """
    annotated = set()
    for line, line_below in pairwise(note.body(heading)):
        if line_below[:1].isspace():
            annotated.add(_without_bullet(line))
    return [item for item in items_of(note, heading) if item not in annotated]
