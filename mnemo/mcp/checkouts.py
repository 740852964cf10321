"""Which checkout a call means. An agent may enter a git worktree while the server keeps running."""

import os
from collections.abc import Sequence
from urllib.parse import urlsplit
from urllib.request import url2pathname

from mnemo.core.model.errors import MnemoError
from mnemo.core.snapshot.repository import Repository


def workspace_for(home: str, folder: str | None, roots: Sequence[str]) -> str:
    """Return the workspace folder for an MCP call, which may be in another git worktree.

    `home` is the server's own. The worktree is the one that holds the call's `folder` or else the
    client's open folders, the URIs in `roots`. If neither names one, `home` is returned.
    """
    if folder is not None:
        workspace = _same_workspace_in_worktree(home, os.path.join(home, folder))
        if workspace is None:
            hint = "`git worktree list` shows them"
            raise MnemoError(f"{folder} is in none of this repository's worktrees", hint)
        return workspace
    workspaces = set()
    for address in map(urlsplit, roots):
        if address.scheme != "file":
            continue
        if workspace := _same_workspace_in_worktree(home, url2pathname(address.path)):
            workspaces.add(workspace)
    if not workspaces:
        return home
    if len(workspaces) > 1:
        hint = f"pass one as `folder`: {', '.join(sorted(workspaces))}"
        raise MnemoError("the client has several worktrees of this repository open", hint)
    return workspaces.pop()


def _same_workspace_in_worktree(home: str, folder: str) -> str | None:
    """Return the workspace folder `home` as it is found in the git worktree that holds `folder`.

    For `/repo/docs` and `/tree2/src` that is `/tree2/docs`. None if `folder` is in no worktree of
    the same repository.
    """
    if not os.path.isdir(folder):
        return None
    if os.path.samefile(home, folder):
        return home
    ours, theirs = Repository.discover(home), Repository.discover(folder)
    if ours is None or theirs is None or not os.path.samefile(ours.common_dir, theirs.common_dir):
        return None
    if os.path.samefile(ours.top, theirs.top):
        return home
    return os.path.normpath(os.path.join(theirs.top, os.path.relpath(home, ours.top)))
