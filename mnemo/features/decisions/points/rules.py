"""Citations of a point that its record lacks, or that a change has taken from them."""

from collections.abc import Iterator

from mnemo.core.index.change import Change
from mnemo.core.index.workspace import Workspace
from mnemo.core.model.findings import Aside, Place, Problem
from mnemo.core.model.refs import POINT, Reach, Ref
from mnemo.core.model.roles import Role
from mnemo.core.model.wording import FIX_COMMAND
from mnemo.core.refs.follow import Followed, follow
from mnemo.core.refs.graph import outbound
from mnemo.core.rules import each_file, on_change
from mnemo.features.decisions.points.references import tells_of_the_past

_RULE = "stale-point"


@each_file(Role.CITES_DECISIONS)
def missing_point(workspace: Workspace, path: str) -> Iterator[Problem]:
    """Report each cited point that its record lacks, though it labels its points that way."""
    for _, ref, resolution in outbound(workspace, path, POINT):
        if resolution.reach != Reach.NO_NAME or tells_of_the_past(workspace, path, ref):
            continue
        (record,) = resolution.searched
        _, _, label = ref.text.partition(" ")
        yield Problem(
            _RULE,
            Place(path, ref.start, ref.end),
            workspace.kind_of(ref).subject(workspace, ref),
            f"{workspace.show(record)} has no {label}",
            "cite a point that the record has",
            kind=POINT,
            target=record,
            within=label,
            ref=ref,
        )


@on_change
def shifted_point(change: Change) -> Iterator[Problem]:
    """Report each unedited citation whose point the change removed, renumbered or replaced."""
    before, after = change.before, change.after
    if not any(Role.DECISION in before.roles(path) for path in change.paths):
        return
    for path in change.affected:
        if Role.CITES_DECISIONS not in after.roles(path):
            continue
        for ref in after.refs(path):
            followed = follow(change, path, ref) if ref.kind == POINT else None
            if followed and _is_lost(followed) and not tells_of_the_past(after, path, ref):
                yield _shifted_problem(change, path, ref, followed)


def _is_lost(followed: Followed) -> bool:
    """Tell whether a citation has lost its point, and no other rule says so."""
    was, now, meant = followed.was, followed.now, followed.meant
    if was.reach != Reach.FOUND or now.reach == Reach.NO_NAME or meant is None:
        return False
    return followed.is_unedited


def _shifted_problem(change: Change, path: str, ref: Ref, followed: Followed) -> Problem:
    workspace = change.after
    kind = workspace.kind_of(ref)
    subject = kind.subject(workspace, ref)
    hint = "restore the point, or cite what has replaced it"
    if followed.repair:
        correction = kind.subject(workspace, followed.repair)
        message = f"what {subject} meant is now {correction}"
        hint = f"write {correction}; `{FIX_COMMAND}` does it"
    elif followed.now.found:
        message = f"{subject} now says something else"
    else:
        message = f"{subject} is gone from its record"
    note = kind.defined_at(change.before, followed.was.targets[0])
    notes: tuple[Aside, ...] = (note._replace(before=True),) if note else ()
    place = Place(path, ref.start, ref.end)
    return Problem(_RULE, place, subject, message, hint, notes, kind=POINT, ref=ref)
