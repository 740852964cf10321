"""What `query`, `graph`, the report and the editor say of decisions and of series."""

import re
from collections.abc import Iterator, Mapping

from mnemo.core.index.workspace import Workspace
from mnemo.core.lookup import Choice, Citable, Completion, Finder, Lookup, Meaning, Node, Renamer
from mnemo.core.model.findings import Place
from mnemo.core.model.refs import DECISION, POINT, Target
from mnemo.core.model.roles import Role
from mnemo.features.decisions.naming import decision_name
from mnemo.features.decisions.points.references import point_name
from mnemo.features.decisions.querying import find_decision, find_member
from mnemo.features.decisions.scope import decision_number


class DecisionsLookup(Lookup):
    def finders(self) -> Mapping[Meaning, Finder]:
        return {Meaning.DECISION: find_decision, Meaning.SERIES_MEMBER: find_member}

    def spell_id(self, workspace: Workspace, kind: str, text: str) -> str:
        """Give `ADR-0007` for a reference to a decision, which holds only the number `7`."""
        if kind == DECISION:
            return decision_name(workspace, text)
        if kind == POINT:
            return point_name(workspace, text)
        return ""

    def adjust_node(self, workspace: Workspace, path: str, node: Node) -> Node:
        """Mark a file's node in the graph as a decision, if it is one."""
        if Role.DECISION in workspace.roles(path):
            return node._replace(kind="decision")
        return node

    def citables(self, workspace: Workspace) -> Iterator[Citable]:
        # It loads the parsers, which a query or a graph from the cache does not need.
        from mnemo.features.decisions.coverage import citable_ids

        return citable_ids(workspace)

    def completion(self, workspace: Workspace, path: str, before: str) -> Completion | None:
        """Offer every decision after the start of a citation, such as `ADR` or `ADR-00`."""
        prefix = workspace.scope.code_syntax.decision_prefix
        if not prefix:
            return None
        match = re.search(rf"\b{re.escape(prefix)}[ -]?[0-9]*\Z", before)
        if match is None:
            return None
        return Completion(match[0], _decision_choices(workspace, prefix))

    def renamer(self, workspace: Workspace, kind: str, target: Target) -> Renamer | None:
        """Return how the editor renumbers the decision at `target`, or None if it is none."""
        if kind != DECISION:
            return None
        from mnemo.features.decisions.repairs import renumber

        number = decision_number(workspace.scope, target.path)
        return Renamer(number, lambda draft, new: renumber(draft, target.path, new))


def _decision_choices(workspace: Workspace, prefix: str) -> Iterator[Choice]:
    """Yield a citation such as `ADR-0007` for each decision record."""
    for path in workspace.files_with(Role.DECISION):
        yield Choice(f"{prefix}-{decision_number(workspace.scope, path)}", Place(path))
