"""What a decision's file defines: its number, its standing and, once accepted, its frozen text."""

from collections.abc import Iterator
from typing import NamedTuple

from mnemo.core.index.frozen import Located
from mnemo.core.index.workspace import Definition, Kind, Workspace
from mnemo.core.model.facts import Ledger, Status
from mnemo.core.model.roles import Role
from mnemo.features.decisions.scope import decision_number
from mnemo.prose.ledger import FROZEN_DECISION
from mnemo.prose.readers import FROZEN_TEXT
from mnemo.prose.references import decision_id
from mnemo.prose.status_words import was_accepted


class Decision(NamedTuple):
    state: str
    phrase: str
    successors: tuple[str, ...]
    links: tuple[str, ...]

    @classmethod
    def of(cls, status: Status) -> "Decision":
        return cls(status.state, status.phrase, status.successors, status.links)


DECISIONS = Kind("decision", Decision)


def decision_names(workspace: Workspace, path: str) -> Iterator[Definition]:
    if Role.DECISION not in workspace.roles(path):
        return
    if status := workspace.doc(path).status:
        yield DECISIONS, decision_id(decision_number(workspace.scope, path)), Decision.of(status)


def frozen_record(workspace: Workspace, path: str, *, committed: bool) -> Iterator[Located]:
    """Give a decision's whole text as one entry, where `decisions.freeze` is set."""
    scope = workspace.scope
    if Role.DECISION not in workspace.roles(path) or not scope.doc_options(path).ledger.decision:
        return
    if committed and not was_accepted(workspace.doc(path).status):
        return
    name = f"{scope.code_syntax.decision_prefix}-{decision_number(scope, path)}"
    for entry in (workspace.facts(FROZEN_TEXT, path) or Ledger()).entries:
        if entry.kind == FROZEN_DECISION:
            yield Located(path, entry._replace(id=name))
