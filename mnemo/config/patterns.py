"""Matching paths against the files, folders and globs that a configuration lists."""

import re
from collections.abc import Iterable, Sequence
from fnmatch import fnmatchcase

from mnemo.model.text import nfc


def is_glob(pattern: str) -> bool:
    return re.search(r"[*?]|\[.+\]", pattern) is not None


class Patterns:
    """A folder matches all below it. `*` stays within one folder, and `**` crosses any number."""

    def __init__(self, patterns: Iterable[str]) -> None:
        # A glob also matches itself, since real folders are named `[id]`.
        self._exact = frozenset(map(nfc, patterns))
        self._folders = tuple(f"{pattern}/" if pattern else "" for pattern in self._exact)
        self._globs = [
            (_plain_part(each), each.split("/")) for each in self._exact if is_glob(each)
        ]

    def names(self, path: str) -> bool:
        """Whether `path` itself is listed, rather than matched."""
        return nfc(path) in self._exact

    def matches(self, path: str) -> bool:
        path = nfc(path)
        if path in self._exact or path.startswith(self._folders):
            return True
        return any(part in path and _matches(glob, path.split("/")) for part, glob in self._globs)


def _plain_part(glob: str) -> str:
    """Text that every match holds, which rules most paths out at once."""
    return max(re.split(r"[*?/]|\[.+\]", glob), key=len)


def _matches(glob: Sequence[str], parts: Sequence[str]) -> bool:
    for index, segment in enumerate(glob):
        if segment == "**":
            rest = glob[index + 1 :]
            return any(_matches(rest, parts[skip:]) for skip in range(index, len(parts)))
        if index == len(parts) or not fnmatchcase(parts[index], segment):
            return False
    # `crates/*/src` and `src/*` take in folders, as in .gitignore; `*.md` names only files.
    return len(parts) == len(glob) or not glob or not is_glob(glob[-1]) or glob[-1] == "*"
