"""What each day, and each person, has stated about a page.

It is kept in the state, so that pages stay clean, and as hashes, so that what a person deletes
from a page is gone.
"""

import re
from collections import defaultdict
from collections.abc import Iterable
from functools import cached_property
from typing import NamedTuple

from mnemo.index.cache import digest
from mnemo.presets.mason.days import damaged_state, is_day, read_table, write_table
from mnemo.presets.upkeep import prose
from mnemo.presets.upkeep.moments import Moment, instant
from mnemo.presets.upkeep.plan import Plan

_TABLE = "statements"
_BY_DAY, _BY_HAND = "day", "person"
# Of key points. A point is superseded by, or doubted for, the `other` one.
SAID, REMOVED, SUPERSEDED, DOUBTED = "said", "removed", "superseded", "doubted"
# Of the page's opening, its confidence, and anything else that a day added to it.
OPENED, RATED, GAVE = "opened", "rated", "gave"


def key_of(text: str) -> str:
    return digest(prose.gist(prose.line(text)).encode())[:12]


class Statement(NamedTuple):
    day: str
    verb: str
    key: str
    other: str = ""
    by_hand: bool = False

    @property
    def claim(self) -> str:
        """The point that it asserts."""
        return self.other or self.key


class Record:
    """One page's statements, in the order that they were filed."""

    def __init__(self, statements: Iterable[Statement] = ()) -> None:
        self._positions = {each: position for position, each in enumerate(statements)}

    @property
    def statements(self) -> list[Statement]:
        return list(self._positions)

    def having(self, *verbs: str) -> list[Statement]:
        return [each for each in self._positions if each.verb in verbs]

    def add(self, statement: Statement) -> bool:
        """Whether it is news. A day that repeats itself says nothing, but a person does."""
        if statement in self._positions and not statement.by_hand:
            return False
        position = next(reversed(self._positions.values()), -1) + 1
        self._positions.pop(statement, None)
        self._positions[statement] = position
        return True

    def moment(self, statement: Statement) -> Moment:
        """Within a day, a change comes after a point that is merely listed."""
        is_listing = statement.verb == SAID and not statement.by_hand
        position = -1 if is_listing else self._positions[statement]
        return Moment(instant(statement.day), statement.by_hand, position=position)

    def newest(self, *verbs: str) -> Statement | None:
        return max(self.having(*verbs) if verbs else self.statements, key=self.moment, default=None)


class Records:
    def __init__(self, plan: Plan) -> None:
        self._plan = plan
        # By path from the vault's root. A page's rows are parsed when it is asked for.
        self._rows = read_table(plan, _TABLE)
        self._records: dict[str, Record] = {}

    def of(self, page: str) -> Record:
        name = self._plan.layout.relative(page)
        if name not in self._records:
            try:
                self._records[name] = Record(map(_parsed, self._rows.get(name, ())))
            except (ValueError, TypeError, AttributeError):
                raise damaged_state(self._plan, _TABLE) from None
        return self._records[name]

    def pages_given(self, key: str) -> list[str]:
        return list(map(self._plan.layout.path, self._given.get(key, ())))

    @cached_property
    def _given(self) -> dict[str, list[str]]:
        """By key, the pages that were given it. Parsing every page's rows would be slow."""
        pages: defaultdict[str, list[str]] = defaultdict(list)
        for name, rows in self._rows.items():
            for key in re.findall(rf" {GAVE} (\w+)", str(rows)):
                pages[key].append(name)
        return pages

    def move(self, old: str, new: str) -> None:
        for statement in self.of(old).statements:
            self.of(new).add(statement)
        self._records[self._plan.layout.relative(old)] = Record()

    def save(self) -> None:
        rows = self._rows | {
            name: list(map(_spelled, record.statements)) for name, record in self._records.items()
        }
        write_table(self._plan, _TABLE, {name: rows[name] for name in sorted(rows) if rows[name]})


def _spelled(statement: Statement) -> str:
    day, verb, key, other, by_hand = statement
    author = _BY_HAND if by_hand else _BY_DAY
    return f"{day} {author} {verb} {key} {other}".rstrip()


def _parsed(row: str) -> Statement:
    day, author, verb, key, *other = row.split()
    if not is_day(day) or author not in (_BY_DAY, _BY_HAND):
        raise ValueError(row)
    return Statement(day, verb, key, "".join(other), by_hand=author == _BY_HAND)
