"""The working tree's code citations alone."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from mnemo.core.config.schema import Config
from mnemo.core.config.severities import Overrides
from mnemo.core.engine.gate import Gate
from mnemo.core.engine.present import present
from mnemo.core.engine.question import Judged, Question, Verdict
from mnemo.core.index.contents import record_store_contents
from mnemo.core.index.names import INVENTORY_IDS
from mnemo.core.index.workspace import Workspace
from mnemo.core.model import catalog
from mnemo.core.model.findings import Place, Problem, Report, Severity
from mnemo.core.model.refs import DECISION, SECTION, Ref, Resolution
from mnemo.core.model.roles import Role
from mnemo.core.model.text import nfc
from mnemo.core.refs.graph import outbound
from mnemo.features.citations.settings import RULE_GROUPS, CodeRefs
from mnemo.features.decisions.naming import number_in


class CodeAudit(NamedTuple):
    report: Report
    # How many entries, sections and ids of the inventory there are for a comment to cite.
    entry_count: int
    section_count: int
    inventory_count: int
    # The paths that were scanned, as the configuration writes them.
    paths: list[str]
    # By group of rules.
    severities: dict[str, Severity]


def audit_code(
    gate: Gate, overrides: Mapping[str, Severity], cited: str | None
) -> CodeAudit | None:
    """Return the working tree's findings about code citations, or None without `[code_refs]`.

    `overrides` gives groups of rules another severity. With the id `cited`, the report lists the
    citations of that id instead of the faults.
    """
    configured = gate.with_its_config(gate.working_tree())
    if configured.config.inputs.get(CodeRefs) is None:
        return None
    config = _with_severities(configured.config, overrides)

    def summarise(verdict: Verdict) -> CodeAudit:
        workspace = verdict.state.workspace
        if cited is None:
            listed = [item for item in verdict.listed if _concerns_code(workspace, item.problem)]
        else:
            citations = _citations_of(workspace, cited)
            listed = [Judged(citation, "info", verdict.change) for citation in citations]
        return CodeAudit(
            report=present(verdict._replace(listed=listed), gate.notices),
            entry_count=_count_entries(workspace),
            section_count=_count_sections(workspace),
            inventory_count=_count_inventory(workspace),
            paths=list(config.written_at(CodeRefs.paths.key)),
            severities={group: config.rule_groups.get(group, "reject") for group in RULE_GROUPS},
        )

    return gate.with_verdict(
        Question(configured._replace(config=config), everything=True), summarise
    )


def _count_entries(workspace: Workspace) -> int:
    """Return how many changelog entries a comment could cite, in docs and in record stores."""
    count = 0
    for path in workspace.snapshot.walk():
        if Role.LINKS in workspace.roles(path):
            count += len(workspace.doc(path).entries)
    for contents in record_store_contents(workspace):
        count += len(list(contents.entry_keys()))
    return count


def _count_sections(workspace: Workspace) -> int:
    """Return how many sections a comment could cite, for the JSON's `valid_section_count`.

    Those are the sections of the record stores or, if they have none, of the `default_doc`.
    """
    count = 0
    for contents in record_store_contents(workspace):
        count += len(list(contents.citable_ids()))
    if count:
        return count
    return len(workspace.doc(workspace.inputs.files.default_doc or "").sections)


def _count_inventory(workspace: Workspace) -> int:
    count = 0
    for path in workspace.scope.record_stores:
        for definer in workspace.scope.definers:
            count += sum(kind is INVENTORY_IDS for kind, _, _ in definer(workspace, path))
    return count


def _citations_of(workspace: Workspace, cited: str) -> Iterator[Problem]:
    """Yield a problem for each comment that cites the entry, decision or section `cited`.

    This is the listing of `--filter-id`, and reports no fault. It borrows the rule
    `citation-superseded`, which Rust Mnemosyne's JSON calls `decay`.
    """
    wanted = nfc(cited).removeprefix("§")
    for path in workspace.files_with(Role.CODE):
        for _, ref, resolution in outbound(workspace, path):
            if _is_citation_of(workspace, ref, resolution, wanted):
                place = Place(path, ref.start, ref.end)
                yield Problem("citation-superseded", place, cited, f"this cites {cited}")


def _is_citation_of(workspace: Workspace, ref: Ref, resolution: Resolution, wanted: str) -> bool:
    """Return whether a reference spells the id `wanted`, or leads to the section that has it."""
    if ref.kind == DECISION:
        return ref.text == number_in(workspace, wanted)
    if ref.text == wanted:
        return True
    return ref.kind == SECTION and any(target.name == wanted for target in resolution.found)


def _with_severities(config: Config, overrides: Mapping[str, Severity]) -> Config:
    """Return the configuration with the severities that command-line flags give groups of rules.

    A flag wins over the file, so what that says of a single rule in such a group is dropped.
    """
    rules = {}
    for rule, severity in config.rules.items():
        if catalog.rule(rule).group not in overrides:
            rules[rule] = severity
    rows = []
    for row in config.policy(Overrides).rows:
        kept = [pair for pair in row.rules if catalog.rule(pair[0]).group not in overrides]
        rows.append(row.replace(rules=tuple(kept)))
    config = config.with_group(Overrides(rows=tuple(rows)))
    return config._replace(rules=rules, rule_groups={**config.rule_groups, **overrides})


def _concerns_code(workspace: Workspace, problem: Problem) -> bool:
    """Return whether a problem is about code citations, or keeps them from being checked."""
    if problem.rule == "missing-input":
        # `kind` is the key that lists the missing path.
        return problem.kind != "docs"
    if problem.rule == "unreadable":
        roles = workspace.roles(problem.place.path)
        return not roles.isdisjoint((Role.CODE, Role.STORE, Role.BINDINGS))
    return catalog.rule(problem.rule).group in RULE_GROUPS
