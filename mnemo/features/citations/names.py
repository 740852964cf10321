"""The source files that sections list as their implementations, and the inventory's ids."""

from collections.abc import Iterable
from typing import NamedTuple

from mnemo.core.index.contents import bound_path, contents_of
from mnemo.core.index.names import grouped
from mnemo.core.index.workspace import Definition, NameKind, Workspace
from mnemo.core.model.roles import Role


class ListedFile(NamedTuple):
    """One item of a section's `Implementations:` list, as written."""

    # The id of the section that lists it.
    section: str
    file: str
    symbol: str


BOUND_FILES = NameKind("bound file", tuple[ListedFile, ...])


def bound_names(workspace: Workspace, path: str) -> Iterable[Definition]:
    """Give the index each source file that an active section of `path` lists as implementing it.

    The `bound_file` rule then runs once for each such file, with all the sections that list it.
    """
    if Role.BINDINGS not in workspace.roles(path):
        return ()
    bindings = []
    for section in contents_of(workspace, path).sections():
        if section.is_in_force and section.bindings:
            for binding in section.bindings:
                bound = ListedFile(section.id, binding.file, binding.symbol)
                bindings.append((bound_path(workspace, binding.file), bound))
    return grouped(BOUND_FILES, bindings)
