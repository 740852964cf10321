"""Mentions of a definition, or of a Python module by its dotted name."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from mnemo.core.index.change import Change
from mnemo.core.index.listing import files_by_name
from mnemo.core.index.workspace import Workspace
from mnemo.core.model import paths
from mnemo.core.model.refs import PATH, SYMBOL, Ref, Splice, Target
from mnemo.core.model.text import line_end, line_start
from mnemo.core.refs.kind import Drift, resolve
from mnemo.features.mentions.definitions import lost_definitions, new_name_of, unused_names
from mnemo.features.mentions.drift import Mention, fate_of_name, may_mean
from mnemo.features.mentions.files import fate_of_path, outermost_gone, removed_paths
from mnemo.features.mentions.names import mentions_in

# `beatWeft` or `beat_weft`.
_COMPOUND_NAME = r".*(?:[a-z0-9][A-Z]|[A-Za-z0-9]_[A-Za-z]).*"
# The last two bytes before the name in `::: beat` and in Sphinx's ":func:`beat`".
_API_MARKUP = (b": ", b":`")
# How many bytes may stand between a symbol and the file that is named beside it.
_MAX_GAP_TO_FILE = 16


class Suspect(NamedTuple):
    """A mention of a name that some file no longer defines."""

    drift: Drift
    # That file is named beside it, so it is untrue even if the name lives on in another.
    names_its_file: bool


class SymbolMention(Mention):
    name = SYMBOL
    rule = "stale-symbol"

    def find_drift(self, change: Change) -> Iterator[Drift]:
        yield from self._drift_of_modules(change)
        yield from self._drift_of_definitions(change)

    def _drift_of_modules(self, change: Change) -> Iterator[Drift]:
        """Yield the dotted names, such as `loom.reed.beat`, whose module has moved or gone."""
        lost = {_module_parts(path)[-1] for path in removed_paths(change) if path.endswith(".py")}

        def may_name_lost_module(ref: Ref) -> bool:
            return "." in ref.text and not lost.isdisjoint(ref.text.split("."))

        for path, ref in self.unedited_mentions(change, lost, may_name_lost_module):
            if module := _lost_module(change, ref.text):
                yield _with_module_repair(change, Drift(path, ref, module))

    def _drift_of_definitions(self, change: Change) -> Iterator[Drift]:
        """Yield the mentions of functions, classes and other definitions that the change removed.

        A mention is stale if no code has the name any more, or if the file named next to it lost
        it.
        """
        former_files = lost_definitions(change)

        def has_lost_name(ref: Ref) -> bool:
            return last_word(ref.text) in former_files

        suspects = []
        for path, ref in self.unedited_mentions(change, former_files, has_lost_name):
            if suspect := _as_suspect(change, path, ref, former_files[last_word(ref.text)]):
                suspects.append(suspect)

        # One search of the tree answers for all the names.
        sought = {drift.was.name for drift, names_its_file in suspects if not names_its_file}
        unused = unused_names(change.after, sought)
        for drift, names_its_file in suspects:
            if names_its_file or drift.was.name in unused:
                yield _with_rename_repair(change, drift, former_files[drift.was.name])

    def what_is_gone(self, change: Change, drift: Drift) -> Target:
        """Give the definition, or for a module its file or the package that went with it."""
        is_module = "." in drift.was.name
        if is_module:
            return outermost_gone(change, drift)
        return drift.was

    def fate(self, change: Change, gone: Target, drift: Drift) -> str:
        if gone.name:
            return fate_of_name(change, gone, drift)
        return fate_of_path(change, gone.path)


def last_word(symbol: str) -> str:
    """Give a symbol without its qualifiers: `Kiln.fire` and `kiln::fire` both give `fire`."""
    return re.split(r"[^\w$]", symbol)[-1]


def _with_repair(drift: Drift, new_text: str, new_name: str) -> Drift:
    """Add a repair to a stale mention: its target is now `new_name`, written as `new_text`."""
    return drift._replace(
        now=drift.was._replace(name=new_name),
        repair=drift.ref._replace(text=new_text),
        splices=[Splice(drift.ref.start, drift.ref.end, new_text, is_shown=True)],
    )


# Definitions. A name's `former_files` defined it before the change, and no longer do.


def _as_suspect(change: Change, path: str, ref: Ref, former_files: list[str]) -> Suspect | None:
    """Decide whether a mention may mean a removed definition, and give None if it does not.

    `former_files` are the files that lost the name. The mention counts if one is named next to it,
    as in "`fire` in `kiln.py`". Otherwise its name must be distinctive, as `fire_kiln` is, and it
    must not belong to another library, as `os.path.join` does.
    """
    name = last_word(ref.text)
    if defining_file := _file_named_beside(change, path, ref, former_files):
        return Suspect(Drift(path, ref, Target(defining_file, name)), names_its_file=True)
    # Nothing says which of several files is meant, so the first is tested and reported.
    defining_file = former_files[0]
    is_excluded_or_sample_code = not may_mean(change.after, path, defining_file)
    if is_excluded_or_sample_code or is_of_another_package(ref.text, defining_file):
        return None
    if not is_distinctive(change.after.text(path), ref):
        return None
    return Suspect(Drift(path, ref, Target(defining_file, name)), names_its_file=False)


def _file_named_beside(change: Change, path: str, symbol: Ref, former_files: list[str]) -> str:
    """Give the one of `former_files` that is named next to the symbol on its line, or "".

    An example is "`fire` in `src/kiln.py`". The file must still exist.
    """
    text = change.after.text(path)
    line = range(line_start(text, symbol.start), line_end(text, symbol.end))
    for neighbour in mentions_in(change.after, path):
        gap = max(neighbour.start - symbol.end, symbol.start - neighbour.end)
        if neighbour.kind != PATH or neighbour.start not in line or gap > _MAX_GAP_TO_FILE:
            continue
        targets = resolve(change.after, path, neighbour).found
        for defining_file in former_files:
            if targets == (Target(change.new_path(defining_file)),):
                return defining_file
    return ""


def is_of_another_package(symbol: str, defining_file: str) -> bool:
    """Tell whether a dotted name such as `os.path.join` belongs to some other library.

    It does if it has three or more parts, and its first is not in the path `defining_file`.
    """
    package, *rest = symbol.split(".")
    return len(rest) > 1 and package.islower() and package not in _module_parts(defining_file)


def is_distinctive(text: bytes, ref: Ref) -> bool:
    """Tell whether a symbol is a compound name, a call, or in the markup of an API reference.

    A word of plain English, or a constant such as `DEBUG`, may be anything's name.
    """
    is_called = text[ref.end : ref.end + 1] == b"("
    is_marked_up = text[ref.start - 2 : ref.start] in _API_MARKUP
    return is_called or is_marked_up or bool(re.fullmatch(_COMPOUND_NAME, last_word(ref.text)))


def _with_rename_repair(change: Change, drift: Drift, former_files: list[str]) -> Drift:
    """Add a repair to a stale mention, if only one file lost the name and clearly renamed it."""
    if len(former_files) > 1:
        return drift
    defining_file, old_name = drift.was
    new_name = new_name_of(change, defining_file, old_name)
    if not new_name:
        return drift
    qualifiers = drift.ref.text.removesuffix(old_name)
    return _with_repair(drift, qualifiers + new_name, new_name)


# Python's modules.


def _lost_module(change: Change, symbol: str) -> Target | None:
    """Give the file and dotted name of the module that a symbol starts with, if it is gone.

    For `loom.reed.beat` that may be `loom.reed`. The longest prefix that was a module counts, and
    it must have matched only one file.
    """
    parts = symbol.split(".")
    while len(parts) > 1:
        if files := _files_of_module(change.before, parts):
            if len(files) > 1 or _files_of_module(change.after, parts):
                return None
            return Target(files[0], ".".join(parts))
        parts.pop()
    return None


def _with_module_repair(change: Change, drift: Drift) -> Drift:
    """Add a repair to a stale dotted name, if its module moved within the same import root."""
    old_file, old_name = drift.was
    new_file = change.moved_to(old_file)
    if new_file is None or not new_file.endswith(".py"):
        return drift
    # The import root of `loom.reed` in `src/loom/reed.py` is `src`.
    import_root = _module_parts(old_file)[: -len(old_name.split("."))]
    new_parts = _module_parts(new_file)
    if new_parts[: len(import_root)] != import_root:
        return drift
    new_name = ".".join(new_parts[len(import_root) :])
    members = drift.ref.text.removeprefix(old_name)
    return _with_repair(drift, new_name + members, new_name)


def _module_parts(path: str) -> list[str]:
    """Split a file's path as Python names it: `src/loom/__init__.py` gives `src` and `loom`."""
    return path.removesuffix(".py").removesuffix("/__init__").split("/")


def _files_of_module(workspace: Workspace, parts: list[str]) -> list[str]:
    """List the Python files, in any folder, whose dotted names end with these parts."""
    by_name = workspace.once_per_file(files_by_name, "")
    last_part = parts[-1]
    files = list(by_name.get(f"{last_part}.py", ()))
    for folder in by_name.get(last_part, ()):
        package_file = paths.child(folder, "__init__.py")
        if workspace.snapshot.is_file(package_file):
            files.append(package_file)
    return [file for file in files if _module_parts(file)[-len(parts) :] == parts]
