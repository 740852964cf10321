"""What a place in a file refers to, and what refers to it."""

from collections.abc import Iterator

from mnemo.core.index.workspace import Workspace
from mnemo.core.model.findings import Place
from mnemo.core.model.refs import PATH, Def, Ref, Target
from mnemo.core.model.roles import DOC_ROLES, Role
from mnemo.core.model.text import line_start
from mnemo.core.refs.graph import inbound
from mnemo.core.refs.kind import resolve
from mnemo.features.links.anchors import page_of
from mnemo.features.mentions.names import mentions_in


def ref_at(workspace: Workspace, path: str, offset: int) -> Ref | None:
    """The innermost, where an id stands in a link's words."""
    named = (ref for ref in mentions_in(workspace, path) if ref.kind == PATH)
    for refs in (workspace.refs(path), named):
        if around := [ref for ref in refs if ref.start <= offset <= ref.end]:
            return min(around, key=lambda ref: ref.end - ref.start)
    return None


def place_of(workspace: Workspace, ref: Ref, target: Target) -> Place:
    defined = workspace.kind_of(ref).defined_at(workspace, target) if target.name else None
    return defined.place if defined else Place(page_of(workspace, target.path) or target.path)


def definitions(workspace: Workspace, path: str, ref: Ref) -> list[Place]:
    places = (place_of(workspace, ref, each) for each in resolve(workspace, path, ref).found)
    return [place for place in places if workspace.snapshot.is_file(place.path)]


def heading_at(workspace: Workspace, place: Place) -> Def | None:
    if place.pointer or not workspace.roles(place.path) & DOC_ROLES:
        return None
    text = workspace.text(place.path)
    around = (h for h in workspace.headings(place.path) if line_start(text, h.start) <= place.start)
    last = next(reversed(list(around)), None)
    return (
        last
        if last and place.start <= last.end - (text[last.end - 1 : last.end] == b"\n")
        else None
    )


def references(
    workspace: Workspace, place: Place, *, is_whole_file: bool = False
) -> Iterator[Place]:
    """To the heading, entry or record on that line. From a title or from prose, to the file."""
    text, heading = workspace.text(place.path), heading_at(workspace, place)
    line = line_start(text, heading.start if heading else place.start)
    reaching = [
        (Place(source, ref.start, ref.end), place_of(workspace, ref, target))
        for source, ref, to in inbound(workspace, place.path)
        for target in to.found
        if target.path == place.path
    ]
    exact = [
        citer
        for citer, to in reaching
        if (
            to.pointer == place.pointer
            if place.pointer
            else to != Place(to.path) and line_start(text, to.start) == line
        )
    ]
    is_title = heading is not None and heading == workspace.headings(place.path)[0]
    is_record = Role.DECISION in workspace.roles(place.path)
    if (
        is_whole_file
        or (is_title and (is_record or not exact))
        or not (heading or exact or place.pointer)
    ):
        exact = [citer for citer, _ in reaching]
    return iter(dict.fromkeys(exact))
