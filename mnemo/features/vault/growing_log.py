"""Today's entry of a log, whose lines may still get longer."""

import re
from collections import defaultdict
from collections.abc import Sequence
from datetime import date, timedelta

from mnemo.core.index.change import Change
from mnemo.core.index.frozen import Located
from mnemo.core.snapshot.dates import committed_on, today
from mnemo.core.snapshot.tree import TreeSnapshot
from mnemo.features.vault.scope import vault_of
from mnemo.prose.dates import possible_days

# The `(3)` of `ingest (3): a, b, c`.
_COUNT = r" ?\([0-9]+\)"


def with_growth(change: Change, olds: Sequence[Located], news: Sequence[Located]) -> list[Located]:
    """Return the old entries, with the new text for each of today's items that only got longer.

    An agent that keeps one block a day extends `concepts: a, b` to `concepts: a, b, c`.
    """
    new_items: defaultdict[tuple[str, str], list[str]] = defaultdict(list)
    for path, entry in news:
        new_items[path, entry.id] += entry.items
    layout = vault_of(change.before.scope)
    first_open_day = _first_open_day(change)
    grown = []
    for old in olds:
        days = possible_days(old.entry.id)
        if days and min(days) >= first_open_day and layout.is_log(old.path):
            candidates = new_items[change.new_path(old.path), old.entry.id]
            items = tuple(_as_grown(item, candidates) for item in old.entry.items)
            old = Located(old.path, old.entry._replace(items=items))
        grown.append(old)
    return grown


def _first_open_day(change: Change) -> date:
    """Return the earliest day that it is anywhere when the change begins.

    Commits that are checked later, as in CI, began on the day of their base.
    """
    day = today()
    if isinstance(change.after.snapshot, TreeSnapshot):
        day = committed_on(change.before.snapshot) or day
    return day - timedelta(days=1)


def _as_grown(item: str, candidates: list[str]) -> str:
    """Return the candidate that is `item` with more at its end, or else `item` itself."""
    if item in candidates:
        return item
    beginning = re.sub(_COUNT, "", item).rstrip(".")
    for candidate in candidates:
        longer = re.sub(_COUNT, "", candidate)
        if len(longer) > len(beginning) + 1 and longer.startswith(beginning):
            return candidate
    return item
