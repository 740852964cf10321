"""The report as JSON."""

import json
import re
from typing import Any

from mnemo.model.findings import Finding, Report
from mnemo.report.escape import encodable

VERSION = 1


def as_data(report: Report) -> dict[str, Any]:
    return {
        "version": VERSION,
        "findings": [_finding(finding) for finding in report.findings],
        "summary": report.summary,
        "notices": list(report.notices),
    }


def render(report: Report) -> str:
    return dumps(as_data(report))


def dumps(value: object) -> str:
    """JSON that is safe to print: still readable, but with every control code escaped."""
    text = json.dumps(_valid_unicode(value), indent=2, ensure_ascii=False)
    risky = "[\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069]|#(?=#(?:vso)?\\[)"
    return re.sub(risky, lambda match: f"\\u{ord(match[0]):04x}", text) + "\n"


def _valid_unicode(value: object) -> object:
    if isinstance(value, dict):
        return {encodable(key): _valid_unicode(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_valid_unicode(item) for item in value]
    return encodable(value) if isinstance(value, str) else value


def _finding(finding: Finding) -> dict[str, Any]:
    fields = ("rule", "severity", "path", "line", "column", "subject", "message", "hint")
    data = {field: getattr(finding, field) for field in fields}
    data["related"] = [related._asdict() for related in finding.related]
    return data | ({"commit": finding.commit} if finding.commit else {})
