"""A verdict as diagnostics."""

import re
from collections import defaultdict

from lsprotocol import types

from mnemo.engine.judge import Judged
from mnemo.engine.present import present
from mnemo.lsp.places import Places
from mnemo.model import paths
from mnemo.model.findings import Finding

SOURCE = "mnemo"
_LEVELS = {
    "reject": types.DiagnosticSeverity.Error,
    "warn": types.DiagnosticSeverity.Warning,
    "info": types.DiagnosticSeverity.Information,
}


def diagnose(places: Places) -> dict[str, list[types.Diagnostic]]:
    """By path: all that the edits introduce, and in the open files what they inherit."""
    session, found = places.session, defaultdict(list)
    verdict = session.verdict()
    report = present(verdict)
    old = [Judged(p, "info", verdict.change) for p in verdict.old if p.place.path in session.texts]
    inherited = present(verdict._replace(listed=old), advise=False).findings
    for findings, is_new in ((report.findings, True), (inherited, False)):
        for finding in findings:
            path = paths.join(report.root, finding.path) or ""
            found[path].append(_diagnostic(places, path, finding, report.root, is_new))
    if error := session.config_error:
        line = re.search(r"\(at line ([0-9]+)", error.cause)
        at = types.Position(int(line[1]) - 1 if line else 0, 0)
        message = "\n".join(
            filter(None, (error.cause, error.hint, "The last valid settings apply."))
        )
        span = types.Range(at, types.Position(at.line + 1, 0))
        found[error.path] = [types.Diagnostic(span, message, _LEVELS["reject"], source=SOURCE)]
    return found


def _diagnostic(
    places: Places, path: str, finding: Finding, root: str, is_new: bool
) -> types.Diagnostic:
    ends = (places.at(path, finding.line, each) for each in (finding.column, finding.end_column))
    past = [each.message for each in finding.related if each.before]
    related = [
        types.DiagnosticRelatedInformation(
            types.Location(places.uri(other), types.Range(at, at)), each.message
        )
        for each in finding.related
        if not each.before and (other := paths.join(root, each.path))
        for at in [places.at(other, each.line, each.column)]
    ]
    return types.Diagnostic(
        types.Range(*ends),
        "\n".join(filter(None, (finding.message, *past, finding.hint))),
        _LEVELS[finding.severity] if is_new else types.DiagnosticSeverity.Hint,
        finding.rule,
        source=SOURCE,
        related_information=related or None,
    )
