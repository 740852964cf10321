"""The rules that decisions have, for the ids of a `[[series]]`."""

from collections import defaultdict
from collections.abc import Iterator

from mnemo.core.duplicates import duplicate_group
from mnemo.core.index.scope import Role
from mnemo.core.index.workspace import Workspace
from mnemo.core.model import paths
from mnemo.core.model.facts import ACTIVE, SUPERSEDED
from mnemo.core.model.findings import Place, Problem
from mnemo.core.model.refs import MEMBER, Reach
from mnemo.core.refs.graph import outbound
from mnemo.core.rules import each_file, each_name
from mnemo.features.citations.rules import superseded_problem
from mnemo.features.decisions.members import FORMS, MEMBERS, is_by_folder, members_of
from mnemo.prose.members import FILE, member_key


@each_name(MEMBERS, Role.SERIES)
def duplicate_member(workspace: Workspace, name: str) -> Iterator[Problem]:
    """Other lists and tables may trace an id, so only its own kind of place can claim it twice."""
    holders = workspace.holders(MEMBERS, name)
    best = min((each.value.form for each in holders), key=FORMS.index, default="")
    groups, written = defaultdict[str, list[Place]](list), name
    for path, _ in holders:
        own = workspace.derive(members_of, path)
        claims = [each for each in own if each.form == best and member_key(each.id) == name]
        for each in (each for each in claims if each.group == claims[0].group):
            folder = paths.parent(path) * is_by_folder(workspace, name)
            groups[folder if best == FILE else path].append(Place(path, each.start, each.end))
            written = each.id
    for places in groups.values():
        message = f"{written} is defined more than once"
        yield from duplicate_group("duplicate-id", places, name, message, "give it a free number")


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


@each_file(Role.SERIES)
def member_successor(workspace: Workspace, path: str) -> Iterator[Problem]:
    for member in members_of(workspace, path):
        status = member.status
        if status and status.state == SUPERSEDED and not status.links:
            later = {member_key(each) for each in status.successors} - {member_key(member.id)}
            if not any(workspace.is_defined(MEMBERS, each) for each in later):
                yield Problem(
                    "supersede-missing-ref",
                    Place(path, status.start, status.end),
                    member.id,
                    f"{member.id} is superseded, but names no successor that exists",
                    "write `Superseded by ID`, or `Retired` if nothing replaces it",
                )
