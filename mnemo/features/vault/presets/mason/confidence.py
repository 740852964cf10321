"""A concept's confidence, as its days and its readers have rated it."""

from mnemo.features.vault.presets.mason.statements import Record, Verb

LEVELS = ("low", "medium", "high")
# It marks a rating by a day that does not bear the page out.
NO_SUPPORT = "unsupported"


def confidence_of(record: Record) -> str:
    """Return the confidence that a page's ratings add up to, or an empty string if it has none.

    From day to day it never falls, and each day that contradicts nothing raises it a step.
    A person's rating sets it outright.
    """
    level = ""
    counted_days: set[str] = set()
    for rating in sorted(record.having(Verb.RATED), key=record.moment):
        if rating.by_hand or not level:
            level = rating.key
        else:
            rank = _rank(level)
            if rating.day not in counted_days and rating.detail != NO_SUPPORT:
                rank = min(rank + 1, len(LEVELS) - 1)
            level = LEVELS[max(rank, _rank(rating.key))]
        counted_days.add(rating.day)
    return level


def _rank(level: str) -> int:
    """Return a level's index in `LEVELS`. A word of somebody's own counts as the lowest."""
    if level in LEVELS:
        return LEVELS.index(level)
    return 0
