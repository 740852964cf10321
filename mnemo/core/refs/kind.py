"""What a kind of reference must say for every command to handle it."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, NamedTuple

from mnemo.core.index.change import Change
from mnemo.core.index.unedited import unedited
from mnemo.core.index.workspace import Workspace
from mnemo.core.model.findings import Aside, Severity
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
    # It should be told, but must not block.
    only_warns: bool = False


class Form(NamedTuple):
    """What makes references alike, so that one reading is right or wrong for them all."""

    # What messages call them: "routes from the root".
    noun: str
    traits: tuple[object, ...] = ()
    # The renderer that mnemo assumes has little use for it, so a few that all fail cast doubt.
    is_unusual: bool = False
    # Nearly every renderer reads it alike, so a herd of them is more likely rot than misread.
    is_portable: bool = False
    # Its peers stand in docs, and not in source code or settings.
    is_in_doc: bool = True


class Caveat(NamedTuple):
    """A reason why a reference that was not found may be right all the same."""

    # It follows "…, but".
    cause: str
    # The verdict where nearly all the reference's peers resolve, and the one elsewhere.
    if_proven: Severity
    otherwise: Severity
    # What to do if it is right, where that is not plain.
    hint: str = ""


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
    # Its doc may be a record of the past, so it is only worth a remark.
    is_remark: bool = False


class RefKind:
    """The defaults suit a reference that is written, without markup, as a file and a name in it."""

    # It is written as an id, which may pass to another target, and not as an address.
    is_id = False
    # It is an edge of the graph, and `retargeted-ref` and its like watch where it leads.
    is_graph_edge = True
    # It only names something, so one that is left stale breaks no page.
    is_mention = False
    # It is a whole block, so its repair replaces any other reference that stands inside it.
    is_block = False

    # Where it leads.

    def resolve(self, workspace: Workspace, path: str, ref: Ref) -> Resolution:
        """Look up a reference in the file `path`: say what it leads to, or why it fails."""
        raise NotImplementedError

    def unlisted_refs(self, workspace: Workspace, path: str) -> Sequence[Ref]:
        """Give a file's references of this kind that `Workspace.refs` leaves out as too costly.

        A repair of one is read back through this.
        """
        return ()

    def intended_path(self, cited: Cited) -> str | None:
        """Give the path that a link asks for, even if nothing is there. None if it is no path."""
        return None

    def defined_at(self, workspace: Workspace, target: Target) -> Aside | None:
        """Give a note that points at a name's definition, such as `the heading was here`.

        `workspace` is from before the change that removed the name. None if there is no such place.
        """
        return None

    # What to report.

    def role(self, roles: Roles) -> str:
        """Give the role that a file must have for its broken references to be reported.

        `roles` are those of the file. The default, which is empty, is a role that no file has.
        """
        return ""

    def subject(self, workspace: Workspace, ref: Ref) -> str:
        """Give the reference as messages show it."""
        return ref.text

    def title(self, workspace: Workspace, target: Target) -> str:
        """Give a target as messages show it."""
        return workspace.show(target.path)

    def written(self, cited: Cited, new: Ref) -> str:
        """Give the repaired reference `new` as a hint shows it."""
        return self.subject(cited.workspace, new)

    def fault(self, cited: Cited, sought: Resolution) -> Fault | None:
        """Give the message and hint for a broken reference, or None if it is not to be reported.

        `sought` is the result of the failed lookup.
        """
        return None

    def suggest(self, cited: Cited, sought: Resolution, closest: Closest) -> str | None:
        """Give an existing name like the one in a broken reference, for `did you mean`, or None."""
        return None

    # Whether one that dangles may block.

    def form(self, cited: Cited) -> Form | None:
        """Give what the reference has in common with its peers, or None if it needs no peers."""
        return None

    def with_form(self, workspace: Workspace, path: str, form: Form, refs: list[Ref]) -> list[Ref]:
        """Give those of a file's references that have this form."""
        return [ref for ref in refs if self.form(Cited(workspace, path, ref)) == form]

    def caveat(self, cited: Cited, sought: Resolution) -> Caveat | None:
        """Give a reason to doubt the failed lookup `sought`, or None if the reading is known."""
        return None

    def explain_herd(self, members: Sequence[Cited]) -> Fault | None:
        """Give the setting under which most of these dangling references resolve, as the hint.

        The message is the likely cause. Give None if no setting has been found to do that.
        """
        return None

    def herd_hint(self) -> str:
        """Give the hint for references that fail alike, where no setting explains them."""
        return "repair them, or list their files in `workspace.exclude`"

    # What a change does to it.

    def unedited(self, change: Change, path: str) -> Mapping[Ref, Ref]:
        """Map each reference that the change left alone in the file `path` to its old form."""
        return change.once(_unedited_refs, path)

    def as_first_written(self, change: Change, path: str, ref: Ref) -> Ref:
        """Give the form of a reference to resolve in the snapshot before the change.

        That is `ref` itself, unless its file is named by an adjacent link or path, as in
        `[§2](a.md)`. The change may have repaired that already, so its earlier form is used.
        """
        if self.takes_file_from_neighbour(ref):
            return change.ref_before(path, ref) or ref
        return ref

    def drifted(self, change: Change) -> Iterable[Drift]:
        """Give the references of this kind that the change has made untrue, by its own search.

        This is for a kind that `Workspace.refs` leaves out, because it is too costly to resolve in
        every file, or because only a change shows what it meant.
        """
        return ()

    def renamed(self, change: Change, target: Target) -> str:
        """Give the anchor or id that `target` has after the change: by default, the same."""
        return target.name

    def split_off(self, change: Change, target: Target) -> Target | None:
        """Give the new file and name of a heading that the change moved to another file."""
        return None

    def is_retargeted(self, meant: Target, landed: Target) -> bool:
        """Tell whether to report a reference that meant `meant`, but now resolves to `landed`.

        Both exist, so it is not broken: an anchor may have passed to another heading, for example.
        """
        return True

    def means_its_target(self, cited: Cited, target: Target) -> bool:
        """Tell whether the author meant `target`, which the reference resolved to.

        If not, it is not repaired. In `[§2](guide.md#3-finishing)`, the `§2` was stale already.
        """
        return True

    def is_excused(self, change: Change, old: Cited, new: Cited, target: Target) -> bool:
        """Tell whether a reference that no longer leads to `target` is to be left as it is.

        It is then neither reported nor repaired. `old` is the reference before the change.
        """
        return False

    def takes_file_from_neighbour(self, ref: Ref) -> bool:
        """Tell whether a reference takes its file from an adjacent one, as in `[§2](a.md)`.

        That other reference may be repaired first, which changes how this one reads.
        """
        return False

    def names_its_file_by_link(self, cited: Cited) -> bool:
        """Tell whether a reference takes its file from a link, as the `§` in `[§2](a.md)` does.

        The link is a reference of its own, so a wrong file is reported and repaired there.
        """
        return False

    # How to repair it.

    def respell(self, cited: Cited, was: Target, target: Target) -> Iterable[Ref]:
        """Give candidate spellings of a reference that led to `was` and should lead to `target`.

        Those closest to its present style come first. The caller takes the first that resolves.
        """
        return ()

    def splices(self, cited: Cited, new: Ref, was: Target, target: Target) -> list[Splice] | None:
        """Give the text edits that turn the cited reference into `new`.

        Give None if its text is not in the file literally, as when it is escaped. `was` and
        `target`, its old and new target, are for overrides that edit more than the address.
        """
        workspace, path, ref = cited
        written = workspace.text(path)[ref.start : ref.end]
        offset = written.find(ref.text.encode())
        if offset < 0:
            return None
        start = ref.start + offset
        return [Splice(start, start + len(ref.text.encode()), new.text)]

    def reason_not_to_repair(self, draft: Draft, drift: Drift) -> str:
        """Give the reason, for the user, not to write a stale reference's repair, or else ""."""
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
