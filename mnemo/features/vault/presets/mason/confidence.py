"""A concept's confidence, as its days and its readers have rated it."""

from mnemo.features.vault.presets.mason.statements import PageRecord, StatementKind

LEVELS = ("low", "medium", "high")
# It marks a rating by a day that does not bear the page out.
NO_SUPPORT = "unsupported"


def confidence_of(record: PageRecord) -> str:
    """Return how well a wiki page is borne out: `low`, `medium`, `high`, or "" if it is unrated.

    An agent rates the page once for each day of captures that it merges in. Each further day raises
    the level a step, and to at least its own rating. NO_SUPPORT withholds the step: the day
    disputed the page, or was counted already. A person's rating sets the level outright, and only
    that can lower it.
    """
    level = ""
    counted_days: set[str] = set()
    for rating in sorted(record.of_kind(StatementKind.RATED), key=record.moment):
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
    """Return a confidence level's index in `LEVELS`. An unknown word counts as the lowest."""
    if level in LEVELS:
        return LEVELS.index(level)
    return 0
