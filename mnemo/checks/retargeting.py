"""References that a change did not edit, and that no longer lead where they did."""

from collections.abc import Iterator

from mnemo.index.change import Change
from mnemo.index.registry import on_change
from mnemo.index.scope import Role
from mnemo.model.findings import Aside, Place, Problem
from mnemo.model.refs import IN_STATUS, SECTION, Reach
from mnemo.model.wording import FIX_COMMAND
from mnemo.refs.follow import Followed, follow
from mnemo.refs.kind import Cited, kind_named


@on_change
def kept_references(change: Change) -> Iterator[Problem]:
    for path in change.affected:
        roles = change.after.roles(path)
        if Role.STORE in roles:
            continue
        for ref in change.after.refs(path):
            if ref.tie == IN_STATUS or kind_named(ref.kind).role(roles) not in roles:
                continue
            followed = follow(change, path, ref)
            if followed and followed.is_unedited:
                yield from _retargeted(Cited(change.after, path, ref), followed)


def _retargeted(cited: Cited, followed: Followed) -> Iterator[Problem]:
    workspace, path, ref = cited
    kind, meant, now = kind_named(ref.kind), followed.meant, followed.now
    if followed.was.reach != Reach.FOUND or now.reach not in (Reach.FOUND, Reach.AMBIGUOUS):
        return
    if meant is None or ref.kind != SECTION:
        return
    if followed.repair is None and meant.name == followed.was.targets[0].name:
        return
    subject = kind.subject(workspace, ref)
    new = kind.subject(workspace, followed.repair or ref._replace(text=meant.name))
    landed, title = kind.title(workspace, now.targets[0]), kind.title(workspace, meant)
    definition = kind.defined_at(workspace, meant)
    yield Problem(
        "retargeted-ref",
        Place(path, ref.start, ref.end),
        subject,
        f"{subject} is now `{landed}`; `{title}` moved to {new}",
        f"write {new}; `{FIX_COMMAND}` does it",
        (
            Aside(
                definition.place if definition else Place(meant.path), "the section that it meant"
            ),
        ),
        kind=ref.kind,
        ref=ref,
    )
