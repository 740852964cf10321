"""What was checked before a change is checked after it, is deleted, or is named in a warning."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from mnemo.core.index.change import Change
from mnemo.core.index.scope import Guard
from mnemo.core.index.workspace import Workspace
from mnemo.core.model.findings import Place, Problem
from mnemo.core.model.foreign import is_foreign
from mnemo.core.model.refs import DECISION, MEMBER, Ref
from mnemo.core.model.roles import DOC_ROLES, Role
from mnemo.core.model.text import line_end, line_start
from mnemo.core.model.wording import REVIEW, first_and_others
from mnemo.core.refs.kind import resolve
from mnemo.core.rules import on_change
from mnemo.core.snapshot.tree import FILE
from mnemo.features.links.scope import site_of
from mnemo.features.policy.weakening_rules import ONCE_COMMITTED

_RULE = "policy-weakened"
# A file with one of these is checked as a whole, whatever it refers to.
_RECORD_ROLES = {Role.DECISION, Role.DIGEST, Role.SERIES, Role.STORE}
# What may be put into a line to make code of a reference.
_CODE_MARKS = b"`\\"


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


@on_change
def no_longer_read(change: Change) -> Iterator[Problem]:
    """Report the edited files that hide what was checked in them: as binary data, or as code."""
    before, after = change.before, change.after
    for path in change.paths:
        if not after.roles(path) or after.failure(path):
            continue
        old_path = change.old_path(path)
        if not before.roles(old_path):
            continue
        if after.roles(path) & DOC_ROLES and after.doc(path).binary:
            if before.text(old_path):
                message = "this file is binary now, so nothing in it is checked"
                yield Problem(_RULE, Place(path), "binary", message, "save it as text")
        elif old_refs := before.refs(old_path):
            yield from _dangling_and_unread(change, old_path, path, old_refs)


def _dangling_and_unread(
    change: Change, old_path: str, path: str, old_refs: Sequence[Ref]
) -> Iterator[Problem]:
    """Report the references that the change breaks, if they are still written but no longer read.

    An example is a line that is indented or fenced as code, in the change that deletes its target.
    """
    before, after = change.before, change.after
    old_keys = {(ref.kind, ref.text) for ref in old_refs}
    seen = {(ref.kind, ref.text) for ref in after.refs(path)}
    for ref in old_refs:
        if (ref.kind, ref.text) in seen:
            continue
        seen.add((ref.kind, ref.text))
        if before.kind_of(ref).role(before.roles(old_path)) not in after.roles(path):
            continue
        # A comment's citation must also stay in force, so it counts even while it leads somewhere.
        is_citation = Role.CODE in after.roles(path) and ref.kind in (DECISION, MEMBER)
        dangles = resolve(after, path, ref).dangles
        if not (dangles or is_citation) or resolve(before, old_path, ref).dangles:
            continue
        place = _where_still_written(before.text(old_path), ref, after, path)
        if place and not _has_new_reference(after, place, ref.kind, old_keys):
            subject = before.kind_of(ref).subject(before, ref)
            message = f"`{subject}` is no longer read as a reference"
            hint = f"{REVIEW}, or write it as it was"
            if dangles:
                message += ", and leads nowhere now"
                hint = "update or remove it, or restore what the change removed"
            yield Problem(_RULE, place, subject, message, hint)


def _has_new_reference(
    workspace: Workspace, line: Place, kind: str, old_keys: set[tuple[str, str]]
) -> bool:
    """Tell whether a line's words lead elsewhere now, as `[a]` does when its label is repaired."""
    for ref in workspace.refs(line.path):
        is_in_line = ref.start < line.end and line.start < ref.end
        if is_in_line and ref.kind == kind and (kind, ref.text) not in old_keys:
            return True
    return False


def _where_still_written(old_text: bytes, ref: Ref, after: Workspace, path: str) -> Place | None:
    """Give the place at which a file still has the line that held `ref`, or None if it has not.

    A file that has turned into binary data may have it anywhere.
    """
    text = after.text(path)
    if not text and after.snapshot.read(path).strip():
        return Place(path)
    line = old_text[line_start(old_text, ref.start) : line_end(old_text, ref.end)]
    plain_text = text.translate(None, _CODE_MARKS)
    offset = plain_text.find(line.translate(None, _CODE_MARKS).strip())
    if offset < 0:
        return None
    lines_above = text.split(b"\n")[: plain_text.count(b"\n", 0, offset)]
    start = sum(len(above) + 1 for above in lines_above)
    return Place(path, start, line_end(text, start))
