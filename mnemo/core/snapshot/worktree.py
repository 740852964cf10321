"""The files on disk, less those that git ignores.

Git lists them, because libgit2 runs no filters and takes a sparse checkout's gaps for deletions.
"""

import os
import stat
from collections.abc import Sequence

from mnemo.core.snapshot.git import Git
from mnemo.core.snapshot.tree import (
    FILE,
    SUBMODULE,
    SYMLINK,
    Node,
    Overlay,
    Snapshot,
    TreeSnapshot,
    git_node,
)

# How the records of `git status --porcelain=v2` start.
_TRACKED = "1 "
_UNMERGED = "u "
_UNTRACKED = "? "
_UNMERGED_FIELDS_BEFORE_PATH = 10
_SYMLINK_MODE = "120000"


def uncommitted_changes(git: Git, only: Sequence[str] = ()) -> dict[str, Node | None]:
    """Map each path that differs from HEAD to what is on disk there, or to None if it is gone.

    With `only`, no other paths are looked at.
    """
    pathspecs = [f":(literal){path}" for path in only]
    options = ("--porcelain=v2", "-z", "--no-renames", "--untracked-files=all")
    changes: dict[str, Node | None] = {}
    for record in git.records("status", *options, "--ignore-submodules=dirty", "--", *pathspecs):
        if record.startswith(_TRACKED):
            path, node = _tracked_change(git.folder, record)
            changes[path] = node
        elif record.startswith(_UNMERGED):
            path = record.split(" ", _UNMERGED_FIELDS_BEFORE_PATH)[-1].rstrip("/")
            changes[path] = _disk_node(git.folder, path)
        elif record.startswith(_UNTRACKED):
            path = record.removeprefix(_UNTRACKED).rstrip("/")
            changes[path] = _disk_node(git.folder, path)
    return changes


def _tracked_change(top: str, record: str) -> tuple[str, Node | None]:
    """Return the path and the node, None if deleted, from a changed file's `git status` record."""
    _, status, _, _, index_mode, disk_mode, _, index_oid, path = record.split(" ", 8)
    # One letter for the index and one for the disk: `.` is unchanged, and `D` is deleted.
    index_status, disk_status = status[0], status[1]
    if disk_status == ".":
        if index_status == "D":
            return path, None
        # The disk matches the index, so git's own blob will do.
        return path, git_node(int(index_mode, 8), index_oid)
    if disk_status == "D":
        return path, None
    node = _disk_node(top, path)
    if node and disk_mode == _SYMLINK_MODE:
        # Without `core.symlinks`, as on Windows, a link is a file that holds its target.
        node = node._replace(kind=SYMLINK)
    return path, node


def plain_folder(top: str) -> Snapshot:
    """Return the files of a folder outside git, less those that its .gitignore files name.

    Git applies the ignore rules: in a throwaway empty repository, it lists the rest as untracked.
    """
    import tempfile

    with tempfile.TemporaryDirectory() as scratch:
        git = Git(top, {"GIT_DIR": os.path.join(scratch, "git"), "GIT_WORK_TREE": top})
        git.run("init", "--quiet", "--template=")
        return Overlay(TreeSnapshot(None), uncommitted_changes(git))


def _disk_node(top: str, path: str) -> Node | None:
    """Return the node for what is on disk at `path`, or None if git could not hold it."""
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
        # Git lists a folder only if it is a repository of its own.
        return Node(SUBMODULE)
    if stat.S_ISREG(mode):
        return Node(FILE, content=location)
    return None
