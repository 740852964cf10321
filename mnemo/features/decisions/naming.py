"""How decisions are named."""

import re

from mnemo.core.index.workspace import Workspace
from mnemo.features.decisions.names import DECISIONS
from mnemo.features.decisions.scope import decision_number
from mnemo.prose.references import decision_id

DECISION_FOLDER = re.compile(
    r"(?i)[._]?(?:[a-z]+[-_])?(?:adrs?|decisions?(?:[-_](?:records?|log))?)"
)


def is_date(number: str) -> bool:
    """Log4brains names a record by its day, `20240131-title.md`, and days may repeat."""
    return bool(re.fullmatch(r"(?:19|20)[0-9]{2}(?:0[1-9]|1[0-2])[0-3][0-9]", number))


def decision_name(workspace: Workspace, number: str) -> str:
    """`ADR-0007`, padded as the decision's own file is."""
    holders = workspace.holders(DECISIONS, number)
    written = decision_number(workspace.scope, holders[0].path) if holders else number
    return f"{workspace.scope.code_syntax.decision_prefix}-{written}"


def number_in(workspace: Workspace, name: str) -> str:
    """The id in a name such as `ADR 007`, or empty if it is no decision's name."""
    prefix = workspace.scope.code_syntax.decision_prefix
    number = re.fullmatch(rf"{re.escape(prefix)}[ -]*([0-9]+[a-z]?)", name) if prefix else None
    return decision_id(number[1]) if number else ""
