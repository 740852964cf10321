"""References that a change did not edit, and that no longer lead where they did."""

from collections.abc import Iterator
from typing import NamedTuple

from mnemo.core.index.change import Change
from mnemo.core.index.ignored import is_ignored
from mnemo.core.model.findings import Aside, Place, Problem, Severity
from mnemo.core.model.refs import SECTION, Reach, Resolution, Target
from mnemo.core.model.roles import Role, Roles
from mnemo.core.model.wording import FIX_COMMAND, first_and_others, plural
from mnemo.core.refs.follow import Followed, follow
from mnemo.core.refs.kind import Cited, Fault, RefKind
from mnemo.core.rules import on_change
from mnemo.core.snapshot.tree import SYMLINK
from mnemo.features.links.dangling_rules import dangling_problem
from mnemo.features.links.scope import site_of, sites_of


@on_change
def broken_by_the_change(change: Change) -> Iterator[Problem]:
    """Report each reference that a change did not edit, but broke or made lead somewhere else."""
    workspace = change.after
    untracked: list[tuple[Cited, str]] = []
    for path in change.affected:
        roles = workspace.roles(path)
        # The ids in the JSON store have a rule of their own.
        if Role.STORE in roles:
            continue
        for ref in workspace.refs(path):
            # A decision's "Superseded by" has a rule of its own.
            if ref.in_status or not _is_checked(workspace.kind_of(ref), roles):
                continue
            # This compares where it led before the change with where it leads now. There is no
            # result if it led nowhere, or if the change did it no harm.
            followed = follow(change, path, ref)
            if followed is None or not followed.is_unedited:
                continue
            cited = Cited(workspace, path, ref)
            if loss := _how_target_was_lost(change, cited, followed):
                old_target = followed.was.targets[0]
                if _is_newly_untracked(change, old_target.path):
                    untracked.append((cited, old_target.path))
                else:
                    yield _lost_problem(cited, old_target, loss)
            if problem := _retargeted_problem(change, cited, followed):
                yield problem
    if untracked:
        yield _untracked_problem(untracked)


@on_change
def left_behind_by_a_move(change: Change) -> Iterator[Problem]:
    """Report a moved page's relative link to what a build makes, which now leads elsewhere."""
    before, after = change.before, change.after
    if not sites_of(after.scope):
        return
    for path in change.paths:
        old_path = change.old_path(path)
        if old_path == path or Role.LINKS not in after.roles(path):
            continue
        for ref in after.refs(path):
            kind = after.kind_of(ref)
            if not change.ref_before(path, ref) or not kind.resolve(after, path, ref).is_built:
                continue
            was = kind.intended_path(Cited(before, old_path, ref))
            now = kind.intended_path(Cited(after, path, ref))
            if was and now not in (was, change.path_after_move(was)) and is_ignored(after, was):
                message = f"`{ref.text}` led to {after.show(was)}, which git ignores, "
                message += "but does not from where this file is now"
                hint = "update it, unless the build now makes that file here"
                place = Place(path, ref.start, ref.end)
                yield Problem("broken-link", place, ref.text, message, hint, at_most="warn")


def _is_newly_untracked(change: Change, path: str) -> bool:
    """Tell whether a change may only have stopped tracking a file, since the build makes it."""
    is_gone = not change.after.find(path)
    return is_gone and is_ignored(change.after, path) and not is_ignored(change.before, path)


def _untracked_problem(links: list[tuple[Cited, str]]) -> Problem:
    """Return one warning for all the links, each with its file, that can no longer be checked."""
    (workspace, path, ref), _ = links[0]
    files = sorted({workspace.show(file) for _, file in links})
    message = f"git now ignores {first_and_others(files, 'file')}, so mnemo cannot check "
    message += plural(len(links), "link")
    hint = "make sure that the site's build makes what they lead to"
    return Problem("policy-weakened", Place(path, ref.start, ref.end), files[0], message, hint)


def _is_checked(kind: RefKind, roles: Roles) -> bool:
    """Tell whether references of this kind must hold in a file that has these roles.

    A `§`, for example, counts only in the docs that are listed for it. What a vault's search query
    names never counts, since the query just finds less.
    """
    required_role = kind.role(roles)
    return kind.is_graph_edge and required_role in roles


class _Loss(NamedTuple):
    """How a reference lost its target."""

    # The words that follow "`x` led to FILE,".
    cause: str
    # Whether the file is lost, or only the name in it.
    reach: Reach = Reach.NO_FILE
    at_most: Severity = "reject"


def _how_target_was_lost(change: Change, cited: Cited, followed: Followed) -> _Loss | None:
    """Return how a change broke a reference that the `dangling` rule lets pass, or None.

    That rule passes one that leads where mnemo does not look (`FOREIGN`), or that a build may
    supply (`UNKNOWN`). One that led to a file before the change gets no such benefit of the doubt.
    `followed` has its lookups before and after.
    """
    workspace, path, ref = cited
    was, now = followed.was, followed.now
    target = was.targets[0]
    kind = workspace.kind_of(ref)
    # Skip one that resolves or is plainly broken. Skip the `§2` of `[§2](a.md)` too, since a lost
    # file is reported at the link around it.
    if now.reach not in (Reach.FOREIGN, Reach.UNKNOWN) or kind.names_its_file_by_link(cited):
        return None
    # It was unverifiable before too, and still reaches the same file.
    if was.reach == Reach.UNKNOWN and now.file == change.new_path(target.path):
        return None

    if not workspace.find(target.path):
        if _may_still_be_served(change, path, target.path):
            return None
        return _Loss("which is gone")
    if was.reach == Reach.FOUND and _has_become_a_symlink(change, target.path):
        return _Loss("which is now a symlink out of the repository", at_most="warn")
    if path != change.old_path(path) and now.file != target.path:
        return _Loss("but does not from where this file is now")

    # The target's file is still there, so only a reference that was verified has lost anything.
    if was.reach != Reach.FOUND or now.reach != Reach.UNKNOWN:
        return None
    if target.path not in change.touched and change.before.scope.key != workspace.scope.key:
        # The target was not edited, but the configuration or a site's settings were. The doubt is
        # put down to those, as with `srcDir: findDocs()`, which hides routes but breaks no link.
        return None
    if now.file == target.path or kind.is_id:
        return _Loss(f"which no longer has `{target.name}`", Reach.NO_NAME)
    return _Loss("which has another address now")


def _has_become_a_symlink(change: Change, path: str) -> bool:
    node = change.after.snapshot.node(path)
    return path in change.touched and node is not None and node.kind == SYMLINK


def _may_still_be_served(change: Change, source: str, gone: str) -> bool:
    """Return whether a link in `source` may still work, though its file `gone` was removed."""
    # The settings that the change made unreadable may serve a moved page where it was.
    old_site = site_of(change.before.scope, change.old_path(source))
    new_site = site_of(change.after.scope, source)
    if old_site is None or new_site is None:
        return False
    return bool(new_site.unknown and not old_site.unknown and change.moved_to(gone))


def _lost_problem(cited: Cited, target: Target, loss: _Loss) -> Problem:
    """Return the problem for a reference that led to `target` before the change."""
    workspace, _, ref = cited
    subject = workspace.kind_of(ref).subject(workspace, ref)
    message = f"`{subject}` led to {workspace.show(target.path)}, {loss.cause}"
    fault = Fault(message, "restore what the change removed, or update this reference")
    problem = dangling_problem(cited, Resolution(loss.reach, (target,)), fault)
    return problem._replace(at_most=loss.at_most)


def _retargeted_problem(change: Change, cited: Cited, followed: Followed) -> Problem | None:
    """Return the problem for a reference that still resolves, but no longer to its old target.

    `§3` does so when a section is inserted above. `followed.meant` is where the old target is now.
    A reference with no repair is reported only if it is to a section.
    """
    workspace, path, ref = cited
    kind = workspace.kind_of(ref)
    was, now, meant = followed.was, followed.now, followed.meant
    if was.reach != Reach.FOUND or now.reach not in (Reach.FOUND, Reach.AMBIGUOUS):
        return None
    if meant is None or not kind.is_retargeted(meant, now.targets[0]):
        return None
    is_renumbered = ref.kind == SECTION and meant.name != was.targets[0].name
    if not followed.repair and not is_renumbered:
        return _fallen_elsewhere_problem(change, cited, followed)

    subject = kind.subject(workspace, ref)
    correction = kind.written(cited, followed.repair or ref._replace(text=meant.name))
    landed_title = kind.title(workspace, now.targets[0])
    meant_title = kind.title(workspace, meant)
    if kind.is_id:
        message = f"{subject} is now {landed_title}; {meant_title} moved to {correction}"
    else:
        message = f"`{subject}` now leads to {landed_title}, not to {meant_title}"
        correction = f"`{correction}`"
    if followed.repair:
        hint = f"write {correction}; `{FIX_COMMAND}` does it"
    else:
        hint = f"name its doc before {correction}"
    place = Place(path, ref.start, ref.end)
    notes = (_note_at_original_target(cited, meant),)
    return Problem("retargeted-ref", place, subject, message, hint, notes, kind=ref.kind, ref=ref)


def _fallen_elsewhere_problem(change: Change, cited: Cited, followed: Followed) -> Problem | None:
    """Return the warning for a `§` whose section is gone, where another doc has the same id."""
    workspace, path, ref = cited
    kind = workspace.kind_of(ref)
    was, landed = followed.was.targets[0], followed.now.targets[0]
    if ref.kind != SECTION or landed.path == change.new_path(was.path):
        return None
    old_title, new_title = kind.title(change.before, was), kind.title(workspace, landed)
    if old_title == new_title:
        return None
    subject = kind.subject(workspace, ref)
    message = (
        f"{subject} meant {old_title}, and is now {new_title} of {workspace.show(landed.path)}"
    )
    hint = "restore the section, or cite what has replaced it"
    place = Place(path, ref.start, ref.end)
    return Problem("retargeted-ref", place, subject, message, hint, kind=ref.kind, at_most="warn")


def _note_at_original_target(cited: Cited, meant: Target) -> Aside:
    """Return a note that points at `meant`, the target that a reference had before a change.

    It points at the target's heading or, if none is found, at its file.
    """
    workspace, _, ref = cited
    definition = workspace.kind_of(ref).defined_at(workspace, meant)
    place = definition.place if definition else Place(meant.path)
    if ref.kind == SECTION:
        return Aside(place, "the section that it meant")
    return Aside(place, "the one that it meant")
