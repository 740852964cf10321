"""Resolving decision numbers and their successors."""

import re

from mnemo.extract.facts import ACTIVE, Reference
from mnemo.extract.scanners.references import decision_id
from mnemo.index import names
from mnemo.index.links import resolve_link
from mnemo.index.names import Decision
from mnemo.index.scope import Role
from mnemo.index.workspace import Holder, Workspace
from mnemo.model import paths

DECISION_FOLDER = re.compile(
    r"(?i)[._]?(?:[a-z]+[-_])?(?:adrs?|decisions?(?:[-_](?:records?|log))?)"
)


def is_date(number: str) -> bool:
    """Log4brains names a record by its day, `20240131-title.md`, and days may repeat."""
    return bool(re.fullmatch(r"(?:19|20)[0-9]{2}(?:0[1-9]|1[0-2])[0-3][0-9]", number))


def decision_name(workspace: Workspace, number: str) -> str:
    """`ADR-0007`, padded as the decision's own file is."""
    holders = workspace.holders(names.DECISIONS, number)
    written = workspace.scope.decision_number(holders[0].path) if holders else number
    return f"{workspace.scope.code_syntax.decision_prefix}-{written}"


def is_foreign(workspace: Workspace, source: str, reference: Reference) -> bool:
    """Whether a doc's reference is to a series of decisions that `decisions.paths` leaves out."""
    scope = workspace.scope
    if reference.binding == "link":
        to = resolve_link(workspace, source, reference.qualifier)
        if to is None or (to.kind and decision_id(scope.decision_number(to.path)) == reference.id):
            return True
    in_a_series = scope.decision_number(source) and DECISION_FOLDER.fullmatch(
        paths.name(paths.parent(source))
    )
    return bool(in_a_series) and Role.DECISION not in scope.roles(source)


def retired(workspace: Workspace, number: str) -> list[Holder[Decision]]:
    """The decisions with this number, if none of them is still in force."""
    holders = workspace.holders(names.DECISIONS, number)
    return holders if all(decision.state != ACTIVE for _, decision in holders) else []


def successors(workspace: Workspace, path: str, decision: Decision) -> list[str]:
    """The numbers of the successors that exist."""
    numbers = list(decision.successors)
    for link in decision.links:
        destination = resolve_link(workspace, path, link)
        if destination and Role.DECISION in workspace.scope.roles(destination.path):
            numbers.append(decision_id(workspace.scope.decision_number(destination.path)))
    own = decision_id(workspace.scope.decision_number(path))
    return [
        number
        for number in dict.fromkeys(numbers)
        if workspace.holders(names.DECISIONS, number) and (number != own or decision.links)
    ]


def succession(workspace: Workspace, number: str) -> list[str]:
    """Every decision that replaced this one, directly or in turn, nearest first."""
    chain = [number]
    for current in chain:
        for path, decision in retired(workspace, current):
            chain += (
                later for later in successors(workspace, path, decision) if later not in chain
            )
    return chain[1:]
