"""The report as one page that needs no network. Its script writes the data only as text."""

import base64
import hashlib
import html
import json
from importlib.resources import files
from string import Template
from typing import Any

from mnemo.core.model.findings import Finding, Report
from mnemo.frontend.rendering.colour import unstyled
from mnemo.frontend.rendering.data import plain
from mnemo.frontend.rendering.escape import printable
from mnemo.frontend.rendering.text import excerpt, summary_line
from mnemo.views.graph import Graph

_SCRIPTS = (
    "elements.js",
    "search.js",
    "lists.js",
    "printing.js",
    "visits.js",
    "findings.js",
    "signals.js",
    "coverage.js",
    "timeline.js",
    "layout.js",
    "drawing.js",
    "panel.js",
    "graph.js",
    "start.js",
)


def _asset(name: str) -> str:
    return files("mnemo.report").joinpath("assets", name).read_text("utf-8")


def _policy_hash(text: str) -> str:
    """Return the hash by which a Content Security Policy allows this inline script or style."""
    digest = hashlib.sha256(text.encode()).digest()
    return f"'sha256-{base64.b64encode(digest).decode()}'"


def render_html(
    name: str, report: Report, graph: Graph, coverage: list[Any], timeline: list[Any]
) -> str:
    """Return the page that `mnemo report` writes, with its style, script and data inline.

    `name` is its title. `coverage` and `timeline` are the rows of its two tables: which files cite
    which decisions and sections, and the changelog entries.
    """
    data = _page_data(report, graph) | {"coverage": coverage, "timeline": timeline}
    style = _asset("report.css")
    script = "".join(map(_asset, _SCRIPTS))
    policy = f"default-src 'none'; style-src {_policy_hash(style)}"
    policy += f"; script-src {_policy_hash(script)}"
    return Template(_asset("report.html")).substitute(
        title=html.escape(printable(name)),
        policy=policy,
        style=style,
        # With `<` escaped, no text in the data can close its `<script>` element.
        data=json.dumps(plain(data), separators=(",", ":")).replace("<", "\\u003c"),
        script=script,
    )


def _page_data(report: Report, graph: Graph) -> dict[str, Any]:
    """Return the findings and the graph for the page's script, which knows nodes by number."""
    links = graph.links
    nodes = []
    for node_id, node in links.nodes.items():
        nodes.append([node_id, node.kind, node.tags, node.aliases])
    numbers = {node: number for number, node in enumerate(links.nodes)}
    return {
        "passed": report.passed,
        "summary": unstyled(summary_line(report)),
        "origin": graph.origin,
        "notices": [*report.notices, *graph.notices],
        "findings": [_finding_data(finding) for finding in report.findings],
        "nodes": nodes,
        "edges": [[numbers[source], numbers[target]] for source, target in sorted(links.edges)],
        "orphans": [numbers[node] for node in links.orphans],
        "signals": graph.signals,
        "nextAction": graph.next_action,
        "proposals": graph.proposals,
    }


def _finding_data(finding: Finding) -> dict[str, Any]:
    """Return a finding, with its excerpt of the source line, for the HTML report's script."""
    return {
        "rule": finding.rule,
        "severity": finding.severity,
        "path": finding.path,
        "line": finding.line,
        "message": finding.message,
        "hint": finding.hint,
        "source": excerpt(finding),
        "related": [f"{place.path}:{place.line}: {place.message}" for place in finding.related],
    }
