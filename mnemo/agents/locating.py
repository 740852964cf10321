"""Which workspace a hook is about, wherever the agent has changed folder to."""

import os
from collections.abc import Iterator, Sequence

from mnemo.core.engine.gate import has_config
from mnemo.core.snapshot.git import Git


def workspace_folder(agent_folders: Sequence[str], named: str) -> str:
    """Return the folder to check. `named` is the workspace from the repository's top, or "".

    It is in the nearest checkout around the agent that has this workspace. So an agent that stands
    in a submodule is judged by its project, and one that has entered a worktree is judged there.
    """
    # Most agents set this to the folder that they were started in.
    project = os.path.realpath(os.environ.get("CLAUDE_PROJECT_DIR") or agent_folders[0])
    for folder in (*agent_folders, project):
        tops = [top for top in _checkouts_around(folder) if has_config(os.path.join(top, named))]
        while project in tops[1:] and _is_submodule(tops[0]):
            del tops[0]
        if tops:
            return os.path.join(tops[0], named)
    if named:
        top = next(_checkouts_around(agent_folders[0]), agent_folders[0])
        return os.path.join(top, named)
    return agent_folders[0]


def _checkouts_around(folder: str) -> Iterator[str]:
    """Yield the top folder of each git checkout that holds `folder`, the innermost first."""
    folder = os.path.realpath(folder)
    while True:
        if os.path.lexists(os.path.join(folder, ".git")):
            yield folder
        if folder == os.path.dirname(folder):
            return
        folder = os.path.dirname(folder)


def _is_submodule(top: str) -> bool:
    return bool(Git(top).ask("rev-parse", "--show-superproject-working-tree"))
