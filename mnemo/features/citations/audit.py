"""The working tree's code citations alone."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from mnemo.core.config.schema import Config
from mnemo.core.engine.gate import Gate
from mnemo.core.engine.present import present
from mnemo.core.engine.question import Judged, Question, Verdict
from mnemo.core.index.contents import shared_contents
from mnemo.core.index.workspace import Workspace
from mnemo.core.model import catalog
from mnemo.core.model.findings import Place, Problem, Report, Severity
from mnemo.core.model.refs import DECISION, SECTION
from mnemo.core.model.roles import Role
from mnemo.core.model.text import nfc
from mnemo.core.refs.graph import outbound
from mnemo.features.citations.settings import RULE_GROUPS, CodeRefs
from mnemo.features.decisions.naming import number_in


class CodeAudit(NamedTuple):
    report: Report
    entry_count: int
    section_count: int
    paths: list[str]
    severities: dict[str, Severity]


def audit_code(
    gate: Gate, overrides: Mapping[str, Severity], cited: str | None
) -> CodeAudit | None:
    """None without `[code_refs]`. With `cited`, the citations of that id take the faults' place."""
    side = gate.side(gate.working_tree())
    code = side.config.inputs.get(CodeRefs)
    if code is None:
        return None
    config = _overridden(side.config, overrides)

    def summarise(verdict: Verdict) -> CodeAudit:
        workspace = verdict.state.workspace
        listed = [judged for judged in verdict.listed if _concerns_code(workspace, judged.problem)]
        if cited is not None:
            listed = [Judged(each, "info", verdict.change) for each in _mentions(workspace, cited)]
        docs = (path for path in workspace.snapshot.walk() if Role.LINKS in workspace.roles(path))
        entries = sum(len(workspace.doc(path).entries) for path in docs)
        stored_sections = 0
        for contents in shared_contents(workspace):
            entries += len(list(contents.entry_keys()))
            stored_sections += len(list(contents.citable_ids()))
        default = workspace.doc(workspace.inputs.files.default_doc or "").sections
        return CodeAudit(
            present(verdict._replace(listed=listed), gate.notices),
            entries,
            stored_sections or len(default),
            list(config.written_at(CodeRefs.paths.key)),
            {group: config.rule_groups.get(group, "reject") for group in RULE_GROUPS},
        )

    return gate.with_verdict(Question(side._replace(config=config), everything=True), summarise)


def _mentions(workspace: Workspace, cited: str) -> Iterator[Problem]:
    """Each comment that cites an entry, a decision or a section."""
    name = nfc(cited).removeprefix("§")
    for path in workspace.files_with(Role.CODE):
        for _, ref, to in outbound(workspace, path):
            wanted = number_in(workspace, name) if ref.kind == DECISION else name
            if wanted in (ref.text, *(target.name for target in to.found if ref.kind == SECTION)):
                place = Place(path, ref.start, ref.end)
                yield Problem("citation-superseded", place, cited, f"this cites {cited}")


def _overridden(config: Config, overrides: Mapping[str, Severity]) -> Config:
    """A flag wins over the file, even over its `[rules]`."""
    rules = {
        r: level for r, level in config.rules.items() if catalog.rule(r).group not in overrides
    }
    return config._replace(rules=rules, rule_groups={**config.rule_groups, **overrides})


def _concerns_code(workspace: Workspace, problem: Problem) -> bool:
    if problem.rule == "missing-input":
        return problem.kind != "docs"
    if problem.rule == "unreadable":
        return not workspace.roles(problem.place.path).isdisjoint(
            (Role.CODE, Role.STORE, Role.BINDINGS)
        )
    return catalog.rule(problem.rule).group in RULE_GROUPS
