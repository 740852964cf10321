"""Matching paths against the files, folders and globs that a configuration lists."""

import re
from collections.abc import Iterable, Sequence
from fnmatch import fnmatchcase

from mnemo.model.errors import ConfigError
from mnemo.model.text import nfc

_MAX_CHOICES = 1000


def is_glob(pattern: str) -> bool:
    return re.search(r"[*?]|\[.+\]|\{.*,.*\}", pattern) is not None


def _expanded(glob: str) -> list[str]:
    """`*.{md,mdx}` as `*.md` and `*.mdx`."""
    found, pending = list[str](), [glob]
    while pending:
        each = pending.pop()
        if len(found) + len(pending) > _MAX_CHOICES:
            raise ConfigError(f"`{glob}` has more than {_MAX_CHOICES} choices")
        if choice := re.search(r"\{([^{}]*,[^{}]*)\}", each):
            head, tail = each[: choice.start()], each[choice.end() :]
            pending += (head + word.strip() + tail for word in choice[1].split(","))
        else:
            found.append(each.rstrip("/"))
    return found


class Patterns:
    """A folder matches all below it. `*` stays within one folder, and `**` crosses any number."""

    def __init__(self, patterns: Iterable[str]) -> None:
        # A glob also matches itself, since real folders are named `[id]`.
        self._exact = frozenset(e for p in map(nfc, patterns) for e in (p, *_expanded(p)))
        self._folders = tuple(f"{pattern}/" if pattern else "" for pattern in self._exact)
        globs = (each for each in self._exact if is_glob(each))
        self._globs = [(_plain_part(each), each.split("/")) for each in globs]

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
