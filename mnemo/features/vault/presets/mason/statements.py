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
from mnemo.features.vault.presets.mason.days import (
    damaged_state,
    is_day,
    read_state_table,
    write_state_table,
)
from mnemo.features.vault.upkeep import prose
from mnemo.features.vault.upkeep.moments import Moment, parse_time
from mnemo.features.vault.upkeep.plan import Plan

_TABLE = "statements"
# How a stored row names its author.
_BY_DAY, _BY_HAND = "day", "person"
_KEY_LENGTH = 12


class StatementKind(StrEnum):
    """The kinds of statement about a page. These values are stored."""

    # A key point was asserted, or removed. The statement's `key` is the point's hash.
    ASSERTED = "said"
    REMOVED = "removed"
    # The point `key` was replaced, or contradicted, by the claim whose hash is in `detail`.
    SUPERSEDED = "superseded"
    CONTRADICTED = "doubted"
    # The page got the opening paragraph whose hash is `key`.
    SET_OPENING = "opened"
    # The page was given the level of confidence in `key`, such as `high`.
    RATED = "rated"
    # A day added a name, a tag, a paragraph or a link, whose hash is `key`.
    ADDED = "gave"


def key_of(text: str) -> str:
    """Return the short hash that identifies a key point or other text in `_meta/state.json`.

    It ignores case, emphasis, links and a final full stop, so that such edits make no new point.
    """
    return digest(prose.comparable_text(prose.escaped_line(text)).encode())[:_KEY_LENGTH]


class Statement(NamedTuple):
    """One thing that a day's captures, or a person's edit on that day, stated about a page."""

    day: str
    # A `StatementKind`. A stored one that this release does not know is kept as it is.
    kind: str
    # Usually the hash of the text that it is about.
    key: str
    # In a conflict, the hash of the new claim. In a rating, a mark that it raises nothing.
    detail: str = ""
    by_hand: bool = False

    @property
    def asserted_key(self) -> str:
        """The hash of the key point that this asserts. In a conflict it is the new claim's."""
        return self.detail or self.key


class PageRecord:
    """The history of one wiki page: what each day and person stated, in the order of recording."""

    def __init__(self, statements: Iterable[Statement] = ()) -> None:
        self._positions = {statement: position for position, statement in enumerate(statements)}

    @property
    def statements(self) -> list[Statement]:
        return list(self._positions)

    def of_kind(self, *kinds: StatementKind) -> list[Statement]:
        """Return the page's recorded statements of these kinds, in the order of recording."""
        return [statement for statement in self._positions if statement.kind in kinds]

    def add(self, statement: Statement) -> bool:
        """Append a statement to the page's history, and return whether anything was recorded.

        A duplicate from a day that is compiled again is ignored, so that it cannot undo later
        edits. A person's repeated edit is real, so it moves to the end.
        """
        if statement in self._positions and not statement.by_hand:
            return False
        last_position = next(reversed(self._positions.values()), -1)
        self._positions.pop(statement, None)
        self._positions[statement] = last_position + 1
        return True

    def moment(self, statement: Statement) -> Moment:
        """Return a sort key for an event in a wiki page's history: by date, with hand edits last.

        Other ties go by order of recording, except that ASSERTED from captures sorts first. So if
        one day's captures both give the bullet "Fire at 100" and replace it with "Fire at 120", the
        replacement wins.
        """
        is_asserted_by_capture = statement.kind == StatementKind.ASSERTED and not statement.by_hand
        position = -1 if is_asserted_by_capture else self._positions[statement]
        return Moment(parse_time(statement.day), statement.by_hand, position=position)

    def newest(self, *kinds: StatementKind) -> Statement | None:
        """Return the page's newest statement, of these kinds if any are given, or else None."""
        statements = self.of_kind(*kinds) if kinds else self.statements
        return max(statements, key=self.moment, default=None)


class PageRecords:
    """The records of all pages, read from the state and written back by `save`."""

    def __init__(self, plan: Plan) -> None:
        self._plan = plan
        # By path from the vault's root. A page's rows are parsed when it is asked for.
        self._rows = read_state_table(plan, _TABLE)
        self._records: dict[str, PageRecord] = {}

    def for_page(self, page: str) -> PageRecord:
        """Return the history of what days and people stated about a page, parsing it on first use.

        It is empty if `_meta/state.json` has nothing for the page. Changes to it are kept for
        `save`.
        """
        name = self._plan.layout.relative(page)
        if name not in self._records:
            try:
                self._records[name] = PageRecord(map(_parse_row, self._rows.get(name, ())))
            except (ValueError, TypeError, AttributeError):
                raise damaged_state(self._plan, _TABLE) from None
        return self._records[name]

    def pages_with_addition(self, key: str) -> list[str]:
        """Return the pages to which a compiled day once added the name or text that has this hash.

        This finds a page by a former title, even after a person has retitled or deleted it.
        """
        return list(map(self._plan.layout.path, self._pages_by_addition.get(key, ())))

    @cached_property
    def _pages_by_addition(self) -> dict[str, list[str]]:
        """By the hash of a title, tag or text that was merged into the wiki, the pages that got it.

        It serves to find a page by a title that it no longer has.
        """
        pages: defaultdict[str, list[str]] = defaultdict(list)
        for name, rows in self._rows.items():
            # ADDED is stored as `gave`, as in `2026-05-01 day gave HASH`. Parsing every page's rows
            # would be slow.
            for key in re.findall(rf" {StatementKind.ADDED} (\w+)", str(rows)):
                pages[key].append(name)
        return pages

    def move(self, old: str, new: str) -> None:
        """Move a renamed page's history to its new path, and leave the old path's empty."""
        for statement in self.for_page(old).statements:
            self.for_page(new).add(statement)
        self._records[self._plan.layout.relative(old)] = PageRecord()

    def save(self) -> None:
        """Write each page's history, unless it is empty, to `_meta/state.json` in order of path."""
        rows = dict(self._rows)
        for name, record in self._records.items():
            rows[name] = list(map(_format_row, record.statements))
        write_state_table(
            self._plan, _TABLE, {name: rows[name] for name in sorted(rows) if rows[name]}
        )


def _format_row(statement: Statement) -> str:
    """Return a statement as it is stored, such as `2026-05-01 day said 0a1b2c3d4e5f`."""
    day, kind, key, detail, by_hand = statement
    author = _BY_HAND if by_hand else _BY_DAY
    return f"{day} {author} {kind} {key} {detail}".rstrip()


def _parse_row(row: str) -> Statement:
    """Read a stored row such as `2026-05-01 day said 0a1b2c3d4e5f`, or raise ValueError."""
    day, author, kind, key, *detail = row.split()
    if not is_day(day) or author not in (_BY_DAY, _BY_HAND):
        raise ValueError(row)
    return Statement(day, kind, key, "".join(detail), by_hand=author == _BY_HAND)
