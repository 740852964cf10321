"""Audits of part of the workspace: one file, or style alone."""

from mnemo.core.config.schema import Style
from mnemo.core.engine.gate import Gate
from mnemo.core.engine.judge import Judged, Verdict
from mnemo.core.engine.present import present
from mnemo.core.engine.sides import side_with
from mnemo.core.index.scope import Role
from mnemo.core.model import catalog, paths
from mnemo.core.model.errors import MnemoError
from mnemo.core.model.findings import Report
from mnemo.core.model.text import nfc
from mnemo.core.snapshot.tree import Snapshot
from mnemo.formats import doc_format

_TIERS = {"t3": ("reject", "warn"), "t4": ("info",), "all": ("reject", "warn", "info")}


def validate_file(gate: Gate, written: str) -> Report:
    """A Markdown file that is not a workspace doc is checked as if it were one."""
    question = gate.uncommitted()
    side, path = question.after, _path(question.after.snapshot, gate.start, written)
    inputs = side.config.inputs
    if not side.scope.roles(path):
        if not doc_format(path):
            raise MnemoError(
                f"no rule reads {written}", "add it to `workspace.docs` or `code_refs.paths`"
            )
        widened = inputs._replace(docs=(*(inputs.docs or ()), path), exclude=())
        side = side_with(
            gate.loader,
            side.snapshot,
            side.config._replace(inputs=widened, source=b"", is_own=False),
        )

    def select(verdict: Verdict) -> Report:
        listed = [each for each in verdict.listed if each.problem.place.path == path]
        report = present(verdict._replace(listed=listed, notices=[]), gate.notices)
        return report._replace(coverage=side.scope.show(path))

    return gate.with_verdict(question._replace(after=side), select)


def style_check(gate: Gate, doc: str | None = None, tier: str = "all") -> Report:
    """Without a `[style]` table, the defaults apply."""
    question = gate.uncommitted()
    config, snapshot = question.after.config, question.after.snapshot
    inputs = config.inputs._replace(style=config.inputs.style or Style())
    side = side_with(gate.loader, snapshot, config._replace(inputs=inputs))
    path = doc and _path(snapshot, inputs.root, doc)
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


def _path(snapshot: Snapshot, folder: str, written: str) -> str:
    path = paths.join(folder, nfc(written).replace("\\", "/")) if written[:1] != "/" else None
    found = snapshot.resolve(path) if path else None
    if found is None:
        raise MnemoError(f"{written} is not a file of this workspace")
    return found.path
