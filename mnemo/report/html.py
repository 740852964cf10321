"""The report as one page that needs no network. Its script writes the data only as text."""

import base64
import hashlib
import html
import json
from importlib.resources import files
from string import Template
from typing import Any

from mnemo.model.findings import Finding, Report
from mnemo.report.colour import unstyled
from mnemo.report.data import plain
from mnemo.report.escape import printable
from mnemo.report.text import excerpt, summary_line
from mnemo.views.graph import Graph

_SCRIPTS = ("lists.js", "graph.js", "start.js")


def _asset(name: str) -> str:
    return files("mnemo.report").joinpath("assets", name).read_text("utf-8")


def _source(text: str) -> str:
    return f"'sha256-{base64.b64encode(hashlib.sha256(text.encode()).digest()).decode()}'"


def render_html(
    name: str, report: Report, graph: Graph, coverage: list[Any], timeline: list[Any]
) -> str:
    links = graph.links
    numbers = {node: number for number, node in enumerate(links.nodes)}
    data = {
        "passed": report.passed,
        "summary": unstyled(summary_line(report)),
        "notices": [*report.notices, *graph.notices],
        "findings": [_finding(finding) for finding in report.findings],
        "nodes": [[n, kind, *links.names.get(n, ((), ()))] for n, kind in links.nodes.items()],
        "edges": [[numbers[source], numbers[to]] for source, to in sorted(links.edges)],
        "orphans": [numbers[node] for node in links.orphans],
        "signals": graph.signals,
        "nextAction": graph.next_action,
        "proposals": graph.proposals,
        "coverage": coverage,
        "timeline": timeline,
    }
    style, script = _asset("report.css"), "".join(map(_asset, _SCRIPTS))
    return Template(_asset("report.html")).substitute(
        title=html.escape(printable(name)),
        policy=f"default-src 'none'; style-src {_source(style)}; script-src {_source(script)}",
        style=style,
        # Without `<`, no text can end the element.
        data=json.dumps(plain(data), separators=(",", ":")).replace("<", "\\u003c"),
        script=script,
    )


def _finding(finding: Finding) -> dict[str, Any]:
    fields = ("rule", "severity", "path", "line", "message", "hint")
    return {field: getattr(finding, field) for field in fields} | {
        "source": excerpt(finding),
        "related": [f"{each.path}:{each.line}: {each.message}" for each in finding.related],
    }
