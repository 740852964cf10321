"""The words that cite a doc's parts, for `query` and the editor."""

from collections.abc import Iterator

from mnemo.core.index.workspace import Workspace
from mnemo.core.model.refs import PART, Target
from mnemo.core.model.text import line_start
from mnemo.core.refs.graph import Edge, inbound
from mnemo.features.sections.parts.kind import PartRef
from mnemo.features.sections.parts.reading import parts_of


def own_edges(workspace: Workspace, path: str) -> Iterator[Edge]:
    """Yield a doc's citations of its own parts that `Workspace.refs` lacks, if they match one."""
    kind = PartRef()
    for ref in kind.unlisted_refs(workspace, path):
        resolution = kind.resolve(workspace, path, ref)
        if resolution.found:
            yield Edge(path, ref, resolution)


def citing_part(workspace: Workspace, path: str, offset: int) -> list[Edge]:
    """Return the citations in words of the part that opens on the line of `offset` in a doc."""
    text = workspace.text(path)
    line = line_start(text, offset)
    for part in parts_of(workspace, path):
        if line_start(text, part.start) == line:
            edges = (*inbound(workspace, path, PART), *own_edges(workspace, path))
            return [edge for edge in edges if Target(path, part.name) in edge.to.found]
    return []
