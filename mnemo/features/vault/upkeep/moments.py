"""The one rule for time: of the statements about a fact, the newest stands.

A day's captures, a session and a person's edit all make statements. When each is filed does not
matter, only when it was made.
"""

from datetime import date, datetime, time
from typing import NamedTuple


class Moment(NamedTuple):
    """When a statement was made. Moments sort from oldest to newest, and a person wins a tie."""

    time: datetime
    by_hand: bool = False
    # These two settle any other tie, in the same way whatever was filed first.
    source: str = ""
    position: int = 0

    @property
    def rank(self) -> tuple[datetime, bool]:
        """The moment without its arbitrary tie-breakers, for comparisons that allow a tie."""
        return self.time, self.by_hand

    @property
    def day(self) -> str:
        return self.time.date().isoformat()


def instant(written: str) -> datetime:
    """Parse an ISO 8601 time, to the second. One that names no zone is local."""
    parsed = datetime.fromisoformat(written).replace(microsecond=0)
    if parsed.tzinfo:
        return parsed
    return parsed.astimezone()


def instant_if_any(written: str) -> datetime | None:
    """Parse an ISO 8601 time, or return None if the text is not one."""
    try:
        return instant(written)
    except (ValueError, OverflowError, OSError):
        return None


def end_of(day: date) -> datetime:
    """Return the last second of a day, in local time."""
    return datetime.combine(day, time(23, 59, 59)).astimezone()
