"""`DecisionSeries.successors` and `DecisionSeries.succession`, as functions of a workspace."""

from mnemo.core.index.workspace import Workspace
from mnemo.features.decisions.decision_series import DecisionSeries
from mnemo.features.decisions.scope import decision_key
from mnemo.features.decisions.standing import Standing


def successors(workspace: Workspace, path: str, standing: Standing) -> list[str]:
    """Give the numbers of the existing decisions that directly replace the one at `path`."""
    number = decision_key(workspace.scope, path)
    return DecisionSeries(workspace).successors(number, path, standing)


def succession(workspace: Workspace, number: str) -> list[str]:
    """Give every decision that replaced this one, directly or in turn, nearest first."""
    return DecisionSeries(workspace).succession(number)
