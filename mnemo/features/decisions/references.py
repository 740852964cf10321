"""Citations of the ids of a series, such as `REQ-12` and `ADR-0007`."""

import re
from collections.abc import Iterator

from mnemo.core.index.change import Change
from mnemo.core.index.workspace import Workspace
from mnemo.core.model import paths
from mnemo.core.model.findings import Aside, Place
from mnemo.core.model.refs import DECISION, FOREIGN, LINKED, Reach, Ref, Resolution, Splice, Target
from mnemo.core.model.roles import Role, Roles
from mnemo.core.refs.kind import Caveat, Cited, Fault, Form, RefKind
from mnemo.features.decisions.decision_series import DecisionSeries
from mnemo.features.decisions.members import MEMBERS, member_at, members_of, text_after_id
from mnemo.features.decisions.naming import DECISION_FOLDER, padded_like
from mnemo.features.decisions.scope import decision_key, decision_number
from mnemo.features.decisions.series import Series, configured_series
from mnemo.features.links.locating import locate
from mnemo.prose.members import FILE, member_key

# The `a` of `REQ-3a`, or the `.1` of `REQ-3.1`.
_PART_SUFFIX = r"(?<=[0-9])[a-z.][\w.]*\Z"


def cited_series(workspace: Workspace, ref: Ref) -> Series:
    """Give the series that a citation such as `ADR-7` or `REQ-12` belongs to."""
    if ref.kind == DECISION:
        return DecisionSeries(workspace)
    return configured_series(workspace, ref.text)


class SeriesRef(RefKind):
    """An id of any series. It leads to each file that defines it."""

    is_id = True

    def resolve(self, workspace: Workspace, path: str, ref: Ref) -> Resolution:
        """Find the files that define a cited id. If there are several, it is ambiguous."""
        series = cited_series(workspace, ref)
        key = series.key(ref.text)
        defining_files = series.files_meant(key, path)
        if len(defining_files) == 1:
            return Resolution(Reach.FOUND, (Target(defining_files[0].path, key),))
        if defining_files:
            targets = tuple(Target(file.path, key) for file in defining_files)
            return Resolution(Reach.AMBIGUOUS, targets)
        if series.is_defined(key):
            # Numbering restarts in each folder, and only another folder has this id.
            return Resolution(Reach.NO_NAME, searched=(paths.parent(path),))
        return self.resolve_undefined(workspace, path, ref)

    def resolve_undefined(self, workspace: Workspace, path: str, ref: Ref) -> Resolution:
        """Resolve an id that no file defines. Each subclass excuses some such citations."""
        raise NotImplementedError

    def subject(self, workspace: Workspace, ref: Ref) -> str:
        return cited_series(workspace, ref).show(ref.text)

    def fault(self, cited: Cited, sought: Resolution) -> Fault | None:
        """Give the message and the hint for a citation of an id that does not exist."""
        workspace, _, ref = cited
        series = cited_series(workspace, ref)
        places = ", ".join(map(workspace.show, sought.searched or series.defining_paths()))
        return Fault(f"there is no {series.show(ref.text)} in {places}", series.undefined_hint())

    def form(self, cited: Cited) -> Form | None:
        from mnemo.features.decisions.doubting import form_of_id

        return form_of_id(cited)

    def caveat(self, cited: Cited, sought: Resolution) -> Caveat | None:
        from mnemo.features.decisions.doubting import caveat_of_id

        return caveat_of_id(cited)

    def herd_hint(self) -> str:
        return (
            "if they are this project's, add the folder that defines them to the series' `paths`; "
            "if they are not, put them in backticks"
        )


class MemberRef(SeriesRef):
    """An id of a `[[series]]`, such as `REQ-12`."""

    def resolve_undefined(self, workspace: Workspace, path: str, ref: Ref) -> Resolution:
        """Let `REQ-3a` and `REQ-3.1` pass as parts of `REQ-3`, if that exists."""
        whole = re.sub(_PART_SUFFIX, "", member_key(ref.text))
        if workspace.is_defined(MEMBERS, whole):
            return Resolution(Reach.GUESSED)
        return Resolution(Reach.NO_NAME)

    def role(self, roles: Roles) -> str:
        """Give the role that a file needs for a dangling id in it to be reported."""
        for role in (Role.CODE, Role.SERIES):
            if role in roles:
                return role
        return Role.LINKS

    def defined_at(self, workspace: Workspace, target: Target) -> Aside | None:
        """Give a note for a finding that shows where an id was defined before it was removed."""
        member = member_at(workspace, target)
        if member is None:
            return None
        return Aside(Place(target.path, member.start, member.end), "it was defined here")

    def title(self, workspace: Workspace, target: Target) -> str:
        """Describe a definition by its file and line, for use in a message."""
        line = 1
        if member := member_at(workspace, target):
            line = workspace.line(target.path, member.start)
        return f"the one at {workspace.show(target.path)}:{line}"

    def renamed(self, change: Change, target: Target) -> str:
        """Give the new id if the change renumbered `target`, or else its old id.

        A definition in the same form and with the same text is taken to be the renumbered one, if
        it is the only such. An id in a file's name follows the file, whatever its text.
        """
        old = member_at(change.before, target)
        if old is None or target.path not in change.touched:
            return target.name
        old_words = text_after_id(change.before, target.path, old).split()
        new_path = change.new_path(target.path)
        new_keys = set()
        for member in change.after.once_per_file(members_of, new_path):
            if member.form != old.form:
                continue
            words = text_after_id(change.after, new_path, member).split()
            if member.form == FILE or (old_words and words == old_words):
                new_keys.add(member_key(member.id))
        if len(new_keys) == 1:
            return new_keys.pop()
        return target.name

    def is_retargeted(self, meant: Target, landed: Target) -> bool:
        """Tell whether a citation now leads to another id. A move to another file is harmless."""
        return meant.name != landed.name

    def respell(self, cited: Cited, was: Target, target: Target) -> Iterator[Ref]:
        """Yield the citation with the target's id, spelled as its definition spells it."""
        if member := member_at(cited.workspace, target):
            yield cited.ref._replace(text=member.id)

    def splices(self, cited: Cited, new: Ref, was: Target, target: Target) -> list[Splice] | None:
        """Give the edit that replaces the id, or None for an unusual spelling such as `req_7`."""
        written = cited.workspace.text(cited.path)[new.start : new.end]
        if written != cited.ref.text.encode():
            return None
        return [Splice(new.start, new.end, new.text, is_shown=True)]


class DecisionRef(SeriesRef):
    """A decision's id, such as `ADR-0007`."""

    def resolve_undefined(self, workspace: Workspace, path: str, ref: Ref) -> Resolution:
        """Resolve a number that no decision has: it dangles, unless it is clearly external.

        It is external if it links to, or is written in, a record outside `decisions.paths`.
        """
        if _links_to_unlisted_record(workspace, path, ref) or _is_unlisted_record(workspace, path):
            return FOREIGN
        return Resolution(Reach.NO_NAME)

    def role(self, roles: Roles) -> str:
        return Role.CITES_DECISIONS

    def takes_file_from_neighbour(self, ref: Ref) -> bool:
        """Tell whether the citation labels a link, which may have to be repaired first."""
        return ref.naming == LINKED

    def title(self, workspace: Workspace, target: Target) -> str:
        return f"`{paths.name(target.path)}`"

    def renamed(self, change: Change, target: Target) -> str:
        """Give the number in the new name of a decision's file, or else its old number."""
        return decision_key(change.after.scope, change.new_path(target.path)) or target.name

    def respell(self, cited: Cited, was: Target, target: Target) -> Iterator[Ref]:
        yield cited.ref._replace(text=target.name)

    def splices(self, cited: Cited, new: Ref, was: Target, target: Target) -> list[Splice] | None:
        """Give the edit that replaces a citation's number, padded as the old one was, or None."""
        workspace, path, ref = cited
        old_number = re.compile(rb"(?i)0*%s\Z" % ref.text.encode())
        written = old_number.search(workspace.text(path), ref.start, ref.end)
        if written is None:
            return None
        number = padded_like(decision_number(workspace.scope, target.path), written[0].decode())
        return [Splice(written.start(), written.end(), number, is_shown=True)]


def _links_to_unlisted_record(workspace: Workspace, path: str, ref: Ref) -> bool:
    """Tell whether a citation of an unknown decision links to a record that is kept elsewhere.

    As in `[ADR-7](../other/0007-gas.md)`, the link must lead to a file with that number, or to a
    place that mnemo does not check.
    """
    if ref.naming != LINKED:
        return False
    destination = locate(workspace, path, ref.qualifier)
    if destination.reach == Reach.FOREIGN:
        return True
    if not destination.file:
        return False
    return decision_key(workspace.scope, destination.file) == ref.text


def _is_unlisted_record(workspace: Workspace, path: str) -> bool:
    """Tell whether a doc looks like a decision record, but is not under `decisions.paths`.

    The numbers that such a doc cites are those of its own collection, and cannot be checked.
    """
    folder = paths.name(paths.parent(path))
    if not decision_number(workspace.scope, path) or not DECISION_FOLDER.fullmatch(folder):
        return False
    return workspace.scope.roles(path).isdisjoint((Role.DECISION, Role.CODE))
