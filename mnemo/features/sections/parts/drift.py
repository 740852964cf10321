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
    """Tell cheaply whether an edit may have touched a doc's parts. Most edits touch none."""
    before, after, old_path = change.before, change.after, change.old_path(path)
    if Role.LINKS not in after.roles(path) or Role.LINKS not in before.roles(old_path):
        return False
    if before.doc(old_path).anchors != after.doc(path).anchors:
        return True
    return re.findall(_OPENING, before.text(old_path)) != re.findall(_OPENING, after.text(path))


def _drifted(change: Change, path: str, refs: Iterable[Ref]) -> Iterator[Drift]:
    for ref in refs:
        if followed := follow(change, path, ref):
            was = followed.was.targets[0]
            yield Drift(path, ref, was, followed.meant, followed.repair, followed.splices)
