"""The ids that the store's records list, and the successors of its sections."""

from collections.abc import Iterator

from mnemo.core.index.workspace import Workspace
from mnemo.core.model.facts import SUPERSEDED
from mnemo.core.model.findings import Place, Problem
from mnemo.core.model.roles import Role
from mnemo.core.rules import each_file, each_name
from mnemo.features.sections.ids import exists_anywhere
from mnemo.features.sections.rules import lacks_successor
from mnemo.features.store.loading import ENTRIES, INVENTORY, PARENT, SECTION_REF, SECTIONS
from mnemo.features.store.names import FORMER_IDS, IMPACTS, store_in


@each_name(IMPACTS, Role.STORE)
def orphan_impact(workspace: Workspace, section_id: str) -> Iterator[Problem]:
    if exists_anywhere(workspace, section_id):
        return
    later = workspace.holders(FORMER_IDS, section_id)
    renamed = any(exists_anywhere(workspace, name) for _, name in later)
    for path, impacts in workspace.holders(IMPACTS, section_id):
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
    for section in store_in(workspace).sections:
        if section.state == SUPERSEDED:
            named = [section.successor] if section.successor else []
            place = Place(path, pointer=(SECTIONS, section.id, "decision_status"))
            yield from lacks_successor(workspace, place, section.id, named, "set `superseded_by`")
