"""What `query`, `graph`, the report and the editor say of decisions and of series."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping

from mnemo.core.index.workspace import Workspace
from mnemo.core.lookup import Choice, Citable, Completion, Finder, Lookup, Meaning, Node, Renamer
from mnemo.core.model.findings import Place
from mnemo.core.model.refs import DECISION, POINT, Target
from mnemo.core.model.roles import Role
from mnemo.core.model.text import nfc
from mnemo.core.refs.graph import outbound
from mnemo.features.decisions.decision_series import DecisionSeries
from mnemo.features.decisions.naming import decision_name
from mnemo.features.decisions.points.references import point_name
from mnemo.features.decisions.querying import find_decision, find_member, title_of
from mnemo.features.decisions.scope import decision_key, decision_number
from mnemo.features.decisions.standing import IdStatus
from mnemo.prose.references import decision_id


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
        """Yield every decision, with the source files that cite it."""
        citers = defaultdict(list)
        for path in workspace.files_with(Role.CODE):
            for edge in outbound(workspace, path, DECISION):
                for target in edge.to.found:
                    citers[target.path].append(nfc(workspace.show(path)))
        for path in workspace.files_with(Role.DECISION):
            yield _citable(workspace, path, citers[path])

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


def _citable(workspace: Workspace, path: str, citers: list[str]) -> Citable:
    """Return the report's row for the decision in a file."""
    name = decision_name(workspace, decision_id(decision_number(workspace.scope, path)))
    status = workspace.doc(path).status
    phrase = status.phrase if status else ""
    successor_names = []
    if status:
        own_number = decision_key(workspace.scope, path)
        for number in DecisionSeries(workspace).successors(own_number, path, IdStatus.of(status)):
            successor_names.append(decision_name(workspace, number))
    title = title_of(workspace, path)
    return Citable(path, name, title, phrase or "no status", successor_names, cited_by=citers)


def _decision_choices(workspace: Workspace, prefix: str) -> Iterator[Choice]:
    """Yield a citation such as `ADR-0007` for each decision record."""
    for path in workspace.files_with(Role.DECISION):
        yield Choice(f"{prefix}-{decision_number(workspace.scope, path)}", Place(path))
