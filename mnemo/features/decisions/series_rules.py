"""The rules that decisions have, for the ids of a `[[series]]`."""

from collections import defaultdict
from collections.abc import Iterator

from mnemo.core.duplicates import duplicate_group
from mnemo.core.index.workspace import Workspace
from mnemo.core.model import paths
from mnemo.core.model.facts import SUPERSEDED
from mnemo.core.model.findings import Place, Problem
from mnemo.core.model.roles import Role
from mnemo.core.rules import each_file, each_name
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
