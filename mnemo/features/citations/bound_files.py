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
    def resolve(self, workspace: Workspace, path: str, ref: Ref) -> Resolution:
        if Role.BINDINGS not in workspace.roles(path):
            return FOREIGN
        file = bound_path(workspace, ref.text)
        if (found := workspace.find(file)) and found.kind == FILE:
            return Resolution(Reach.FOUND, (Target(found.path),))
        return Resolution(Reach.NO_FILE, (Target(file),))

    def respell(self, cited: Cited, was: Target, target: Target) -> Iterator[Ref]:
        yield cited.ref._replace(text=cited.workspace.show(target.path))
