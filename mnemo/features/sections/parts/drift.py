"""Finding the citations of parts that a change has made untrue."""

import re
from collections.abc import Iterable, Iterator

from mnemo.core.index.change import Change
from mnemo.core.model.refs import PART, Ref
from mnemo.core.model.roles import Role
from mnemo.core.refs.follow import follow
from mnemo.core.refs.kind import Drift

# The start of a line that may open a part: a number, bold words, or a label and a number.
_OPENING = rb"(?m)^[ \t>*+\[\]x-]*(?:[0-9]+[.)].{0,40}|(?<=\*\*)\w.{0,40}|\w+ [0-9A-Z]\b.{0,40})"


def drifted_citations(change: Change) -> Iterator[Drift]:
    """Yield each unedited citation of a part that no longer leads to it."""
    for path in change.affected:
        refs = [ref for ref in change.after.refs(path) if ref.kind == PART]
        yield from _drifted(change, path, refs)
    yield from drifted_own_refs(change)


def drifted_own_refs(change: Change) -> Iterator[Drift]:
    """Yield the stale citations that `Workspace.refs` lacks: those of a doc's own parts."""
    for path in change.paths:
        if not _may_have_other_parts(change, path):
            continue
        from mnemo.features.sections.parts.kind import PartRef

        yield from _drifted(change, path, PartRef().unlisted_refs(change.after, path))


def _may_have_other_parts(change: Change, path: str) -> bool:
    """Tell whether an edit may have removed, retitled or renumbered a part. Few do."""
    before, after, old_path = change.before, change.after, change.old_path(path)
    if Role.LINKS not in after.roles(path) or Role.LINKS not in before.roles(old_path):
        return False
    is_same_outline = before.doc(old_path).anchors == after.doc(path).anchors
    old_text, new_text = before.text(old_path), after.text(path)
    if is_same_outline and re.findall(_OPENING, old_text) == re.findall(_OPENING, new_text):
        return False
    from mnemo.features.sections.parts.reading import parts_of

    # Parts that are only added make nothing stale. One with no title may have been pushed along.
    kept = {(part.name, part.title) for part in parts_of(after, path) if part.title}
    return any((part.name, part.title) not in kept for part in parts_of(before, old_path))


def _drifted(change: Change, path: str, refs: Iterable[Ref]) -> Iterator[Drift]:
    for ref in refs:
        if followed := follow(change, path, ref):
            was = followed.was.targets[0]
            yield Drift(path, ref, was, followed.meant, followed.repair, followed.splices)
