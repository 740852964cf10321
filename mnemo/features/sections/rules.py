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
    """Report each numbered section of a doc that is superseded by nothing that exists."""
    for section in workspace.doc(path).sections:
        status = section.status
        if not section.number or status is None or status.state != SUPERSEDED:
            continue
        if status.links:
            # It names its successor by a link, and not by an id.
            continue
        place = Place(path, status.start, status.end)
        advice = "write `Superseded by §ID`"
        yield from missing_successor_problems(
            workspace, place, section.number, status.successors, advice
        )


def missing_successor_problems(
    workspace: Workspace, place: Place, section_id: str, named: Sequence[str], advice: str
) -> Iterator[Problem]:
    """Report a superseded section, unless one of the successor ids in `named` exists.

    `advice` opens the hint, and says how to name a successor in this kind of file.
    """
    for successor in named:
        if successor != section_id and exists_anywhere(workspace, successor):
            return
    if not named:
        fault = "names no successor"
    elif named[0] == section_id:
        fault = "names itself"
    else:
        fault = f"§{named[0]} does not exist"
    yield Problem(
        "supersede-missing-ref",
        place,
        f"§{section_id}",
        f"§{section_id} is superseded, but {fault}",
        f"{advice} for the section that replaces it, or mark it removed",
    )


@each_file(Role.SECTIONS)
def duplicate_section(workspace: Workspace, path: str) -> Iterator[Problem]:
    """Report the sections of a doc that have the same number under the same parent."""
    if Role.RELEASES in workspace.roles(path):
        # The numbered headings of release notes are versions, not section numbers.
        return
    sections = workspace.doc(path).sections
    by_parent_and_number: defaultdict[tuple[int, str], list[Section]] = defaultdict(list)
    for section in sections:
        if section.claims_number:
            by_parent_and_number[section.parent, section.number].append(section)
    for (parent, number), same_number in by_parent_and_number.items():
        parent_id = sections[parent].id if parent >= 0 else ""
        yield from duplicate_group(
            "duplicate-id",
            [Place(path, section.start, section.end) for section in same_number],
            f"§{number}",
            f"more than one section of this doc is numbered {number}",
            "renumber one of them, so that each reference has one meaning",
            scope=f"under {parent_id}",
        )
