"""Having git search a snapshot, or the history behind it."""

from collections.abc import Collection

from mnemo.model.errors import MnemoError
from mnemo.snapshot.tree import Snapshot, TreeSnapshot, changed_paths, underlying


def files_holding(snapshot: Snapshot, needles: Collection[str]) -> list[str]:
    """Git searches the tree, and only what lies over it is read here."""
    base = underlying(snapshot)
    changed, found = changed_paths(base, snapshot), set()
    if base.tree and base.objects and needles:
        options = ("-l", "-z", "-I", "-F", "--no-color", "--no-recurse-submodules", "-f", "-")
        status, out, err = base.objects.git.attempt(
            "grep", *options, base.tree, given="".join(f"{each}\n" for each in needles)
        )
        if status > 1:
            raise MnemoError(f"git grep failed: {err.strip()}")
        found = {each.partition(":")[2] for each in out.split("\0")[:-1]}.difference(changed)
    for path in filter(snapshot.is_file, changed):
        data = snapshot.read(path)
        if any(each.encode() in data for each in needles):
            found.add(path)
    return sorted(found)


def when_written(snapshot: Snapshot, path: str, text: str) -> TreeSnapshot | None:
    """The tree of the last commit that added `text` to the file, or took it out."""
    base = underlying(snapshot)
    if not base.commit or base.objects is None:
        return None
    options = ("-1", "--format=%T", "--no-textconv", f"-S{text}")
    tree = base.objects.git.ask("--literal-pathspecs", "log", *options, base.commit, "--", path)
    return TreeSnapshot(base.objects, tree) if tree else None
