"""The sections that the report lists, each with the code that cites or implements it."""

from collections import defaultdict
from collections.abc import Iterator

from mnemo.core.index.contents import WrittenSection, bound_files, contents_of
from mnemo.core.index.workspace import Workspace
from mnemo.core.lookup import Citable
from mnemo.core.model.facts import ACTIVE
from mnemo.core.model.refs import SECTION, Target
from mnemo.core.model.roles import Role
from mnemo.core.model.text import nfc
from mnemo.core.refs.graph import outbound
from mnemo.features.sections.querying import files_with_sections


def citable_sections(workspace: Workspace) -> Iterator[Citable]:
    """Yield a row of the report for each section that is worth listing.

    That is one that code cites, that lists files as its implementation, that is retired, or that is
    in a record store.
    """
    citers, implementers = _citing_files(workspace), _bound_files(workspace)
    sections: dict[Target, WrittenSection] = {}
    for path in files_with_sections(workspace):
        for section in contents_of(workspace, path).sections():
            sections[Target(path, section.id)] = section

    listed = {*citers, *implementers}
    for target, section in sections.items():
        if section.state != ACTIVE or target.path in workspace.scope.record_stores:
            listed.add(target)

    for target in sorted(listed):
        row = Citable(
            target.path, f"§{target.name}", cited_by=citers[target], bound_to=implementers[target]
        )
        # Code can also cite an id that is only implied, as `auth` is by `auth/token`.
        if target in sections:
            row = _with_details(row, sections[target])
        yield row


def _with_details(row: Citable, section: WrittenSection) -> Citable:
    """Add to a row of the report the section's title, successors and any retired state."""
    status = "" if section.state == ACTIVE else section.state
    successors = [f"§{successor}" for successor in section.successors]
    return row._replace(title=section.title, status=status, successors=successors)


def _citing_files(workspace: Workspace) -> defaultdict[Target, list[str]]:
    """Return, for each section, the source files that cite it."""
    citers = defaultdict(list)
    for path in workspace.files_with(Role.CODE):
        for edge in outbound(workspace, path, SECTION):
            targets = edge.to.found
            if targets and targets[0].name:
                citers[targets[0]].append(nfc(workspace.show(path)))
    return citers


def _bound_files(workspace: Workspace) -> defaultdict[Target, list[str]]:
    """Return, for each section, the files that it lists as its implementation."""
    implementers = defaultdict(list)
    for path in workspace.files_with(Role.BINDINGS):
        for section in contents_of(workspace, path).sections():
            for file in bound_files(workspace, section.bindings or ()):
                implementers[Target(path, section.id)].append(workspace.show(file))
    return implementers
