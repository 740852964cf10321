"""The ids of a `[[series]]`."""

import re
from collections.abc import Iterator
from typing import NamedTuple
from zlib import crc32

from mnemo.core.index.change import Change
from mnemo.core.index.workspace import Definition, Kind, Workspace
from mnemo.core.model import paths
from mnemo.core.model.facts import ACTIVE, Member
from mnemo.core.model.findings import Aside, Place
from mnemo.core.model.refs import Reach, Ref, Resolution, Splice, Target
from mnemo.core.model.roles import Role, Roles
from mnemo.core.refs.kind import Cited, Fault, RefKind
from mnemo.features.decisions.scope import series_of
from mnemo.features.decisions.settings import Series
from mnemo.prose.members import FILE, id_in_name, member_key, split_id

# A table or a list may only trace the ids that a file or a heading defines.
FORMS = (FILE, "heading", "item", "row")


class Standing(NamedTuple):
    form: str
    state: str = ACTIVE
    successors: tuple[str, ...] = ()
    # Of its words, so that its citers are looked at when the id passes to others.
    digest: int = 0


MEMBERS = Kind("member", Standing)


def members_of(workspace: Workspace, path: str) -> list[Member]:
    """With the one that the file's name gives, and the weightiest form first."""
    if Role.SERIES not in workspace.roles(path):
        return []
    doc = workspace.doc(path)
    found = sorted(doc.members, key=lambda each: FORMS.index(each.form))
    if name := id_in_name(paths.name(path), series_of(workspace.scope, path)):
        status = doc.status and doc.status._replace(
            successors=tuple(f"{split_id(name)[0]}-{each}" for each in doc.status.successors)
        )
        found.insert(0, Member(name, FILE, 0, 0, len(workspace.text(path)), 0, status))
    return found


def member_at(workspace: Workspace, target: Target) -> Member | None:
    found = workspace.derive(members_of, target.path)
    return next((each for each in found if member_key(each.id) == target.name), None)


def words_of(workspace: Workspace, path: str, member: Member) -> bytes:
    return workspace.text(path)[member.end : member.until]


def member_names(workspace: Workspace, path: str) -> Iterator[Definition]:
    for each in reversed(members_of(workspace, path)):
        state = (each.status.state, each.status.successors) if each.status else (ACTIVE, ())
        yield (
            MEMBERS,
            member_key(each.id),
            Standing(each.form, *state, crc32(words_of(workspace, path, each))),
        )


def is_by_folder(workspace: Workspace, name: str) -> bool:
    return any(
        row.by_folder for row in workspace.inputs.of(Series).rows if row.prefix == split_id(name)[0]
    )


class SeriesId(RefKind):
    is_id = True

    def resolve(self, workspace: Workspace, path: str, ref: Ref) -> Resolution:
        name = member_key(ref.text)
        holders = workspace.holders(MEMBERS, name)
        if not holders:
            # `REQ-3a` and `REQ-3.1` may be parts of `REQ-3`.
            whole = re.sub(r"(?<=[0-9])[a-z.][\w.]*\Z", "", name)
            return Resolution(
                Reach.GUESSED if workspace.is_defined(MEMBERS, whole) else Reach.NO_NAME
            )
        if is_by_folder(workspace, name):
            own = [each for each in holders if paths.is_within(path, paths.parent(each.path))]
            if not own and self._has_own_numbers(workspace, path, name):
                return Resolution(Reach.NO_NAME, searched=(paths.parent(path),))
            holders = own or holders
        best = min(FORMS.index(each.value.form) for each in holders)
        targets = tuple(
            Target(each.path, name) for each in holders if each.value.form == FORMS[best]
        )
        return Resolution(Reach.AMBIGUOUS if targets[1:] else Reach.FOUND, targets)

    def _has_own_numbers(self, workspace: Workspace, path: str, name: str) -> bool:
        firsts = workspace.holders(MEMBERS, f"{split_id(name)[0]}-1")
        return any(paths.parent(each.path) == paths.parent(path) for each in firsts)

    def role(self, roles: Roles) -> str:
        return next((role for role in (Role.CODE, Role.SERIES) if role in roles), Role.LINKS)

    def fault(self, cited: Cited, sought: Resolution) -> Fault | None:
        workspace, _, ref = cited
        rows = (
            row for row in workspace.inputs.of(Series).rows if row.prefix == split_id(ref.text)[0]
        )
        places = sought.searched or [path for row in rows for path in row.paths]
        hint = "cite an id that exists; put an example or an outside id in backticks"
        return Fault(f"there is no {ref.text} in {', '.join(map(workspace.show, places))}", hint)

    def defined_at(self, workspace: Workspace, target: Target) -> Aside | None:
        member = member_at(workspace, target)
        return member and Aside(Place(target.path, member.start, member.end), "it was defined here")

    def title(self, workspace: Workspace, target: Target) -> str:
        member = member_at(workspace, target)
        line = workspace.line(target.path, member.start) if member else 1
        return f"the one at {workspace.show(target.path)}:{line}"

    def renamed(self, change: Change, target: Target) -> str:
        """The id under which the same words stand now."""
        old, new_path = member_at(change.before, target), change.new_path(target.path)
        if old is None or target.path not in change.touched:
            return target.name
        was = words_of(change.before, target.path, old).split()
        same = {
            member_key(each.id)
            for each in change.after.derive(members_of, new_path)
            if each.form == old.form
            and (
                each.form == FILE or (was and words_of(change.after, new_path, each).split() == was)
            )
        }
        return same.pop() if len(same) == 1 else target.name

    def is_retargeted(self, meant: Target, landed: Target) -> bool:
        return meant.name != landed.name

    def respell(self, cited: Cited, was: Target, target: Target) -> Iterator[Ref]:
        if member := member_at(cited.workspace, target):
            yield cited.ref._replace(text=member.id)

    def splices(self, cited: Cited, new: Ref, was: Target, target: Target) -> list[Splice] | None:
        is_plain = cited.workspace.text(cited.path)[new.start : new.end] == cited.ref.text.encode()
        return [Splice(new.start, new.end, new.text, is_shown=True)] if is_plain else None
