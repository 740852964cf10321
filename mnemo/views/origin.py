"""Which commit a view of the working tree was made from."""

import re
from contextlib import suppress

from mnemo.core.model.wording import plural
from mnemo.core.snapshot.repository import Repository
from mnemo.core.snapshot.tree import Snapshot, changed_paths
from mnemo.frontend.saving import REPORT_PAGE

_COMMIT_DIGITS = 12


def origin_of(repository: Repository | None, working_tree: Snapshot) -> str:
    """Say in a sentence which commit `working_tree` stands on, and how many files differ."""
    if repository is None:
        return "Made outside git, so from no commit."
    if repository.head is None:
        return "Made before the first commit."
    commit = repository.head[:_COMMIT_DIGITS]
    changed = changed_paths(repository.snapshot(repository.head), working_tree)
    # Otherwise the first report would be an uncommitted edit in the second.
    edited = [path for path in changed if not _is_report(working_tree, path)]
    if edited:
        files = plural(len(edited), "file")
        return f"Made from commit {commit}, with uncommitted edits to {files}."
    return f"Made from commit {commit}."


def _is_report(working_tree: Snapshot, path: str) -> bool:
    """Tell whether a file is a page that `mnemo report` wrote."""
    if path.endswith((".html", ".htm")) and working_tree.is_file(path):
        with suppress(OSError):
            return bool(re.match(REPORT_PAGE, working_tree.read(path)))
    return False
