"""Waiving the dangling references that `[[orphan_ledger]]` lists, and reporting unused rows."""

from collections import defaultdict

from mnemo.core.config.schema import Config
from mnemo.core.index.names import UNREADABLE
from mnemo.core.index.workspace import Workspace
from mnemo.core.model.findings import Problem
from mnemo.features.links.settings import OrphanKind, OrphanLedger, WaivedOrphan

# The fields of a record that a waiver of each kind covers.
_RECORD_FIELDS = {
    OrphanKind.IN_STORE_ENTRY: ("impact_refs",),
    OrphanKind.IN_STORE_SECTION: ("impact_scope", "parent_section", "section_ref"),
}
_CITATION_RULES = ("citation-missing", "citation-unbound", "citation-superseded")
_INVENTORY_RULES = ("inventory-missing", "inventory-deprecated")
_DANGLING_RULES = ("orphan-ref", "broken-link", "broken-anchor")
_FILE_DOES_NOT_CITE_SECTION = "implementation-unbacked"


def carry(workspace: Workspace, config: Config, problems: list[Problem]) -> list[Problem]:
    """Return the problems, marking as waived those that the user lists in `[[orphan_ledger]]`.

    Each row of that table excuses one dangling reference. A row that matches no problem is added as
    a `stale-waiver` problem.
    """
    waivers = config.policy(OrphanLedger).rows
    waivers_by_target = defaultdict(list)
    for waiver in waivers:
        waivers_by_target[waiver.to].append(waiver)

    result = []
    used: set[WaivedOrphan] = set()
    for problem in problems:
        matching = [
            waiver
            for waiver in waivers_by_target[_reference_target(problem)]
            if _waives(waiver, problem)
        ]
        used.update(matching)
        result.append(problem._replace(waived=True) if matching else problem)

    # A configuration that is not this tree's own need not match its problems.
    if config.is_own:
        for number, waiver in enumerate(waivers, 1):
            if waiver not in used and _are_its_files_readable(workspace, waiver):
                result.append(_unused_waiver_problem(workspace, config, waiver, number))
    return result


def _reference_target(problem: Problem) -> str:
    """Return what a problem's reference points to, as the `to` of an `[[orphan_ledger]]` waiver."""
    if problem.rule == _FILE_DOES_NOT_CITE_SECTION:
        # Here a section lists a source file that does not cite it, and `to` is that section.
        return problem.origin
    return problem.subject.removeprefix("§")


def _waives(waiver: WaivedOrphan, problem: Problem) -> bool:
    """Return whether an `[[orphan_ledger]]` waiver covers the rule and the place of a problem.

    The place is a store's record, a source file, or a section of a doc. The caller has already
    matched the reference's target.
    """
    if waiver.kind in _RECORD_FIELDS:
        # An entry's key may go on after its id: `Round 5 — a title`.
        is_in_record = problem.origin == waiver.origin or problem.origin.startswith(
            waiver.origin + " "
        )
        return problem.kind in _RECORD_FIELDS[waiver.kind] and is_in_record
    if waiver.kind == OrphanKind.INVENTORY_IN_CODE:
        return problem.rule in _INVENTORY_RULES and problem.place.path == waiver.doc
    if waiver.kind == OrphanKind.IN_CODE:
        if problem.rule == _FILE_DOES_NOT_CITE_SECTION:
            # A section names a source file as its implementation, but the file does not cite it.
            # The problem's place is the section, so the file is in `target`.
            return problem.target == waiver.doc
        return problem.rule in _CITATION_RULES and problem.place.path == waiver.doc
    # `origin` is a section's id. A waiver for `auth` or `token` covers a reference in `auth/token`.
    is_under_that_section = f"/{waiver.origin}/" in f"/{problem.origin}/"
    is_in_that_doc = problem.place.path == waiver.doc
    return problem.rule in _DANGLING_RULES and is_in_that_doc and is_under_that_section


def _are_its_files_readable(workspace: Workspace, waiver: WaivedOrphan) -> bool:
    """Return whether the files that may hold a waiver's reference or its target are all readable.

    If one is not, a waiver that matched no problem may still be needed.
    """
    default_doc = workspace.inputs.files.default_doc or ""
    files = (waiver.doc, default_doc, *workspace.scope.record_stores)
    return not any(workspace.is_defined(UNREADABLE, path) for path in files)


def _unused_waiver_problem(
    workspace: Workspace, config: Config, row: WaivedOrphan, number: int
) -> Problem:
    """Return the problem for an `[[orphan_ledger]]` row that waives nothing.

    `number` counts the rows from 1, and the problem points at that row's header.
    """
    doc = workspace.show(row.doc) if row.doc else ""
    where = " ".join(word for word in (doc, row.origin) if word)
    return Problem(
        "stale-waiver",
        config.place(*["[[orphan_ledger]]"] * number),
        f"{where} -> {row.to}",
        f"this row carries a reference from {where} to `{row.to}`, but none dangles",
        "delete the row, or correct its `doc`, `from` and `to`",
    )
