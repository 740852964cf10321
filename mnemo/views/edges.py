"""The nodes and edges of the graph: the files that mnemo reads, and what they refer to."""

from collections import Counter
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from mnemo.core.index.workspace import Workspace, is_readme
from mnemo.core.lookup import Node, lookups_of
from mnemo.core.model import paths
from mnemo.core.model.roles import Role
from mnemo.core.refs.graph import outbound
from mnemo.features.links.anchors import page_of
from mnemo.prose.living import is_agent_file, is_dated_record

# The kinds of node that belong to no feature.
MISSING, DOC, CODE, FILE = "missing", "doc", "code", "file"


class Links(NamedTuple):
    """Ids are paths from the workspace's root or, for what is missing, as a link writes them."""

    nodes: dict[str, Node]
    # For each source and target, the number of references.
    edges: Counter[tuple[str, str]]
    # The docs that should be linked to, and that nothing links to.
    orphans: list[str]

    def is_missing(self, node_id: str) -> bool:
        """Tell whether a node is the target of a broken link: a file that does not exist."""
        return node_id in self.nodes and self.nodes[node_id].kind == MISSING

    @property
    def unresolved(self) -> int:
        """The number of references to files that are not there."""
        return sum(count for (_, target), count in self.edges.items() if self.is_missing(target))

    def within(self, folder: str) -> "Links":
        """Return the subgraph of the files in `folder`, with the missing files they link to."""
        inside = set()
        for node_id in self.nodes:
            if not self.is_missing(node_id) and paths.is_within(node_id, folder):
                inside.add(node_id)
        kept = set(inside)
        edges: Counter[tuple[str, str]] = Counter()
        for (source, target), count in self.edges.items():
            if source in inside and (target in inside or self.is_missing(target)):
                edges[source, target] = count
                kept.add(target)
        nodes = {node_id: node for node_id, node in self.nodes.items() if node_id in kept}
        return Links(nodes, edges, [orphan for orphan in self.orphans if orphan in inside])


def read_nodes(workspace: Workspace) -> dict[str, Node]:
    """Return a node of the link graph for each file that mnemo reads, by path.

    Each feature may adjust a node, as the vault does to add a note's tags.
    """
    files = workspace.files_with(Role.READ)
    workspace.preload(files)
    lookups = lookups_of(workspace)
    nodes = {}
    for path in files:
        node = _default_node(workspace, path)
        for lookup in lookups:
            node = lookup.adjust_node(workspace, path, node)
        nodes[path] = node
    return nodes


def _default_node(workspace: Workspace, path: str) -> Node:
    """Return a file's node for the link graph, before the features adjust it.

    A doc with `wants_link` is reported as an orphan if nothing links to it. Release notes, session
    digests and dated docs record the past, so they are never stale or contradicted.
    """
    roles = workspace.roles(path)
    is_doc = Role.LINKS in roles
    is_history = Role.RELEASES in roles or Role.DIGEST in roles
    if is_doc or is_history:
        is_topical = not is_history and not is_dated_record(workspace.show(path))
        wants_link = is_doc and not _is_found_without_a_link(workspace, path)
        return Node(DOC, wants_link=wants_link, is_topical=is_topical)
    if Role.CODE in roles:
        return Node(CODE)
    return Node(FILE)


def _is_found_without_a_link(workspace: Workspace, path: str) -> bool:
    """Tell whether a doc needs no link to be found, and so is never reported as an orphan.

    That is a README, a dated record, an agent's instructions, a file at the workspace's top, or one
    in a hidden folder such as `.github`.
    """
    shown = workspace.show(path)
    if is_dated_record(shown) or is_agent_file(shown):
        return True
    return is_readme(path) or "/" not in shown or shown.startswith(".")


def read_links(workspace: Workspace, files: Mapping[str, Node]) -> Links:
    """Build the link graph of `files`: its nodes, its counted edges, and its unlinked docs.

    Source code and other plain files are in it only if they are at one end of an edge.
    """
    ids = {path: workspace.show(path) for path in files}
    nodes = {ids[path]: node for path, node in files.items() if node.kind not in (CODE, FILE)}
    edges: Counter[tuple[str, str]] = Counter()
    # `[[Gone]]` and `[[gone]]` are one missing note, which goes by its first spelling.
    spellings: dict[str, str] = {}
    for path, node in files.items():
        for target, exists in _targets(workspace, path):
            if node.links_by_name and not exists:
                target_id = spellings.setdefault(target.casefold(), target)
            else:
                target_id = ids.get(target) or workspace.show(target)
            if target == path:
                continue
            edges[ids[path], target_id] += 1
            nodes.setdefault(ids[path], node)
            if target_id not in nodes:
                nodes[target_id] = files.get(target, Node(FILE)) if exists else Node(MISSING)

    reached = {target for source, target in edges if not nodes[source].is_catalogue}
    orphans = []
    for path, node in files.items():
        if node.wants_link and ids[path] not in reached:
            orphans.append(ids[path])
    return Links(dict(sorted(nodes.items())), edges, orphans)


def _targets(workspace: Workspace, path: str) -> Iterator[tuple[str, bool]]:
    """Yield the file that each link in `path` points to, and whether that file exists."""
    for _, ref, resolution in outbound(workspace, path):
        kind = workspace.kind_of(ref)
        if not kind.is_graph_edge:
            continue
        # An id such as `ADR-7` names no path, so it gives an edge only if it is found.
        if kind.is_id:
            for file in dict.fromkeys(target.path for target in resolution.found):
                yield file, True
        elif resolution.file is not None:
            # A link to a folder counts for its README.
            yield page_of(workspace, resolution.file) or resolution.file, True
        elif not ref.in_status:
            # A broken link. One in a status line or front matter has a rule of its own.
            for target in resolution.targets:
                yield target.path, False
