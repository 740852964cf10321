"""Having git search a snapshot, or the history behind it."""

from collections.abc import Collection

from mnemo.core.model import paths
from mnemo.core.model.errors import MnemoError
from mnemo.core.snapshot.tree import Snapshot, TreeSnapshot, changed_paths, underlying_tree


def files_containing(
    snapshot: Snapshot, needles: Collection[str], within: Collection[str] = ("",)
) -> list[str]:
    """List the files that contain any of these strings, `within` some files and folders or all.

    Git searches the committed tree, so only the files that differ from it are read here.
    """
    base = underlying_tree(snapshot)
    changed = changed_paths(base, snapshot)
    matches = _grep_tree(base, needles, within).difference(changed)
    for path in filter(snapshot.is_file, changed):
        if not any(paths.is_within(path, place) for place in within):
            continue
        data = snapshot.read(path)
        if any(needle.encode() in data for needle in needles):
            matches.add(path)
    return sorted(matches)


def _grep_tree(
    snapshot: TreeSnapshot, needles: Collection[str], within: Collection[str]
) -> set[str]:
    """Return the text files of a git tree that contain any of these strings."""
    if not (snapshot.tree and snapshot.objects and needles and within):
        return set()
    options = ("-l", "-z", "-I", "-F", "--no-color", "--no-recurse-submodules", "-f", "-")
    patterns = "\n".join(needles) + "\n"
    command = ["--literal-pathspecs", "grep", *options, snapshot.tree]
    if "" not in within:
        command += ["--", *within]
    status, out, err = snapshot.objects.git.attempt(*command, given=patterns)
    # A status of 1 only says that nothing matched.
    if status > 1:
        raise MnemoError(f"git grep failed: {err.strip()}")
    return {record.removeprefix(f"{snapshot.tree}:") for record in out.split("\0")[:-1]}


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
