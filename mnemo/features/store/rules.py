"""The ids that the store's records list, its sections' successors and code, and entries' copies."""

from collections.abc import Iterator

from mnemo.core.index.workspace import Workspace
from mnemo.core.model.facts import SUPERSEDED
from mnemo.core.model.findings import Place, Problem
from mnemo.core.model.roles import Role
from mnemo.core.rules import each_file, each_name
from mnemo.features.sections.ids import exists_anywhere
from mnemo.features.sections.rules import missing_successor_problems
from mnemo.features.store.facts import Impact
from mnemo.features.store.loading import ENTRIES, INVENTORY, PARENT, SECTION_REF, SECTIONS
from mnemo.features.store.names import FORMER_IDS, IMPACTS, store_in
from mnemo.features.store.publishable import COPY
from mnemo.prose.references import entry_id

DIVERGED = "publishable-diverged"


@each_name(IMPACTS, Role.STORE)
def orphan_impact(workspace: Workspace, section_id: str) -> Iterator[Problem]:
    """Report each field of the store that refers to `section_id`, if no such section exists."""
    if exists_anywhere(workspace, section_id):
        return
    renamings = workspace.files_defining(FORMER_IDS, section_id)
    is_renamed = any(exists_anywhere(workspace, new_id) for _, new_id in renamings)
    for path, impacts in workspace.files_defining(IMPACTS, section_id):
        for impact in impacts:
            for table, key, field in _fields_naming(impact):
                if table == ENTRIES and is_renamed:
                    # A frozen entry keeps the id that the section had then.
                    continue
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


def _fields_naming(impact: Impact) -> Iterator[tuple[str, str, str]]:
    """Yield the table, the record's key and the field of each place that names a section's id."""
    for key in impact.sections:
        yield SECTIONS, key, "impact_scope"
    for key in impact.children:
        yield SECTIONS, key, PARENT
    for key in impact.inventory:
        yield INVENTORY, key, SECTION_REF
    for key in impact.entries:
        yield ENTRIES, key, "impact_refs"


@each_file(Role.STORE)
def store_successors(workspace: Workspace, path: str) -> Iterator[Problem]:
    """Report each superseded section of the store whose `superseded_by` is unset or unknown."""
    for section in store_in(workspace).sections:
        if section.state == SUPERSEDED:
            named = [section.successor] if section.successor else []
            place = Place(path, pointer=(SECTIONS, section.id, "decision_status"))
            yield from missing_successor_problems(
                workspace, place, section.id, named, "set `superseded_by`"
            )


@each_file(Role.BINDINGS)
def only_references(workspace: Workspace, path: str) -> Iterator[Problem]:
    """Report each section of the store that needs code, and whose files all only refer to it."""
    if Role.STORE not in workspace.roles(path):
        return
    for section in store_in(workspace).sections:
        if section.needs_code and section.bindings and not section.has_code:
            yield Problem(
                "implementation-missing",
                Place(path, pointer=(SECTIONS, section.id)),
                f"§{section.id}",
                f"§{section.id} is active, but none of its bindings is of the kind `implements`",
                "bind the files that implement it, or mark it superseded or removed",
            )


@each_file(Role.STORE)
def diverged_copies(workspace: Workspace, path: str) -> Iterator[Problem]:
    """Report each entry that is shown otherwise than it is frozen. An override row waives that."""
    prefix = workspace.scope.code_syntax.entry_prefix
    for key, field, content_hash in store_in(workspace).divergences:
        name = entry_id(key, prefix)
        yield Problem(
            DIVERGED,
            Place(path, pointer=(ENTRIES, key, COPY + field)),
            # With the hash, each further rewording is a new problem.
            f"{name} {content_hash[:8]}",
            f"readers of `{name}` see another `{field}` than the frozen one",
            "restore the copy, or add the row that `mnemo emit-publishable-override-ledger-draft` "
            "prints to the configuration",
            origin=key,
            within=content_hash,
        )
