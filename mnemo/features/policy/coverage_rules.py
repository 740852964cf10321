"""What was checked before a change is checked after it, is deleted, or is named in a warning."""

from collections import defaultdict
from collections.abc import Iterator

from mnemo.core.index.change import Change
from mnemo.core.index.scope import Guard
from mnemo.core.index.workspace import Workspace
from mnemo.core.model.findings import Place, Problem
from mnemo.core.model.foreign import is_foreign
from mnemo.core.model.roles import DOC_ROLES, Role
from mnemo.core.model.wording import REVIEW, first_and_others
from mnemo.core.rules import on_change
from mnemo.core.snapshot.tree import FILE
from mnemo.features.links.scope import site_of
from mnemo.features.policy.namesakes import namesake_of
from mnemo.features.policy.weakening_rules import ONCE_COMMITTED

_RULE = "policy-weakened"
# A file with one of these is checked as a whole, whatever it refers to.
_RECORD_ROLES = {Role.DECISION, Role.DIGEST, Role.SERIES, Role.STORE}


@on_change
def lost_guards(change: Change) -> Iterator[Problem]:
    """Report the files that are no longer checked or frozen, since they or the settings changed.

    A file that loses several guards is reported for the broadest, along with all that lose that.
    """
    # A configuration that is deleted is reported as that, and the first one loosens nothing.
    if change.old_config.inputs.configured != change.new_config.inputs.configured:
        return
    files_by_loss: dict[tuple[Guard, bool], list[str]] = defaultdict(list)
    for old, new in _files_that_may_lose_guards(change):
        kept = change.after.scope.guards(new)
        lost = [guard for guard in change.before.scope.guards(old) if guard not in kept]
        if not lost:
            continue
        # The move is to blame if the new settings would still guard the old path.
        has_moved = lost[0] in change.after.scope.guards(old)
        if not has_moved or _holds_something_checked(change.before, old):
            files_by_loss[lost[0], has_moved].append(new)
    for (guard, has_moved), files in files_by_loss.items():
        who = first_and_others([change.after.show(path) for path in files], "file")
        if has_moved:
            verb = "has moved, and is" if len(files) == 1 else "have moved, and are"
            place, hint = Place(files[0]), f"{REVIEW}, or have the configuration cover the new path"
        else:
            verb = "is" if len(files) == 1 else "are"
            place, hint = _place_of_setting(change, guard, files[0]), ONCE_COMMITTED
        message = f"{who} {verb} no longer {guard.purpose}"
        yield Problem(_RULE, place, " ".join(guard.at), message, hint, parts=(message,))


@on_change
def excluded_on_arrival(change: Change) -> Iterator[Problem]:
    """Report the new files that the earlier settings would check, and the change's own do not."""
    old_config = change.old_config
    if old_config.source == change.new_config.source or not old_config.inputs.configured:
        return
    as_before = change.after.with_scope(change.before.scope)
    files = []
    for path in change.paths:
        if change.after.roles(path) or not as_before.roles(path):
            continue
        if not as_before.snapshot.is_file(path) or change.before.find(change.old_path(path)):
            continue
        if not is_foreign(as_before.show(path)) and _holds_something_checked(as_before, path):
            files.append(path)
    if files:
        who = first_and_others(list(map(as_before.show, files)), "file")
        message = f"{who} would be checked, but the change that adds this leaves it out"
        yield Problem(_RULE, Place(files[0]), "exclude", message, REVIEW)


def _files_that_may_lose_guards(change: Change) -> Iterator[tuple[str, str]]:
    """Yield the old and the new path of each checked file that is moved or has new settings."""
    before, after = change.before, change.after
    is_rescoped = before.scope.key != after.scope.key
    for old in sorted(before.snapshot.walk()) if is_rescoped else change.paths:
        if not before.roles(old):
            continue
        # A symlink may have taken the file's place.
        new = after.find(change.new_path(old))
        if new and new.kind == FILE and (is_rescoped or new.path != old):
            yield old, new.path
        elif new is None and (namesake := namesake_of(change, old)):
            yield old, namesake


def _holds_something_checked(workspace: Workspace, path: str) -> bool:
    """Tell whether a file's guards had anything to guard, so that moving it away loses a check."""
    roles = workspace.roles(path)
    if roles & _RECORD_ROLES or workspace.refs(path):
        return True
    if not roles & DOC_ROLES:
        return False
    doc = workspace.doc(path)
    return doc.has_frozen_text or bool(doc.mentioned)


def _place_of_setting(change: Change, guard: Guard, file: str) -> Place:
    """Give where a lost guard was turned off: in a site's settings, or in the configuration."""
    if change.old_config.source != change.new_config.source:
        return change.new_config.place(*guard.at)
    site = site_of(change.after.scope, file) or site_of(change.before.scope, file)
    for path in site.files if site else ():
        if path in change.touched and change.after.snapshot.is_file(path):
            return Place(path)
    return Place(file)
