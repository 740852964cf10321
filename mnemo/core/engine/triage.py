"""Applying a configuration to problems: what is on, and what is carried on purpose."""

import time
from collections.abc import Iterator
from typing import NamedTuple

from mnemo.core.config.schema import CarriedOrphan, Config
from mnemo.core.engine.state import State
from mnemo.core.index import names
from mnemo.core.index.scope import Role
from mnemo.core.index.workspace import Workspace
from mnemo.core.model.findings import NOTICE, Problem
from mnemo.core.model.refs import ENTRY, SECTION
from mnemo.core.rules import CONFIG_RULES

_STORE_FIELDS = {
    "atomic_entry_ref": ("impact_refs",),
    "atomic_section_ref": ("impact_scope", "parent_section", "section_ref"),
}
_CITATION_RULES = ("citation-missing", "citation-unbound", "citation-superseded")


class Triaged(NamedTuple):
    open: list[Problem]
    waived: int


def citable_kinds(sides: list[tuple[Workspace, Config]]) -> frozenset[str]:
    """What comments are taken to cite. `// Round 2 decimals` is harmless without rounds."""
    kinds = set()
    for workspace, config in sides:
        ledgers = workspace.holders(names.LEDGERS, "")
        if config.prefix_is_explicit or ledgers:
            kinds.add(ENTRY)
        if workspace.scope.has_store or workspace.inputs.default_doc:
            kinds.add(SECTION)
    return frozenset(kinds)


def triage(state: State, config: Config, citable: frozenset[str]) -> Triaged:
    workspace = state.workspace
    dormant, today = {ENTRY, SECTION} - citable, time.strftime("%Y-%m-%d")
    problems = [
        problem
        for problem in state.all_problems()
        if not (problem.role == Role.CODE and problem.kind in dormant and not problem.target)
        and problem.due < today
    ]
    used: set[CarriedOrphan] = set()
    if config.orphans:
        problems = list(_carry(problems, config, used))
    if config.is_own:
        problems += (problem for rule in CONFIG_RULES for problem in rule(workspace, config))
        problems += _stale_rows(workspace, config, used)
    problems = [p for p in problems if p.rule == NOTICE or config.severity(p.rule) != "off"]
    return Triaged([p for p in problems if not p.waived], sum(p.waived for p in problems))


def _carry(problems: list[Problem], config: Config, used: set[CarriedOrphan]) -> Iterator[Problem]:
    by_target: dict[str, list[CarriedOrphan]] = {}
    for row in config.orphans:
        by_target.setdefault(row.to, []).append(row)
    for problem in problems:
        unbacked = problem.rule == "implementation-unbacked"
        name = problem.origin if unbacked else problem.subject.removeprefix("§")
        rows = [row for row in by_target.get(name, ()) if _carries(row, problem)]
        used.update(rows)
        yield problem._replace(waived=True) if rows else problem


def _carries(row: CarriedOrphan, problem: Problem) -> bool:
    if row.kind in _STORE_FIELDS:
        from_record = problem.origin == row.origin or problem.origin.startswith(row.origin + " ")
        return problem.kind in _STORE_FIELDS[row.kind] and from_record
    if row.kind == "code_citation":
        if problem.rule == "implementation-unbacked":
            return problem.target == row.doc
        return problem.rule in _CITATION_RULES and problem.place.path == row.doc
    # `from` is the citing section or one above it, in full or by its last segment.
    from_section = f"/{row.origin}/" in f"/{problem.origin}/"
    dangling = problem.rule in ("orphan-ref", "broken-link", "broken-anchor")
    return dangling and problem.place.path == row.doc and from_section


def _stale_rows(
    workspace: Workspace, config: Config, used: set[CarriedOrphan]
) -> Iterator[Problem]:
    for index, row in enumerate(config.orphans):
        searched = (row.doc, workspace.inputs.store, workspace.inputs.default_doc or "")
        if row in used or any(workspace.is_defined(names.UNREADABLE, path) for path in searched):
            continue
        where = " ".join(filter(None, (row.doc and workspace.show(row.doc), row.origin)))
        yield Problem(
            "stale-waiver",
            config.place(*["[[orphan_ledger]]"] * (index + 1)),
            f"{where} -> {row.to}",
            f"this row carries a reference from {where} to `{row.to}`, but none dangles",
            "delete the row, or correct its `doc`, `from` and `to`",
        )
