"""Finding the citations of parts that a change has made untrue."""

import re
from collections.abc import Iterable, Iterator

from mnemo.core.index.change import Change
from mnemo.core.index.workspace import Workspace
from mnemo.core.model.refs import PART, Ref
from mnemo.core.model.roles import Role
from mnemo.core.refs.follow import follow
from mnemo.core.refs.kind import Drift

# The start of a line that may open a part: a number, bold words, or a label and a number.
_OPENING = (
    rb"(?m)^[ \t>*+\[\]x|-]*"
    rb"(?:[0-9]+ *[.)|].{0,40}|#\..{0,40}|(?<=\*\*)\w.{0,40}|\w+ [0-9A-Z]\b.{0,40})"
)
# The anchor of a heading that has only a number, and perhaps a label.
_UNTITLED = r"(?:\w+-)?(?:[0-9]\w{0,3}|[a-z]|[ivx]+)"


def drifted_citations(change: Change) -> Iterator[Drift]:
    """Yield each unedited citation of a part that no longer leads to it."""
    for path in change.affected:
        yield from _drifted(change, path, listed_citations(change.after, path))
    yield from drifted_own_refs(change)


def listed_citations(workspace: Workspace, path: str) -> list[Ref]:
    """List a file's citations of other docs' parts. The store has none, and is slow to ask."""
    if Role.STORE in workspace.roles(path):
        return []
    return [ref for ref in workspace.refs(path) if ref.kind == PART]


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
    keeps_outline = _is_only_extended(before.doc(old_path).anchors, after.doc(path).anchors)
    old_text, new_text = before.text(old_path), after.text(path)
    if keeps_outline and re.findall(_OPENING, old_text) == re.findall(_OPENING, new_text):
        return False
    from mnemo.features.sections.parts.reading import parts_of

    # Parts that are only added make nothing stale. One with no title may have been pushed along.
    kept = {(part.name, part.title) for part in parts_of(after, path) if part.title}
    return any((part.name, part.title) not in kept for part in parts_of(before, old_path))


def _is_only_extended(old_anchors: tuple[str, ...], new_anchors: tuple[str, ...]) -> bool:
    """Tell whether a doc's headings are as they were, apart from new ones at its end."""
    if new_anchors[: len(old_anchors)] != old_anchors:
        return False
    # Under headings such as `Step 3`, a new last one may mean that the texts have moved along.
    below_title = old_anchors[1:]
    return new_anchors == old_anchors or not any(map(re.compile(_UNTITLED).fullmatch, below_title))


def _drifted(change: Change, path: str, refs: Iterable[Ref]) -> Iterator[Drift]:
    for ref in refs:
        if followed := follow(change, path, ref):
            was = followed.was.targets[0]
            yield Drift(path, ref, was, followed.meant, followed.repair, followed.splices)
