"""Ids that count up behind a prefix, such as `ADR-0007` and `Round 12`."""

import re
from collections.abc import Iterator
from typing import Any, ClassVar

from mnemo.core.index.change import Change
from mnemo.core.index.workspace import Kind, Workspace
from mnemo.core.model import paths
from mnemo.core.model.refs import FOREIGN, LINKED, Reach, Ref, Resolution, Splice, Target
from mnemo.core.model.roles import Role, Roles
from mnemo.core.refs.kind import Cited, Fault, RefKind
from mnemo.features.decisions.names import DECISIONS
from mnemo.features.decisions.naming import DECISION_FOLDER, decision_name
from mnemo.features.decisions.scope import decision_number
from mnemo.features.decisions.settings import Decisions
from mnemo.features.links.locating import locate
from mnemo.prose.references import decision_id


class _SeriesRef(RefKind):
    """An id leads to each file that defines it."""

    is_id = True
    members: ClassVar[Kind[Any]]

    def resolve(self, workspace: Workspace, path: str, ref: Ref) -> Resolution:
        holders = workspace.holders(self.members, ref.text)
        targets = tuple(Target(holder.path, ref.text) for holder in holders)
        if not targets:
            return self.undefined(workspace, path, ref)
        return Resolution(Reach.AMBIGUOUS if targets[1:] else Reach.FOUND, targets)

    def undefined(self, workspace: Workspace, path: str, ref: Ref) -> Resolution:
        return Resolution(Reach.NO_NAME)


class DecisionRef(_SeriesRef):
    members = DECISIONS

    def undefined(self, workspace: Workspace, path: str, ref: Ref) -> Resolution:
        """A doc may cite a series of decisions that `decisions.paths` leaves out."""
        scope = workspace.scope
        if ref.naming == LINKED:
            to = locate(workspace, path, ref.qualifier)
            if to.reach == Reach.FOREIGN or (to.file and _number(workspace, to.file) == ref.text):
                return FOREIGN
        is_record = decision_number(scope, path) and DECISION_FOLDER.fullmatch(
            paths.name(paths.parent(path))
        )
        is_foreign = is_record and scope.roles(path).isdisjoint((Role.DECISION, Role.CODE))
        return FOREIGN if is_foreign else Resolution(Reach.NO_NAME)

    def role(self, roles: Roles) -> str:
        return Role.CITES_DECISIONS

    def subject(self, workspace: Workspace, ref: Ref) -> str:
        return decision_name(workspace, ref.text)

    def fault(self, cited: Cited, sought: Resolution) -> Fault | None:
        workspace, decisions = cited.workspace, cited.workspace.inputs.get(Decisions)
        folders = ", ".join(map(workspace.show, decisions.paths if decisions else ()))
        hint = "cite a decision that exists, or `git add` the new one"
        return Fault(f"there is no {self.subject(workspace, cited.ref)} in {folders}", hint)

    def leans_on_neighbour(self, ref: Ref) -> bool:
        return ref.naming == LINKED

    def title(self, workspace: Workspace, target: Target) -> str:
        return f"`{paths.name(target.path)}`"

    def renamed(self, change: Change, target: Target) -> str:
        return _number(change.after, change.new_path(target.path)) or target.name

    def respell(self, cited: Cited, was: Target, target: Target) -> Iterator[Ref]:
        yield cited.ref._replace(text=target.name)

    def splices(self, cited: Cited, new: Ref, was: Target, target: Target) -> list[Splice] | None:
        workspace, path, ref = cited
        pattern = re.compile(rb"(?i)0*%s\Z" % ref.text.encode())
        written = pattern.search(workspace.text(path), ref.start, ref.end)
        model = decision_number(workspace.scope, target.path)
        return written and [Splice(*written.span(), padded(model, written[0].decode()), True)]


def padded(number: str, written: str) -> str:
    """A record's number with the leading zeros of `written`, or its own if that is as long."""
    bare, digits = decision_id(number), len(written.rstrip("abcdefghijklmnopqrstuvwxyz"))
    is_padded = written.startswith("0") or digits == len(
        number.rstrip("abcdefghijklmnopqrstuvwxyz")
    )
    return bare.zfill(digits + bare[-1].isalpha()) if is_padded else bare


def _number(workspace: Workspace, path: str) -> str:
    return decision_id(decision_number(workspace.scope, path))
