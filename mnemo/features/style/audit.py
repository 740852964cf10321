"""The working tree's findings about style alone."""

from mnemo.core.engine.gate import Gate
from mnemo.core.engine.present import present
from mnemo.core.engine.question import Judged, Verdict
from mnemo.core.engine.sides import with_config
from mnemo.core.index.workspace import Workspace
from mnemo.core.model import catalog, paths
from mnemo.core.model.errors import MnemoError
from mnemo.core.model.findings import Report
from mnemo.core.model.roles import Role
from mnemo.core.model.text import Lines
from mnemo.features.style.settings import Style

# The severities that each value of `--severity` selects. The names are Rust Mnemosyne's.
_SEVERITIES_BY_TIER = {"t3": ("reject", "warn"), "t4": ("info",), "all": ("reject", "warn", "info")}


def style_check(gate: Gate, doc: str | None = None, tier: str = "all") -> Report:
    """Return the working tree's findings about style, for one doc or for all.

    `tier` selects by severity: "t3" for rejects and warnings, "t4" for infos, or "all". Without a
    `[style]` table, the defaults apply.
    """
    question = gate.uncommitted()
    config, snapshot = question.after.config, question.after.snapshot
    # This turns the style rules on, if the configuration has not.
    inputs = config.inputs.with_group(config.inputs.of(Style))
    with_style_on = with_config(gate.loader, snapshot, config._replace(inputs=inputs))
    path = doc
    if doc:
        path = gate.file_argument(snapshot, inputs.root, doc)
    if path and with_style_on.scope.roles(path).isdisjoint((Role.STYLE, Role.PAGE)):
        raise MnemoError(f"{doc} is not one of this workspace's docs")

    def report_style(verdict: Verdict) -> Report:
        listed = [judged for judged in verdict.listed if _is_asked_for(judged, path, tier)]
        report = present(verdict._replace(listed=listed, notices=[]))
        if path:
            return report._replace(coverage=with_style_on.scope.show(path))
        return report

    return gate.with_verdict(question._replace(after=with_style_on), report_style)


def _is_asked_for(judged: Judged, path: str | None, tier: str) -> bool:
    """Return whether `style-check` lists a finding: one about style, or an unreadable file.

    `tier` selects among those about style: "t3" the rejects and warnings, "t4" the infos, and "all"
    both. Given a `path`, only findings in that file are listed.
    """
    problem = judged.problem
    if path is not None and problem.place.path != path:
        return False
    if problem.rule == "unreadable":
        return True
    return (
        catalog.rule(problem.rule).family == "style"
        and judged.severity in _SEVERITIES_BY_TIER[tier]
    )


def sections_at(workspace: Workspace, report: Report) -> list[str]:
    """Return, for each finding, the id of the section that it is in, or "" if it is in none."""
    ids = []
    for finding in report.findings:
        path = paths.join(report.root, finding.path) or ""
        ids.append(_section_at_line(workspace, path, finding.line))
    return ids


def _section_at_line(workspace: Workspace, path: str, line: int) -> str:
    """Return the id of the last section that starts on or above a line, or "" if none does."""
    if not workspace.scope.has_citable_sections(path):
        return ""
    lines = Lines(workspace.text(path))
    for section in reversed(workspace.doc(path).sections):
        first_line, _ = lines.position(section.start)
        if first_line <= line:
            return section.id
    return ""
