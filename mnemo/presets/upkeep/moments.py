"""The one rule for time: of the statements about a fact, the newest stands.

A day's captures, a session and a person's edit all make statements. When each is filed does not
matter, only when it was made.
"""

from datetime import date, datetime, time
from typing import NamedTuple


class Moment(NamedTuple):
    """Moments sort from the oldest to the newest. A person wins a tie."""

    time: datetime
    by_hand: bool = False
    # These two settle any other tie, in the same way whatever was filed first.
    source: str = ""
    position: int = 0

    @property
    def rank(self) -> tuple[datetime, bool]:
        """For comparing two moments that may tie."""
        return self.time, self.by_hand

    @property
    def day(self) -> str:
        return self.time.date().isoformat()


def instant(written: str) -> datetime:
    """An ISO 8601 time, to the second. One that names no zone is local."""
    found = datetime.fromisoformat(written).replace(microsecond=0)
    return found if found.tzinfo else found.astimezone()


def instant_if_any(written: str) -> datetime | None:
    try:
        return instant(written)
    except (ValueError, OverflowError, OSError):
        return None


def end_of(day: date) -> datetime:
    return datetime.combine(day, time(23, 59, 59)).astimezone()
