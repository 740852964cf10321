"""The rules that every series has, that of decisions too.

Each is declared twice, since a finding carries the role of the files that it was found in.
"""

from collections import defaultdict
from collections.abc import Iterator

from mnemo.core.duplicates import duplicate_group
from mnemo.core.index.workspace import Workspace
from mnemo.core.model.facts import SUPERSEDED, Status
from mnemo.core.model.findings import Place, Problem, Severity
from mnemo.core.model.refs import DECISION, LINK, MEMBER
from mnemo.core.model.roles import Role
from mnemo.core.rules import each_file, each_name
from mnemo.features.decisions.decision_series import DecisionSeries
from mnemo.features.decisions.members import MEMBERS, members_of
from mnemo.features.decisions.names import DECISIONS
from mnemo.features.decisions.scope import decision_key, decision_label
from mnemo.features.decisions.series import Series, configured_series
from mnemo.features.decisions.standing import IdStatus
from mnemo.prose.status_words import PARTLY_SUPERSEDED, REFUSED, may_name_successors


@each_name(DECISIONS, Role.DECISION)
def duplicate_decision(workspace: Workspace, key: str) -> Iterator[Problem]:
    """Report the decisions that share the number `key`."""
    return _duplicate_id(DecisionSeries(workspace), key)


@each_name(MEMBERS, Role.SERIES)
def duplicate_member(workspace: Workspace, key: str) -> Iterator[Problem]:
    """Report the places that define the same series id, such as `REQ-7`."""
    return _duplicate_id(configured_series(workspace, key), key)


def _duplicate_id(series: Series, key: str) -> Iterator[Problem]:
    """Report each place that defines an id where another place does too."""
    claims = series.claims(key)
    if len(claims) < 2:
        return
    places_by_scope: defaultdict[str, list[Place]] = defaultdict(list)
    for claim in claims:
        places_by_scope[claim.unique_in].append(claim.place)
    message = series.duplicate_message(claims[-1].label)
    for places in places_by_scope.values():
        # Each place gets a hint of its own, which may name its file.
        for problem in duplicate_group("duplicate-id", places, series.show(key), message, hint=""):
            yield problem._replace(hint=series.duplicate_hint(problem.place.path))


@each_file(Role.DECISION)
def decision_successor(workspace: Workspace, path: str) -> Iterator[Problem]:
    """Report a decision, superseded wholly or in part, that names no successor that exists."""
    status = workspace.doc(path).status
    if status and may_name_successors(status):
        key = decision_key(workspace.scope, path)
        label = decision_label(workspace.scope, path)
        yield from _successor_problems(DecisionSeries(workspace), path, key, label, status)


@each_file(Role.SERIES)
def member_successor(workspace: Workspace, path: str) -> Iterator[Problem]:
    """Report each superseded series id in a file that names no successor that exists."""
    for member in members_of(workspace, path):
        if member.status and may_name_successors(member.status):
            series = configured_series(workspace, member.id)
            key = series.key(member.id)
            yield from _successor_problems(series, path, key, member.id, member.status)


def _successor_problems(
    series: Series, path: str, key: str, label: str, status: Status
) -> Iterator[Problem]:
    """Report a superseded id, shown as `label`, whose status leads to nothing that holds."""
    if status.state == SUPERSEDED:
        state = SUPERSEDED
        hint = (
            f"write `Superseded by {series.id_placeholder()}`, or `Retired` if nothing replaces it"
        )
    elif status.phrase == PARTLY_SUPERSEDED and _names_unchecked_successor(series, path, status):
        state = PARTLY_SUPERSEDED
        hint = f"write `Superseded in part by {series.id_placeholder()}`"
    else:
        return
    successors = series.successors(key, path, IdStatus.of(status))
    at_most: Severity = "reject"
    if not successors and not series.links_to_successor(path, status):
        cause = series.missing_successor_cause(status)
    elif _is_dead_circle(series, key, successors):
        cause = "its successors lead back to it, and none is in force"
    elif successors and all(_is_refused(series, successor) for successor in successors):
        cause, at_most = f"{series.show(successors[0])} was never in force", "warn"
        hint = "name the record that does replace it, or restore its status"
    else:
        return
    place, message = Place(path, status.start, status.end), f"{label} is {state}, but {cause}"
    yield Problem("supersede-missing-ref", place, label, message, hint, at_most=at_most)


def _is_refused(series: Series, key: str) -> bool:
    return all(file.value.phrase in REFUSED for file in series.files_defining(key))


def _names_unchecked_successor(series: Series, path: str, status: Status) -> bool:
    """Tell whether a status names a successor that is not checked as a citation or a link.

    The text of a record in force is checked like any other, but not its front matter.
    """
    unchecked = {*map(series.key, status.successors), *status.links}
    for ref in series.workspace.refs(path):
        if ref.in_status:
            continue
        if ref.kind == LINK:
            unchecked.discard(ref.text)
        elif ref.kind in (DECISION, MEMBER):
            unchecked.discard(series.key(ref.text))
    return bool(unchecked)


def _is_dead_circle(series: Series, key: str, successors: list[str]) -> bool:
    """Tell whether an id is among its own successors, all of which are retired.

    A comment that cited two of them would have each excused by the other.
    """
    if not any(key in series.succession(successor) for successor in successors):
        return False
    return all(map(series.is_retired, [key, *series.succession(key)]))
