"""The graph as JSON, DOT and Mermaid. File names stay text in all three."""

import re
from collections.abc import Iterable, Iterator
from enum import StrEnum
from typing import Any, NamedTuple

from mnemo.frontend.rendering.data import VERSION, dumps
from mnemo.frontend.rendering.escape import log_line, printable
from mnemo.views.edges import Links
from mnemo.views.graph import Graph

Edge = tuple[str, str]


class _Mark(StrEnum):
    """Why a node or an edge stands out in a drawing."""

    ADDED = "added"
    REMOVED = "removed"
    MISSING = "missing"


class _Arrow(NamedTuple):
    """An edge as it is drawn, between the numbers of two nodes."""

    source: int
    target: int
    link_count: int
    mark: _Mark | None


_MarkedNodes = dict[str, _Mark | None]
# Each edge's number of links, and its mark.
_MarkedEdges = dict[Edge, tuple[int, _Mark | None]]

_COLOURS = {_Mark.ADDED: "#1a7f37", _Mark.REMOVED: "#cf222e", _Mark.MISSING: "#cf222e"}
_DASHED = (_Mark.MISSING, _Mark.REMOVED)
# All but letters, digits and plain punctuation, and any `_` that is not inside a word.
_MERMAID_MARKUP = r"[^\w ./,'-]|(?<![^\W_])_|_(?![^\W_])"


def graph_data(graph: Graph) -> dict[str, Any]:
    """Return the graph as JSON data, with a `diff` if it is compared with an earlier one."""
    links = graph.links
    data = {
        "version": VERSION,
        "nodes": _nodes_data(links, links.nodes),
        "edges": _edges_data(links, links.edges),
        "orphans": links.orphans,
        "unresolvedLinks": links.unresolved,
        "signals": graph.signals,
        "next_action": graph.next_action,
        "proposals": graph.proposals,
        "notices": graph.notices,
    }
    if earlier := graph.earlier:
        data["diff"] = {
            "added_nodes": _nodes_data(links, _nodes_differing_from(links, earlier)),
            "removed_nodes": _nodes_data(earlier, _nodes_differing_from(earlier, links)),
            "added_edges": _edges_data(links, links.edges.keys() - earlier.edges.keys()),
            "removed_edges": _edges_data(earlier, earlier.edges.keys() - links.edges.keys()),
        }
    return data


def _nodes_differing_from(links: Links, compared: Links) -> list[str]:
    """List the nodes of `links` that `compared` lacks, or whose file exists in only one of them.

    `graph --diff` calls this both ways, for its added and its removed nodes. A deleted file that
    links still name is in both lists: removed as a file, and added as a broken link's target.
    """
    nodes = []
    for node in links.nodes:
        if node not in compared.nodes or links.is_missing(node) != compared.is_missing(node):
            nodes.append(node)
    return nodes


def _nodes_data(links: Links, ids: Iterable[str]) -> list[dict[str, Any]]:
    """Return the graph's nodes with these ids as the records that `mnemo graph` prints as JSON."""
    records = []
    for node_id in ids:
        node = links.nodes[node_id]
        record = {
            "id": node_id,
            "exists": not links.is_missing(node_id),
            "kind": node.kind,
            "tags": node.tags,
            "aliases": node.aliases,
        }
        records.append(record)
    return records


def _edges_data(links: Links, edges: Iterable[Edge]) -> list[dict[str, Any]]:
    """Return these edges as sorted JSON records, each with its number of links."""
    records = []
    for source, target in sorted(edges):
        records.append({"from": source, "to": target, "count": links.edges[source, target]})
    return records


def _drawing(graph: Graph) -> tuple[_MarkedNodes, list[_Arrow]]:
    """Return what DOT and Mermaid draw: sorted nodes with their highlights, and arrows.

    An arrow names its nodes by their index. With an earlier graph, only differences are drawn.
    """
    if graph.earlier:
        nodes, edges = _differences(graph.links, graph.earlier)
    else:
        nodes, edges = _whole_graph(graph.links)
    nodes = dict(sorted(nodes.items()))
    numbers = {node: number for number, node in enumerate(nodes)}
    arrows = []
    for (source, target), (count, mark) in edges.items():
        arrows.append(_Arrow(numbers[source], numbers[target], count, mark))
    return nodes, sorted(arrows)


def _whole_graph(links: Links) -> tuple[_MarkedNodes, _MarkedEdges]:
    """Return every node and edge to draw. Only the nodes of missing files are highlighted."""
    nodes = {node: _mark_if_missing(links, node) for node in links.nodes}
    return nodes, {edge: (count, None) for edge, count in links.edges.items()}


def _differences(links: Links, earlier: Links) -> tuple[_MarkedNodes, _MarkedEdges]:
    """Return the nodes and edges to draw for `graph --diff`, marked as added or removed.

    The nodes at the ends of those edges are included, even if they are unchanged. The target of a
    broken link is marked as missing, even if its node is new, since no file was added.
    """
    edges: _MarkedEdges = {}
    for edge in links.edges.keys() - earlier.edges.keys():
        edges[edge] = (links.edges[edge], _Mark.ADDED)
    for edge in earlier.edges.keys() - links.edges.keys():
        edges[edge] = (earlier.edges[edge], _Mark.REMOVED)
    nodes: _MarkedNodes = {}
    for edge in edges:
        for node in edge:
            nodes[node] = _mark_if_missing(links, node)
    for node in _nodes_differing_from(earlier, links):
        nodes[node] = _Mark.REMOVED
    for node in _nodes_differing_from(links, earlier):
        nodes[node] = _mark_if_missing(links, node) or _Mark.ADDED
    return nodes, edges


def _mark_if_missing(links: Links, node: str) -> _Mark | None:
    if links.is_missing(node):
        return _Mark.MISSING
    return None


def _dot_lines(graph: Graph) -> Iterator[str]:
    """Yield the graph in Graphviz's DOT language."""
    nodes, arrows = _drawing(graph)
    yield "digraph mnemo {"
    yield "  rankdir=LR; node [shape=box, style=rounded];"
    for number, (node, mark) in enumerate(nodes.items()):
        label = printable(node).replace("\\", "\\\\").replace('"', '\\"').replace("&", "&amp;")
        attributes = [f'label="{label}"']
        if mark:
            attributes.append(f'color="{_COLOURS[mark]}"')
        if mark in _DASHED:
            attributes.append('style="rounded,dashed"')
        yield _dot_statement(f"n{number}", attributes)
    for arrow in arrows:
        attributes = []
        if arrow.link_count > 1:
            attributes.append(f'label="{arrow.link_count}"')
        if arrow.mark:
            attributes.append(f'color="{_COLOURS[arrow.mark]}"')
        yield _dot_statement(f"n{arrow.source} -> n{arrow.target}", attributes)
    yield "}"


def _dot_statement(subject: str, attributes: list[str]) -> str:
    """Return one line of DOT for a node or an edge, such as `n0 -> n1 [label="2"];`."""
    if not attributes:
        return f"  {subject};"
    return f"  {subject} [{', '.join(attributes)}];"


def _mermaid_lines(graph: Graph) -> Iterator[str]:
    """Yield the graph as a Mermaid flowchart, styling added, removed and missing nodes."""
    nodes, arrows = _drawing(graph)
    yield "flowchart LR"
    for number, (node, mark) in enumerate(nodes.items()):
        # Mermaid reads HTML, Markdown and its own syntax in a label; a numeric entity is only text.
        label = re.sub(_MERMAID_MARKUP, lambda match: f"#{ord(match[0])};", printable(node))
        line = f'  n{number}["{label}"]'
        if mark:
            line += f":::{mark}"
        yield line
    for arrow in arrows:
        yield f"  n{arrow.source} {_mermaid_arrow(arrow)} n{arrow.target}"
    marks_in_use = {mark for mark in nodes.values() if mark}
    for mark in sorted(marks_in_use):
        line = f"  classDef {mark} stroke:{_COLOURS[mark]}"
        if mark in _DASHED:
            line += ",stroke-dasharray:4"
        yield line


def _mermaid_arrow(arrow: _Arrow) -> str:
    """Return a Mermaid arrow, labelled "added" or "removed", or with its number of links."""
    if arrow.mark == _Mark.REMOVED:
        return f"-.->|{arrow.mark}|"
    if arrow.mark:
        return f"-->|{arrow.mark}|"
    if arrow.link_count > 1:
        return f"-->|{arrow.link_count}|"
    return "-->"


def render_graph(graph: Graph, style: str) -> str:
    """Return the graph as text. `style` is "json", "dot" or "mermaid"."""
    if style == "json":
        return dumps(graph_data(graph))
    lines = _dot_lines(graph) if style == "dot" else _mermaid_lines(graph)
    return "".join(log_line(line) + "\n" for line in lines)
