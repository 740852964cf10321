"""The lines in which `init` and `doctor` say what is guarded, and what is not."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from mnemo.core.index.workspace import Workspace
from mnemo.core.model.wording import plural, shorten

_MAX_LIST_WIDTH = 80


class Line(NamedTuple):
    text: str
    rank: int
    # The rule that gives the protection which it claims.
    rule: str = ""


class Gap(NamedTuple):
    """Something that is not guarded, and what to do about it."""

    what: str
    remedy: str
    rank: int
    # It makes `doctor` fail, since something that is configured guards nothing.
    is_failure: bool = False


def texts_by_rank(lines: Iterable[Line]) -> list[str]:
    return [line.text for line in sorted(lines, key=lambda line: line.rank)]


def list_of_paths(workspace: Workspace, patterns: Iterable[str]) -> str:
    """Give configured paths as a short list in which folders end in a slash: `adr/, LOG.md`."""
    shown = []
    for pattern in dict.fromkeys(patterns):
        if workspace.snapshot.children(pattern):
            shown.append(f"{workspace.show(pattern)}/")
        else:
            shown.append(workspace.show(pattern))
    return shorten(", ".join(shown), _MAX_LIST_WIDTH)


def first_and_count(workspace: Workspace, files: Sequence[str]) -> str:
    """Name the first of some files, and count the rest: `a.md and 2 other files`."""
    first = workspace.show(files[0])
    if len(files) == 1:
        return first
    return f"{first} and {plural(len(files) - 1, 'other file')}"
