"""What each day, and each person, has stated about a page.

It is kept in the state, so that pages stay clean, and as hashes, so that what a person deletes
from a page is gone.
"""

import re
from collections import defaultdict
from collections.abc import Iterable
from enum import StrEnum
from functools import cached_property
from typing import NamedTuple

from mnemo.core.index.cache import digest
from mnemo.features.vault.presets.mason.days import damaged_state, is_day, read_table, write_table
from mnemo.features.vault.upkeep import prose
from mnemo.features.vault.upkeep.moments import Moment, instant
from mnemo.features.vault.upkeep.plan import Plan

_TABLE = "statements"
# How a stored row names its author.
_BY_DAY, _BY_HAND = "day", "person"
_KEY_LENGTH = 12


class Verb(StrEnum):
    """What a statement does. These values are stored."""

    # The statement's `key` is that of a key point.
    SAID = "said"
    REMOVED = "removed"
    # The same, and its `detail` is the key of the claim that replaces or contradicts the point.
    SUPERSEDED = "superseded"
    DOUBTED = "doubted"
    # Its `key` is that of the page's opening paragraph.
    OPENED = "opened"
    # Its `key` is a level of confidence.
    RATED = "rated"
    # Its `key` is that of anything else that a day added: a name, a tag, a paragraph or a link.
    GAVE = "gave"


def key_of(text: str) -> str:
    """Return a short hash of a text that ignores its case, emphasis, links and full stop."""
    return digest(prose.comparable_text(prose.line(text)).encode())[:_KEY_LENGTH]


class Statement(NamedTuple):
    """One thing that a day's captures, or a person's edit on that day, stated about a page."""

    day: str
    # A `Verb`. A stored verb that this release does not know is kept as it is.
    verb: str
    key: str
    detail: str = ""
    by_hand: bool = False

    @property
    def claim(self) -> str:
        """The key of the point that it asserts: in a conflict, that of the new claim."""
        return self.detail or self.key


class Record:
    """One page's statements, in the order that they were filed."""

    def __init__(self, statements: Iterable[Statement] = ()) -> None:
        self._positions = {statement: position for position, statement in enumerate(statements)}

    @property
    def statements(self) -> list[Statement]:
        return list(self._positions)

    def having(self, *verbs: Verb) -> list[Statement]:
        """Return the statements that have one of these verbs."""
        return [statement for statement in self._positions if statement.verb in verbs]

    def add(self, statement: Statement) -> bool:
        """File a statement as the latest, and return whether it is news.

        A day that repeats itself says nothing, but a person does.
        """
        if statement in self._positions and not statement.by_hand:
            return False
        last_position = next(reversed(self._positions.values()), -1)
        self._positions.pop(statement, None)
        self._positions[statement] = last_position + 1
        return True

    def moment(self, statement: Statement) -> Moment:
        """Return when a statement was made, in a form that sorts.

        Within a day, a change comes after a point that is merely listed.
        """
        is_listing = statement.verb == Verb.SAID and not statement.by_hand
        position = -1 if is_listing else self._positions[statement]
        return Moment(instant(statement.day), statement.by_hand, position=position)

    def newest(self, *verbs: Verb) -> Statement | None:
        """Return the statement made last: of all, or of those with these verbs if any are given."""
        statements = self.having(*verbs) if verbs else self.statements
        return max(statements, key=self.moment, default=None)


class Records:
    """The records of all pages, read from the state and written back by `save`."""

    def __init__(self, plan: Plan) -> None:
        self._plan = plan
        # By path from the vault's root. A page's rows are parsed when it is asked for.
        self._rows = read_table(plan, _TABLE)
        self._records: dict[str, Record] = {}

    def of(self, page: str) -> Record:
        """Return a page's record, which is empty if nothing is stored for it."""
        name = self._plan.layout.relative(page)
        if name not in self._records:
            try:
                self._records[name] = Record(map(_parse_row, self._rows.get(name, ())))
            except (ValueError, TypeError, AttributeError):
                raise damaged_state(self._plan, _TABLE) from None
        return self._records[name]

    def pages_given(self, key: str) -> list[str]:
        """Return the pages whose stored record says that a day gave them this addition."""
        return list(map(self._plan.layout.path, self._pages_by_addition.get(key, ())))

    @cached_property
    def _pages_by_addition(self) -> dict[str, list[str]]:
        """By an addition's key, the pages that were given it."""
        pages: defaultdict[str, list[str]] = defaultdict(list)
        for name, rows in self._rows.items():
            # Parsing every page's rows would be slow.
            for key in re.findall(rf" {Verb.GAVE} (\w+)", str(rows)):
                pages[key].append(name)
        return pages

    def move(self, old: str, new: str) -> None:
        """Hand a renamed page's statements over to its new path."""
        for statement in self.of(old).statements:
            self.of(new).add(statement)
        self._records[self._plan.layout.relative(old)] = Record()

    def save(self) -> None:
        """Write the records to the state, in order of path, leaving out the empty ones."""
        rows = dict(self._rows)
        for name, record in self._records.items():
            rows[name] = list(map(_format_row, record.statements))
        write_table(self._plan, _TABLE, {name: rows[name] for name in sorted(rows) if rows[name]})


def _format_row(statement: Statement) -> str:
    """Return a statement as it is stored, such as `2026-05-01 day said 0a1b2c3d4e5f`."""
    day, verb, key, detail, by_hand = statement
    author = _BY_HAND if by_hand else _BY_DAY
    return f"{day} {author} {verb} {key} {detail}".rstrip()


def _parse_row(row: str) -> Statement:
    """Read a stored row such as `2026-05-01 day said 0a1b2c3d4e5f`, or raise ValueError."""
    day, author, verb, key, *detail = row.split()
    if not is_day(day) or author not in (_BY_DAY, _BY_HAND):
        raise ValueError(row)
    return Statement(day, verb, key, "".join(detail), by_hand=author == _BY_HAND)
