"""The report in the format of GitLab's Code Quality."""

from mnemo.core.model.findings import Report
from mnemo.frontend.rendering.data import dumps
from mnemo.frontend.rendering.escape import printable
from mnemo.frontend.rendering.sarif import fingerprints

_SEVERITIES = {"reject": "major", "warn": "minor", "info": "info"}


def render(report: Report) -> str:
    """Return a JSON array with an item for each finding."""
    items = []
    for finding, fingerprint in zip(report.findings, fingerprints(report), strict=True):
        severity = _SEVERITIES[finding.severity]
        if finding.needs_review:
            # A merge request's widget lists the gravest first.
            severity = "critical"
        path = report.repository_path(finding.path)
        item = {
            "description": printable("; ".join(filter(None, (finding.message, finding.hint)))),
            "check_name": finding.rule,
            "fingerprint": fingerprint,
            "severity": severity,
            "location": {"path": path, "lines": {"begin": finding.line}},
        }
        items.append(item)
    return dumps(items)
