"""Citations of the ids of a series, such as `REQ-12` and `ADR-0007`."""

import re
from collections.abc import Iterator

from mnemo.core.index.change import Change
from mnemo.core.index.workspace import Workspace
from mnemo.core.model import paths
from mnemo.core.model.findings import Aside, Place
from mnemo.core.model.refs import DECISION, FOREIGN, LINKED, Reach, Ref, Resolution, Splice, Target
from mnemo.core.model.roles import Role, Roles
from mnemo.core.refs.kind import Cited, Fault, RefKind
from mnemo.features.decisions.decision_series import DecisionSeries
from mnemo.features.decisions.members import MEMBERS, member_at, members_of, words_of
from mnemo.features.decisions.naming import DECISION_FOLDER, padded_like
from mnemo.features.decisions.scope import decision_key, decision_number
from mnemo.features.decisions.series import Series, configured_series
from mnemo.features.links.locating import locate
from mnemo.prose.members import FILE, member_key

# The `a` of `REQ-3a`, or the `.1` of `REQ-3.1`.
_PART_SUFFIX = r"(?<=[0-9])[a-z.][\w.]*\Z"


def cited_series(workspace: Workspace, ref: Ref) -> Series:
    """Give the series that a citation of a decision or of a member belongs to."""
    if ref.kind == DECISION:
        return DecisionSeries(workspace)
    return configured_series(workspace, ref.text)


class SeriesRef(RefKind):
    """An id of any series. It leads to each file that defines it."""

    is_id = True

    def resolve(self, workspace: Workspace, path: str, ref: Ref) -> Resolution:
        series = cited_series(workspace, ref)
        key = series.key(ref.text)
        holders = series.holders_meant(key, path)
        if len(holders) == 1:
            return Resolution(Reach.FOUND, (Target(holders[0].path, key),))
        if holders:
            targets = tuple(Target(holder.path, key) for holder in holders)
            return Resolution(Reach.AMBIGUOUS, targets)
        if series.is_defined(key):
            # Only the numbering of another folder has it.
            return Resolution(Reach.NO_NAME, searched=(paths.parent(path),))
        return self.resolve_undefined(workspace, path, ref)

    def resolve_undefined(self, workspace: Workspace, path: str, ref: Ref) -> Resolution:
        """Give what comes of citing an id that no file defines."""
        raise NotImplementedError

    def subject(self, workspace: Workspace, ref: Ref) -> str:
        return cited_series(workspace, ref).show(ref.text)

    def fault(self, cited: Cited, sought: Resolution) -> Fault | None:
        workspace, _, ref = cited
        series = cited_series(workspace, ref)
        places = ", ".join(map(workspace.show, sought.searched or series.defining_paths()))
        return Fault(f"there is no {series.show(ref.text)} in {places}", series.undefined_hint())


class MemberRef(SeriesRef):
    """An id of a `[[series]]`, such as `REQ-12`."""

    def resolve_undefined(self, workspace: Workspace, path: str, ref: Ref) -> Resolution:
        """Let `REQ-3a` and `REQ-3.1` pass as parts of `REQ-3`, if that exists."""
        whole = re.sub(_PART_SUFFIX, "", member_key(ref.text))
        if workspace.is_defined(MEMBERS, whole):
            return Resolution(Reach.GUESSED)
        return Resolution(Reach.NO_NAME)

    def role(self, roles: Roles) -> str:
        for role in (Role.CODE, Role.SERIES):
            if role in roles:
                return role
        return Role.LINKS

    def defined_at(self, workspace: Workspace, target: Target) -> Aside | None:
        member = member_at(workspace, target)
        if member is None:
            return None
        return Aside(Place(target.path, member.start, member.end), "it was defined here")

    def title(self, workspace: Workspace, target: Target) -> str:
        line = 1
        if member := member_at(workspace, target):
            line = workspace.line(target.path, member.start)
        return f"the one at {workspace.show(target.path)}:{line}"

    def renamed(self, change: Change, target: Target) -> str:
        """Give the one id under which a member's file or words now stand, or else its old id."""
        old = member_at(change.before, target)
        if old is None or target.path not in change.touched:
            return target.name
        old_words = words_of(change.before, target.path, old).split()
        new_path = change.new_path(target.path)
        new_keys = set()
        for member in change.after.once_per_file(members_of, new_path):
            if member.form != old.form:
                continue
            words = words_of(change.after, new_path, member).split()
            if member.form == FILE or (old_words and words == old_words):
                new_keys.add(member_key(member.id))
        if len(new_keys) == 1:
            return new_keys.pop()
        return target.name

    def is_retargeted(self, meant: Target, landed: Target) -> bool:
        """Tell whether it leads to another id. The same id in another file is no fault."""
        return meant.name != landed.name

    def respell(self, cited: Cited, was: Target, target: Target) -> Iterator[Ref]:
        if member := member_at(cited.workspace, target):
            yield cited.ref._replace(text=member.id)

    def splices(self, cited: Cited, new: Ref, was: Target, target: Target) -> list[Splice] | None:
        """Replace the whole id, unless it is spelled in a way of its own, such as `req_7`."""
        written = cited.workspace.text(cited.path)[new.start : new.end]
        if written != cited.ref.text.encode():
            return None
        return [Splice(new.start, new.end, new.text, is_shown=True)]


class DecisionRef(SeriesRef):
    """A decision's id, such as `ADR-0007`."""

    def resolve_undefined(self, workspace: Workspace, path: str, ref: Ref) -> Resolution:
        """Let a doc cite decisions that `decisions.paths` leaves out, where it clearly does."""
        if _links_to_unlisted_record(workspace, path, ref) or _is_unlisted_record(workspace, path):
            return FOREIGN
        return Resolution(Reach.NO_NAME)

    def role(self, roles: Roles) -> str:
        return Role.CITES_DECISIONS

    def leans_on_neighbour(self, ref: Ref) -> bool:
        return ref.naming == LINKED

    def title(self, workspace: Workspace, target: Target) -> str:
        return f"`{paths.name(target.path)}`"

    def renamed(self, change: Change, target: Target) -> str:
        """Give the number in the new name of a decision's file, or else its old number."""
        return decision_key(change.after.scope, change.new_path(target.path)) or target.name

    def respell(self, cited: Cited, was: Target, target: Target) -> Iterator[Ref]:
        yield cited.ref._replace(text=target.name)

    def splices(self, cited: Cited, new: Ref, was: Target, target: Target) -> list[Splice] | None:
        """Replace only the number, and pad the new one as the old one was."""
        workspace, path, ref = cited
        old_number = re.compile(rb"(?i)0*%s\Z" % ref.text.encode())
        written = old_number.search(workspace.text(path), ref.start, ref.end)
        if written is None:
            return None
        number = padded_like(decision_number(workspace.scope, target.path), written[0].decode())
        return [Splice(written.start(), written.end(), number, is_shown=True)]


def _links_to_unlisted_record(workspace: Workspace, path: str, ref: Ref) -> bool:
    """Tell whether an undefined id labels a link out of reach, or to a file with that number."""
    if ref.naming != LINKED:
        return False
    destination = locate(workspace, path, ref.qualifier)
    if destination.reach == Reach.FOREIGN:
        return True
    if not destination.file:
        return False
    return decision_key(workspace.scope, destination.file) == ref.text


def _is_unlisted_record(workspace: Workspace, path: str) -> bool:
    """Tell whether a doc looks like a decision of another collection, which cites its own."""
    folder = paths.name(paths.parent(path))
    if not decision_number(workspace.scope, path) or not DECISION_FOLDER.fullmatch(folder):
        return False
    return workspace.scope.roles(path).isdisjoint((Role.DECISION, Role.CODE))
