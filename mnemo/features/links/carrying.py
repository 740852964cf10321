"""The dangling references that `[[orphan_ledger]]` carries, and its rows that carry none."""

from collections import defaultdict

from mnemo.core.config.schema import Config
from mnemo.core.index.names import UNREADABLE
from mnemo.core.index.workspace import Workspace
from mnemo.core.model.findings import Problem
from mnemo.features.links.settings import OrphanKind, OrphanLedger, WaivedOrphan

# The fields of a record that a row of each kind speaks of.
_RECORD_FIELDS = {
    OrphanKind.IN_STORE_ENTRY: ("impact_refs",),
    OrphanKind.IN_STORE_SECTION: ("impact_scope", "parent_section", "section_ref"),
}
_CITATION_RULES = ("citation-missing", "citation-unbound", "citation-superseded")
_DANGLING_RULES = ("orphan-ref", "broken-link", "broken-anchor")
_UNBACKED = "implementation-unbacked"


def carry(workspace: Workspace, config: Config, problems: list[Problem]) -> list[Problem]:
    """Give the problems with those waived that a row carries, and one more for each idle row."""
    rows = config.policy(OrphanLedger).rows
    rows_by_target = defaultdict(list)
    for row in rows:
        rows_by_target[row.to].append(row)

    result = []
    used: set[WaivedOrphan] = set()
    for problem in problems:
        carriers = [row for row in rows_by_target[_target(problem)] if _carries(row, problem)]
        used.update(carriers)
        result.append(problem._replace(waived=True) if carriers else problem)

    if config.is_own:
        for number, row in enumerate(rows, 1):
            if row not in used and _can_be_judged(workspace, row):
                result.append(_idle_row(workspace, config, row, number))
    return result


def _target(problem: Problem) -> str:
    """Give what a row's `to` must say to carry the problem."""
    if problem.rule == _UNBACKED:
        return problem.origin
    return problem.subject.removeprefix("§")


def _carries(row: WaivedOrphan, problem: Problem) -> bool:
    """Tell whether the problem stands where the row says. Their targets are the same already."""
    if row.kind in _RECORD_FIELDS:
        # An entry's key may go on after its id: `Round 5 — a title`.
        is_that_record = problem.origin == row.origin or problem.origin.startswith(row.origin + " ")
        return problem.kind in _RECORD_FIELDS[row.kind] and is_that_record
    if row.kind == OrphanKind.IN_CODE:
        if problem.rule == _UNBACKED:
            return problem.target == row.doc
        return problem.rule in _CITATION_RULES and problem.place.path == row.doc
    # `from` is the citing section or one above it, in full or by its last segment.
    is_under_that_section = f"/{row.origin}/" in f"/{problem.origin}/"
    is_in_that_doc = problem.place.path == row.doc
    return problem.rule in _DANGLING_RULES and is_in_that_doc and is_under_that_section


def _can_be_judged(workspace: Workspace, row: WaivedOrphan) -> bool:
    """Tell whether every file can be read that could hold the row's reference or its target."""
    default_doc = workspace.inputs.files.default_doc or ""
    files = (row.doc, default_doc, *workspace.scope.record_stores)
    return not any(workspace.is_defined(UNREADABLE, path) for path in files)


def _idle_row(workspace: Workspace, config: Config, row: WaivedOrphan, number: int) -> Problem:
    doc = workspace.show(row.doc) if row.doc else ""
    where = " ".join(word for word in (doc, row.origin) if word)
    return Problem(
        "stale-waiver",
        config.place(*["[[orphan_ledger]]"] * number),
        f"{where} -> {row.to}",
        f"this row carries a reference from {where} to `{row.to}`, but none dangles",
        "delete the row, or correct its `doc`, `from` and `to`",
    )
