"""A note's Session Log, which records who stated each of its facts, and when.

    ## Session Log

    ### 2026-05-26 17:30 — session-s-1

    - Status: done (was todo).
    - Next steps: Order clay
    - Blockers cleared.

Each subsection is an entry. A fact is a front matter field or a list in the note's body, and a
statement is what one entry says of one fact.
"""

import re
from collections.abc import Sequence
from datetime import datetime
from functools import lru_cache
from typing import NamedTuple

from mnemo.core.index.extraction import Extractor
from mnemo.core.model.text import text_or_empty
from mnemo.features.vault.presets.sync.sessions import SESSION_PREFIX, Sessions
from mnemo.features.vault.upkeep import prose
from mnemo.features.vault.upkeep.moments import Moment, parse_time_or_none
from mnemo.features.vault.upkeep.notefile import NoteFile, NoteSection

LOG = "Session Log"
BY_HAND = "by hand"
CREATED = "Created."
ASSUMED = " (assumed)"

# The facts that are front matter fields.
STATUS = "Status"
DUE = "Due"
PARENT = "Parent"
ROLE = "Role"
FIELDS = (STATUS, DUE, PARENT, ROLE)

# The facts that are lists under a heading.
BLOCKERS = "Blockers"
NEXT_STEPS = "Next steps"
LISTS = (BLOCKERS, NEXT_STEPS)

# By list, the fact that a person has removed one of its items.
REMOVALS = {BLOCKERS: "Removed from blockers", NEXT_STEPS: "Removed from next steps"}

_ANY_FACT = "|".join((*FIELDS, *LISTS, *REMOVALS.values()))
# `Due: 2026-06-01`, or `Blockers cleared.`
_STATEMENT = re.compile(rf"(?P<fact>{_ANY_FACT})(?:: (?P<value>.+)| cleared(?:\.|: .*))")
# The end of `done (was todo).` or of `todo (assumed).`
_TRAILING_REMARK = re.compile(r" \((?:was .*|assumed)\)\.?\Z")
# `As of 2026-05-27T09:00:00+00:00:`. What follows it comes from another sync of that session.
_AS_OF = re.compile(r"As of (\S+):")
_DEEPEST_HEADING = 6


class Statement(NamedTuple):
    """The value that one log entry gives a field or list, such as `Status: done.`, and its time."""

    # A field has one value, or none if it was cleared.
    values: tuple[str, ...]
    moment: Moment
    # The heading of its entry.
    entry: str = ""
    # Whether it is a default status that mnemo chose, since the session stated none.
    is_assumed: bool = False

    def outranks(self, rival: "Statement") -> bool:
        """Tell whether this logged value wins over `rival`, another for the same field or list.

        The newer wins. The exception is a default status that mnemo assumed: it loses to any stated
        status, and of two defaults the older wins, since it is the one that the note started with.
        """
        if self.is_assumed and rival.is_assumed:
            return self.moment < rival.moment
        if self.is_assumed:
            return False
        if rival.is_assumed:
            return True
        return self.moment > rival.moment


class Entry(NamedTuple):
    """One subsection of the log, and the moment that its heading gives."""

    section: NoteSection
    moment: Moment


def is_statement(text: str) -> bool:
    """Tell whether the log's parser would take a bullet with this text for data, and not prose.

    That is a value such as `Status: done.`, or a time such as `As of 2026-05-27T09:00:00+00:00:`.
    """
    return bool(_STATEMENT.fullmatch(text) or _AS_OF.fullmatch(text))


@lru_cache(maxsize=1024)
def comparable_value(value: str) -> str:
    """Reduce a fact's value to the form in which it is compared: `Done (was todo).` to `done`."""
    return prose.comparable_text(_TRAILING_REMARK.sub("", prose.escaped_line(value)))


def comparable_values(values: Sequence[str]) -> list[str]:
    """Reduce a fact's values to the form in which they are compared."""
    return [comparable_value(value) for value in values]


class WrittenEntry(NamedTuple):
    """A subsection of the log, as far as the note alone tells."""

    section: NoteSection
    # Its lines, less the heading.
    lines: tuple[str, ...]


class WrittenLog(NamedTuple):
    entries: tuple[WrittenEntry, ...] = ()


def written_log(note: NoteFile) -> WrittenLog:
    lines = note.lines
    sections = note.subsections(LOG)
    return WrittenLog(
        tuple(WrittenEntry(part, tuple(lines[part.start : part.end])) for part in sections)
    )


def _read_written_log(data: bytes, _options: None) -> WrittenLog:
    return written_log(NoteFile("", text_or_empty(data).decode()))


# `refresh` reads the log of every note, and parses only those that have changed.
WRITTEN_LOG = Extractor("session log", _read_written_log, WrittenLog, quotes=True)


class LoggedFacts:
    """What the Session Log of one note says."""

    def __init__(self, log: WrittenLog, sessions: Sessions) -> None:
        self._sessions = sessions
        self._read(log)

    def statements(self, fact: str) -> list[Statement]:
        """Return each value logged for a field or list such as `Status`, in the order of lines."""
        return self._statements.get(fact, [])

    def winning_statement(self, fact: str) -> Statement | None:
        """Return the logged value now in force for a field or list such as `Status`, or None.

        That is the newest one, except that a default status loses to any stated one.
        """
        best = None
        for statement in self.statements(fact):
            if best is None or statement.outranks(best):
                best = statement
        return best

    def has_entry_at(self, moment: Moment) -> bool:
        """Tell whether the log already has an entry from the same session at the same time."""
        for logged in self.moments:
            if logged.time == moment.time and logged.source == moment.source:
                return True
        return False

    def last_day(self) -> str:
        """Return the day of the newest logged session, or "" if there is none.

        A sync sets the note's `updated` field to that day, so any other day there is a person's.
        """
        return max((moment.day for moment in self.moments if not moment.by_hand), default="")

    def _read(self, log: WrittenLog) -> None:
        """Parse a log afresh into entries, moments and statements."""
        self.entries: list[Entry] = []
        self.moments: list[Moment] = []
        self._statements: dict[str, list[Statement]] = {}
        for section, lines in log.entries:
            if moment := self._moment_of(section.title):
                self.entries.append(Entry(section, moment))
                self._read_entry(section, lines, moment)

    def _moment_of(self, title: str) -> Moment | None:
        """Read a heading that is `TIME — session-ID` or `TIME — by hand`. Any other gives None."""
        logged_time, _, source = title.partition(" — ")
        if source == BY_HAND:
            if time := parse_time_or_none(logged_time):
                return Moment(time, by_hand=True)
        elif source.startswith(SESSION_PREFIX) and (
            time := self._sessions.time_of(source, logged_time)
        ):
            return Moment(time, source=source)
        return None

    def _read_entry(self, section: NoteSection, lines: Sequence[str], moment: Moment) -> None:
        """Parse one log entry's bullets, such as `- Status: done.`, into dated statements.

        They have the time of the entry's heading, until an `As of TIME:` bullet gives a new one.
        """
        self.moments.append(moment)
        for number, line in enumerate(lines, section.start):
            if not line.startswith("- "):
                continue
            text = line.removeprefix("- ").strip()
            if time := _resumed_at(text):
                # The line number breaks a tie between two syncs with the same time.
                moment = moment._replace(time=time, position=number)
                self.moments.append(moment)
            elif match := _STATEMENT.fullmatch(text):
                self._add_statement(match["fact"], match["value"] or "", moment, section.title)

    def _add_statement(self, fact: str, value: str, moment: Moment, entry: str) -> None:
        """Index one bullet of a note's Session Log, so that the newest value can be found later.

        For `- Due: 2026-06-01`, `fact` is `Due` and `value` is the date; for `- Due cleared.` it is
        "". `moment` is its time and author, and `entry` the heading above it. Bullets with the same
        moment are merged: `Next steps` items add up, but a field such as `Due` keeps the last.
        """
        if fact == STATUS and value and not value.endswith("."):
            # An older mnemo wrote `Status: done`, with no full stop, for a status that it logged
            # but did not set. The note never had that status, so it must not count.
            return
        statements = self._statements.setdefault(fact, [])
        values: tuple[str, ...] = ()
        if value:
            values = (value,)
        if statements and statements[-1].moment == moment:
            earlier = statements.pop()
            if fact not in FIELDS and value:
                values = (*earlier.values, value)
        # `Status: todo (assumed).` is mnemo's default, which loses to any stated status.
        is_assumed = fact == STATUS and value.endswith(f"{ASSUMED}.")
        statements.append(Statement(values, moment, entry, is_assumed))


class Logbook(LoggedFacts):
    """Reads the Session Log of a note that is being edited, and adds to it."""

    def __init__(self, note: NoteFile, sessions: Sessions) -> None:
        self._note = note
        self._lines = note.lines
        super().__init__(written_log(note), sessions)

    def lines_of_session(self, source: str) -> list[str]:
        """Return the lines that the session named `source` has in the log."""
        lines = []
        for section, moment in self.entries:
            if moment.source == source:
                lines += self._lines[section.start : section.end]
        return lines

    def add(self, moment: Moment, texts: Sequence[str]) -> None:
        """Add `texts` as bullets to the Session Log, under a heading with the time and author.

        Entries are kept in order of time. A session has one entry however often it is synced, so a
        later sync appends to it, after an `As of TIME:` bullet.
        """
        bullets = [f"- {text}" for text in texts]
        log = self._note.ensure_section(LOG)
        # Edits above the log have moved its lines.
        self._reread()
        if moment.by_hand:
            title = f"{moment.time.isoformat(' ')} — {BY_HAND}"
            existing = [entry for entry in self.entries if entry.section.title == title]
        else:
            day_and_minute = moment.time.isoformat(" ")[:16]
            title = f"{day_and_minute} — {moment.source}"
            existing = [entry for entry in self.entries if entry.moment.source == moment.source]

        if existing:
            if not moment.by_hand:
                bullets.insert(0, f"- As of {moment.time.isoformat()}:")
            self._note.insert(existing[-1].section.end, bullets)
        else:
            hashes = "#" * min(log.level + 1, _DEEPEST_HEADING)
            self._note.insert(self._line_for_entry(moment, log), [f"{hashes} {title}", *bullets])
        self._reread()

    def _line_for_entry(self, moment: Moment, log: NoteSection) -> int:
        """Return the line at which a new entry goes: above the first later one, or at the end."""
        for entry in self.entries:
            if entry.moment > moment:
                return entry.section.heading
        return log.end

    def _reread(self) -> None:
        self._lines = self._note.lines
        self._read(written_log(self._note))


def _resumed_at(text: str) -> datetime | None:
    """Return the time in a bullet that reads `As of TIME:`, or None for any other bullet."""
    if match := _AS_OF.fullmatch(text):
        return parse_time_or_none(match[1])
    return None
