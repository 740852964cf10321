"""Decision records: references to them in docs, and their successors."""

from collections.abc import Iterator

from mnemo.extract.facts import DECISION, SUPERSEDED, Reference
from mnemo.index import names
from mnemo.index.decisions import is_foreign, successors
from mnemo.index.links import resolve_link
from mnemo.index.names import Decision
from mnemo.index.registry import each_file
from mnemo.index.scope import Role
from mnemo.index.workspace import Workspace
from mnemo.model.findings import Place, Problem


def is_missing(workspace: Workspace, reference: Reference) -> bool:
    return reference.kind == DECISION and not workspace.is_defined(names.DECISIONS, reference.id)


def missing_decision(workspace: Workspace, rule: str, path: str, reference: Reference) -> Problem:
    name = f"{workspace.scope.code_syntax.decision_prefix}-{reference.id}"
    folders = workspace.inputs.decisions.paths if workspace.inputs.decisions else ()
    return Problem(
        rule,
        Place(path, reference.start, reference.end),
        name,
        f"there is no {name} in {', '.join(map(workspace.show, folders))}",
        "cite a decision that exists, or `git add` the new one",
        kind=DECISION,
    )


@each_file(Role.CITES_DECISIONS)
def orphan_decision(workspace: Workspace, path: str) -> Iterator[Problem]:
    if Role.CODE not in workspace.roles(path):
        doc = workspace.doc(path)
        for reference in doc.references:
            if is_missing(workspace, reference) and not is_foreign(workspace, path, reference):
                origin = (
                    doc.sections[reference.group].id
                    if doc.sections and reference.group >= 0
                    else ""
                )
                yield missing_decision(workspace, "orphan-ref", path, reference)._replace(
                    origin=origin
                )


@each_file(Role.DECISION)
def decision_successor(workspace: Workspace, path: str) -> Iterator[Problem]:
    status = workspace.doc(path).status
    if status is None or status.state != SUPERSEDED:
        return
    # A successor may also be another doc, or live outside the repository.
    linked = (resolve_link(workspace, path, link) for link in status.links if "://" not in link)
    if any("://" in link for link in status.links) or any(to is None or to.kind for to in linked):
        return
    if not successors(workspace, path, Decision.of(status)):
        prefix = workspace.scope.code_syntax.decision_prefix
        name = f"{prefix}-{workspace.scope.decision_number(path)}"
        named = status.links or [f"{prefix}-{number}" for number in status.successors]
        yield Problem(
            "supersede-missing-ref",
            Place(path, status.start, status.end),
            name,
            f"{name} is superseded, but "
            + (f"`{named[0]}` is not another decision" if named else "names no successor"),
            f"write `Superseded by {prefix}-NUMBER`, or `Retired` if nothing replaces it",
        )
