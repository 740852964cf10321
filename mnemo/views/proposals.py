"""The concrete steps behind a graph's next action. They are proposed, and never taken."""

import shlex
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from mnemo.core.model import paths
from mnemo.core.model.wording import plural

Proposal = dict[str, Any]


def proposals(
    action: str | None, signals: Mapping[str, Sequence[Any]], orphans: Sequence[str]
) -> list[Proposal]:
    found = _all(signals, orphans)
    return [
        {"action": kind, "paths": files, "proposal": text}
        for kind, files, text in found
        if kind == action
    ]


def _all(
    signals: Mapping[str, Sequence[Any]], orphans: Sequence[str]
) -> Iterator[tuple[str, list[str], str]]:
    for signal in signals["contradictions"]:
        statements = signal["statements"]
        quoted = " and ".join(f"{s['path']}:{s['line']} “{s['text']}”" for s in statements)
        verb = "Keep one of" if statements[1:] else "Settle, and then remove, the callout at"
        yield "reconcile", [each["path"] for each in statements], f"{verb} {quoted}"
    for path in orphans:
        command = shlex.join(("mnemo", "mv", path, paths.child(paths.parent(path), "Archive/")))
        yield "prune", [path], f"Link to {path}, or archive it: `{command}`"
    for note in signals["stale_notes"]:
        text = f"Check that {note['path']} still holds; it last changed on {note['last_changed']}"
        yield "challenge", [note["path"]], text
    for thin in signals["thin_folders"]:
        sizes = f"it has {plural(thin['notes'], 'note')}, and its siblings about {thin['typical']}"
        yield "challenge", [thin["folder"]], f"Add to {thin['folder']}/, or merge it: {sizes}"
    for tag in signals["synthesis_tags"]:
        yield "emerge", [], f"Write a synthesis for `{tag}`, under `syntheses` in the next compile"
    for day in signals["uncompiled_days"]:
        yield "compile", [], f"Run `mnemo vault compile {day}`"
