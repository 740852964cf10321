"""Ids that count up behind a prefix, such as `ADR-0007` and `Round 12`."""

import re
from collections.abc import Iterator
from typing import Any, ClassVar

from mnemo.core.index import names
from mnemo.core.index.change import Change
from mnemo.core.index.scope import Role, Roles
from mnemo.core.index.workspace import Kind, Workspace
from mnemo.core.model import paths
from mnemo.core.model.findings import Aside, Place
from mnemo.core.model.refs import FOREIGN, LINKED, Reach, Ref, Resolution, Splice, Target
from mnemo.core.refs.kind import Cited, Fault, RefKind
from mnemo.features.decisions.naming import DECISION_FOLDER, decision_name
from mnemo.features.links.locating import locate
from mnemo.features.store.loading import ENTRIES
from mnemo.prose.references import decision_id


class Series(RefKind):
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


class Entries(Series):
    """Entries are frozen, so none is ever renamed."""

    members = names.ENTRIES

    def undefined(self, workspace: Workspace, path: str, ref: Ref) -> Resolution:
        # `Round 3-5` is an id if there is one, and otherwise a range.
        if workspace.is_defined(self.members, re.sub(r"(?<=[0-9])-[0-9]+$", "", ref.text)):
            return Resolution(Reach.GUESSED)
        if workspace.is_defined(names.UNREADABLE, workspace.inputs.store):
            return Resolution(Reach.UNREADABLE, searched=(workspace.inputs.store,))
        return Resolution(Reach.NO_NAME)

    def role(self, roles: Roles) -> str:
        return Role.CODE

    def defined_at(self, workspace: Workspace, target: Target) -> Aside | None:
        if target.path == workspace.inputs.store:
            keys = workspace.held(self.members, target.name, target.path) or ()
            places = [Place(target.path, pointer=(ENTRIES, key)) for key in keys]
        else:
            entries = (
                each for each in workspace.doc(target.path).entries if each.text == target.name
            )
            places = [Place(target.path, each.start, each.end) for each in entries]
        return Aside(places[0], "the entry was here") if places else None

    def fault(self, cited: Cited, sought: Resolution) -> Fault | None:
        hint = "cite an entry that exists, or record it in the same change"
        return Fault(f"no ledger has an entry `{cited.ref.text}`", hint)


class Decisions(Series):
    members = names.DECISIONS

    def undefined(self, workspace: Workspace, path: str, ref: Ref) -> Resolution:
        """A doc may cite a series of decisions that `decisions.paths` leaves out."""
        scope = workspace.scope
        if ref.tie == LINKED:
            to = locate(workspace, path, ref.qualifier)
            if to.reach == Reach.FOREIGN or (to.file and _number(workspace, to.file) == ref.text):
                return FOREIGN
        is_record = scope.decision_number(path) and DECISION_FOLDER.fullmatch(
            paths.name(paths.parent(path))
        )
        is_foreign = is_record and scope.roles(path).isdisjoint((Role.DECISION, Role.CODE))
        return FOREIGN if is_foreign else Resolution(Reach.NO_NAME)

    def role(self, roles: Roles) -> str:
        return Role.CITES_DECISIONS

    def subject(self, workspace: Workspace, ref: Ref) -> str:
        return decision_name(workspace, ref.text)

    def fault(self, cited: Cited, sought: Resolution) -> Fault | None:
        workspace, decisions = cited.workspace, cited.workspace.inputs.decisions
        folders = ", ".join(map(workspace.show, decisions.paths if decisions else ()))
        hint = "cite a decision that exists, or `git add` the new one"
        return Fault(f"there is no {self.subject(workspace, cited.ref)} in {folders}", hint)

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
        model = workspace.scope.decision_number(target.path)
        return written and [Splice(*written.span(), padded(model, written[0].decode()), True)]


def padded(number: str, written: str) -> str:
    """A record's number with the leading zeros of `written`, or its own if that is as long."""
    bare, digits = decision_id(number), len(written.rstrip("abcdefghijklmnopqrstuvwxyz"))
    is_padded = written.startswith("0") or digits == len(
        number.rstrip("abcdefghijklmnopqrstuvwxyz")
    )
    return bare.zfill(digits + bare[-1].isalpha()) if is_padded else bare


def _number(workspace: Workspace, path: str) -> str:
    return decision_id(workspace.scope.decision_number(path))
