"""Files that git does not hold, but that may be there when the program runs."""

import re
from collections.abc import Iterator, Mapping, Sequence

from mnemo.core.index.change import Change
from mnemo.core.index.ignored import is_ignored
from mnemo.core.index.workspace import Workspace
from mnemo.core.refs.kind import Drift
from mnemo.core.snapshot.search import files_containing
from mnemo.formats.source.languages import is_code

# A quoted string that ends with the path put in for `%s`: `"out/var/mill.db"`.
_STRING_ENDING_IN = rb"""["'][^\s"'`]{0,200}%s/?["']"""


def unless_made_at_run_time(change: Change, drifts: Sequence[Drift]) -> Iterator[Drift]:
    """Yield the stale mentions, except those of files that may be created at run time.

    A file may be if git ignores it or code names it in a string. If such a file was moved and not
    deleted, or is source code that only this change has git ignore, its mention is still yielded,
    but as uncertain, so that it only warns.
    """
    workspace = change.after
    spellings = {drift.was.path: drift.ref.text for drift in drifts}
    in_strings = named_in_strings(workspace, spellings)
    for drift in drifts:
        may_be_made = drift.was.path in in_strings or is_ignored(workspace, drift.was.path)
        if not may_be_made:
            yield drift
        elif drift.now or _is_newly_ignored_code(change, drift.was.path):
            yield drift._replace(is_sure=False)


def _is_newly_ignored_code(change: Change, path: str) -> bool:
    return is_code(path) and not is_ignored(change.before, path)


def named_in_strings(workspace: Workspace, spellings: Mapping[str, str]) -> set[str]:
    """Give the paths that code names in a string, so that callers can excuse their absence.

    A program with `open("out/mill.db")` may create that file as it runs. `spellings` maps each path
    to the text that the string must end with, such as `mill.db`. Paths of source files are never
    given, since a program is not expected to create those.
    """
    needles = {}
    for path, spelling in spellings.items():
        if not is_code(path):
            needles[path] = spelling.strip("/").removeprefix("./")
    if not needles:
        return set()
    named = set()
    for source in filter(is_code, files_containing(workspace.snapshot, set(needles.values()))):
        code = workspace.text(source)
        for path, needle in needles.items():
            if _ends_a_string(needle.encode(), code):
                named.add(path)
    return named


def _ends_a_string(needle: bytes, code: bytes) -> bool:
    # The plain search is much faster, and rules most files out.
    return needle in code and bool(re.search(_STRING_ENDING_IN % re.escape(needle), code))
