"""The sets of things that a list may mirror, such as a folder's pages or a command's flags."""

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from mnemo.core.index.workspace import Workspace
from mnemo.core.model import paths
from mnemo.core.snapshot.tree import FOLDER
from mnemo.features.mentions.commandline.facts import HIDDEN
from mnemo.features.mentions.commandline.files import interface_in
from mnemo.features.mentions.commandline.program import forest_of
from mnemo.features.mentions.layout import is_test
from mnemo.features.mentions.lists.entries import path_key
from mnemo.features.mentions.variables import spelled_variables
from mnemo.formats import doc_format
from mnemo.formats.source.languages import is_code

# What a list of a folder's files may well leave out.
_UNLISTED = r"(?i)[._].*|(?:readme|index|summary|mod|main|lib|doc|agents|claude)\.\w+|.*template.*"
_MARKS_A_FOLDER = (
    "SKILL.md",
    "package.json",
    "Cargo.toml",
    "pyproject.toml",
    "__init__.py",
    "index.md",
    "README.md",
)


class Member(NamedTuple):
    name: str
    # An entry with any of these keys lists it.
    keys: frozenset[str]
    # The file that defines it.
    path: str


class Family(NamedTuple):
    # As in "the other flags of `cli.py`".
    title: str
    members: list[Member]


def sort_of(workspace: Workspace, path: str) -> str:
    """Give what a folder's entry shares with those that are listed with it: its suffix.

    For a folder that is `/`, and then the name of the file that makes it a skill or a package.
    """
    node = workspace.snapshot.node(path)
    if node and node.kind == FOLDER:
        children = workspace.snapshot.children(path)
        return "/" + next((name for name in _MARKS_A_FOLDER if name in children), "")
    return paths.name(path).removeprefix(paths.stem(path))


def folder_family(workspace: Workspace, folder: str, sort: str) -> Family:
    """Give a folder's entries of one sort. Pages and skills may be listed by their bare names."""
    members = []
    for name in sorted(workspace.snapshot.children(folder)):
        path = paths.child(folder, name)
        is_own_test = is_test(name) and not is_test(folder)
        if sort_of(workspace, path) != sort or re.fullmatch(_UNLISTED, name) or is_own_test:
            continue
        keys = {path_key(path)}
        if doc_format(path) or workspace.snapshot.is_file(f"{path}/SKILL.md"):
            keys.add(paths.stem(path))
        members.append(Member(name, frozenset(keys), path))
    shown = workspace.show(folder) or "."
    return Family(f"{'folders' if sort.startswith('/') else 'files'} in `{shown}`", members)


def flag_families(workspace: Workspace, path: str) -> Iterator[Family]:
    """Yield the flags of each command in one file, less those that its help hides."""
    by_owner: defaultdict[str, dict[str, Member]] = defaultdict(dict)
    for flag in interface_in(workspace, path).flags:
        if not flag.is_hidden and flag.names[0] not in ("--help", "--version"):
            by_owner[flag.owner][flag.names[0]] = Member(flag.names[0], frozenset(flag.names), path)
    for members in by_owner.values():
        yield Family(f"flags of a command in `{workspace.show(path)}`", list(members.values()))


def subcommand_families(workspace: Workspace, language: str) -> Iterator[Family]:
    """Yield the subcommands of each command in one language's files, less the hidden ones."""
    for node in workspace.once_per_file(forest_of, language).nodes:
        members = {}
        for names, child in node.children:
            if HIDDEN not in child.all_traits and not names[0].startswith("_"):
                members[names[0]] = Member(names[0], frozenset(names), child.path)
        if members:
            title = f"subcommands of `{node.names[0]}`" if node.names else "subcommands"
            yield Family(title, list(members.values()))


def variable_family(workspace: Workspace, prefix: str) -> Family:
    """Give the variables with one prefix that the program's own code names in a string."""
    members = []
    for name, path in sorted(spelled_variables(workspace, prefix).items()):
        is_read = re.search(rb"""(?:["']|env\.)%s\b""" % name.encode(), workspace.text(path))
        if is_read and is_code(path) and not is_test(path):
            members.append(Member(name, frozenset({name}), path))
    return Family(f"variables that start with `{prefix}`", members)
