"""A note's Session Log, which records who stated each of its facts, and when."""

import re
from collections.abc import Iterator, Sequence
from datetime import datetime
from typing import NamedTuple

from mnemo.presets.sync.sessions import SESSION_PREFIX, Sessions
from mnemo.presets.upkeep import prose
from mnemo.presets.upkeep.moments import Moment, instant_if_any
from mnemo.presets.upkeep.notefile import NoteFile, NoteSection

LOG, BY_HAND, CREATED = "Session Log", "by hand", "Created."
STATUS, DUE, PARENT, ROLE = FIELDS = "Status", "Due", "Parent", "Role"
BLOCKERS, NEXT_STEPS = LISTS = "Blockers", "Next steps"
ASSUMED = " (assumed)"
# By list, the fact that a person has removed one of its items.
REMOVALS = {heading: f"Removed from {heading.lower()}" for heading in LISTS}
_FACTS = "|".join((*FIELDS, *LISTS, *REMOVALS.values()))
_STATEMENT = re.compile(rf"({_FACTS})(?:: (.+)| cleared(?:\.|: .*))")
_REMARK = re.compile(r" \((?:was .*|assumed)\)\.?\Z")
# What follows it in an entry comes from another sync of that session.
_AS_OF = re.compile(r"As of (\S+):")


class Statement(NamedTuple):
    # A field has one value, or none if it was cleared.
    values: tuple[str, ...]
    moment: Moment
    # The heading of its entry.
    entry: str = ""
    is_assumed: bool = False

    def outranks(self, other: "Statement") -> bool:
        """An assumed status is where a note starts: the earliest holds until one is stated."""
        if self.is_assumed and other.is_assumed:
            return self.moment < other.moment
        if self.is_assumed or other.is_assumed:
            return other.is_assumed
        return self.moment > other.moment


class Entry(NamedTuple):
    section: NoteSection
    moment: Moment


def is_statement(text: str) -> bool:
    return bool(_STATEMENT.fullmatch(text) or _AS_OF.fullmatch(text))


def gists(values: Sequence[str]) -> list[str]:
    """Values as they are compared."""
    return [prose.gist(_REMARK.sub("", prose.line(each))) for each in values]


class Logbook:
    def __init__(self, note: NoteFile, sessions: Sessions) -> None:
        self._note, self._sessions = note, sessions
        self._read()

    def statements(self, fact: str) -> list[Statement]:
        return self._statements.get(fact, [])

    def standing(self, fact: str) -> Statement | None:
        best = None
        for each in self.statements(fact):
            if best is None or each.outranks(best):
                best = each
        return best

    def has_moment(self, moment: Moment) -> bool:
        return any(
            (each.time, each.source) == (moment.time, moment.source) for each in self.moments
        )

    def last_day(self) -> str:
        """Of the newest session, which is the `updated` day that a sync leaves."""
        return max((each.day for each in self.moments if not each.by_hand), default="")

    def bullets_of(self, source: str) -> list[str]:
        own = (each.section for each in self.entries if each.moment.source == source)
        return [line for section in own for line in self._lines[section.start : section.end]]

    def add(self, moment: Moment, texts: Sequence[str]) -> None:
        """Entries stand in the order of their times. A session has one, however often synced."""
        bullets, log = [f"- {text}" for text in texts], self._note.require(LOG)
        # Edits above the log have moved its lines.
        self._read()
        if moment.by_hand:
            title = f"{moment.time.isoformat(' ')} — {BY_HAND}"
            own = [each for each in self.entries if each.section.title == title]
        else:
            title = f"{moment.time.isoformat(' ')[:16]} — {moment.source}"
            own = [each for each in self.entries if each.moment.source == moment.source]
        if own:
            marker = [] if moment.by_hand else [f"- As of {moment.time.isoformat()}:"]
            self._note.insert(own[-1].section.end, [*marker, *bullets])
        else:
            later = (each.section.heading for each in self.entries if each.moment > moment)
            heading = f"{'#' * min(log.level + 1, 6)} {title}"
            self._note.insert(next(later, log.end), [heading, *bullets])
        self._read()

    def _read(self) -> None:
        self.entries = list(self._entries())
        self.moments: list[Moment] = []
        self._statements: dict[str, list[Statement]] = {}
        self._lines = lines = self._note.lines
        for section, moment in self.entries:
            self.moments.append(moment)
            for number in range(section.start, section.end):
                text = lines[number][2:].strip() if lines[number].startswith("- ") else ""
                if time := _resumed_at(text):
                    moment = moment._replace(time=time, position=number)
                    self.moments.append(moment)
                elif found := _STATEMENT.fullmatch(text):
                    self._add_statement(found[1], found[2], moment, section.title)

    def _add_statement(self, fact: str, value: str | None, moment: Moment, entry: str) -> None:
        if fact == STATUS and value and not value.endswith("."):
            # Version 1 logged in this way a status that it had not set.
            return
        known = self._statements.setdefault(fact, [])
        values: tuple[str, ...] = (value,) if value else ()
        if known and known[-1].moment == moment:
            earlier = known.pop().values
            if fact not in FIELDS and value:
                values = (*earlier, value)
        is_assumed = fact == STATUS and (value or "").endswith(f"{ASSUMED}.")
        known.append(Statement(values, moment, entry, is_assumed))

    def _entries(self) -> Iterator[Entry]:
        for section in self._note.subsections(LOG):
            logged, _, source = section.title.partition(" — ")
            if source == BY_HAND:
                if time := instant_if_any(logged):
                    yield Entry(section, Moment(time, by_hand=True))
            elif source.startswith(SESSION_PREFIX):
                time = self._sessions.time_of(source, logged)
                if time:
                    yield Entry(section, Moment(time, source=source))


def _resumed_at(text: str) -> datetime | None:
    found = _AS_OF.fullmatch(text)
    return instant_if_any(found[1]) if found else None
