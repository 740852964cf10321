"""The report as JSON."""

import re
from typing import Any

from mnemo.model.findings import Finding, Outcome, Receipt, Report
from mnemo.model.jsontext import indented
from mnemo.report.escape import encodable

VERSION = 1


def as_data(report: Report) -> dict[str, Any]:
    return {
        "version": VERSION,
        "findings": [_finding(finding) for finding in report.findings],
        "summary": report.summary,
        "notices": list(report.notices),
    }


def receipt_data(receipt: Receipt) -> dict[str, Any]:
    return receipt._asdict() | {
        "findings": [_finding(finding) for finding in receipt.findings],
        "citations": [{"file": file, "line": line} for file, line in receipt.citations],
    }


def outcome_data(outcome: Outcome) -> dict[str, Any]:
    data = {"version": VERSION, "message": outcome.summary.strip(), **(outcome.data or {})}
    return data | {
        "applied": outcome.applied,
        "changes": [{"path": path, "action": action} for path, action in outcome.changes],
        "diff": "\n".join(outcome.diff),
        "remarks": outcome.remarks,
        "findings": [_finding(finding) for finding in outcome.findings],
    }


def style_violations(report: Report, sections: list[str]) -> list[dict[str, Any]]:
    """The findings as Rust Mnemosyne's `style-check --json` lists them."""
    return [
        {
            "rule_id": finding.rule,
            "doc_path": finding.path,
            "section_id": section,
            "line_anchor": finding.line,
            "severity": finding.severity,
            "message": finding.message,
            "suggested_fix": finding.hint,
        }
        for finding, section in zip(report.findings, sections, strict=True)
    ]


def render(report: Report) -> str:
    return dumps(as_data(report))


def dumps(value: object) -> str:
    """JSON that is safe to print: still readable, but with every control code escaped."""
    text = indented(plain(value))
    risky = "[\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069]|#(?=#(?:vso)?\\[)"
    return re.sub(risky, lambda match: f"\\u{ord(match[0]):04x}", text) + "\n"


def plain(value: object) -> object:
    """`value` with only lists, dicts and valid Unicode in it."""
    if isinstance(value, str):
        return encodable(value)
    if isinstance(value, dict):
        return {encodable(key): plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [plain(item) for item in value]
    return value


def _finding(finding: Finding) -> dict[str, Any]:
    fields = ("rule", "severity", "path", "line", "column", "subject", "message", "hint")
    data = {field: getattr(finding, field) for field in fields}
    data["related"] = [related._asdict() for related in finding.related]
    return data | ({"commit": finding.commit} if finding.commit else {})
