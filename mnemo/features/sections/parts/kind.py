"""Citations of a doc's parts as a kind of reference. Few runs meet one, so it imports late."""

from collections.abc import Iterable, Iterator, Mapping, Sequence

from mnemo.core.index.change import Change
from mnemo.core.index.unedited import unedited
from mnemo.core.index.workspace import Workspace
from mnemo.core.model.findings import Aside, Place
from mnemo.core.model.refs import PART, Ref, Resolution, Splice, Target
from mnemo.core.model.roles import Role
from mnemo.core.model.text import line_end, line_start
from mnemo.core.refs.kind import Cited, Drift, RefKind


class PartRef(RefKind):
    """A reference such as `Step 3`, `guide.md section 2` or `the "Setup" section of guide.md`."""

    def resolve(self, workspace: Workspace, path: str, ref: Ref) -> Resolution:
        from mnemo.features.sections.parts.resolving import resolve_part

        return resolve_part(workspace, path, ref)

    def unlisted_refs(self, workspace: Workspace, path: str) -> Sequence[Ref]:
        """Give a doc's citations of its own parts."""
        from mnemo.features.sections.parts.reading import own_refs

        roles = workspace.roles(path)
        is_raw_note = Role.NOTE in roles and Role.CURATED not in roles
        if Role.LINKS not in roles or is_raw_note:
            return ()
        return own_refs(workspace, path)

    def subject(self, workspace: Workspace, ref: Ref) -> str:
        return ref.text.replace("§ ", "§", 1)

    def written(self, cited: Cited, new: Ref) -> str:
        """Give a repair as a hint shows it, with the doc's name if that changes too."""
        subject = self.subject(cited.workspace, new)
        if new.doc_in_sentence == cited.ref.doc_in_sentence:
            return subject
        return f"{new.doc_in_sentence} {subject}"

    def defined_at(self, workspace: Workspace, target: Target) -> Aside | None:
        from mnemo.features.sections.parts.reading import part_named

        part = part_named(workspace, *target)
        if part is None:
            return None
        end = line_end(workspace.text(target.path), part.start)
        return Aside(Place(target.path, part.start, end), "the one that it meant")

    def unedited(self, change: Change, path: str) -> Mapping[Ref, Ref]:
        return change.once(_unedited_citations, path)

    def as_first_written(self, change: Change, path: str, ref: Ref) -> Ref:
        """Give the citation at its old offset, which decides which of two lists it is near."""
        if path not in change.touched:
            return ref
        return self.unedited(change, path).get(ref, ref)

    def drifted(self, change: Change) -> Iterable[Drift]:
        from mnemo.features.sections.parts.drift import drifted_own_refs

        return drifted_own_refs(change)

    def renamed(self, change: Change, target: Target) -> str:
        """Give the name that a part has after the change, or "" if that is not certain."""
        from mnemo.features.sections.parts.moves import fates_in

        if target.path not in change.touched:
            return target.name
        fate = fates_in(change, target.path).get(target.name)
        return fate.part.name if fate and fate.is_certain else ""

    def split_off(self, change: Change, target: Target) -> Target | None:
        from mnemo.features.sections.parts.moves import arrivals

        gained = arrivals(change, target)
        return gained[0] if len(gained) == 1 else None

    def means_its_target(self, cited: Cited, target: Target) -> bool:
        """Return False for a `step 2` that only guesses at some list elsewhere in its doc."""
        from mnemo.features.sections.parts.resolving import is_certain

        return is_certain(cited, target)

    def is_excused(self, change: Change, old: Cited, new: Cited, target: Target) -> bool:
        from mnemo.features.sections.parts.excuses import is_excused

        return is_excused(change, old, new, target)

    def respell(self, cited: Cited, was: Target, target: Target) -> Iterator[Ref]:
        from mnemo.features.sections.parts.spelling import spellings

        return spellings(cited, was, target)

    def splices(self, cited: Cited, new: Ref, was: Target, target: Target) -> list[Splice] | None:
        from mnemo.features.sections.parts.spelling import splices

        return splices(cited, new)


def citations_in(workspace: Workspace, path: str) -> list[Ref]:
    """Return all the words in a file that may cite a part, of that file or of another."""
    listed = [ref for ref in workspace.refs(path) if ref.kind == PART]
    return [*listed, *PartRef().unlisted_refs(workspace, path)]


def _unedited_citations(change: Change, path: str) -> dict[Ref, Ref]:
    """Map each citation that an edit of the file left alone to its former self."""
    old_path = change.old_path(path)
    old, new = citations_in(change.before, old_path), citations_in(change.after, path)
    old_text, new_text = change.before.text(old_path), change.after.text(path)
    pairs = unedited(old_text, old, new_text, new)
    # To follow a doc to its new name is no edit of the number beside it.
    by_line = {_line_without_doc(old_text, ref): ref for ref in set(old) - set(pairs.values())}
    for ref in set(new) - set(pairs):
        was = by_line.get(_line_without_doc(new_text, ref))
        if was and was.doc_in_sentence != ref.doc_in_sentence:
            pairs[ref] = was
    return pairs


def _line_without_doc(text: bytes, ref: Ref) -> tuple[str, bytes]:
    line = text[line_start(text, ref.start) : line_end(text, ref.end)]
    return ref.text, line.replace(ref.doc_in_sentence.encode(), b"")
