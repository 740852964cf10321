"""Finding the working reference that an edit turned into one that dangles."""

from collections import Counter, defaultdict
from typing import NamedTuple

from mnemo.core.index.change import Change
from mnemo.core.index.workspace import Workspace
from mnemo.core.model.refs import Ref
from mnemo.core.model.similarity import RETYPED_ADDRESS, closest
from mnemo.core.model.text import line_end, line_start
from mnemo.core.refs.kind import resolve
from mnemo.features.links.evidence.peers import is_resolved

# Addresses are compared among no more lost references than this, since each is with each.
_MAX_COMPARED = 200
_CONTEXT_BYTES = 200


class _Lost(NamedTuple):
    """The references of a file that resolved, and that an edit took out of it."""

    by_line: dict[tuple[str, bytes], Ref]
    by_kind_and_text: dict[str, dict[str, Ref]]


def edited_from(change: Change, path: str, ref: Ref) -> Ref | None:
    """Give the reference that resolved before the change, and that the edit made into `ref`.

    It had the same words around it, or nearly the same address.
    """
    if path not in change.touched:
        return None
    lost = change.once(_lost_refs, path)
    if same_line := lost.by_line.get(_line_without(change.after, path, ref)):
        return same_line
    by_text = lost.by_kind_and_text.get(ref.kind, {})
    if len(by_text) > _MAX_COMPARED or change.after.kind_of(ref).is_id:
        return None
    return by_text.get(closest(ref.text, by_text, RETYPED_ADDRESS) or "")


def _lost_refs(change: Change, path: str) -> _Lost:
    before, old_path = change.before, change.old_path(path)
    old_refs = before.refs(old_path)
    fewer = Counter((ref.kind, ref.text) for ref in old_refs)
    fewer -= Counter((ref.kind, ref.text) for ref in change.after.refs(path))
    lost = _Lost({}, defaultdict(dict))
    for ref in old_refs:
        if fewer[ref.kind, ref.text] and is_resolved(resolve(before, old_path, ref)):
            lost.by_line[_line_without(before, old_path, ref)] = ref
            lost.by_kind_and_text[ref.kind][ref.text] = ref
    return lost


def _line_without(workspace: Workspace, path: str, ref: Ref) -> tuple[str, bytes]:
    """Give a reference's kind, and its line without its address."""
    text = workspace.text(path)
    start = max(line_start(text, ref.start), ref.start - _CONTEXT_BYTES)
    end = min(line_end(text, ref.end), ref.end + _CONTEXT_BYTES)
    # A link's text, which comes first, may repeat the address.
    head, _, tail = text[ref.start : ref.end].rpartition(ref.text.encode())
    return ref.kind, text[start : ref.start] + head + tail + text[ref.end : end]
