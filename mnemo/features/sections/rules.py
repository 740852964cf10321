"""Sections that share a number, and superseded sections that name no successor."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from mnemo.core.duplicates import duplicate_group
from mnemo.core.index.workspace import Workspace
from mnemo.core.model.facts import SUPERSEDED, Section
from mnemo.core.model.findings import Place, Problem
from mnemo.core.model.roles import Role
from mnemo.core.rules import each_file
from mnemo.features.sections.ids import exists_anywhere


@each_file(Role.SECTIONS)
def doc_successors(workspace: Workspace, path: str) -> Iterator[Problem]:
    for section in workspace.doc(path).sections:
        status = section.status
        if status and status.state == SUPERSEDED and section.number and not status.links:
            place, advice = Place(path, status.start, status.end), "write `Superseded by §ID`"
            yield from lacks_successor(workspace, place, section.number, status.successors, advice)


def lacks_successor(
    workspace: Workspace, place: Place, section_id: str, named: Sequence[str], advice: str
) -> Iterator[Problem]:
    if not any(name != section_id and exists_anywhere(workspace, name) for name in named):
        fault = "names no successor"
        if named:
            fault = "names itself" if named[0] == section_id else f"§{named[0]} does not exist"
        yield Problem(
            "supersede-missing-ref",
            place,
            f"§{section_id}",
            f"§{section_id} is superseded, but {fault}",
            f"{advice} for the section that replaces it, or mark it removed",
        )


@each_file(Role.SECTIONS)
def duplicate_section(workspace: Workspace, path: str) -> Iterator[Problem]:
    sections = workspace.doc(path).sections
    groups: defaultdict[tuple[int, str], list[Section]] = defaultdict(list)
    if Role.RELEASES not in workspace.roles(path):
        for section in sections:
            if section.claims_number:
                groups[section.parent, section.number].append(section)
    for (_, number), group in groups.items():
        yield from duplicate_group(
            "duplicate-id",
            [Place(path, section.start, section.end) for section in group],
            f"§{number}",
            f"more than one section of this doc is numbered {number}",
            "renumber one of them, so that each reference has one meaning",
            scope=f"under {sections[group[0].parent].id if group[0].parent >= 0 else ''}",
        )
