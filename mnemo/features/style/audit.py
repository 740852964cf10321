"""The working tree's findings about style alone."""

from mnemo.core.engine.gate import Gate
from mnemo.core.engine.present import present
from mnemo.core.engine.question import Judged, Verdict
from mnemo.core.engine.sides import side_with
from mnemo.core.index.workspace import Workspace
from mnemo.core.model import catalog, paths
from mnemo.core.model.errors import MnemoError
from mnemo.core.model.findings import Report
from mnemo.core.model.roles import Role
from mnemo.core.model.text import Lines
from mnemo.features.style.settings import Style

_TIERS = {"t3": ("reject", "warn"), "t4": ("info",), "all": ("reject", "warn", "info")}


def style_check(gate: Gate, doc: str | None = None, tier: str = "all") -> Report:
    """Without a `[style]` table, the defaults apply."""
    question = gate.uncommitted()
    config, snapshot = question.after.config, question.after.snapshot
    inputs = config.inputs.with_group(config.inputs.of(Style))
    side = side_with(gate.loader, snapshot, config._replace(inputs=inputs))
    path = doc and gate.file_argument(snapshot, inputs.root, doc)
    if path and side.scope.roles(path).isdisjoint((Role.STYLE, Role.PAGE)):
        raise MnemoError(f"{doc} is not one of this workspace's docs")

    def wanted(judged: Judged) -> bool:
        problem = judged.problem
        is_style = catalog.rule(problem.rule).family == "style" and judged.severity in _TIERS[tier]
        return (is_style or problem.rule == "unreadable") and path in (None, problem.place.path)

    def select(verdict: Verdict) -> Report:
        report = present(verdict._replace(listed=list(filter(wanted, verdict.listed)), notices=[]))
        return report._replace(coverage=side.scope.show(path)) if path else report

    return gate.with_verdict(question._replace(after=side), select)


def sections_at(workspace: Workspace, report: Report) -> list[str]:
    """For each finding, the id of the section that it is in."""
    ids = []
    for finding in report.findings:
        path = paths.join(report.root, finding.path) or ""
        sections = workspace.doc(path).sections if workspace.scope.has_outline(path) else ()
        lines = Lines(workspace.text(path))
        above = [each.id for each in sections if lines.position(each.start)[0] <= finding.line]
        ids.append(above[-1] if above else "")
    return ids
