"""`validate-code-refs`, with the flags and JSON of Rust Mnemosyne's command."""

from collections import Counter
from typing import Any

import click

from mnemo.core.model.findings import Finding, Severity
from mnemo.features.citations.audit import CodeAudit, audit_code
from mnemo.frontend.options import report_options
from mnemo.frontend.output import ReportOptions, notify, output_report, say
from mnemo.frontend.rendering.data import dumps
from mnemo.frontend.session import open_gate

commands = click.Group()

_LEVEL = click.Choice(["reject", "warn", "info"])
_JSON_HEADING = {"primitive": "validate-code-refs"}
# What Rust Mnemosyne's JSON calls the violations of each rule.
_VIOLATION_KINDS = {
    "citation-missing": "missing",
    "citation-unbound": "citation_unbound",
    "implementation-unbacked": "impl_unbacked",
    "implementation-missing": "impl_missing",
    "citation-superseded": "decay",
    "symbol-missing": "symbol_missing",
    "inventory-missing": "inventory_missing",
    "inventory-deprecated": "inventory_deprecated",
}


@commands.command()
@click.option("--severity-missing", type=_LEVEL, help="For missing and superseded targets.")
@click.option("--severity-binding", type=_LEVEL, help="For the binding rules.")
@click.option("--severity-inventory", type=_LEVEL, help="For the inventory's ids.")
@click.option("--filter-id", metavar="ID", help="List the citations of ID instead, and pass.")
@click.option("--json", "legacy_json", is_flag=True, help="Print Rust Mnemosyne's JSON.")
@report_options
def validate_code_refs(
    severity_missing: Severity | None,
    severity_binding: Severity | None,
    severity_inventory: Severity | None,
    filter_id: str | None,
    legacy_json: bool,
    options: ReportOptions,
) -> int:
    """Report only the findings about code citations."""
    overrides: dict[str, Severity] = {}
    if severity_missing:
        overrides["severity_missing"] = severity_missing
    if severity_binding:
        overrides["severity_binding"] = severity_binding
    if severity_inventory:
        overrides["severity_inventory"] = severity_inventory
    with open_gate(no_cache=options.no_cache) as gate:
        audit = audit_code(gate, overrides, filter_id)
    if audit is None:
        reason = "the configuration has no [code_refs] table, so no code was scanned"
        if legacy_json:
            say(dumps(_JSON_HEADING | {"status": "skipped", "reason": reason}), end="")
        notify([reason])
        return 0
    if not legacy_json:
        return output_report(gate, audit.report, options)
    audit = audit._replace(report=options.chosen_from(audit.report))
    notify(audit.report.notices)
    say(dumps(_as_rust_json(audit, filter_id)), end="")
    return 0 if audit.report.passed else 1


def _as_rust_json(audit: CodeAudit, filter_id: str | None) -> dict[str, Any]:
    """Return the audit with the keys, and in the order, of Rust Mnemosyne's JSON."""
    violations = [_violation(finding) for finding in audit.report.findings]
    count_by_kind = Counter(violation["kind"] for violation in violations)
    counts = {}
    for kind in ("section_missing", *_VIOLATION_KINDS.values()):
        counts[f"{kind}_count"] = count_by_kind[kind]
    return {
        **_JSON_HEADING,
        "scanned_paths": audit.paths,
        "valid_entry_count": audit.entry_count,
        "valid_section_count": audit.section_count,
        "valid_inventory_count": audit.inventory_count,
        **counts,
        **audit.severities,
        "filter_id": filter_id,
        "violations": violations,
    }


def _violation(finding: Finding) -> dict[str, Any]:
    """Return a finding as an item of `violations` in Rust Mnemosyne's JSON."""
    kind = _VIOLATION_KINDS.get(finding.rule, finding.rule.replace("-", "_"))
    # The subject of a finding about a binding is `§SECTION`, `§SECTION FILE` or
    # `§SECTION FILE:SYMBOL`.
    section, _, binding = finding.subject.removeprefix("§").partition(" ")
    if finding.rule == "implementation-missing":
        return {"kind": kind, "section_id": section, "decision_status": None}
    if finding.rule in ("implementation-unbacked", "symbol-missing"):
        file, _, symbol = binding.partition(":")
        return {"kind": kind, "file": file, "section_id": section, "symbol": symbol or None}
    if finding.rule == "citation-missing" and finding.subject.startswith("§"):
        kind = "section_missing"
    return {"kind": kind, "file": finding.path, "line": finding.line, "entry_id": finding.subject}
