"""The report as GitHub Actions annotations, and as a step summary."""

import re

from mnemo.model import paths
from mnemo.model.findings import Finding, Report
from mnemo.report.colour import unstyled
from mnemo.report.escape import encodable, log_line, printable
from mnemo.report.text import summary_line

_LEVELS = {"reject": "error", "warn": "warning", "info": "notice"}
# GitHub drops a step summary that is over 1 MiB.
SUMMARY_LIMIT = 1024 * 1024


def repository_path(report: Report, path: str) -> str:
    return paths.join(report.root, path) or path


def render(report: Report) -> str:
    lines = [_annotation(report, finding) for finding in report.findings]
    return "\n".join([*lines, unstyled(summary_line(report))]) + "\n"


def _annotation(report: Report, finding: Finding) -> str:
    properties = {
        "file": repository_path(report, finding.path),
        "line": finding.line,
        "col": finding.column,
        "endColumn": max(finding.column, finding.end_column - 1),
        "title": f"mnemo {finding.rule}",
    }
    related = (
        f"{repository_path(report, each.path)}:{each.line}"
        f"{' (before)' if each.before else ''}: {each.message}"
        for each in finding.related
    )
    commit = [f"in commit {finding.commit[:12]}"] if finding.commit else []
    body = (
        log_line(printable(line)) for line in (finding.message, *related, *commit, finding.hint)
    )
    listed = ",".join(f"{key}={_property(str(value))}" for key, value in properties.items())
    message = _data("\n".join(filter(None, body)))
    return f"::{_LEVELS[finding.severity]} {listed}::{message}"


def _data(text: str) -> str:
    return printable(encodable(text).replace("%", "%25").replace("\r", "%0D").replace("\n", "%0A"))


def _property(text: str) -> str:
    return _data(text).replace(":", "%3A").replace(",", "%2C")


def step_summary(report: Report, room: int = SUMMARY_LIMIT) -> str:
    """Every finding as a table, since GitHub shows only ten annotations of each level."""
    lines = ["### mnemo", "", _cell(unstyled(summary_line(report))), ""]
    lines += [f"> {_cell(notice)}\n" for notice in report.notices]
    if report.findings:
        lines += ["| Severity | Rule | Place | Finding | What to do |", "|---|---|---|---|---|"]
    used = len("\n".join(lines).encode()) + 200
    ordered = sorted(report.findings, key=lambda finding: list(_LEVELS).index(finding.severity))
    for shown, finding in enumerate(ordered):
        place = f"{repository_path(report, finding.path)}:{finding.line}"
        place += f" in {finding.commit[:12]}" if finding.commit else ""
        cells = (finding.severity, finding.rule, place, finding.message, finding.hint)
        row = "| " + " | ".join(map(_cell, cells)) + " |"
        used += len(row.encode()) + 1
        if used > room:
            lines += ["", f"{len(ordered) - shown:,} more are in the log."]
            break
        lines.append(row)
    return "\n".join(lines) + "\n"


def _cell(text: str) -> str:
    """Markdown that shows `text` and does nothing else."""
    return re.sub(r"[\\`*_\[\]<>|&~$@#!:]", lambda match: f"&#{ord(match[0])};", printable(text))
