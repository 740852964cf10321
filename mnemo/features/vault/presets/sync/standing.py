"""Which of a note's facts stand, when a session, older sessions and a person have all spoken."""

import sys
from collections.abc import Sequence
from itertools import pairwise

from mnemo.features.vault.presets.sync import logbook
from mnemo.features.vault.presets.sync.logbook import (
    BLOCKERS,
    LOG,
    STATUS,
    Logbook,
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
    """Return a front matter field as a statement would hold it: one plain value, or none."""
    value = prose.line(prose.unlinked(note.front_matter.text(fact.lower())))
    if not value:
        return ()
    return (value,)


def items_of(note: NoteFile, heading: str) -> list[str]:
    """Return the text of each top-level bullet under a heading."""
    return [_without_bullet(line) for line in note.body(heading) if line.startswith(_BULLETS)]


def _without_bullet(line: str) -> str:
    return line[len("- ") :]


def unlogged_edit(
    history: History, path: str, note: NoteFile, log: Logbook, fact: str
) -> Statement | None:
    """Return a field's value as a person's statement, or None if the log accounts for it.

    The statement is dated by the note's history, to when the field took that value.
    """
    values = field_of(note, fact)
    standing = log.standing(fact)
    logged_values = standing.values if standing else ()
    if not note.front_matter.fields or comparable_values(values) == comparable_values(
        logged_values
    ):
        return None
    if not history.is_on_disk(path):
        return None

    def has_edit(version: NoteFile) -> bool:
        if standing is not None and standing.entry not in version.text:
            return False
        return field_of(version, fact) == values

    logged_at = standing.moment if standing else None
    return Statement(values, history.edit_moment(path, has_edit, logged_at, log.last_day()))


def statement_text(fact: str, values: Sequence[str], remark: str = "") -> list[str]:
    """Return the log's lines for a statement: `Due: VALUE` for each value, or `Due cleared.`"""
    if not values:
        return [f"{fact} cleared."]
    # The log's reader ignores a status that has no full stop.
    ending = "." if fact == STATUS else ""
    return [f"{fact}: {value}{remark}{ending}" for value in values]


class SessionFacts:
    """Applies one session's statements to one note, except where a newer statement stands."""

    def __init__(
        self, history: History, sessions: Sessions, path: str, note: NoteFile, now: Moment
    ) -> None:
        """Read the note's log, and add to it what a person has changed since the last sync.

        `now` is the end of the session.
        """
        self._history = history
        self._sessions = sessions
        self._path = path
        self._note = note
        # Of two syncs of a session with one end, the second stands.
        self._now = now._replace(position=sys.maxsize)
        self.log = Logbook(note, sessions)
        # The facts that something newer than this session has settled otherwise.
        self.overruled: list[str] = []
        self._precedes_incomplete_entry = self._has_incomplete_entry_after(now)
        for fact in logbook.FIELDS:
            self._log_hand_edit(fact)
        for heading in logbook.LISTS:
            self._log_removals(heading)

    def _has_incomplete_entry_after(self, now: Moment) -> bool:
        """Tell whether a later session may have confirmed facts without logging them."""
        for _, moment in self.log.entries:
            is_later_session = moment > now and not moment.by_hand
            if is_later_session and not self._sessions.logged_everything(moment.source):
                return True
        return False

    def _log_hand_edit(self, fact: str) -> None:
        """Log a person's change to a field that the log has a statement of.

        It cannot wait, since after this sync the file's dates no longer tell when it was made.
        """
        if self.log.standing(fact) is None:
            return
        if edit := unlogged_edit(self._history, self._path, self._note, self.log, fact):
            self.log.add(edit.moment, statement_text(fact, edit.values))

    def _log_removals(self, heading: str) -> None:
        """Log each item that a session put in this list and a person has since deleted."""
        standing = self.log.standing(heading)
        # Version 1 logged items that it never listed.
        if standing is None or not self._sessions.logged_everything(standing.moment.source):
            return
        present = comparable_values(items_of(self._note, heading))
        for item in standing.values:
            if comparable_value(item) in present or self._was_removed_by_hand(
                heading, item, standing.moment
            ):
                continue
            removal = statement_text(logbook.REMOVALS[heading], [item])
            self.log.add(self._removed_at(heading, item, standing), removal)

    def _removed_at(self, heading: str, item: str, listing: Statement) -> Moment:
        """Return when a person deleted an item that `listing` had put under the heading."""
        item_gist = comparable_value(item)

        def lacks_item(version: NoteFile) -> bool:
            if listing.entry not in version.text:
                return False
            return item_gist not in comparable_values(items_of(version, heading))

        return self._history.edit_moment(
            self._path, lacks_item, listing.moment, self.log.last_day()
        )

    def _was_removed_by_hand(self, heading: str, item: str, moment: Moment) -> bool:
        """Tell whether a person removed the item after this moment's session first listed it."""
        first_listed = moment
        for listed in self._moments_stating(heading, item):
            if listed.source == moment.source:
                first_listed = min(first_listed, listed)
        removals = self._moments_stating(logbook.REMOVALS[heading], item)
        return any(removal > first_listed for removal in removals)

    def _moments_stating(self, fact: str, item: str) -> list[Moment]:
        """Return the moments of the logged statements of a fact that include this item."""
        item_gist = comparable_value(item)
        moments = []
        for statement in self.log.statements(fact):
            if item_gist in comparable_values(statement.values):
                moments.append(statement.moment)
        return moments

    def state_field(self, fact: str, value: str) -> list[str]:
        """Set a front matter field, unless a newer statement stands. Return the lines to log."""
        old_values = field_of(self._note, fact)
        values = (prose.line(prose.unlinked(value)),)
        is_change = comparable_values(old_values) != comparable_values(values)
        if old_values and self._precedes_incomplete_entry:
            if is_change:
                return self._decline(fact, values)
            return []

        # A value that a person set after this session goes into the log, where it outranks this.
        hand_edit = unlogged_edit(self._history, self._path, self._note, self.log, fact)
        if hand_edit and hand_edit.moment > self._now:
            self.log.add(hand_edit.moment, statement_text(fact, hand_edit.values))

        if self._is_repetition(fact, values):
            return []
        if not is_change:
            return statement_text(fact, values)
        if not self._is_newest(fact):
            self.overruled.append(fact)
            return statement_text(fact, values)
        if self._note.front_matter.fields:
            self._note.set(fact.lower(), value)
        if old_values:
            return statement_text(fact, values, f" (was {prose.label(old_values[0])})")
        return statement_text(fact, values)

    def assume_status(self, status: str, *, is_new: bool) -> list[str]:
        """Give the note its starting status, if this is its first session. Return the lines to log.

        A session that is synced late may turn out to be the first. The note then gets what it would
        have started with, unless a status has been stated.
        """
        if not is_new:
            statements = self.log.statements(STATUS)
            if not statements or self._creator() is None:
                return []
            if any(statement.moment <= self._now for statement in statements):
                return []
        standing = self.log.standing(STATUS)
        if standing is None or standing.is_assumed:
            self._note.set("status", status)
        return statement_text(STATUS, [status], logbook.ASSUMED)

    def state_list(self, heading: str, items: Sequence[str]) -> list[str]:
        """Put the items under a heading, unless a newer statement stands. Return the lines to log.

        The items take the place of those that sessions listed. A person's own stay.
        """
        if self._precedes_incomplete_entry:
            return self._decline(heading, items)
        if self._is_repetition(heading, items):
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
        """Swap the `outgoing` items of a list for the `incoming` that no person has deleted."""
        present = items_of(self._note, heading)
        present_gists = comparable_values(present)
        wanted = []
        for item in incoming:
            is_present = comparable_value(item) in present_gists
            if is_present or not self._was_removed_by_hand(heading, item, self._now):
                wanted.append(item)
        staying = [item for item in present if item not in outgoing]
        bullets = [f"- {item}" for item in prose.new_blocks(wanted, staying)]

        def is_outgoing(line: str) -> bool:
            return line.startswith(_BULLETS) and _without_bullet(line) in outgoing

        later_headings = [later for later in _LATER_HEADINGS if later != heading]
        self._note.replace_generated(heading, bullets, is_outgoing, later_headings)
        self._note.drop_if_empty(heading)

    def _replaceable_items(self, heading: str, new_items: Sequence[str]) -> list[str]:
        """Return the items of a list that this session may take out: those that sessions listed.

        A session that first says that there are no blockers also clears a person's older ones.
        """
        items = _unannotated_items(self._note, heading)
        if not items:
            return []
        from_sessions = self._gists_from_sessions(heading)
        has_cleared = any(not statement.values for statement in self._own_statements(heading))
        clears_all = heading == BLOCKERS and not new_items and not has_cleared
        replaceable = []
        for item in items:
            is_from_session = comparable_value(item) in from_sessions
            if is_from_session or (clears_all and self._added_at(heading, item) < self._now):
                replaceable.append(item)
        return replaceable

    def _gists_from_sessions(self, heading: str) -> list[str]:
        """Return the gists of the items that a session, and not a person, put in this list."""
        standing = self.log.standing(heading)
        if standing is None:
            return comparable_values(self._unlogged_first_items(heading))
        if self._sessions.logged_everything(standing.moment.source):
            return comparable_values(standing.values)
        return comparable_values(standing.values) + comparable_values(
            self._unlogged_first_items(heading)
        )

    def _creator(self) -> str | None:
        """Return the name of the session that created the note, or None if none logged that."""
        for _, moment in self.log.entries:
            if f"- {logbook.CREATED}" in self.log.bullets_of(moment.source):
                return moment.source
        return None

    def _unlogged_first_items(self, heading: str) -> list[str]:
        """Return the items that a list was created with, if version 1 created the note.

        Version 1 did not log those, so they are read from the note's oldest version in git.
        """
        creator = self._creator()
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

        return self._history.edit_moment(self._path, has_item, None, self.log.last_day())

    def _own_statements(self, fact: str) -> list[Statement]:
        """Return what earlier syncs of this session stated of a fact, without what they assumed."""
        statements = []
        for statement in self.log.statements(fact):
            if statement.moment.source == self._now.source and not statement.is_assumed:
                statements.append(statement)
        return statements

    def _is_repetition(self, fact: str, values: Sequence[str]) -> bool:
        """Tell whether this session has logged these values, and saying so again adds nothing.

        A continued session counts from its new end, but repeating itself undoes no hand edit.
        """
        own_statements = self._own_statements(fact)
        standing = self.log.standing(fact)
        if not own_statements or standing is None:
            return False
        latest = max(own_statements, key=lambda statement: statement.moment)
        if comparable_values(latest.values) != comparable_values(values):
            return False
        return standing.moment.by_hand or latest.moment.time == self._now.time

    def _is_newest(self, fact: str) -> bool:
        """Tell whether what this session says of a fact would outrank all that the log has."""
        standing = self.log.standing(fact)
        return standing is None or Statement((), self._now).outranks(standing)

    def _decline(self, fact: str, values: Sequence[str]) -> list[str]:
        """Mark a fact as overruled, and return the lines that log its values as not applied.

        A later entry of version 1 may have confirmed the fact without logging it.
        """
        self.overruled.append(fact)
        return [f"Not applied: {text}" for text in statement_text(fact, values)]


def _unannotated_items(note: NoteFile, heading: str) -> list[str]:
    """Return a list's items, except those that somebody has made theirs by writing under them."""
    annotated = set()
    for line, line_below in pairwise(note.body(heading)):
        if line_below[:1].isspace():
            annotated.add(_without_bullet(line))
    return [item for item in items_of(note, heading) if item not in annotated]
