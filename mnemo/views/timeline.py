"""The report's timeline: the entries of every ledger in order, each with all that it says."""

import re
from typing import Any

from mnemo.core.index.workspace import Workspace
from mnemo.core.lookup import Event, lookups_of
from mnemo.core.model.ordering import natural_order
from mnemo.prose.dates import DATE
from mnemo.prose.entries import DATED, NUMBERED, RECORD, RELEASE

# Numbers, versions and dates cannot be compared, so each kind is listed apart, the highest first.
_RANKS = {RECORD: 3, NUMBERED: 3, RELEASE: 2, DATED: 1}
# `1.9.0` and `-rc.1` in `1.9.0-rc.1`. The tails of `1.9.0.post1` and `1.9.0+build` do not count.
_PRERELEASE = r"([0-9]++(?:\.[0-9]++)*+)(?!\.?post|\+)(.+)"
# A release's first item may give its date, as `Released 2024-01-31` does, if it is this short.
_DATE_LINE_CHARACTERS = 40


def timeline(workspace: Workspace) -> list[dict[str, Any]]:
    """Return the HTML report's timeline: a row for each changelog entry and release.

    Numbered entries come first, then releases, then dated entries, each with the newest first.
    """
    events: list[Event] = []
    for lookup in lookups_of(workspace):
        events += lookup.events(workspace)
    rows = []
    for event in sorted(events, key=_chronological_order, reverse=True):
        date = _date_of(event)
        row = {
            "id": event.located.entry.id,
            "doc": workspace.show(event.located.path),
            "date": date,
            "title": _title_of(event, date),
            "items": event.items,
        }
        rows.append(row)
    return rows


def _chronological_order(event: Event) -> tuple[object, ...]:
    """Return a key that sorts older entries first, and so `1.9.0-rc.1` before `1.9.0`."""
    entry = event.located.entry
    number, prerelease_suffix = entry.id, ""
    prerelease = re.fullmatch(_PRERELEASE, entry.id)
    if entry.kind == RELEASE and prerelease:
        number, prerelease_suffix = prerelease.groups()
    is_final = not prerelease_suffix
    # Numbers, versions and dates cannot be compared, so the kind of id sorts first.
    return (
        _RANKS[entry.kind],
        natural_order(number),
        is_final,
        natural_order(prerelease_suffix),
        event.headline,
    )


def _date_of(event: Event) -> str:
    """Return the date in a changelog entry's headline, or "" if it has none or its id is a date."""
    kind = event.located.entry.kind
    if kind == DATED:
        return ""
    text = event.headline
    # A release may give its date in a short first item, such as `Released 2024-01-31`.
    if kind == RELEASE and event.items:
        _, first_item = event.items[0]
        if len(first_item) < _DATE_LINE_CHARACTERS:
            text += f" {first_item}"
    if match := re.search(DATE, text):
        return match[0]
    return ""


def _title_of(event: Event, date: str) -> str:
    """Return a headline without its id and date: `[v1.2] - Tides (2024-01-31)` gives `Tides`."""
    leading_id = rf"\A\W*v?{re.escape(event.located.entry.id)}\b\]?"
    title = re.sub(leading_id, "", event.headline)
    if date:
        trailing_date = rf"\(?{re.escape(date)}\)?\W*\Z"
        title = re.sub(trailing_date, "", title)
    return title.strip(" :—–-")
