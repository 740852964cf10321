"""Which checkout a call means. An agent may enter a git worktree while the server keeps running."""

import os
from collections.abc import Sequence
from urllib.parse import urlsplit
from urllib.request import url2pathname

from mnemo.model.errors import MnemoError
from mnemo.snapshot.repository import Repository


def workspace_for(home: str, folder: str | None, roots: Sequence[str]) -> str:
    """The counterpart of `home`, the server's own workspace, in the checkout that is meant.

    That is the one which holds `folder` or, without it, the one that the client's `roots` are in.
    """
    if folder is not None:
        found = _counterpart(home, os.path.join(home, folder))
        if found is None:
            hint = "`git worktree list` shows them"
            raise MnemoError(f"{folder} is in none of this repository's worktrees", hint)
        return found
    addresses = map(urlsplit, roots)
    folders = (url2pathname(each.path) for each in addresses if each.scheme == "file")
    options = sorted({found for each in folders if (found := _counterpart(home, each))})
    if len(options) > 1:
        hint = f"pass one as `folder`: {', '.join(options)}"
        raise MnemoError("the client has several worktrees of this repository open", hint)
    return options[0] if options else home


def _counterpart(home: str, folder: str) -> str | None:
    if not os.path.isdir(folder):
        return None
    if os.path.samefile(home, folder):
        return home
    own, other = Repository.discover(home), Repository.discover(folder)
    if own is None or other is None or not os.path.samefile(own.common_dir, other.common_dir):
        return None
    if os.path.samefile(own.top, other.top):
        return home
    return os.path.normpath(os.path.join(other.top, os.path.relpath(home, own.top)))
