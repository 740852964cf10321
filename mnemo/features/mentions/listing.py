"""Which docs and comments name a path or a symbol, for whoever is about to change it."""

from mnemo.core.index.workspace import Workspace
from mnemo.core.lookup import View
from mnemo.core.model import paths
from mnemo.core.model.refs import COMMAND, SYMBOL, Ref
from mnemo.core.refs.kind import resolve
from mnemo.features.mentions.drift import checked_mentions, files_mentioning
from mnemo.features.mentions.files import checked_path_mentions
from mnemo.features.mentions.symbols import last_word


def mentions_of_path(workspace: Workspace, path: str) -> list[View]:
    """List the mentions that can only mean this file, or this folder or something in it."""
    words = _words_for(workspace, path)
    views = []
    for source in sorted(files_mentioning(workspace, words)):
        for ref in checked_path_mentions(workspace, source, words):
            targets = resolve(workspace, source, ref).found
            if len(targets) == 1 and paths.is_within(targets[0].path, path):
                views.append(_mention_view(workspace, source, ref))
    return views


def _words_for(workspace: Workspace, path: str) -> set[str]:
    """Return the stems of a path and of all below it, by which the index finds their mentions."""
    words = {paths.index_word(path)}
    for file in workspace.snapshot.walk(path):
        words.add(paths.index_word(file))
        for folder in paths.ancestors(file):
            if paths.is_within(folder, path):
                words.add(paths.index_word(folder))
    return words


def mentions_of_symbol(workspace: Workspace, name: str) -> list[View]:
    """List the mentions of a script of this name, or of a symbol that ends as this name does.

    `Session.open()` is listed for `open`, and the other way round.
    """
    name = name.removesuffix("()")
    views = []
    for source in sorted(files_mentioning(workspace, (last_word(name), paths.index_word(name)))):
        for ref in checked_mentions(workspace, source, SYMBOL):
            if last_word(ref.text) == last_word(name):
                views.append(_mention_view(workspace, source, ref))
        for ref in checked_mentions(workspace, source, COMMAND):
            if ref.text == name:
                views.append(_mention_view(workspace, source, ref))
    return views


def _mention_view(workspace: Workspace, path: str, ref: Ref) -> View:
    return {"file": workspace.show(path), "line": workspace.line(path, ref.start), "text": ref.text}
