"""The lines that a change takes out of a file, and those that it puts in."""

from typing import NamedTuple

from mnemo.core.index.change import Change


class Edit(NamedTuple):
    """Each is the lines that only one side has, joined. A line that only moved is in neither."""

    removed: bytes
    added: bytes


def edit_of(change: Change, path: str) -> Edit:
    """Give what a change did to the text of a file, by its old path or its new one."""
    return change.once(_compare, path)


def only_adds(change: Change, path: str) -> bool:
    """Tell whether a file keeps all its lines, in their order. One may move, or be one of two."""
    new_lines = iter(change.after.text(change.new_path(path)).split(b"\n"))
    return all(line in new_lines for line in change.before.text(path).split(b"\n"))


def _compare(change: Change, path: str) -> Edit:
    old_lines = change.before.text(change.old_path(path)).split(b"\n")
    new_lines = change.after.text(change.new_path(path)).split(b"\n")
    old, new = set(old_lines), set(new_lines)
    return Edit(
        b"\n".join(line for line in old_lines if line not in new),
        b"\n".join(line for line in new_lines if line not in old),
    )
