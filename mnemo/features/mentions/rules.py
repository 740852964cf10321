"""Docs, agent instructions and comments that a change to the code has made untrue."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence

from mnemo.core.index.change import Change
from mnemo.core.index.ignored import is_ignored
from mnemo.core.index.workspace import Workspace
from mnemo.core.model import paths
from mnemo.core.model.findings import NOTICE, Aside, Place, Problem
from mnemo.core.model.refs import (
    COMMAND,
    IN_IMPORT,
    IN_URL,
    LINES,
    PATH,
    SNIPPET,
    SYMBOL,
    Reach,
    Ref,
    Target,
)
from mnemo.core.model.roles import Role
from mnemo.core.model.wording import FIX_COMMAND, did_you_mean, plural
from mnemo.core.refs.kind import Drift, drifted, resolve
from mnemo.core.rules import on_audit, on_change
from mnemo.core.snapshot.departures import departures
from mnemo.core.snapshot.repository import Repository
from mnemo.features.mentions import files
from mnemo.features.mentions.drift import mentioning, rule_of
from mnemo.features.mentions.names import mentions_in
from mnemo.features.mentions.scanning.text import is_file_name
from mnemo.features.mentions.settings import MentionPaths
from mnemo.prose.living import is_agent_file
from mnemo.prose.tense import may_be_invented

_MAX_LISTED = 40
_PLACEHOLDER = (
    r"(?i)(?<![a-z])(?:foo|bar|baz|my|your|example|sample|name|title|slug|x+|n{2,}|y{4})(?![a-z])"
    r"|\.(?:local|override)\b"
)


@on_change
def stale_mentions(change: Change) -> Iterator[Problem]:
    groups = defaultdict(list)
    for drift in drifted(change):
        groups[drift.ref.kind, _thing(change, drift)].append(drift)
    for (kind, thing), group in groups.items():
        yield _problem(change.after, kind, thing, _fate(change, kind, thing, group[0]), group)


def _thing(change: Change, drift: Drift) -> Target:
    """What is gone. A folder stands for all that went with it."""
    if drift.ref.kind == LINES:
        return Target(drift.was.path)
    is_module = drift.ref.kind == SYMBOL and "." in drift.was.name
    if drift.ref.kind != PATH and not is_module:
        return drift.was
    gone = [each for each in paths.ancestors(drift.was.path) if not change.after.find(each)]
    # Files that went their own ways are reported one by one.
    whole = (f for f in reversed(gone) if change.moved_to(f) or drift.now is None)
    return Target(next(whole, drift.was.path))


def _fate(change: Change, kind: str, thing: Target, first: Drift) -> str:
    file = f"`{change.after.show(thing.path)}`"
    if kind == PATH or (kind == SYMBOL and not thing.name):
        if change.after.find(thing.path):
            return f"{file} cannot be reached by these words now that their file has moved"
        new = change.moved_to(thing.path)
        return f"{file} moved to `{change.after.show(new)}`" if new else f"{file} is gone"
    if kind == LINES:
        now = first.now.name if first.now else ""
        lines = f"{'lines' if len(re.findall('[0-9]+', first.ref.text)) > 1 else 'line'}"
        return f"{lines} {first.ref.text} of {file} " + (f"moved to {now}" if now else "changed")
    if kind == SNIPPET:
        return f"{file} changed"
    fate = f"is now `{first.now.name}` in" if first.now else "is gone from"
    return f"{'the command ' * (kind == COMMAND)}`{thing.name}` {fate} {file}"


def _problem(
    workspace: Workspace, kind: str, thing: Target, fate: str, group: Sequence[Drift]
) -> Problem:
    group = sorted(
        group, key=lambda d: (not d.is_sure, not is_agent_file(d.path), d.path, d.ref.start)
    )
    first, *others = group
    holders = {each.path for each in group}
    verb = {SNIPPET: "shows its old text", LINES: "has the old number"}.get(kind, "still names it")
    who = f"this {'block' if kind == SNIPPET else 'line'} {verb}"
    if others:
        who += f", as do {plural(len(others), 'other')} in {plural(len(holders), 'file')}"
        who = who.replace("as do 1 ", "as does 1 ")
    subject = workspace.kind_of(first.ref).subject
    notes = [Aside(_place(each), subject(workspace, each.ref) or "also here") for each in others]
    if len(notes) > _MAX_LISTED:
        rest = f"and {len(notes) - _MAX_LISTED} more"
        notes[_MAX_LISTED:] = [notes[_MAX_LISTED]._replace(message=rest)]
    hint = "update the text; if it tells of the past, say so, or list it in `mentions.history`"
    if repairable := sum(bool(each.splices) for each in group):
        share = "" if repairable == len(group) else f"{repairable} of "
        hint = f"`{FIX_COMMAND}` rewrites {share}{'them' if others else 'it'}"
    return Problem(
        rule_of(kind),
        _place(first),
        thing.name or workspace.show(thing.path),
        f"{fate}, but {who}",
        hint,
        tuple(notes),
        ref=first.ref,
        parts=tuple(sorted(holders)),
        at_most="reject" if first.is_sure else "warn",
    )


def _place(drift: Drift) -> Place:
    return Place(drift.path, drift.ref.start, drift.ref.end)


@on_change
def unknown_path(change: Change) -> Iterator[Problem]:
    after = change.after
    for path in change.paths if change.before.inputs.get(MentionPaths) else ():
        if Role.MENTIONS not in after.roles(path) or not is_agent_file(path):
            continue
        known = {ref.text for ref in mentions_in(change.before, change.old_path(path))}
        new = (ref for ref in files.unlinked(after, path) if ref.text not in known)
        missing = {file: ref for ref in new if (file := _missing(change, path, ref))}
        held = files.held_as_strings(after, {file: paths.name(file) for file in missing})
        for file, ref in missing.items():
            if file not in held:
                siblings = after.snapshot.children(paths.parent(file))
                yield Problem(
                    "unknown-path",
                    Place(path, ref.start, ref.end),
                    ref.text,
                    f"`{after.show(paths.parent(file))}` has no `{paths.name(file)}`",
                    did_you_mean(paths.name(file), siblings) or "correct the path, or `git add` it",
                )


def _missing(change: Change, path: str, ref: Ref) -> str:
    """The file that a new mention asks for in a folder that exists, if it is meant as a fact."""
    after = change.after
    if (
        "/" not in ref.text.removeprefix("./")
        or not is_file_name(ref.text)
        or ref.surrounding == IN_URL
    ):
        return ""
    if re.search(_PLACEHOLDER, ref.text) or may_be_invented(after.text(path), ref.start, ref.end):
        return ""
    options = files.spelled_out(after, path, ref) if resolve(after, path, ref).dangles else []
    if any(is_ignored(after, each) or change.before.find(each) for each in options):
        return ""
    return next((each for each in options if after.find(paths.parent(each))), "")


@on_audit
def went_stale(change: Change, repository: Repository) -> Iterator[Problem]:
    """With no change to go by, git's history shows that a path was once real."""
    after, config = change.after, change.new_config
    if after.inputs.get(MentionPaths) is None:
        return
    if repository.is_shallow:
        message = (
            "this clone is shallow, so mentions that went stale before it starts are not found"
        )
        yield Problem(
            NOTICE, config.place("[mentions]"), "shallow", message, "run `git fetch --unshallow`"
        )
    gone = departures(repository)
    words, found = set(map(paths.word_of, gone)), list[Drift]()
    for path in sorted(mentioning(after, words)):
        for ref in files.unlinked(after, path, words):
            has_folder = (
                "/" in ref.text.strip("/").removeprefix("./") or ref.surrounding == IN_IMPORT
            )
            options = files.spelled_out(after, path, ref) if has_folder else []
            was = next((each for each in options if each in gone), "")
            if (
                was
                and not change.before.find(was)
                and resolve(after, path, ref).reach == Reach.NO_FILE
            ):
                found.append(Drift(path, ref, Target(was), is_sure=False))
    groups = defaultdict(list)
    for drift in files.unless_made_later(after, found):
        groups[drift.was].append(drift)
    for thing, group in groups.items():
        commit, new = gone[thing.path]
        fate = f"moved to `{after.show(new)}`" if new and after.find(new) else "was removed"
        yield _problem(after, PATH, thing, f"`{after.show(thing.path)}` {fate} in {commit}", group)
