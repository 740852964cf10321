"""Finding the files of a snapshot that hold some text."""

from collections.abc import Collection

from mnemo.model.errors import MnemoError
from mnemo.snapshot.tree import Overlay, Snapshot, TreeSnapshot, changed_paths


def files_holding(snapshot: Snapshot, needles: Collection[str]) -> list[str]:
    """Git searches the tree, and only what lies over it is read here."""
    base = snapshot
    while isinstance(base, Overlay):
        base = base.base
    assert isinstance(base, TreeSnapshot)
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
