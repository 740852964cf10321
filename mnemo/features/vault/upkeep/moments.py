"""The one rule for time: where several sources give a value for the same thing, the newest wins.

A source is a day's captures, a session, or a person's edit, and what it says, such as "this task is
done", is a *statement*. Only when that was said matters, not when mnemo was given it.
"""

from datetime import date, datetime, time
from typing import NamedTuple


class Moment(NamedTuple):
    """When a session, a day's captures or a person said something, such as a task's status.

    These sort from oldest to newest, and at the same time a person's edit counts as the newer.
    """

    time: datetime
    # It is a person's edit of the note.
    by_hand: bool = False
    # The session's name, and the index in a page's log. They only break ties, so that the order
    # does not depend on which was processed first.
    source: str = ""
    position: int = 0

    @property
    def rank(self) -> tuple[datetime, bool]:
        """The time and `by_hand`, without the arbitrary tie-breakers, so that two may be equal."""
        return self.time, self.by_hand

    @property
    def day(self) -> str:
        return self.time.date().isoformat()


def parse_time(written: str) -> datetime:
    """Parse an ISO 8601 time, to the second. One that names no zone is local."""
    parsed = datetime.fromisoformat(written).replace(microsecond=0)
    if parsed.tzinfo:
        return parsed
    return parsed.astimezone()


def parse_time_or_none(written: str) -> datetime | None:
    """Parse an ISO 8601 time, or return None if the text is not one."""
    try:
        return parse_time(written)
    except (ValueError, OverflowError, OSError):
        return None


def end_of(day: date) -> datetime:
    """Return the last second of a day, in local time."""
    return datetime.combine(day, time(23, 59, 59)).astimezone()
