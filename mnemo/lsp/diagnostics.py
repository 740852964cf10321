"""A verdict as diagnostics."""

import re
from collections import defaultdict

from lsprotocol import types

from mnemo.core.engine.present import present
from mnemo.core.engine.question import Judged
from mnemo.core.model import paths
from mnemo.core.model.errors import ConfigError
from mnemo.core.model.findings import Finding
from mnemo.lsp.places import Places

SOURCE = "mnemo"
_LEVELS = {
    "reject": types.DiagnosticSeverity.Error,
    "warn": types.DiagnosticSeverity.Warning,
    "info": types.DiagnosticSeverity.Information,
}


def diagnose(places: Places) -> dict[str, list[types.Diagnostic]]:
    """Return diagnostics by path: all that the edits introduce, and what open files inherit."""
    session = places.session
    verdict = session.verdict()
    report = present(verdict)
    in_open_files = []
    for problem in verdict.old:
        if problem.place.path in session.texts:
            in_open_files.append(Judged(problem, "info", verdict.change))
    inherited = present(verdict._replace(listed=in_open_files), advise=False).findings
    diagnostics = defaultdict(list)
    for findings, is_new in ((report.findings, True), (inherited, False)):
        for finding in findings:
            path = paths.join(report.root, finding.path) or ""
            diagnostics[path].append(_diagnostic(places, path, finding, report.root, is_new))
    if error := session.config_error:
        diagnostics[error.path] = [_config_diagnostic(error)]
    return diagnostics


def _config_diagnostic(error: ConfigError) -> types.Diagnostic:
    """Return an error on the line that the TOML parser's message names, or else on the first."""
    line = 0
    if stated := re.search(r"\(at line ([0-9]+)", error.cause):
        line = int(stated[1]) - 1
    span = types.Range(types.Position(line, 0), types.Position(line + 1, 0))
    message = "\n".join(filter(None, (error.cause, error.hint, "The last valid settings apply.")))
    return types.Diagnostic(span, message, _LEVELS["reject"], source=SOURCE)


def _diagnostic(
    places: Places, path: str, finding: Finding, root: str, is_new: bool
) -> types.Diagnostic:
    """Return a finding as a diagnostic, which is only a hint if the finding is inherited."""
    start = places.at(path, finding.line, finding.column)
    end = places.at(path, finding.line, finding.end_column)
    # An editor cannot point into the text before the change, so notes on that join the message.
    notes_on_the_past = [related.message for related in finding.related if related.before]
    severity = _LEVELS[finding.severity] if is_new else types.DiagnosticSeverity.Hint
    return types.Diagnostic(
        types.Range(start, end),
        "\n".join(filter(None, (finding.message, *notes_on_the_past, finding.hint))),
        severity,
        finding.rule,
        source=SOURCE,
        related_information=_related_places(places, finding, root) or None,
    )


def _related_places(
    places: Places, finding: Finding, root: str
) -> list[types.DiagnosticRelatedInformation]:
    """Return the other places that a finding points to in the files as they are."""
    information = []
    for related in finding.related:
        path = paths.join(root, related.path)
        if path and not related.before:
            position = places.at(path, related.line, related.column)
            location = types.Location(places.uri(path), types.Range(position, position))
            information.append(types.DiagnosticRelatedInformation(location, related.message))
    return information
