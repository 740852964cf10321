"""References that a change did not edit, and that no longer lead where they did."""

from collections.abc import Iterator

from mnemo.core.index.change import Change
from mnemo.core.index.ignored import is_ignored
from mnemo.core.model.findings import Aside, Place, Problem
from mnemo.core.model.refs import SECTION, Reach, Resolution
from mnemo.core.model.roles import Role
from mnemo.core.model.wording import FIX_COMMAND
from mnemo.core.refs.follow import Followed, follow
from mnemo.core.refs.kind import Cited, Fault
from mnemo.core.rules import on_change
from mnemo.features.links.dangling_rules import dangling_problem
from mnemo.features.links.scope import site_of


@on_change
def kept_references(change: Change) -> Iterator[Problem]:
    for path in change.affected:
        roles = change.after.roles(path)
        if Role.STORE in roles:
            continue
        for ref in change.after.refs(path):
            if (
                ref.in_status
                or not change.after.kind_of(ref).is_link
                or change.after.kind_of(ref).role(roles) not in roles
            ):
                continue
            followed = follow(change, path, ref)
            if followed and followed.is_unedited:
                cited = Cited(change.after, path, ref)
                yield from (*_lost(change, cited, followed), *_retargeted(cited, followed))


def _lost(change: Change, cited: Cited, followed: Followed) -> Iterator[Problem]:
    """What mnemo would pass over in a new reference is no excuse for one that worked."""
    (workspace, path, ref), was, now = cited, followed.was, followed.now
    target, reach = was.targets[0], Reach.NO_FILE
    if now.reach not in (Reach.FOREIGN, Reach.UNKNOWN) or cited.workspace.kind_of(
        cited.ref
    ).follows_a_link(cited):
        return
    if was.reach == Reach.UNKNOWN and now.file == change.new_path(target.path):
        return
    # Settings that mnemo can no longer read break nothing.
    is_edited = target.path in change.touched or change.before.scope.key == workspace.scope.key
    if not workspace.find(target.path):
        # The change may only have stopped tracking what the build makes.
        if is_ignored(workspace, target.path) and not is_ignored(change.before, target.path):
            return
        # The settings that the change made unreadable may serve a moved page where it was.
        was_site, site = (
            site_of(change.before.scope, change.old_path(path)),
            site_of(workspace.scope, path),
        )
        if (
            was_site
            and site
            and site.unknown
            and not was_site.unknown
            and change.moved_to(target.path)
        ):
            return
        cause = "which is gone"
    elif path != change.old_path(path) and now.file != target.path:
        cause = "but does not from where this file is now"
    elif (was.reach, now.reach) == (Reach.FOUND, Reach.UNKNOWN) and is_edited:
        is_name = now.file == target.path or workspace.kind_of(ref).is_id
        cause = (
            f"which no longer has `{target.name}`" if is_name else "which has another address now"
        )
        reach = Reach.NO_NAME if is_name else reach
    else:
        return
    subject = workspace.kind_of(ref).subject(workspace, ref)
    message = f"`{subject}` led to {workspace.show(target.path)}, {cause}"
    fault = Fault(message, "restore what the change removed, or update this reference")
    yield dangling_problem(cited, Resolution(reach, (target,)), fault)


def _retargeted(cited: Cited, followed: Followed) -> Iterator[Problem]:
    workspace, path, ref = cited
    kind, meant, now = workspace.kind_of(ref), followed.meant, followed.now
    if followed.was.reach != Reach.FOUND or now.reach not in (Reach.FOUND, Reach.AMBIGUOUS):
        return
    if meant is None or not kind.is_retargeted(meant, now.targets[0]):
        return
    is_renumbered = ref.kind == SECTION and meant.name != followed.was.targets[0].name
    if not (followed.repair or is_renumbered):
        return
    subject = kind.subject(workspace, ref)
    new = kind.written(cited, followed.repair or ref._replace(text=meant.name))
    landed, title = kind.title(workspace, now.targets[0]), kind.title(workspace, meant)
    message = f"{subject} is now {landed}; {title} moved to {new}"
    if not kind.is_id:
        message, new = f"`{subject}` now leads to {landed}, not to {title}", f"`{new}`"
    definition = kind.defined_at(workspace, meant)
    what = "the section" if ref.kind == SECTION else "the one"
    yield Problem(
        "retargeted-ref",
        Place(path, ref.start, ref.end),
        subject,
        message,
        f"write {new}; `{FIX_COMMAND}` does it"
        if followed.repair
        else f"name its doc before {new}",
        (Aside(definition.place if definition else Place(meant.path), f"{what} that it meant"),),
        kind=ref.kind,
        ref=ref,
    )
