"""The report as SARIF 2.1.0."""

import hashlib
from collections import Counter
from typing import Any
from urllib.parse import quote

from mnemo.model import catalog
from mnemo.model.findings import Finding, Report
from mnemo.model.version import __version__
from mnemo.report.data import dumps
from mnemo.report.escape import printable
from mnemo.report.github import repository_path

_SCHEMA = (
    "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"
)
_LEVELS = {"reject": "error", "warn": "warning", "info": "note"}


def render(report: Report) -> str:
    rule_ids = sorted({finding.rule for finding in report.findings})
    seen: Counter[tuple[str, ...]] = Counter()
    results = []
    for finding in report.findings:
        # No line number, so that a result keeps its identity when the file is edited.
        identity = (
            finding.rule,
            repository_path(report, finding.path),
            finding.subject,
            finding.commit,
        )
        seen[identity] += 1
        fingerprint = hashlib.sha256(ascii((*identity, seen[identity])).encode()).hexdigest()[:32]
        results.append(_result(report, finding, rule_ids.index(finding.rule), fingerprint))
    driver = {"name": "mnemo", "version": __version__, "rules": list(map(_rule, rule_ids))}
    notifications = [{"level": "note", "message": _message(text)} for text in report.notices]
    run = {
        "tool": {"driver": driver},
        "columnKind": "unicodeCodePoints",
        "invocations": [{"executionSuccessful": True, "toolExecutionNotifications": notifications}],
        "results": results,
    }
    return dumps({"$schema": _SCHEMA, "version": "2.1.0", "runs": [run]})


def _rule(rule_id: str) -> dict[str, Any]:
    rule = catalog.rule(rule_id)
    return {
        "id": rule.id,
        "shortDescription": {"text": rule.summary},
        "fullDescription": {"text": rule.summary},
        "help": {"text": rule.page, "markdown": rule.page},
        "defaultConfiguration": {"level": _LEVELS[rule.severity]},
    }


def _result(report: Report, finding: Finding, index: int, fingerprint: str) -> dict[str, Any]:
    region = {"startLine": finding.line, "startColumn": finding.column, "endLine": finding.line}
    if finding.end_column > finding.column:
        region["endColumn"] = finding.end_column
    # A place from before the change is not in the uploaded commit, so it goes into the text.
    past = [related.message for related in finding.related if related.before]
    present = [related for related in finding.related if not related.before]
    message = _message("; ".join(filter(None, (finding.message, *past, finding.hint))))
    # Code scanning shows a related place only where the message links to it.
    for number, each in enumerate(present, 1):
        message["text"] += f"; [{_message(each.message)['text']}]({number})"
    return {
        "ruleId": finding.rule,
        "ruleIndex": index,
        "level": _LEVELS[finding.severity],
        "message": message,
        "locations": [_location(report, finding.path, region)],
        "relatedLocations": [
            _location(report, each.path, {"startLine": each.line, "startColumn": each.column})
            | {"id": number, "message": _message(each.message)}
            for number, each in enumerate(present, 1)
        ],
        "partialFingerprints": {"mnemo/v1": fingerprint},
        **({"properties": {"commit": finding.commit}} if finding.commit else {}),
    }


def _location(report: Report, path: str, region: dict[str, int]) -> dict[str, Any]:
    uri = quote(repository_path(report, path), errors="surrogateescape")
    return {"physicalLocation": {"artifactLocation": {"uri": uri}, "region": region}}


def _message(text: str) -> dict[str, str]:
    # In a SARIF message, brackets make links and braces make placeholders.
    escapes = {"\\": "\\\\", "[": "\\[", "]": "\\]", "{": "{{", "}": "}}"}
    return {"text": printable(text).translate(str.maketrans(escapes))}
