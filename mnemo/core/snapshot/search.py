"""Having git search a snapshot, or the history behind it."""

import re
from collections.abc import Callable, Collection
from functools import lru_cache
from typing import NamedTuple

from mnemo.core.model import paths
from mnemo.core.model.errors import MnemoError
from mnemo.core.snapshot.objects import Objects
from mnemo.core.snapshot.tree import Snapshot, TreeSnapshot, changed_paths, underlying_tree


def files_containing(
    snapshot: Snapshot,
    needles: Collection[str],
    within: Collection[str] = ("",),
    suffixes: tuple[str, ...] = (),
) -> list[str]:
    """List the files that contain any of these strings, `within` some files and folders or all.

    With `suffixes`, only the files whose names end in one are searched, in any folder. Git searches
    the committed tree, so only the files that differ from it are read here.
    """
    encoded = [needle.encode() for needle in needles]
    search = _Search(tuple(sorted(needles)), ("-F",), tuple(within), suffixes)
    return _search(snapshot, search, lambda data: any(needle in data for needle in encoded))


def files_matching(snapshot: Snapshot, patterns: Collection[str]) -> list[str]:
    """List the files that match any of these patterns, in any letter case.

    A pattern must mean the same to Python and as an extended regular expression of POSIX.
    """
    any_pattern = re.compile("|".join(patterns).encode(), re.IGNORECASE)
    search = _Search(tuple(sorted(patterns)), ("-E", "-i"))
    return _search(snapshot, search, lambda data: bool(any_pattern.search(data)))


class _Search(NamedTuple):
    patterns: tuple[str, ...]
    options: tuple[str, ...]
    within: tuple[str, ...] = ("",)
    suffixes: tuple[str, ...] = ()

    def covers(self, path: str) -> bool:
        if self.suffixes:
            return path.endswith(self.suffixes)
        return any(paths.is_within(path, place) for place in self.within)

    def pathspecs(self) -> list[str]:
        if self.suffixes:
            return [f"*{suffix}" for suffix in self.suffixes]
        if "" in self.within:
            return []
        return [f":(literal){place}" for place in self.within]


def _search(snapshot: Snapshot, search: _Search, matches: Callable[[bytes], bool]) -> list[str]:
    """Run a search in git's tree, and its equivalent `matches` in the files that differ from it."""
    if not (search.patterns and search.within):
        return []
    base = underlying_tree(snapshot)
    changed = changed_paths(base, snapshot)
    found: set[str] = set()
    if base.tree and base.objects:
        found.update(_grep_tree(base.objects, base.tree, search).difference(changed))
    for path in filter(snapshot.is_file, changed):
        if search.covers(path) and matches(snapshot.read(path)):
            found.add(path)
    return sorted(found)


# The two sides of a change most often lie over one tree.
@lru_cache(maxsize=8)
def _grep_tree(objects: Objects, tree: str, search: _Search) -> frozenset[str]:
    """Return the text files of a git tree that a search finds."""
    options = ("-l", "-z", "-I", "--no-color", "--no-recurse-submodules", *search.options)
    command = ["--no-literal-pathspecs", "grep", *options, "-f", "-", tree]
    given = "\n".join(search.patterns) + "\n"
    status, out, err = objects.git.attempt(*command, "--", *search.pathspecs(), given=given)
    # A status of 1 only says that nothing matched.
    if status > 1:
        raise MnemoError(f"git grep failed: {err.strip()}")
    return frozenset(record.removeprefix(f"{tree}:") for record in out.split("\0")[:-1])


def tree_when_written(snapshot: Snapshot, path: str, text: str) -> TreeSnapshot | None:
    """Return the tree of the last commit that added `text` to the file, or took it out.

    That shows the other files as they were when `text` was written. None if no commit is found.
    """
    base = underlying_tree(snapshot)
    if not base.commit or base.objects is None:
        return None
    options = ("-1", "--format=%T", "--no-textconv", f"-S{text}")
    tree = base.objects.git.ask("--literal-pathspecs", "log", *options, base.commit, "--", path)
    if not tree:
        return None
    return TreeSnapshot(base.objects, tree)
