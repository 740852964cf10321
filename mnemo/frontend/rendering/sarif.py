"""The report as SARIF 2.1.0."""

import hashlib
from collections import Counter
from typing import Any
from urllib.parse import quote

from mnemo.core.model import catalog
from mnemo.core.model.findings import Finding, Related, Report, gravest_first
from mnemo.core.model.version import __version__
from mnemo.frontend.rendering.data import dumps
from mnemo.frontend.rendering.escape import printable

_SCHEMA = (
    "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"
)
_MAX_RESULTS = 25_000
_LEVELS = {"reject": "error", "warn": "warning", "info": "note"}
# In a SARIF message, brackets make links and braces make placeholders.
_MESSAGE_ESCAPES = str.maketrans({"\\": "\\\\", "[": "\\[", "]": "\\]", "{": "{{", "}": "}}"})


def render(report: Report) -> str:
    """Return the report as a SARIF log of one run, which describes only the rules that fired."""
    report = _capped(report)
    rule_ids = sorted({finding.rule for finding in report.findings})
    results = []
    for finding, fingerprint in zip(report.findings, fingerprints(report), strict=True):
        results.append(_result(report, finding, rule_ids.index(finding.rule), fingerprint))
    driver = {"name": "mnemo", "version": __version__, "rules": list(map(_rule, rule_ids))}
    notifications = []
    for notice in report.notices:
        notifications.append({"level": "note", "message": {"text": _escape(notice)}})
    run = {
        "tool": {"driver": driver},
        "columnKind": "unicodeCodePoints",
        "invocations": [{"executionSuccessful": True, "toolExecutionNotifications": notifications}],
        "results": results,
    }
    return dumps({"$schema": _SCHEMA, "version": "2.1.0", "runs": [run]})


def _capped(report: Report) -> Report:
    """Return the report with no more findings than code scanning takes, the gravest first."""
    left_out = len(report.findings) - _MAX_RESULTS
    if left_out <= 0:
        return report
    notice = f"the mildest {left_out:,} findings are left out, or code scanning would refuse this"
    kept = gravest_first(report.findings)[:_MAX_RESULTS]
    return report._replace(findings=tuple(kept), notices=(*report.notices, notice))


def fingerprints(report: Report) -> list[str]:
    """Return a hash for each finding, by which code scanning knows it in the next run.

    It holds no line number, so that it survives edits. Equal findings are numbered instead.
    """
    occurrences: Counter[tuple[str, ...]] = Counter()
    hashes = []
    for finding in report.findings:
        path = report.repository_path(finding.path)
        identity = (finding.rule, path, finding.subject, finding.commit)
        occurrences[identity] += 1
        numbered = ascii((*identity, occurrences[identity]))
        hashes.append(hashlib.sha256(numbered.encode()).hexdigest()[:32])
    return hashes


def _rule(rule_id: str) -> dict[str, Any]:
    """Return a rule's summary, manual page and default severity as a SARIF rule descriptor."""
    rule = catalog.rule(rule_id)
    return {
        "id": rule.id,
        "shortDescription": {"text": rule.summary},
        "fullDescription": {"text": rule.summary},
        "help": {"text": rule.page, "markdown": rule.page},
        "defaultConfiguration": {"level": _LEVELS[rule.severity]},
    }


def _result(report: Report, finding: Finding, rule_index: int, fingerprint: str) -> dict[str, Any]:
    """Return one finding as a SARIF result."""
    region = {"startLine": finding.line, "startColumn": finding.column, "endLine": finding.line}
    if finding.end_column > finding.column:
        region["endColumn"] = finding.end_column
    # A place from before the change is not in the uploaded commit, so it cannot be linked.
    linked = [related for related in finding.related if not related.before]
    result = {
        "ruleId": finding.rule,
        "ruleIndex": rule_index,
        "level": _LEVELS[finding.severity],
        "message": {"text": _result_text(finding, linked)},
        "locations": [_location(report, finding.path, region)],
        "relatedLocations": _related_locations(report, linked),
        "partialFingerprints": {"mnemo/v1": fingerprint},
    }
    if finding.commit:
        result["properties"] = {"commit": finding.commit}
    return result


def _result_text(finding: Finding, linked: list[Related]) -> str:
    """Return a finding's SARIF message, with its hint and a numbered link for each of `linked`.

    Related places in the text before the change cannot be linked, so only their messages appear.
    """
    about_the_past = [related.message for related in finding.related if related.before]
    parts = (finding.message, *about_the_past, finding.hint)
    text = _escape("; ".join(filter(None, parts)))
    # Code scanning shows a related place only where the message links to it.
    for number, related in enumerate(linked, 1):
        text += f"; [{_escape(related.message)}]({number})"
    return text


def _related_locations(report: Report, linked: list[Related]) -> list[dict[str, Any]]:
    """Return related places as SARIF locations, numbered as the message's links are."""
    locations = []
    for number, related in enumerate(linked, 1):
        region = {"startLine": related.line, "startColumn": related.column}
        location = _location(report, related.path, region)
        location["id"] = number
        location["message"] = {"text": _escape(related.message)}
        locations.append(location)
    return locations


def _location(report: Report, path: str, region: dict[str, int]) -> dict[str, Any]:
    """Return a SARIF location: the file's URI relative to the repository, and a region in it."""
    uri = quote(report.repository_path(path), errors="surrogateescape")
    return {"physicalLocation": {"artifactLocation": {"uri": uri}, "region": region}}


def _escape(text: str) -> str:
    """Escape `text` so that a SARIF message shows it as it is."""
    return printable(text).translate(_MESSAGE_ESCAPES)
