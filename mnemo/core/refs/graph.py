"""The references that leave a file, and those that reach one."""

from bisect import bisect_right
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from mnemo.core.index import names
from mnemo.core.index.keys import path_key
from mnemo.core.index.workspace import Workspace
from mnemo.core.model.refs import Ref, Resolution, Target
from mnemo.core.model.roles import Role
from mnemo.core.refs.kind import resolve


class Edge(NamedTuple):
    source: str
    ref: Ref
    to: Resolution


def outbound(workspace: Workspace, path: str, *kinds: str) -> Iterator[Edge]:
    """Give a file's references, each with where it leads. With `kinds`, give only those."""
    for ref in workspace.refs(path):
        if not kinds or ref.kind in kinds:
            yield Edge(path, ref, resolve(workspace, path, ref))


def inbound(workspace: Workspace, path: str, *kinds: str) -> Iterator[Edge]:
    """Yield the references that lead to the file `path`, even if their anchor or id is missing.

    With `kinds`, yield only those. Only files whose checks looked up the file or one of its names
    are searched.
    """
    keys = (*names.definitions(workspace, path), *names.local_definitions(workspace, path))
    sources = {path, *workspace.files_that_looked_up((path_key(path), *keys))}
    # A record store's references are checked per name, so no lookup is recorded under its path.
    sources.update(workspace.scope.record_stores)
    for source in sorted(sources):
        for edge in outbound(workspace, source, *kinds):
            if edge.to.file is not None and any(to.path == path for to in edge.to.targets):
                yield edge


def citing(workspace: Workspace, target: Target, kind: str) -> list[Edge]:
    """Give the references of one kind that lead to a name in a file."""
    return [edge for edge in inbound(workspace, target.path, kind) if target in edge.to.found]


def code_places(workspace: Workspace, edges: Iterable[Edge]) -> list[tuple[str, int]]:
    """Give the file and line of those references that stand in source code."""
    places = set()
    for source, ref, _ in edges:
        if Role.CODE in workspace.roles(source):
            places.add((workspace.show(source), workspace.line(source, ref.start)))
    return sorted(places)


def section_at(workspace: Workspace, path: str, offset: int) -> str:
    """Give the id of the heading that an offset of a doc is under, or empty if there is none."""
    if not workspace.scope.has_citable_sections(path):
        return ""
    sections = workspace.doc(path).sections
    index = bisect_right(sections, offset, key=lambda section: section.start) - 1
    # Level 0 is a paragraph that opens with a bold number. Its heading is its parent.
    is_bold_number = index >= 0 and sections[index].level == 0
    if is_bold_number:
        index = sections[index].parent
    return sections[index].id if index >= 0 else ""
