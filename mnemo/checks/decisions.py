"""The successors of superseded decisions."""

from collections.abc import Iterator

from mnemo.extract.facts import SUPERSEDED
from mnemo.index.names import Decision
from mnemo.index.registry import each_file
from mnemo.index.scope import Role
from mnemo.index.workspace import Workspace
from mnemo.model.findings import Place, Problem
from mnemo.refs.locating import locate
from mnemo.refs.succession import successors


@each_file(Role.DECISION)
def decision_successor(workspace: Workspace, path: str) -> Iterator[Problem]:
    status = workspace.doc(path).status
    if status is None or status.state != SUPERSEDED:
        return
    # A successor may also be another doc, or live outside the repository.
    if any("://" in link or not locate(workspace, path, link).dangles for link in status.links):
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
