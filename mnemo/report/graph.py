"""The graph as JSON, DOT and Mermaid. File names stay text in all three."""

import re
from collections.abc import Iterable, Iterator
from typing import Any

from mnemo.report.data import VERSION, dumps
from mnemo.report.escape import log_line, printable
from mnemo.views.edges import MISSING, Links
from mnemo.views.graph import Graph

Edge = tuple[str, str]
ADDED, REMOVED = "added", "removed"
_COLOURS = {ADDED: "#1a7f37", REMOVED: "#cf222e", MISSING: "#cf222e"}


def graph_data(graph: Graph) -> dict[str, Any]:
    links = graph.links
    data = {
        "version": VERSION,
        "nodes": _nodes(links, links.nodes),
        "edges": _edges(links, links.edges),
        "orphans": links.orphans,
        "unresolvedLinks": links.unresolved,
        "signals": graph.signals,
        "next_action": graph.next_action,
        "proposals": graph.proposals,
        "notices": graph.notices,
    }
    if earlier := graph.earlier:
        data["diff"] = {
            "added_nodes": _nodes(links, _nodes_only_in(links, earlier)),
            "removed_nodes": _nodes(earlier, _nodes_only_in(earlier, links)),
            "added_edges": _edges(links, links.edges.keys() - earlier.edges.keys()),
            "removed_edges": _edges(earlier, earlier.edges.keys() - links.edges.keys()),
        }
    return data


def _nodes_only_in(links: Links, other: Links) -> list[str]:
    """A file that is deleted while links still name it is there in both, but not the same."""

    def state(side: Links, node: str) -> bool | None:
        return side.nodes[node] == MISSING if node in side.nodes else None

    return [node for node in links.nodes if state(links, node) != state(other, node)]


def _nodes(links: Links, ids: Iterable[str]) -> list[dict[str, Any]]:
    named = ((node, links.nodes[node], *links.names.get(node, ((), ()))) for node in ids)
    return [
        {"id": node, "exists": kind != MISSING, "kind": kind, "tags": tags, "aliases": aliases}
        for node, kind, tags, aliases in named
    ]


def _edges(links: Links, pairs: Iterable[Edge]) -> list[dict[str, Any]]:
    return [{"from": a, "to": b, "count": links.edges[a, b]} for a, b in sorted(pairs)]


def _drawing(graph: Graph) -> tuple[dict[str, str], list[tuple[int, int, int, str]]]:
    """Each node's mark, and each edge by node number with its count and mark.

    A comparison draws only what differs.
    """
    links, earlier = graph.links, graph.earlier
    nodes = {node: kind if kind == MISSING else "" for node, kind in links.nodes.items()}
    edges = {pair: (count, "") for pair, count in links.edges.items()}
    if earlier:
        edges = {pair: (n, ADDED) for pair, n in links.edges.items() if pair not in earlier.edges}
        edges |= {
            pair: (n, REMOVED) for pair, n in earlier.edges.items() if pair not in links.edges
        }
        nodes = {node: nodes.get(node, "") for pair in edges for node in pair}
        nodes |= dict.fromkeys(_nodes_only_in(earlier, links), REMOVED)
        nodes |= {
            n: MISSING if links.nodes[n] == MISSING else ADDED
            for n in _nodes_only_in(links, earlier)
        }
    nodes = dict(sorted(nodes.items()))
    numbers = {node: number for number, node in enumerate(nodes)}
    return nodes, sorted((numbers[a], numbers[b], *value) for (a, b), value in edges.items())


def _dot(graph: Graph) -> Iterator[str]:
    nodes, edges = _drawing(graph)
    yield "digraph mnemo {"
    yield "  rankdir=LR; node [shape=box, style=rounded];"
    for number, (node, mark) in enumerate(nodes.items()):
        label = re.sub(r'[\\"]', r"\\\g<0>", printable(node)).replace("&", "&amp;")
        style = f', color="{_COLOURS[mark]}"' if mark else ""
        style += ', style="rounded,dashed"' if mark in (MISSING, REMOVED) else ""
        yield f'  n{number} [label="{label}"{style}];'
    for source, to, count, mark in edges:
        attributes = [f'label="{count}"'] * (count > 1) + [f'color="{_COLOURS.get(mark)}"'] * bool(
            mark
        )
        yield f"  n{source} -> n{to}" + (f" [{', '.join(attributes)}];" if attributes else ";")
    yield "}"


def _mermaid(graph: Graph) -> Iterator[str]:
    nodes, edges = _drawing(graph)
    yield "flowchart LR"
    for number, (node, mark) in enumerate(nodes.items()):
        # Mermaid reads HTML, Markdown and its own syntax in a label; a numeric entity is only text.
        label = re.sub(
            r"[^\w ./,'-]|(?<![^\W_])_|_(?![^\W_])", lambda m: f"#{ord(m[0])};", printable(node)
        )
        yield f'  n{number}["{label}"]' + (f":::{mark}" if mark else "")
    for source, to, count, mark in edges:
        words = mark or (str(count) if count > 1 else "")
        arrow = ("-.->" if mark == REMOVED else "-->") + (f"|{words}|" if words else "")
        yield f"  n{source} {arrow} n{to}"
    for mark in sorted(set(nodes.values()) - {""}):
        yield f"  classDef {mark} stroke:{_COLOURS[mark]}" + ",stroke-dasharray:4" * (mark != ADDED)


def render_graph(graph: Graph, style: str) -> str:
    if style == "json":
        return dumps(graph_data(graph))
    return "".join(log_line(line) + "\n" for line in (_dot if style == "dot" else _mermaid)(graph))
