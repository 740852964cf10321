"""Which docs and comments name a path or a symbol, for whoever is about to change it."""

from collections.abc import Iterator
from typing import Any

from mnemo.core.index.workspace import Workspace
from mnemo.core.model import paths
from mnemo.core.model.refs import COMMAND, SYMBOL, Ref
from mnemo.core.refs.kind import resolve
from mnemo.features.mentions.drift import living, mentioning
from mnemo.features.mentions.files import unlinked
from mnemo.features.mentions.symbols import last_word


def naming_path(workspace: Workspace, path: str) -> list[dict[str, Any]]:
    """For a folder, also what is in it."""
    inside = list(workspace.snapshot.walk(path))
    below = {
        each for file in inside for each in paths.ancestors(file) if paths.is_within(each, path)
    }
    words = set(map(paths.word_of, (path, *inside, *below)))
    found = (
        (source, ref)
        for source in sorted(mentioning(workspace, words))
        for ref in unlinked(workspace, source, words)
        if len(targets := resolve(workspace, source, ref).found) == 1
        and paths.is_within(targets[0].path, path)
    )
    return _listed(workspace, found)


def naming_symbol(workspace: Workspace, name: str) -> list[dict[str, Any]]:
    """Or a script."""
    name = name.removesuffix("()")
    found = (
        (source, ref)
        for source in sorted(mentioning(workspace, (last_word(name), paths.word_of(name))))
        for kind in (SYMBOL, COMMAND)
        for ref in living(workspace, source, kind)
        if ref.text == name or (kind == SYMBOL and last_word(ref.text) == last_word(name))
    )
    return _listed(workspace, found)


def _listed(workspace: Workspace, found: Iterator[tuple[str, Ref]]) -> list[dict[str, Any]]:
    return [
        {"file": workspace.show(path), "line": workspace.line(path, ref.start), "text": ref.text}
        for path, ref in found
    ]
