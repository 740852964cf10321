"""A graph's next action, and the concrete steps behind it. They are proposed, and never taken."""

import shlex
from collections.abc import Iterator, Sequence
from typing import Any

from mnemo.core.model import paths
from mnemo.views.signals import Signal, Signals

Proposal = dict[str, Any]
RECONCILE, PRUNE, CHALLENGE = "reconcile", "prune", "challenge"
EMERGE, COMPILE = "emerge", "compile"
# Fewer than these are normal, and call for no action.
_MANY_ORPHANS = 10
_MANY_STALE_NOTES = 3
_MANY_LINKERS = 3


def next_action(signals: Signals, orphans: Sequence[str]) -> str | None:
    """Name the most pressing upkeep for `mnemo graph` to suggest, or None if all is well.

    In order: settle open callouts, archive `orphans` (docs that nothing links to), review stale
    notes and write wanted pages, write a summary page for a tag, and compile what waits. Guessed
    contradictions and thin folders are too often wrong to decide anything.
    """
    if _open_callouts(signals):
        return RECONCILE
    if len(orphans) >= _MANY_ORPHANS:
        return PRUNE
    if len(signals["stale_notes"]) >= _MANY_STALE_NOTES or _much_wanted(signals):
        return CHALLENGE
    if signals["synthesis_tags"]:
        return EMERGE
    if signals["uncompiled_days"] or signals["waiting_sources"]:
        return COMPILE
    return None


def _open_callouts(signals: Signals) -> list[Signal]:
    """Return the place and text of each `[!contradiction]` callout that is open."""
    callouts = [signal for signal in signals["contradictions"] if signal["kind"] == "callout"]
    return [callout["statements"][0] for callout in callouts]


def _much_wanted(signals: Signals) -> list[Signal]:
    return [wanted for wanted in signals["wanted"] if wanted["count"] >= _MANY_LINKERS]


def proposals(action: str | None, signals: Signals, orphans: Sequence[str]) -> list[Proposal]:
    """Return the steps that `mnemo graph` suggests for an action, such as "prune", as JSON data."""
    steps = []
    for files, text in _steps(action, signals, orphans):
        steps.append({"action": action, "paths": files, "proposal": text})
    return steps


def _steps(
    action: str | None, signals: Signals, orphans: Sequence[str]
) -> Iterator[tuple[list[str], str]]:
    """Yield each step that `mnemo graph` suggests for `action`: the paths concerned, and advice.

    `orphans` are the docs that nothing links to.
    """
    if action == RECONCILE:
        for callout in _open_callouts(signals):
            quote = f"{callout['path']}:{callout['line']} “{callout['text']}”"
            yield [callout["path"]], f"Settle, and then remove, the callout at {quote}"
    elif action == PRUNE:
        for path in orphans:
            archive = paths.child(paths.parent(path), "Archive/")
            command = shlex.join(("mnemo", "mv", path, archive))
            yield [path], f"Link to {path}, or archive it: `{command}`"
    elif action == CHALLENGE:
        for wanted in _much_wanted(signals):
            yield (
                wanted["linked_from"],
                f"Write `{wanted['page']}`: {wanted['count']} pages link to it",
            )
        for note in signals["stale_notes"]:
            path, day = note["path"], note["last_changed"]
            yield [path], f"Check that {path} still holds; it last changed on {day}"
    elif action == EMERGE:
        for tag in signals["synthesis_tags"]:
            yield [], f"Write a synthesis for `{tag}`, under `syntheses` in the next compile"
    elif action == COMPILE:
        for day in signals["uncompiled_days"]:
            yield [], f"Run `mnemo vault compile {day}`"
        for path in signals["waiting_sources"]:
            yield [path], f"Compile {path} into the wiki: no page names it"
