"""Which paths a tree's own `.gitignore` files keep out of it, as they do what a build makes."""

import contextlib
import re
from collections.abc import Callable
from functools import lru_cache
from typing import Any

from mnemo.core.index.workspace import Workspace
from mnemo.core.model import paths

# Why a link to a missing path may work, as a finding says it.
MAY_BE_BUILT = "git ignores that path, so the build may make it"


def is_ignored(workspace: Workspace, path: str) -> bool:
    """Return whether git would ignore `path`. The nearest `.gitignore` that names it decides."""
    for folder in paths.ancestors(path):
        ignores = workspace.once_per_file(ignore_file_matcher, paths.child(folder, ".gitignore"))
        verdict = ignores(path.removeprefix(paths.child(folder, "")))
        if verdict is not None:
            return verdict
    return False


def ignore_file_matcher(workspace: Workspace, file: str) -> Callable[[str], bool | None]:
    """Return a test of whether one `.gitignore` ignores a path: None where no line names it."""
    return gitignore_matcher(workspace.text(file).decode())


@lru_cache(maxsize=64)
def gitignore_matcher(text: str) -> Callable[[str], bool | None]:
    """Return that test for lines that are written as a `.gitignore` is."""
    if not text:
        return lambda _: None
    from pathspec import GitIgnoreSpec

    patterns: list[Any] = []
    for line in text.splitlines():
        # Git passes over a pattern that is malformed.
        with contextlib.suppress(ValueError, re.error):
            patterns += GitIgnoreSpec.from_lines([line]).patterns
    spec = GitIgnoreSpec(patterns)
    return lambda path: spec.check_file(path).include
