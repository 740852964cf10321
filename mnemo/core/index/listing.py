"""Finding files by their names alone."""

from mnemo.core.index.workspace import Workspace
from mnemo.core.model import paths
from mnemo.core.snapshot.tree import FOLDER, underlying_tree


def files_by_name(workspace: Workspace, top: str) -> dict[str, list[str]]:
    """Map the name of each file and folder below `top` to all the paths that have that name."""
    # One listing of the whole tree is faster than one for each folder.
    underlying_tree(workspace.snapshot).list_all()
    by_name: dict[str, list[str]] = {}
    pending_folders = [top]
    while pending_folders:
        folder = pending_folders.pop()
        for name, node in workspace.snapshot.children(folder).items():
            path = paths.child(folder, name)
            by_name.setdefault(name, []).append(path)
            if node.kind == FOLDER:
                pending_folders.append(path)
    return by_name
