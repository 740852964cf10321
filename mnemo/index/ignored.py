"""Which paths a tree's own `.gitignore` files keep out of it, as they do what a build makes."""

import contextlib
import re
from collections.abc import Callable
from typing import Any

from mnemo.index.workspace import Workspace
from mnemo.model import paths


def is_ignored(workspace: Workspace, path: str) -> bool:
    """The nearest file that speaks of the path decides."""
    for folder in paths.ancestors(path):
        verdict = workspace.derive(_matcher, paths.child(folder, ".gitignore"))
        if (found := verdict(paths.relative(path, folder))) is not None:
            return found
    return False


def _matcher(workspace: Workspace, file: str) -> Callable[[str], bool | None]:
    if not (text := workspace.text(file)):
        return lambda _: None
    from pathspec import GitIgnoreSpec

    patterns: list[Any] = []
    for line in text.decode().splitlines():
        # Git passes over a pattern that is malformed.
        with contextlib.suppress(ValueError, re.error):
            patterns += GitIgnoreSpec.from_lines([line]).patterns
    spec = GitIgnoreSpec(patterns)
    return lambda path: spec.check_file(path).include
