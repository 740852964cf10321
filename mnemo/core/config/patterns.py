"""Matching paths against the files, folders and globs that a configuration lists."""

import re
from collections.abc import Callable, Iterable
from functools import lru_cache

from mnemo.core.model.errors import ConfigError
from mnemo.core.model.text import nfc

_MAX_CHOICES = 1000
# `*`, `?`, `[a-z]` or `{md,mdx}`.
_WILDCARD = r"[*?]|\[.+\]|\{.*,.*\}"
# Braces that hold a comma and no further braces: `{b,c}` in `{a,{b,c}}`.
_INNERMOST_CHOICE = r"\{([^{}]*,[^{}]*)\}"
# The globs that `init` writes: `**/*.md`, `[!.]*/**/*.py`, `*.py` and `packages/*/CHANGELOG.md`.
_COMMON_GLOB = (
    r"(?P<folders>(?:(?:[\w@.-]+|\*|\[!\.\]\*)/)*)(?P<deep>\*\*/)?(?P<name>\*?[\w.-]*\.\w+)"
)
# These are plain text in mnemo's globs. To wcmatch they mean `\*`, `[^a]` and `[[:digit:]]`.
_SPECIAL_TO_WCMATCH = r"[\\^:]"
# wcmatch's wildcards pass over names that are empty, `.` or `..`, and mnemo's do not. So this
# is put before every name, in the glob and in the path alike.
_NAME_PREFIX = "_"


def is_glob(pattern: str) -> bool:
    return re.search(_WILDCARD, pattern) is not None


class Patterns:
    """A list of files, folders and globs that paths are matched against.

    A folder matches all below it. `*` stays within one folder, and `**` crosses any number.
    """

    def __init__(self, patterns: Iterable[str]) -> None:
        """Prepare configured files, folders and globs so that many paths can be matched fast."""
        self._listed: set[str] = set()
        for pattern in map(nfc, patterns):
            # A glob also matches itself, since real folders are named `[id]`.
            self._listed.add(pattern)
            self._listed.update(_expand_braces(pattern))
        self._folder_prefixes = tuple(map(_folder_prefix, self._listed))
        self._globs = [(_longest_literal(glob), glob) for glob in self._listed if is_glob(glob)]
        self._globs_by_name: dict[str, list[str]] = {}
        for _, glob in self._globs:
            self._globs_by_name.setdefault(glob.rpartition("/")[2], []).append(glob)

    def names(self, path: str) -> bool:
        """Return whether `path` is listed by its name, as `a/NEWS` and `*/NEWS` list `a/NEWS`."""
        path = nfc(path)
        if path in self._listed:
            return True
        globs = self._globs_by_name.get(path.rpartition("/")[2], ())
        return any(_matcher(glob)(path) for glob in globs)

    def matches(self, path: str) -> bool:
        """Return whether `path` is listed, lies in a listed folder, or fits a glob.

        `docs/a.md` matches each of the patterns `docs/a.md`, `docs` and `**/*.md`.
        """
        path = nfc(path)
        if path in self._listed or path.startswith(self._folder_prefixes):
            return True
        # Every match contains the glob's `literal` part, so most paths need no compiled glob.
        for literal, glob in self._globs:  # noqa: SIM110 (a generator doubles the cost)
            if literal in path and _matcher(glob)(path):
                return True
        return False


def _expand_braces(glob: str) -> list[str]:
    """Return a glob for each choice: `*.{md, mdx}` gives `*.md` and `*.mdx`.

    wcmatch's own braces would keep the space after a comma, and read `{1..3}` as a range.
    """
    expanded: list[str] = []
    pending = [glob]
    while pending:
        pattern = pending.pop()
        if len(expanded) + len(pending) > _MAX_CHOICES:
            raise ConfigError(f"`{glob}` has more than {_MAX_CHOICES} choices")
        if choice := re.search(_INNERMOST_CHOICE, pattern):
            head, tail = pattern[: choice.start()], pattern[choice.end() :]
            for word in choice[1].split(","):
                pending.append(head + word.strip() + tail)
        else:
            expanded.append(pattern.rstrip("/"))
    return expanded


def _folder_prefix(folder: str) -> str:
    """Return what every path below `folder` starts with. The top folder has the empty name."""
    if not folder:
        return ""
    return f"{folder}/"


def _longest_literal(glob: str) -> str:
    """Return a glob's longest run without wildcards or slashes: `guides` for `guides/*.md`.

    Every match contains it, so a substring test rules most paths out at once.
    """
    return max(re.split(r"[*?/]|\[.+\]", glob), key=len)


def _with_name_prefixes(path: str) -> str:
    """Put `_` before each name in a path, since wcmatch's wildcards skip `.`, `..` and ""."""
    return _NAME_PREFIX + path.replace("/", f"/{_NAME_PREFIX}")


@lru_cache(maxsize=10_000)
def _matcher(glob: str) -> Callable[[str], bool]:
    """Compile a configured glob, such as `docs/**/*.md`, into a test of whether a path fits it."""
    # Importing wcmatch would add 10 ms to each commit.
    common = re.fullmatch(_COMMON_GLOB, glob)
    if not common:
        return _wcmatch_matcher(glob)
    folders = re.escape(common["folders"]).replace(r"\[!\.\]", "[^./]").replace(r"\*", "[^/]*")
    any_depth = "(?:.*/)?" if common["deep"] else ""
    if common["name"].startswith("*"):
        name = "[^/]*" + re.escape(common["name"][1:])
    else:
        # A name with no wildcard may be a folder's.
        name = re.escape(common["name"]) + "(?:/.+)?"
    pattern = re.compile(folders + any_depth + name, re.DOTALL)
    return lambda path: pattern.fullmatch(path) is not None


def _wcmatch_matcher(glob: str) -> Callable[[str], bool]:
    """Compile a glob of any form into a test for paths."""
    import wcmatch.glob

    flags = wcmatch.glob.GLOBSTAR | wcmatch.glob.FORCEUNIX
    compiled = wcmatch.glob.compile(_in_wcmatch_syntax(glob), flags=flags)
    return lambda path: compiled.match(_with_name_prefixes(path))


def _in_wcmatch_syntax(glob: str) -> list[str]:
    """Return the wcmatch patterns that together mean what `glob` means to mnemo."""
    names = glob.split("/")
    if names[-1] == "**":
        # `src/**` is all that is below `src`, and not `src` itself.
        names[-1] = "*"
    translated = []
    for name in names:
        if name == "**":
            translated.append(name)
        else:
            # Paths get the same prefix, so that wildcards match `.` and `..` too. The escaped
            # characters are plain text in mnemo's globs.
            translated.append(_NAME_PREFIX + re.sub(_SPECIAL_TO_WCMATCH, r"\\\g<0>", name))
    pattern = "/".join(translated)
    # `crates/*/src` and `src/*` take in folders, as in .gitignore; `*.md` names only files.
    if names[-1] == "*" or not is_glob(names[-1]):
        return [pattern, f"{pattern}/**"]
    return [pattern]
