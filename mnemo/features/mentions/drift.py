"""What the kinds of mention have in common."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import cache

from mnemo.core.index.change import Change
from mnemo.core.index.frozen import frozen_in
from mnemo.core.index.unedited import unedited, without
from mnemo.core.index.workspace import Workspace
from mnemo.core.model import paths
from mnemo.core.model.refs import SNIPPET, Ref, Splice, Target
from mnemo.core.model.spans import Spans
from mnemo.core.refs.kind import Cited, Drift, RefKind
from mnemo.features.mentions.extractors import MENTIONS
from mnemo.features.mentions.facts import Mentions
from mnemo.features.mentions.names import MENTIONED, mentions_in
from mnemo.features.mentions.settings import MentionPaths
from mnemo.prose.tense import speaks_of_the_past

_SAMPLES = r"(?i)examples?|samples?|demos?|templates?"


class Mention(RefKind):
    is_in_words = True

    def drifted(self, change: Change) -> Iterable[Drift]:
        # The change that turns them on is not held to what it could not know of.
        if change.before.inputs.has(MentionPaths) and change.after.inputs.has(MentionPaths):
            return self.find_drift(change)
        return ()

    def find_drift(self, change: Change) -> Iterable[Drift]:
        raise NotImplementedError

    def unedited(self, change: Change, path: str) -> Mapping[Ref, Ref]:
        return change.derive(_unedited_mentions, path)

    def splices(self, cited: Cited, new: Ref, was: Target, target: Target) -> list[Splice] | None:
        # A symlink's mention has no text to edit.
        return [Splice(new.start, new.end, new.text, is_shown=True)] if new.end else None


def mentioning(workspace: Workspace, words: Iterable[str]) -> set[str]:
    holders = (workspace.each_holder(MENTIONED, word) for word in set(words))
    return {path for each in holders for path, _ in each}


def living(
    workspace: Workspace, path: str, kind: str, is_wanted: Callable[[Ref], bool] = bool
) -> Iterator[Ref]:
    """The mentions of one kind, less those that are frozen, waived or about the past."""
    found = [ref for ref in mentions_in(workspace, path) if ref.kind == kind and is_wanted(ref)]
    if not found or not workspace.roles(path):
        return iter(found)
    entries = (each.entry for each in frozen_in(workspace, path, committed=True))
    waivers = (workspace.facts(MENTIONS, path) or Mentions()).waivers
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


def _unedited_mentions(change: Change, path: str) -> dict[Ref, Ref]:
    """To correct one path of a line is not to vouch for the next."""
    before, after, old_path = change.before, change.after, change.old_path(path)
    old, new = mentions_in(before, old_path), mentions_in(after, path)
    was, now = before.text(old_path), after.text(path)
    if not old:
        return {}
    return unedited(without(was, old), old, without(now, new), new) | unedited(was, old, now, new)
