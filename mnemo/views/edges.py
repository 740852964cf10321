"""The nodes and edges: docs, notes, decisions and the code that cites them."""

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from mnemo.core.index.workspace import Workspace, is_readme
from mnemo.core.model import paths
from mnemo.core.model.roles import Role
from mnemo.core.refs.graph import outbound
from mnemo.features.links.anchors import page_of
from mnemo.features.vault.scope import vault_of

MISSING, CODE = "missing", "code"
# The first role that a file has gives its kind.
_KINDS = {
    Role.DECISION: "decision",
    Role.CURATED: "note",
    Role.STORE: "store",
    Role.LINKS: "doc",
    Role.RELEASES: "doc",
    Role.DIGEST: "doc",
    Role.CODE: CODE,
}


class Links(NamedTuple):
    """Ids are paths from the workspace's root or, for what is missing, as a link writes them."""

    # Each id, and its kind.
    nodes: dict[str, str]
    edges: Counter[tuple[str, str]]
    orphans: list[str]
    # For each note, its tags and its aliases.
    names: dict[str, tuple[tuple[str, ...], tuple[str, ...]]]

    @property
    def unresolved(self) -> int:
        return sum(count for (_, to), count in self.edges.items() if self.nodes[to] == MISSING)

    def within(self, folder: str) -> "Links":
        """What is in `folder`, and what that fails to reach."""
        inside = {
            n for n, kind in self.nodes.items() if kind != MISSING and paths.is_within(n, folder)
        }
        edges = Counter(
            {
                (source, to): count
                for (source, to), count in self.edges.items()
                if source in inside and (to in inside or self.nodes[to] == MISSING)
            }
        )
        kept = inside | {to for _, to in edges}
        nodes = {node: kind for node, kind in self.nodes.items() if node in kept}
        return Links(nodes, edges, [node for node in self.orphans if node in inside], self.names)


def read_links(workspace: Workspace) -> Links:
    files = workspace.files_with(Role.READ)
    workspace.preload(files)
    shown = {path: workspace.show(path) for path in files}
    nodes = {
        shown[path]: kind
        for path in files
        if (kind := _kind(workspace, path)) not in (CODE, "file")
    }
    edges: Counter[tuple[str, str]] = Counter()
    spellings: dict[str, str] = {}
    for path in files:
        for target, exists in _targets(workspace, path):
            if exists:
                to = shown.get(target) or workspace.show(target)
            else:
                to = target if Role.VAULT in workspace.roles(path) else workspace.show(target)
                to = (
                    spellings.setdefault(to.casefold(), to)
                    if Role.VAULT in workspace.roles(path)
                    else to
                )
            if target != path:
                edges[shown[path], to] += 1
                nodes.setdefault(shown[path], _kind(workspace, path))
                if to not in nodes:
                    nodes[to] = _kind(workspace, target) if exists else MISSING
    reached = {to for _, to in edges}
    orphans = [shown[p] for p in files if shown[p] not in reached and _wants_a_link(workspace, p)]
    notes = (path for path in files if Role.CURATED in workspace.roles(path))
    names = {
        shown[p]: (workspace.note(p).tags, workspace.front(p).values("aliases")) for p in notes
    }
    return Links(dict(sorted(nodes.items())), edges, orphans, names)


def _kind(workspace: Workspace, path: str) -> str:
    roles = workspace.roles(path)
    return next((kind for role, kind in _KINDS.items() if role in roles), "file")


def _wants_a_link(workspace: Workspace, path: str) -> bool:
    roles = workspace.roles(path)
    if Role.CURATED in roles:
        return not vault_of(workspace.scope).is_entry_point(path)
    # People and tools know where to find the files at the top and in hidden folders.
    shown = workspace.show(path)
    is_expected = is_readme(path) or "/" not in shown or shown.startswith(".")
    return Role.LINKS in roles and not is_expected


def _targets(workspace: Workspace, path: str) -> Iterator[tuple[str, bool]]:
    """The files that it reaches, and those that its links ask for in vain."""
    for _, ref, to in outbound(workspace, path):
        if not workspace.kind_of(ref).is_link:
            continue
        if workspace.kind_of(ref).is_id:
            yield from ((file, True) for file in dict.fromkeys(each.path for each in to.found))
        elif to.file is not None:
            yield page_of(workspace, to.file) or to.file, True
        elif not ref.in_status:
            yield from ((each.path, False) for each in to.targets)
