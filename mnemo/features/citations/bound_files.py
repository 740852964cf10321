"""The files that a section lists as its implementations. A rule of their own judges them."""

from collections.abc import Iterator

from mnemo.core.index.contents import bound_path
from mnemo.core.index.workspace import Workspace
from mnemo.core.model.refs import FOREIGN, Reach, Ref, Resolution, Target
from mnemo.core.model.roles import Role
from mnemo.core.refs.kind import Cited
from mnemo.core.snapshot.tree import FILE
from mnemo.features.links.written_address import WrittenAddress


class BoundFile(WrittenAddress):
    """A path in a section's list of implementations. It is relative to the workspace's root."""

    def resolve(self, workspace: Workspace, path: str, ref: Ref) -> Resolution:
        """Look up a file that a section of the doc `path` lists under `Implementations:`.

        If such lists are not checked in that doc, the result is `FOREIGN`: nothing is looked up.
        """
        if Role.BINDINGS not in workspace.roles(path):
            return FOREIGN
        file = bound_path(workspace, ref.text)
        entry = workspace.find(file)
        if entry and entry.kind == FILE:
            return Resolution(Reach.FOUND, (Target(entry.path),))
        return Resolution(Reach.NO_FILE, (Target(file),))

    def respell(self, cited: Cited, was: Target, target: Target) -> Iterator[Ref]:
        """Yield the reference with the path of `target`, where the listed file has moved."""
        yield cited.ref._replace(text=cited.workspace.show(target.path))
