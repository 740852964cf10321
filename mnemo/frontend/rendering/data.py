"""The report as JSON."""

import re
from collections.abc import Iterable
from typing import Any

from mnemo.core.model.findings import Finding, Outcome, Receipt, Report
from mnemo.core.model.jsontext import indented
from mnemo.frontend.rendering.escape import encodable

VERSION = 1
# What `json.dumps` leaves bare, but a terminal or a CI runner acts on: the upper control codes,
# line separators, direction overrides, and the first `#` of `##[command]` or `##vso[command]`.
_UNSAFE_TO_PRINT = "[\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069]|#(?=#(?:vso)?\\[)"


def as_data(report: Report) -> dict[str, Any]:
    """Return a check's report as the JSON data that `--format json` prints."""
    return {
        "version": VERSION,
        "findings": _findings_data(report.findings),
        "summary": report.summary,
        "notices": list(report.notices),
    }


def receipt_data(receipt: Receipt) -> dict[str, Any]:
    """Return the result of a command that changed a section or entry, as JSON data."""
    return receipt._asdict() | {
        "findings": _findings_data(receipt.findings),
        "citations": [{"file": file, "line": line} for file, line in receipt.citations],
    }


def outcome_data(outcome: Outcome) -> dict[str, Any]:
    """Return the result of a maintenance command, such as `vault compile`, as JSON data.

    It has the command's own fields, `outcome.data`, and those that all such commands share.
    """
    data: dict[str, Any] = {"version": VERSION, "message": outcome.summary.strip()}
    if outcome.data:
        data.update(outcome.data)
    return data | {
        "applied": outcome.applied,
        "changes": [{"path": path, "action": action} for path, action in outcome.changes],
        "diff": "\n".join(outcome.diff),
        "remarks": outcome.remarks,
        "findings": _findings_data(outcome.findings),
    }


def style_violations(report: Report, sections: list[str]) -> list[dict[str, Any]]:
    """List the findings in the JSON format of `style-check --json` in the Rust Mnemosyne tool.

    `sections` holds the id of the section that each finding is in, in the same order.
    """
    violations = []
    for finding, section in zip(report.findings, sections, strict=True):
        violation = {
            "rule_id": finding.rule,
            "doc_path": finding.path,
            "section_id": section,
            "line_anchor": finding.line,
            "severity": finding.severity,
            "message": finding.message,
            "suggested_fix": finding.hint,
        }
        violations.append(violation)
    return violations


def render(report: Report) -> str:
    return dumps(as_data(report))


def dumps(value: object) -> str:
    """Return JSON that is safe to print: still readable, but with every control code escaped."""
    text = indented(plain(value))
    return re.sub(_UNSAFE_TO_PRINT, lambda match: f"\\u{ord(match[0]):04x}", text) + "\n"


def plain(value: object) -> object:
    """Copy `value` for JSON output: tuples become lists, and strings are made safe to print.

    `encodable` does the latter: it both masks secrets and escapes undecodable bytes.
    """
    if isinstance(value, str):
        return encodable(value)
    if isinstance(value, dict):
        return {encodable(key): plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [plain(item) for item in value]
    return value


def _findings_data(findings: Iterable[Finding]) -> list[dict[str, Any]]:
    """Return the findings as the records that JSON output lists."""
    records = []
    for finding in findings:
        record = {
            "rule": finding.rule,
            "severity": finding.severity,
            "path": finding.path,
            "line": finding.line,
            "column": finding.column,
            "subject": finding.subject,
            "message": finding.message,
            "hint": finding.hint,
            "related": [related._asdict() for related in finding.related],
        }
        if finding.commit:
            record["commit"] = finding.commit
        records.append(record)
    return records
