"""The files on disk, less those that git ignores.

Git lists them, because libgit2 runs no filters and takes a sparse checkout's gaps for deletions.
"""

import os
import stat

from mnemo.snapshot.git import Git
from mnemo.snapshot.tree import (
    FILE,
    SUBMODULE,
    SYMLINK,
    Node,
    Overlay,
    Snapshot,
    TreeSnapshot,
    git_node,
)


def uncommitted_changes(git: Git) -> dict[str, Node | None]:
    """How the working tree differs from HEAD."""
    options = ("--porcelain=v2", "-z", "--no-renames", "--untracked-files=all")
    changes: dict[str, Node | None] = {}
    for record in git.records("status", *options, "--ignore-submodules=dirty"):
        if record.startswith("1 "):
            _, state, _, _, mode, disk_mode, _, oid, path = record.split(" ", 8)
            if state[1] != ".":
                node = _disk_node(git.folder, path) if state[1] != "D" else None
                # Without `core.symlinks`, as on Windows, a link is a file that holds its target.
                is_link = disk_mode == "120000"
                changes[path] = node._replace(kind=SYMLINK) if node and is_link else node
            else:
                changes[path] = git_node(int(mode, 8), oid) if state[0] != "D" else None
        elif record.startswith(("u ", "? ")):
            path = record.split(" ", 10 if record[0] == "u" else 1)[-1].rstrip("/")
            changes[path] = _disk_node(git.folder, path)
    return changes


def plain_folder(top: str) -> Snapshot:
    """A folder outside git. A throwaway git directory lets git apply its .gitignore files."""
    import tempfile

    with tempfile.TemporaryDirectory() as scratch:
        git = Git(top, {"GIT_DIR": os.path.join(scratch, "git"), "GIT_WORK_TREE": top})
        git.run("init", "--quiet", "--template=")
        return Overlay(TreeSnapshot(None), uncommitted_changes(git))


def _disk_node(top: str, path: str) -> Node | None:
    location = os.path.join(top, path)
    try:
        mode = os.lstat(location).st_mode
    except (FileNotFoundError, NotADirectoryError):
        return None
    except OSError:
        # Reading it will fail too, and name the cause.
        return Node(FILE, content=location)
    if stat.S_ISLNK(mode):
        return Node(SYMLINK, content=os.fsencode(os.readlink(location).replace(os.sep, "/")))
    if stat.S_ISDIR(mode):
        return Node(SUBMODULE)
    return Node(FILE, content=location) if stat.S_ISREG(mode) else None
