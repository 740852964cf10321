"""What replaced a decision or a section."""

from mnemo.core.index import names
from mnemo.core.index.names import CitedSection, Decision
from mnemo.core.index.scope import Role
from mnemo.core.index.workspace import Holder, Workspace
from mnemo.core.model.facts import ACTIVE
from mnemo.features.links.locating import locate
from mnemo.features.sections.ids import search_order, sections_in
from mnemo.prose.references import decision_id


def retired(workspace: Workspace, number: str) -> list[Holder[Decision]]:
    """The decisions with this number, if none of them is still in force."""
    holders = workspace.holders(names.DECISIONS, number)
    return holders if all(decision.state != ACTIVE for _, decision in holders) else []


def successors(workspace: Workspace, path: str, decision: Decision) -> list[str]:
    """The numbers of the successors that exist."""
    numbers = list(decision.successors)
    for link in decision.links:
        for destination in locate(workspace, path, link).targets:
            if Role.DECISION in workspace.scope.roles(destination.path):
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


def replacements(workspace: Workspace, source: str, target: CitedSection) -> list[CitedSection]:
    """The sections that replaced `target`, directly or in turn."""
    chain = [target]
    for current in chain:
        for name in current.successors:
            order = (current.path, *search_order(workspace, source))
            found = next(filter(None, (sections_in(workspace, doc, name) for doc in order)), ())
            chain += (later for later in found[:1] if later not in chain)
    return chain[1:]
