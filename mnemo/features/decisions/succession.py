"""What replaced a decision or a section."""

from mnemo.core.index.workspace import Holder, Workspace
from mnemo.core.model.facts import ACTIVE
from mnemo.core.model.roles import Role
from mnemo.features.decisions.names import DECISIONS, Decision
from mnemo.features.decisions.scope import decision_number
from mnemo.features.links.locating import locate
from mnemo.prose.references import decision_id


def retired(workspace: Workspace, number: str) -> list[Holder[Decision]]:
    """The decisions with this number, if none of them is still in force."""
    holders = workspace.holders(DECISIONS, number)
    return holders if all(decision.state != ACTIVE for _, decision in holders) else []


def successors(workspace: Workspace, path: str, decision: Decision) -> list[str]:
    """The numbers of the successors that exist."""
    numbers = list(decision.successors)
    for link in decision.links:
        for destination in locate(workspace, path, link).targets:
            if Role.DECISION in workspace.scope.roles(destination.path):
                numbers.append(decision_id(decision_number(workspace.scope, destination.path)))
    own = decision_id(decision_number(workspace.scope, path))
    return [
        number
        for number in dict.fromkeys(numbers)
        if workspace.holders(DECISIONS, number) and (number != own or decision.links)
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
