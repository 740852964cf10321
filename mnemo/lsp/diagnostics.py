"""A verdict as diagnostics."""

import re
from collections import defaultdict

from lsprotocol import types

from mnemo.core.engine.present import present
from mnemo.core.engine.question import Judged
from mnemo.core.model import paths
from mnemo.core.model.errors import ConfigError
from mnemo.core.model.findings import Finding
from mnemo.lsp.places import PositionConverter

SOURCE = "mnemo"
_LEVELS = {
    "reject": types.DiagnosticSeverity.Error,
    "warn": types.DiagnosticSeverity.Warning,
    "info": types.DiagnosticSeverity.Information,
}


def diagnose(converter: PositionConverter) -> dict[str, list[types.Diagnostic]]:
    """Check the editor's texts, and return the LSP diagnostics by path.

    Problems that the uncommitted edits introduce are listed for every file. Inherited ones, which
    HEAD already had, are listed only for open files.
    """
    session = converter.session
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
            diagnostics[path].append(_diagnostic(converter, path, finding, report.root, is_new))
    if error := session.config_error:
        diagnostics[error.path] = [_config_diagnostic(error)]
    return diagnostics


def _config_diagnostic(error: ConfigError) -> types.Diagnostic:
    """Return a diagnostic for an invalid configuration, on the line its error names or line 1."""
    line = 0
    if stated := re.search(r"\(at line ([0-9]+)", error.cause):
        line = int(stated[1]) - 1
    span = types.Range(types.Position(line, 0), types.Position(line + 1, 0))
    message = "\n".join(filter(None, (error.cause, error.hint, "The last valid settings apply.")))
    return types.Diagnostic(span, message, _LEVELS["reject"], source=SOURCE)


def _diagnostic(
    converter: PositionConverter, path: str, finding: Finding, root: str, is_new: bool
) -> types.Diagnostic:
    """Convert a finding in `path` to an LSP diagnostic. `root` is the workspace's folder.

    A finding that HEAD already had (not `is_new`) gets only the severity Hint.
    """
    start = converter.position(path, finding.line, finding.column)
    end = converter.position(path, finding.line, finding.end_column)
    # An editor cannot point into the text before the change, so notes on that join the message.
    notes_on_the_past = [related.message for related in finding.related if related.before]
    severity = _LEVELS[finding.severity] if is_new else types.DiagnosticSeverity.Hint
    return types.Diagnostic(
        types.Range(start, end),
        "\n".join(filter(None, (finding.message, *notes_on_the_past, finding.hint))),
        severity,
        finding.rule,
        source=SOURCE,
        related_information=_related_places(converter, finding, root) or None,
    )


def _related_places(
    converter: PositionConverter, finding: Finding, root: str
) -> list[types.DiagnosticRelatedInformation]:
    """Convert a finding's related places to LSP locations. Their paths are relative to `root`.

    Places in the text before the change are left out, since the editor cannot open them.
    """
    information = []
    for related in finding.related:
        path = paths.join(root, related.path)
        if path and not related.before:
            position = converter.position(path, related.line, related.column)
            location = types.Location(converter.uri(path), types.Range(position, position))
            information.append(types.DiagnosticRelatedInformation(location, related.message))
    return information
