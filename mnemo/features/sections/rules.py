"""The ids that the store lists, and the successors of superseded sections."""

from collections.abc import Iterator, Sequence

from mnemo.core.index import names
from mnemo.core.index.scope import Role
from mnemo.core.index.workspace import Workspace
from mnemo.core.model.facts import SUPERSEDED
from mnemo.core.model.findings import Place, Problem
from mnemo.core.rules import each_file, each_name
from mnemo.features.sections.ids import exists_anywhere
from mnemo.features.store.loading import ENTRIES, INVENTORY, PARENT, SECTION_REF, SECTIONS


@each_name(names.IMPACTS, Role.STORE)
def orphan_impact(workspace: Workspace, section_id: str) -> Iterator[Problem]:
    if exists_anywhere(workspace, section_id):
        return
    later = workspace.holders(names.FORMER_IDS, section_id)
    renamed = any(exists_anywhere(workspace, name) for _, name in later)
    for path, impacts in workspace.holders(names.IMPACTS, section_id):
        for impact in impacts:
            holders = [(SECTIONS, key, "impact_scope") for key in impact.sections]
            holders += [(SECTIONS, key, PARENT) for key in impact.children]
            holders += [(INVENTORY, key, SECTION_REF) for key in impact.inventory]
            # A frozen entry keeps the id that the section had then.
            holders += [(ENTRIES, key, "impact_refs") for key in impact.entries if not renamed]
            for table, key, field in holders:
                yield Problem(
                    "orphan-ref",
                    Place(path, pointer=(table, key, field, impact.id)),
                    f"§{section_id}",
                    f"`{field}` of `{key}` names §{section_id}, which no doc or record defines",
                    "restore the section, or carry the reference in an [[orphan_ledger]] row",
                    kind=field,
                    origin=key,
                    within=section_id,
                )


@each_file(Role.STORE)
def store_successors(workspace: Workspace, path: str) -> Iterator[Problem]:
    for section in workspace.store().sections:
        if section.state == SUPERSEDED:
            named = [section.successor] if section.successor else []
            place = Place(path, pointer=(SECTIONS, section.id, "decision_status"))
            yield from _lacks_successor(workspace, place, section.id, named, "set `superseded_by`")


@each_file(Role.SECTIONS)
def doc_successors(workspace: Workspace, path: str) -> Iterator[Problem]:
    for section in workspace.doc(path).sections:
        status = section.status
        if status and status.state == SUPERSEDED and section.number and not status.links:
            place, advice = Place(path, status.start, status.end), "write `Superseded by §ID`"
            yield from _lacks_successor(workspace, place, section.number, status.successors, advice)


def _lacks_successor(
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
