"""What the kinds of mention have in common."""

import re
from collections.abc import Callable, Iterable, Iterator
from functools import cache
from typing import NamedTuple

from mnemo.core.index import extraction, names
from mnemo.core.index.change import Change
from mnemo.core.index.frozen import frozen_in
from mnemo.core.index.workspace import Workspace
from mnemo.core.model import paths
from mnemo.core.model.facts import Mentions
from mnemo.core.model.refs import SNIPPET, Ref, Splice, Target
from mnemo.core.model.spans import Spans
from mnemo.core.refs.kind import Cited, RefKind
from mnemo.core.snapshot.tree import FOLDER, underlying
from mnemo.prose.tense import speaks_of_the_past

_SAMPLES = r"(?i)examples?|samples?|demos?|templates?"


class Drift(NamedTuple):
    """An unedited mention that the change has made untrue."""

    path: str
    ref: Ref
    was: Target
    # What that has become, if it lives on.
    now: Target | None = None
    repair: Ref | None = None
    splices: list[Splice] | None = None
    # The words cannot have meant anything else.
    is_sure: bool = True


class Mention(RefKind):
    def splices(self, cited: Cited, new: Ref, was: Target, target: Target) -> list[Splice] | None:
        # A symlink's mention has no text to edit.
        return [Splice(new.start, new.end, new.text, is_shown=True)] if new.end else None


def mentioning(workspace: Workspace, words: Iterable[str]) -> set[str]:
    holders = (workspace.each_holder(names.MENTIONED, word) for word in set(words))
    return {path for each in holders for path, _ in each}


def living(
    workspace: Workspace, path: str, kind: str, is_wanted: Callable[[Ref], bool] = bool
) -> Iterator[Ref]:
    """The mentions of one kind, less those that are frozen, waived or about the past."""
    found = [ref for ref in workspace.mentions(path) if ref.kind == kind and is_wanted(ref)]
    if not found or not workspace.roles(path):
        return iter(found)
    entries = (each.entry for each in frozen_in(workspace, path, committed=True))
    waivers = (workspace.facts(extraction.MENTIONS, path) or Mentions()).waivers
    quiet = Spans(
        [(entry.start, entry.until) for entry in entries]
        + [(each.start, each.end + 1) for each in waivers if each.rule == rule_of(kind)]
    )
    text = workspace.text(path)
    return (
        ref
        for ref in found
        if ref.start not in quiet
        and (kind == SNIPPET or not speaks_of_the_past(text, ref.start, ref.end))
    )


@cache
def rule_of(kind: str) -> str:
    return f"stale-{kind.removesuffix('s')}"


def unedited_mentions(
    change: Change, words: Iterable[str], kind: str, is_concerned: Callable[[Ref], bool]
) -> Iterator[tuple[str, Ref]]:
    for path in sorted(mentioning(change.after, words)):
        found = living(change.after, path, kind, is_concerned)
        yield from ((path, ref) for ref in found if change.former(path, ref))


def may_mean(workspace: Workspace, source: str, target: str) -> bool:
    """A loose mention means an example's file only from near it."""
    samples = (f for f in paths.ancestors(target) if re.fullmatch(_SAMPLES, paths.name(f)))
    is_near = all(paths.is_within(source, folder) for folder in samples)
    return is_near and not workspace.scope.is_excluded(target)


def files_by_name(workspace: Workspace, top: str) -> dict[str, list[str]]:
    """Folders too."""
    found: dict[str, list[str]] = {}
    pending = [top]
    underlying(workspace.snapshot).list_all()
    while pending:
        folder = pending.pop()
        for name, node in workspace.snapshot.children(folder).items():
            found.setdefault(name, []).append(path := f"{folder}/{name}" if folder else name)
            if node.kind == FOLDER:
                pending.append(path)
    return found
