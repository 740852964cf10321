"""Which files of a workspace define a command line, and what a change did to them."""

from collections import Counter

from mnemo.core.index.change import Change
from mnemo.core.index.extraction import Extractor
from mnemo.core.index.scope import Scope
from mnemo.core.index.workspace import Workspace
from mnemo.core.snapshot.search import files_containing
from mnemo.features.mentions.commandline.facts import Interface
from mnemo.features.mentions.commandline.frameworks import (
    FRAMEWORKS,
    SUFFIXES,
    family_of,
    may_define_names,
)
from mnemo.features.mentions.edits import only_adds
from mnemo.features.mentions.layout import is_test_file
from mnemo.formats.source.languages import is_code, language_of


def read_interface(data: bytes, languages: tuple[str, str]) -> Interface:
    from mnemo.features.mentions.commandline import reading

    return reading.read_interface(data, *languages)


def languages_of(path: str) -> tuple[str, str]:
    """Give a file's grammar, and its language in the table of frameworks."""
    return language_of(path), family_of(path)


def _languages(_scope: Scope, path: str) -> tuple[str, str]:
    return languages_of(path)


INTERFACE = Extractor("command line", read_interface, Interface, _languages)


def interface_in(workspace: Workspace, path: str) -> Interface:
    """Give what a file defines of a command line. One that cannot be read counts as malformed."""
    if not workspace.snapshot.is_file(path):
        return Interface()
    return workspace.facts(INTERFACE, path) or Interface(is_malformed=True)


def framework_files(workspace: Workspace, language: str) -> list[str]:
    """List the files in one language that may use a framework for command lines, less tests."""
    signs = [sign for row in FRAMEWORKS if row.language == language for sign in row.signs]
    found = files_containing(workspace.snapshot, signs, suffixes=SUFFIXES[language])
    files = [path for path in found if _is_read(workspace, path)]
    workspace.preload(files, INTERFACE)
    return files


def _is_read(workspace: Workspace, path: str) -> bool:
    return is_code(path) and not is_test_file(path) and not workspace.scope.is_excluded(path)


def changed_interfaces(change: Change) -> list[str]:
    """List the changed files, by their old paths, that may define flags or subcommands."""
    return change.once(_changed_interfaces, "")


def _changed_interfaces(change: Change, _top: str) -> list[str]:
    files = []
    for path in change.paths:
        if not _is_read(change.after, path) or change.old_path(path) != path:
            continue
        texts = change.before.text(path), change.after.text(change.new_path(path))
        if any(may_define_names(path, text) for text in texts):
            files.append(path)
    return files


def lost_names(change: Change) -> dict[str, str]:
    """Map each flag or subcommand that some file has lost, or has moved, to that file."""
    return change.once(_lost_names, "")


def _lost_names(change: Change, _top: str) -> dict[str, str]:
    lost = {}
    for path in changed_interfaces(change):
        if only_adds(change, path):
            continue
        old = Counter(interface_in(change.before, path).placements())
        new = Counter(interface_in(change.after, change.new_path(path)).placements())
        for _, name, is_handle in old - new:
            names = _names_of_handle(change.before, path, name) if is_handle else [name]
            lost.update(dict.fromkeys(names, path))
    return lost


def _names_of_handle(workspace: Workspace, path: str, handle: str) -> list[str]:
    """List the names that a command, or a group of flags, brings to where it is mounted."""
    from mnemo.features.mentions.commandline.program import forest_of

    names: list[str] = []
    for node in workspace.once_per_file(forest_of, family_of(path)).nodes_for(path, handle):
        names += node.names
        if not node.names:
            names += [name for _, flag in node.all_flags for name in flag.names]
            names += [name for aliases, _ in node.subcommands for name in aliases]
    return names
