"""Finding files by their names alone."""

from mnemo.core.index.workspace import Workspace
from mnemo.core.snapshot.tree import FOLDER, underlying


def files_by_name(workspace: Workspace, top: str) -> dict[str, list[str]]:
    """Folders too."""
    found: dict[str, list[str]] = {}
    pending = [top]
    underlying(workspace.snapshot).list_all()
    while pending:
        folder = pending.pop()
        for name, node in workspace.snapshot.children(folder).items():
            found.setdefault(name, []).append(path := f"{folder}/{name}" if folder else name)
            if node.kind == FOLDER:
                pending.append(path)
    return found
