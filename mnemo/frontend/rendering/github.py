"""The report as GitHub Actions annotations, and as a step summary."""

import re

from mnemo.core.model.findings import Finding, Report, gravest_first
from mnemo.core.model.wording import shorten
from mnemo.frontend.rendering.colour import unstyled
from mnemo.frontend.rendering.escape import encodable, log_line, printable
from mnemo.frontend.rendering.text import summary_line

_LEVELS = {"reject": "error", "warn": "warning", "info": "notice"}
# GitHub drops a step summary that is over 1 MiB.
SUMMARY_LIMIT = 1024 * 1024
# Kept free for the line that counts the findings which did not fit.
_CLOSING_LINE_BYTES = 200
_MAX_IN_ALERT = 20
# What GitHub reads as Markdown, HTML, maths, a mention, an issue or an emoji.
_MARKUP = r"[\\`*_\[\]<>|&~$@#!:]"


def render(report: Report) -> str:
    """Return the report as GitHub Actions commands that annotate each finding, then the verdict."""
    # GitHub shows only the first ten of each level, so what needs a review goes first.
    ordered = sorted(report.findings, key=lambda finding: not finding.needs_review)
    lines = [_annotation(report, finding) for finding in ordered]
    lines.append(unstyled(summary_line(report)))
    return "\n".join(lines) + "\n"


def _annotation(report: Report, finding: Finding) -> str:
    """Return the command that shows a finding: `::error file=a.md,line=3,...::message`."""
    properties = {
        "file": report.repository_path(finding.path),
        "line": finding.line,
        "col": finding.column,
        # GitHub's end column is inclusive.
        "endColumn": max(finding.column, finding.end_column - 1),
        "title": f"mnemo {finding.rule}",
    }
    if finding.needs_review:
        properties["title"] = f"mnemo {finding.rule}: needs your review"
    listed = ",".join(f"{key}={_escape_property(str(value))}" for key, value in properties.items())
    message = _escape_message(_annotation_text(report, finding))
    return f"::{_LEVELS[finding.severity]} {listed}::{message}"


def _annotation_text(report: Report, finding: Finding) -> str:
    """Return a finding's message, related places, commit and hint, each on a line."""
    lines = [finding.message]
    for related in finding.related:
        place = f"{report.repository_path(related.path)}:{related.line}"
        if related.before:
            place += " (before)"
        lines.append(f"{place}: {related.message}")
    if finding.commit:
        lines.append(f"in commit {finding.commit[:12]}")
    lines.append(finding.hint)
    return "\n".join(log_line(printable(line)) for line in lines if line)


def _escape_message(text: str) -> str:
    """Escape the message of a workflow command, which must fit on one line."""
    return printable(encodable(text).replace("%", "%25").replace("\r", "%0D").replace("\n", "%0A"))


def _escape_property(text: str) -> str:
    """Escape a property of a workflow command, which a colon or a comma would end."""
    return _escape_message(text).replace(":", "%3A").replace(",", "%2C")


def step_summary(report: Report, room: int = SUMMARY_LIMIT) -> str:
    """Return a Markdown table of as many findings as fit in `room` bytes, the gravest first.

    It is needed because GitHub shows only ten annotations of each level.
    """
    lines = ["### mnemo", "", escape_markdown(unstyled(summary_line(report))), ""]
    lines += _review_alert(report)
    for notice in report.notices:
        lines.append(f"> {escape_markdown(notice)}\n")
    if report.findings:
        lines += ["| Severity | Rule | Place | Finding | What to do |", "|---|---|---|---|---|"]
    used = len("\n".join(lines).encode()) + _CLOSING_LINE_BYTES
    ordered = gravest_first(report.findings)
    for rows_shown, finding in enumerate(ordered):
        row = _table_row(report, finding)
        used += len(row.encode()) + 1
        if used > room:
            lines += ["", f"{len(ordered) - rows_shown:,} more are in the log."]
            break
        lines.append(row)
    return "\n".join(lines) + "\n"


def _review_alert(report: Report) -> list[str]:
    """Return the lines of a box that lists the amendments, waivers and weakened checks, if any."""
    findings = [finding for finding in report.findings if finding.needs_review]
    if not findings:
        return []
    lines = ["> [!IMPORTANT]", "> **Needs your review.** This change loosens the checks:", ">"]
    for finding in findings[:_MAX_IN_ALERT]:
        place = f"{report.repository_path(finding.path)}:{finding.line}"
        lines.append(f"> - {escape_markdown(f'{place}: {shorten(finding.message, 300)}')}")
    if unshown := findings[_MAX_IN_ALERT:]:
        lines.append(f"> - and {len(unshown):,} more, in the table")
    return [*lines, ""]


def _table_row(report: Report, finding: Finding) -> str:
    """Return a finding as a row of the Markdown table in a GitHub step summary."""
    place = f"{report.repository_path(finding.path)}:{finding.line}"
    if finding.commit:
        place += f" in {finding.commit[:12]}"
    cells = (finding.severity, finding.rule, place, finding.message, finding.hint)
    return "| " + " | ".join(map(escape_markdown, cells)) + " |"


def escape_markdown(text: str) -> str:
    """Return Markdown that shows `text` and does nothing else."""
    return re.sub(_MARKUP, lambda match: f"&#{ord(match[0])};", printable(text))
