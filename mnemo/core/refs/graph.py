"""The references that leave a file, and those that reach one."""

from bisect import bisect_right
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from mnemo.core.index import names
from mnemo.core.index.scope import Role
from mnemo.core.index.workspace import Workspace, path_key
from mnemo.core.model.refs import Ref, Resolution, Target
from mnemo.core.refs.kind import resolve


class Edge(NamedTuple):
    source: str
    ref: Ref
    to: Resolution


def outbound(workspace: Workspace, path: str, *kinds: str) -> Iterator[Edge]:
    """With `kinds`, only those."""
    for ref in workspace.refs(path):
        if not kinds or ref.kind in kinds:
            yield Edge(path, ref, resolve(workspace, path, ref))


def inbound(workspace: Workspace, path: str, *kinds: str) -> Iterator[Edge]:
    """Those that get to the file, whether or not it has the name that they ask for."""
    keys = (*names.definitions(workspace, path), *names.local_definitions(workspace, path))
    # The store's references are checked by name, so it is nobody's recorded user.
    for source in sorted({path, workspace.inputs.store, *workspace.users((path_key(path), *keys))}):
        for edge in outbound(workspace, source, *kinds):
            if edge.to.file is not None and any(to.path == path for to in edge.to.targets):
                yield edge


def citing(workspace: Workspace, target: Target, kind: str) -> list[Edge]:
    return [edge for edge in inbound(workspace, target.path, kind) if target in edge.to.found]


def code_places(workspace: Workspace, edges: Iterable[Edge]) -> list[tuple[str, int]]:
    """The file and line of those that are in source code."""
    code = (edge for edge in edges if Role.CODE in workspace.roles(edge.source))
    return sorted(
        {(workspace.show(path), workspace.line(path, ref.start)) for path, ref, _ in code}
    )


def section_at(workspace: Workspace, path: str, offset: int) -> str:
    """The id of the heading that an offset of a doc is under."""
    sections = workspace.doc(path).sections if workspace.scope.has_outline(path) else ()
    index = bisect_right(sections, offset, key=lambda section: section.start) - 1
    if index >= 0 and not sections[index].level:
        index = sections[index].parent
    return sections[index].id if index >= 0 else ""
