"""Comments that cite a decision, or an id of another series, that is no longer in force."""

from collections.abc import Iterator

from mnemo.core.index.workspace import Workspace
from mnemo.core.model.facts import ACTIVE, REMOVED
from mnemo.core.model.findings import Aside, Place, Problem
from mnemo.core.model.refs import DECISION, MEMBER, Reach
from mnemo.core.model.roles import Role
from mnemo.core.refs.graph import outbound
from mnemo.core.rules import each_file
from mnemo.features.citations.rules import superseded_problem
from mnemo.features.decisions.members import MEMBERS
from mnemo.features.decisions.names import DECISIONS
from mnemo.features.decisions.naming import decision_name
from mnemo.features.decisions.succession import retired, succession
from mnemo.prose.members import member_key


@each_file(Role.CITES_DECISIONS)
def decision_citations(workspace: Workspace, path: str) -> Iterator[Problem]:
    if Role.CODE not in workspace.roles(path):
        return
    cited = [ref for ref in workspace.refs(path) if ref.kind == DECISION]
    named = {(ref.comment, ref.text) for ref in (*cited, *workspace.source(path).numbers)}
    for ref in cited:
        holders = retired(workspace, ref.text)
        chain = succession(workspace, ref.text) if holders else []
        if not holders or any((ref.comment, later) in named for later in chain):
            continue
        record, decision = holders[0]
        current = [later for later in chain if not retired(workspace, later)]
        later_names = [decision_name(workspace, n) for n in dict.fromkeys(chain[:1] + current[:1])]
        notes = tuple(
            Aside(Place(workspace.holders(DECISIONS, later)[0].path), "the successor")
            for later in (current or chain)[:1]
        )
        place, name = Place(path, ref.start, ref.end), decision_name(workspace, ref.text)
        state = decision.phrase if decision.state == REMOVED else decision.state
        problem = superseded_problem(place, name, state, later_names, DECISION)
        yield problem._replace(notes=notes, target=record)


@each_file(Role.CODE)
def member_citations(workspace: Workspace, path: str) -> Iterator[Problem]:
    edges = list(outbound(workspace, path, MEMBER))
    named = {(edge.ref.comment, member_key(edge.ref.text)) for edge in edges}
    for _, ref, to in (edge for edge in edges if edge.to.reach == Reach.FOUND):
        standing = workspace.held(MEMBERS, to.targets[0].name, to.targets[0].path)
        if standing and standing.state != ACTIVE:
            later = list(standing.successors)
            if not any((ref.comment, member_key(each)) in named for each in later):
                place = Place(path, ref.start, ref.end)
                yield superseded_problem(place, ref.text, standing.state, later[:1], MEMBER)
