"""A concept's confidence, as its days and its readers have rated it."""

from mnemo.presets.mason.statements import RATED, Record

LEVELS = ("low", "medium", "high")
# It marks a rating by a day that does not bear the page out.
NO_SUPPORT = "unsupported"


def confidence_of(record: Record) -> str:
    """From day to day it never falls, and each day that contradicts nothing raises it a step."""
    level, counted = "", set[str]()
    for rating in sorted(record.having(RATED), key=record.moment):
        if rating.by_hand or not level:
            level = rating.key
        else:
            supports = rating.day not in counted and rating.other != NO_SUPPORT
            raised = _rank(level) + 1 if supports else _rank(level)
            level = LEVELS[min(max(raised, _rank(rating.key)), len(LEVELS) - 1)]
        counted.add(rating.day)
    return level


def _rank(level: str) -> int:
    return LEVELS.index(level) if level in LEVELS else 0
