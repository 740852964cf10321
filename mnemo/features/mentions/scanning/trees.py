"""The paths in a drawing of folders and their files."""

import re
from collections.abc import Iterator

from mnemo.core.model.refs import IN_TREE, PATH, Ref

_BRANCH = "(?:├|└|┣|┗|[|`+\\\\](?=--))(?:─|━|-)+ ?"
# The lines that lead down to a branch, the branch, any icon, and a name.
_ENTRY = re.compile(
    rf"(?m)^(?P<lead>(?:[ \t|\xa0]|│|┃)*)(?:(?P<branch>{_BRANCH})(?:[^\x00-\x7f]+ )?)?"
    r"(?P<name>[\w.@\[(][^\s#]*)"
)
_PLAIN_NAME = r"(?!\.\.)[\w.@\[\]()/+-]*[A-Za-z][\w.@\[\]()/+-]*"
_MIN_BRANCHES = 2


def is_drawn_tree(block: bytes) -> bool:
    branches = re.findall(rf"(?m)^(?:[ \t|\xa0]|│|┃)*{_BRANCH}\S", block.decode(errors="replace"))
    return len(branches) >= _MIN_BRANCHES


def in_tree(block: bytes, base: int) -> Iterator[Ref]:
    """Yield each name in a drawn tree, with the folders that it is drawn in as its `folder`."""
    text = block.decode(errors="replace")
    # The column and the name of each folder that is open.
    above: list[tuple[int, str]] = []
    position, offset = 0, base
    for entry in _ENTRY.finditer(text):
        column = len(entry["lead"]) + bool(entry["branch"])
        if not entry["branch"] and entry["lead"].strip():
            # A remark that has wrapped.
            continue
        while above and above[-1][0] >= column:
            above.pop()
        name = entry["name"]
        offset += len(text[position : entry.start("name")].encode())
        position = entry.start("name")
        if re.fullmatch(_PLAIN_NAME, name):
            folder = "/".join(step for _, step in above if step != ".")
            end = offset + len(name.encode())
            yield Ref(PATH, name, offset, end, surrounding=IN_TREE, folder=folder)
        above.append((column, name.rstrip("/")))
