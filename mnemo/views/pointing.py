"""What a place in a file refers to, and what refers to it."""

from collections.abc import Iterable
from typing import NamedTuple

from mnemo.core.index.workspace import Workspace
from mnemo.core.lookup import lookups_of
from mnemo.core.model.findings import Place
from mnemo.core.model.refs import Def, Ref, Target
from mnemo.core.model.roles import DOC_ROLES, Role
from mnemo.core.model.text import line_start
from mnemo.core.refs.graph import inbound
from mnemo.core.refs.kind import resolve
from mnemo.features.links.anchors import page_of


class _InboundRef(NamedTuple):
    """Where a reference stands, and where it leads."""

    origin: Place
    destination: Place


def ref_at(workspace: Workspace, path: str, offset: int) -> Ref | None:
    """Return the reference at an offset of a file, or None if there is none."""
    if ref := _innermost(workspace.refs(path), offset):
        return ref
    # Features know of further references that the cursor can follow, such as mentions.
    for lookup in lookups_of(workspace):
        if ref := _innermost(lookup.extra_refs(workspace, path), offset):
            return ref
    return None


def _innermost(refs: Iterable[Ref], offset: int) -> Ref | None:
    """Return the shortest reference around an offset, such as an id in the words of a link."""
    around = [ref for ref in refs if ref.start <= offset <= ref.end]
    return min(around, key=lambda ref: ref.end - ref.start, default=None)


def _place_of(workspace: Workspace, ref: Ref, target: Target) -> Place:
    """Return the place to jump to for a reference's target: its heading or other definition.

    Without one, that is the whole file or, for a folder, its README.
    """
    if target.name:
        definition = workspace.kind_of(ref).defined_at(workspace, target)
        if definition:
            return definition.place
    return Place(page_of(workspace, target.path) or target.path)


def definitions(workspace: Workspace, path: str, ref: Ref) -> list[Place]:
    """Return the places in files to which a reference in `path` leads."""
    places = []
    for target in resolve(workspace, path, ref).found:
        place = _place_of(workspace, ref, target)
        if workspace.snapshot.is_file(place.path):
            places.append(place)
    return places


def heading_at(workspace: Workspace, place: Place) -> Def | None:
    """Return the heading whose own line holds the start of `place`, or None if there is none."""
    # A place with a `pointer` is in a JSON file, which has no headings.
    if place.pointer or not workspace.roles(place.path) & DOC_ROLES:
        return None
    text = workspace.text(place.path)
    for heading in reversed(workspace.headings(place.path)):
        if line_start(text, heading.start) <= place.start:
            end = heading.end
            if text.endswith(b"\n", 0, end):
                # The offset after its line break is on the next line.
                end -= 1
            return heading if place.start <= end else None
    return None


def references(workspace: Workspace, place: Place, *, is_whole_file: bool = False) -> list[Place]:
    """Return the places that refer to the heading, entry or record on the line of `place`.

    Return those that refer to any part of the file instead if `is_whole_file` is set, or if
    `place` is on the doc's title or in plain text and nothing refers to that very line.
    """
    heading = heading_at(workspace, place)
    inbound_refs = _inbound_refs(workspace, place.path)
    exact = _refs_to_place(workspace, place, heading, inbound_refs)
    if is_whole_file:
        wants_file = True
    elif heading is None:
        wants_file = not exact and not place.pointer
    else:
        is_title = heading == workspace.headings(place.path)[0]
        # A decision's title always means the whole decision, even if some link names its anchor.
        wants_file = is_title and (not exact or Role.DECISION in workspace.roles(place.path))
    chosen = inbound_refs if wants_file else exact
    return list(dict.fromkeys(inbound_ref.origin for inbound_ref in chosen))


def _inbound_refs(workspace: Workspace, path: str) -> list[_InboundRef]:
    """Return where each reference to a file, or to a name in it, is written and where it leads."""
    inbound_refs = []
    for source, ref, resolution in inbound(workspace, path):
        origin = Place(source, ref.start, ref.end)
        for target in resolution.found:
            if target.path == path:
                inbound_refs.append(_InboundRef(origin, _place_of(workspace, ref, target)))
    return inbound_refs


def _refs_to_place(
    workspace: Workspace, place: Place, heading: Def | None, inbound_refs: list[_InboundRef]
) -> list[_InboundRef]:
    """Keep those of a file's `inbound_refs` that lead to the line of `heading`, or of `place`.

    In a JSON file, keep those that lead to the same path of keys, `place.pointer`.
    """
    if place.pointer:
        return [
            inbound_ref
            for inbound_ref in inbound_refs
            if inbound_ref.destination.pointer == place.pointer
        ]
    text = workspace.text(place.path)
    start = heading.start if heading else place.start
    line = line_start(text, start)
    on_line = []
    for inbound_ref in inbound_refs:
        destination = inbound_ref.destination
        is_whole_file = destination == Place(destination.path)
        if not is_whole_file and line_start(text, destination.start) == line:
            on_line.append(inbound_ref)
    return on_line
