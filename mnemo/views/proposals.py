"""A graph's next action, and the concrete steps behind it. They are proposed, and never taken."""

import shlex
from collections.abc import Iterator, Sequence
from typing import Any

from mnemo.core.model import paths
from mnemo.core.model.wording import plural
from mnemo.views.signals import Signal, Signals

Proposal = dict[str, Any]
RECONCILE, PRUNE, CHALLENGE = "reconcile", "prune", "challenge"
EMERGE, COMPILE = "emerge", "compile"
# Fewer than these are normal, and call for no action.
_MANY_ORPHANS = 10
_MANY_STALE_NOTES = 3


def next_action(signals: Signals, orphans: Sequence[str]) -> str | None:
    """Name the most pressing upkeep for `mnemo graph` to suggest, or None if all is well.

    In order: settle contradictions, archive `orphans` (docs that nothing links to), review stale
    notes and sparse folders, write a summary page for a tag, and compile a vault's daily notes.
    """
    if signals["contradictions"]:
        return RECONCILE
    if len(orphans) >= _MANY_ORPHANS:
        return PRUNE
    if len(signals["stale_notes"]) >= _MANY_STALE_NOTES or signals["thin_folders"]:
        return CHALLENGE
    if signals["synthesis_tags"]:
        return EMERGE
    if signals["uncompiled_days"]:
        return COMPILE
    return None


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
        for contradiction in signals["contradictions"]:
            statements = contradiction["statements"]
            yield [statement["path"] for statement in statements], _how_to_reconcile(statements)
    elif action == PRUNE:
        for path in orphans:
            archive = paths.child(paths.parent(path), "Archive/")
            command = shlex.join(("mnemo", "mv", path, archive))
            yield [path], f"Link to {path}, or archive it: `{command}`"
    elif action == CHALLENGE:
        for note in signals["stale_notes"]:
            path, day = note["path"], note["last_changed"]
            yield [path], f"Check that {path} still holds; it last changed on {day}"
        for thin in signals["thin_folders"]:
            folder, size = thin["folder"], plural(thin["notes"], "note")
            reason = f"it has {size}, and its siblings about {thin['typical']}"
            yield [folder], f"Add to {folder}/, or merge it: {reason}"
    elif action == EMERGE:
        for tag in signals["synthesis_tags"]:
            yield [], f"Write a synthesis for `{tag}`, under `syntheses` in the next compile"
    elif action == COMPILE:
        for day in signals["uncompiled_days"]:
            yield [], f"Run `mnemo vault compile {day}`"


def _how_to_reconcile(statements: Sequence[Signal]) -> str:
    """Word the advice for a contradiction, quoting each of `statements` with its file and line.

    They are two opposite sentences, or one `[!contradiction]` callout.
    """
    quotes = []
    for statement in statements:
        quotes.append(f"{statement['path']}:{statement['line']} “{statement['text']}”")
    if len(quotes) > 1:
        return f"Keep one of {' and '.join(quotes)}"
    return f"Settle, and then remove, the callout at {quotes[0]}"
