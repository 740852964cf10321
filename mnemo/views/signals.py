"""Signs that a workspace needs attention. They advise, and never reject."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from datetime import date, timedelta
from operator import itemgetter
from statistics import median
from typing import Any, TypedDict

from mnemo.core.index.workspace import Workspace
from mnemo.core.model import paths
from mnemo.core.snapshot.dates import today
from mnemo.views.edges import Links

Signal = dict[str, Any]
# A folder is thin beside siblings that typically hold this many times its notes.
_THIN_RATIO = 4


class Signals(TypedDict):
    """The `signals` of `mnemo graph`'s JSON."""

    stale_notes: list[Signal]
    thin_folders: list[Signal]
    contradictions: list[Signal]
    wanted: list[Signal]
    synthesis_tags: list[str]
    uncompiled_days: list[str]
    waiting_sources: list[str]


def stale_notes(
    workspace: Workspace,
    links: Links,
    notes: Sequence[str],
    dates: Mapping[str, date],
    stale_days: int,
) -> list[Signal]:
    """List the notes unchanged for `stale_days`, unless a recently changed note links to them.

    `dates` has the day on which each note last changed. Age runs to the newest of them, so that no
    note goes stale merely because all work has stopped.
    """
    cutoff = max(dates.values(), default=today()) - timedelta(stale_days)
    fresh = {workspace.show(path) for path, day in dates.items() if day >= cutoff}
    linked_from_fresh = {target for source, target in links.edges if source in fresh}
    stale = []
    for path in notes:
        shown = workspace.show(path)
        if shown not in fresh and shown not in linked_from_fresh:
            stale.append({"path": shown, "last_changed": dates[path].isoformat()})
    return stale


def wanted_pages(
    workspace: Workspace, wanted: Mapping[str, Sequence[str]], folder: str
) -> list[Signal]:
    """List the missing pages that notes in `folder` link to, the most linked first."""
    signals: list[Signal] = []
    for name, linkers in wanted.items():
        shown = [workspace.show(path) for path in linkers if paths.is_within(path, folder)]
        if shown:
            signals.append({"page": name, "count": len(shown), "linked_from": shown})
    return sorted(signals, key=lambda signal: (-signal["count"], signal["page"]))


def thin_folders(workspace: Workspace, notes: Sequence[str]) -> list[Signal]:
    """List the folders that hold far fewer notes, at any depth, than their sibling folders do."""
    sizes: Counter[str] = Counter()
    for path in notes:
        sizes.update(folder for folder in paths.ancestors(path) if folder)
    subfolders = defaultdict(list)
    for folder in sizes:
        subfolders[paths.parent(folder)].append(folder)

    thin: list[Signal] = []
    for siblings in subfolders.values():
        # The smallest is left out, or of two folders it would drag the median down.
        _, *larger_sizes = sorted(sizes[folder] for folder in siblings)
        if not larger_sizes:
            continue
        typical = median(larger_sizes)
        for folder in siblings:
            if sizes[folder] * _THIN_RATIO <= typical:
                shown = workspace.show(folder)
                thin.append({"folder": shown, "notes": sizes[folder], "typical": round(typical)})
    return sorted(thin, key=itemgetter("folder"))
