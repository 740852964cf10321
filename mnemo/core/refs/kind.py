"""What a kind of reference must say for every command to handle it."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, NamedTuple

from mnemo.core.index.change import Change
from mnemo.core.index.unedited import unedited
from mnemo.core.index.workspace import Workspace
from mnemo.core.model.findings import Aside
from mnemo.core.model.refs import Ref, Resolution, Splice, Target
from mnemo.core.model.roles import Roles

if TYPE_CHECKING:
    from mnemo.core.edit.transaction import Draft

# Gives the candidate that is most like a word, if it is at least this much like it.
Closest = Callable[[str, Collection[str], float], str | None]


class Cited(NamedTuple):
    """A reference where it stands."""

    workspace: Workspace
    path: str
    ref: Ref


class Fault(NamedTuple):
    message: str
    hint: str


class Drift(NamedTuple):
    """An unedited reference that a change has made untrue."""

    path: str
    ref: Ref
    was: Target
    # What that has become, if it lives on.
    now: Target | None = None
    repair: Ref | None = None
    splices: list[Splice] | None = None
    # The words cannot have meant anything else.
    is_sure: bool = True


class RefKind:
    """The defaults suit a reference that is written, without markup, as a file and a name in it."""

    # It is written as an id, which anything may come to hold, and not as an address.
    is_id = False
    # It is an edge of the graph, and `retargeted-ref` and its like watch where it leads.
    is_link = True
    # It only names something, so one that is left stale breaks no page.
    is_in_words = False
    # It is a whole block, so its repair replaces any other reference that stands inside it.
    is_block = False

    # Where it leads.

    def resolve(self, workspace: Workspace, path: str, ref: Ref) -> Resolution:
        raise NotImplementedError

    def intended_path(self, cited: Cited) -> str | None:
        """For an address, give the path that it asks for, even if nothing is there."""
        return None

    def defined_at(self, workspace: Workspace, target: Target) -> Aside | None:
        """Give where a name stands, worded for the time after a change has taken it away."""
        return None

    # What to report.

    def role(self, roles: Roles) -> str:
        """Give the role that a file with `roles` needs for one that dangles to be reported."""
        return ""

    def subject(self, workspace: Workspace, ref: Ref) -> str:
        """Give the reference as messages show it."""
        return ref.text

    def title(self, workspace: Workspace, target: Target) -> str:
        """Give a target as messages show it."""
        return workspace.show(target.path)

    def written(self, cited: Cited, new: Ref) -> str:
        """Give a repair as a hint shows it."""
        return self.subject(cited.workspace, new)

    def fault(self, cited: Cited, sought: Resolution) -> Fault | None:
        """Give what to say of one that dangles, or None if that is no fault."""
        return None

    def suggest(self, cited: Cited, sought: Resolution, closest: Closest) -> str | None:
        """Give what one that dangles may have meant."""
        return None

    # What a change does to it.

    def unedited(self, change: Change, path: str) -> Mapping[Ref, Ref]:
        """Give those in an edited file that the edit left alone, each with its former self."""
        return change.once(_unedited_refs, path)

    def drifted(self, change: Change) -> Iterable[Drift]:
        """Give those that the change has made untrue.

        This is for a kind that `Workspace.refs` leaves out, because it is too costly to resolve
        in every file, or because only a change shows what it meant.
        """
        return ()

    def renamed(self, change: Change, target: Target) -> str:
        """Give the name that the target has after the change."""
        return target.name

    def split_off(self, change: Change, target: Target) -> Target | None:
        """Give where a part of a file is now, if the change took it to another file."""
        return None

    def is_retargeted(self, meant: Target, landed: Target) -> bool:
        """Tell whether it is a fault to lead to `landed`, while what it meant lives on."""
        return True

    def is_sincere(self, cited: Cited, target: Target) -> bool:
        """Give False if there is a sign that it meant something else than it resolved to."""
        return True

    def leans_on_neighbour(self, ref: Ref) -> bool:
        """Tell whether its file is named by a reference beside it, which may be repaired first."""
        return False

    def names_its_file_by_link(self, cited: Cited) -> bool:
        """Tell whether it has its file from a link, which is checked and repaired by itself."""
        return False

    # How to repair it.

    def respell(self, cited: Cited, was: Target, target: Target) -> Iterable[Ref]:
        """Give ways to write it that may lead to `target`, the closest to its style first."""
        return ()

    def splices(self, cited: Cited, new: Ref, was: Target, target: Target) -> list[Splice] | None:
        """Give the edits that turn it into `new`, or None if it is not written plainly enough."""
        workspace, path, ref = cited
        written = workspace.text(path)[ref.start : ref.end]
        offset = written.find(ref.text.encode())
        if offset < 0:
            return None
        start = ref.start + offset
        return [Splice(start, start + len(ref.text.encode()), new.text)]

    def obstacle(self, draft: Draft, drift: Drift) -> str:
        """Say to the user why a drift's repair must not be written, or give empty if it may be."""
        return ""


def resolve(workspace: Workspace, path: str, ref: Ref) -> Resolution:
    """Give where a reference in the file `path` leads, as its own kind finds it."""
    return workspace.kind_of(ref).resolve(workspace, path, ref)


def drifted(change: Change) -> Iterable[Drift]:
    """Give the references of every kind that the change has made untrue."""
    for feature in change.after.scope.features:
        for kind in feature.kinds().values():
            yield from kind.drifted(change)


def _unedited_refs(change: Change, path: str) -> dict[Ref, Ref]:
    """Map each reference that an edit of the file left alone to its former self."""
    old_path = change.old_path(path)
    old_refs: Sequence[Ref] = change.before.refs(old_path)
    if not old_refs:
        return {}
    old_text, new_text = change.before.text(old_path), change.after.text(path)
    return unedited(old_text, old_refs, new_text, change.after.refs(path))
