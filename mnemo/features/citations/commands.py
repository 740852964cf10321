"""`validate-code-refs`, with the flags and JSON of Rust Mnemosyne's command."""

from typing import Any

import click

from mnemo.core.model.findings import Finding, Severity
from mnemo.features.citations.audit import audit_code
from mnemo.frontend.options import report_options
from mnemo.frontend.output import deliver, notify, say
from mnemo.frontend.rendering.data import dumps
from mnemo.frontend.session import open_gate

commands = click.Group()

_LEVEL = click.Choice(["reject", "warn", "info"])
_KINDS = {
    "citation-missing": "missing",
    "citation-unbound": "citation_unbound",
    "implementation-unbacked": "impl_unbacked",
    "implementation-missing": "impl_missing",
    "citation-superseded": "decay",
    "symbol-missing": "symbol_missing",
}


@commands.command()
@click.option("--severity-missing", type=_LEVEL, help="For missing and superseded targets.")
@click.option("--severity-binding", type=_LEVEL, help="For the binding rules.")
@click.option("--filter-id", metavar="ID", help="List the citations of ID instead, and pass.")
@click.option("--json", "legacy_json", is_flag=True, help="Print Rust Mnemosyne's JSON.")
@report_options
def validate_code_refs(
    severity_missing: Severity | None,
    severity_binding: Severity | None,
    filter_id: str | None,
    legacy_json: bool,
    style: str,
    output: str | None,
    no_cache: bool,
) -> int:
    """Report only the findings about code citations."""
    given = {"severity_missing": severity_missing, "severity_binding": severity_binding}
    overrides = {key: value for key, value in given.items() if value}
    with open_gate(no_cache=no_cache) as gate:
        audit = audit_code(gate, overrides, filter_id)
    heading = {"primitive": "validate-code-refs"}
    if audit is None:
        reason = "the configuration has no [code_refs] table, so no code was scanned"
        if legacy_json:
            say(dumps(heading | {"status": "skipped", "reason": reason}), end="")
        notify([reason])
        return 0
    if not legacy_json:
        return deliver(gate, audit.report, style, output)
    violations = [_violation(finding) for finding in audit.report.findings]
    kinds = [violation["kind"] for violation in violations]
    totals = {
        "scanned_paths": audit.paths,
        "valid_entry_count": audit.entry_count,
        "valid_section_count": audit.section_count,
        **{f"{kind}_count": kinds.count(kind) for kind in ("section_missing", *_KINDS.values())},
        **audit.severities,
    }
    notify(audit.report.notices)
    say(dumps({**heading, **totals, "filter_id": filter_id, "violations": violations}), end="")
    return 0 if audit.report.passed else 1


def _violation(finding: Finding) -> dict[str, Any]:
    kind = _KINDS.get(finding.rule, finding.rule.replace("-", "_"))
    section, _, file = finding.subject.removeprefix("§").partition(" ")
    if finding.rule == "implementation-missing":
        return {"kind": kind, "section_id": section, "decision_status": None}
    if finding.rule in ("implementation-unbacked", "symbol-missing"):
        file, _, symbol = file.partition(":")
        return {"kind": kind, "file": file, "section_id": section, "symbol": symbol or None}
    if kind == "missing" and finding.subject.startswith("§"):
        kind = "section_missing"
    return {"kind": kind, "file": finding.path, "line": finding.line, "entry_id": finding.subject}
