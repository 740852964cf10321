"""Which docs and comments name a path or a symbol, for whoever is about to change it."""

import re
from collections.abc import Iterator

from mnemo.core.index.workspace import Workspace
from mnemo.core.lookup import View
from mnemo.core.model import paths
from mnemo.core.model.refs import COMMAND, SYMBOL, Ref
from mnemo.core.refs.kind import resolve
from mnemo.features.links.scope import site_of
from mnemo.features.links.sites.routes import routes_of
from mnemo.features.mentions.addresses import AddressMention
from mnemo.features.mentions.commandline.program import is_own_program
from mnemo.features.mentions.definitions import skill_name
from mnemo.features.mentions.drift import checked_mentions
from mnemo.features.mentions.facts import EXPORT, FLAG, SUBCOMMAND
from mnemo.features.mentions.files import checked_path_mentions
from mnemo.features.mentions.names import files_mentioning
from mnemo.features.mentions.symbols import last_word

_Place = tuple[str, Ref]


def mentions_of_path(workspace: Workspace, path: str) -> list[View]:
    """List the mentions that can only mean this file, or this folder or something in it.

    They are its path, its name as a module or a skill, and its full address as a page of a site.
    """
    words = _words_for(workspace, path)
    places = []
    for source in files_mentioning(workspace, words):
        refs = list(checked_path_mentions(workspace, source, words))
        for ref in checked_mentions(workspace, source, EXPORT):
            if not words.isdisjoint(re.findall(r"[\w-]+", ref.text)):
                refs.append(ref)
        for ref in refs:
            targets = resolve(workspace, source, ref).found
            if len(targets) == 1 and paths.is_within(targets[0].path, path):
                places.append((source, ref))
    for file in (path, *workspace.snapshot.walk(path)):
        places += _addresses_of(workspace, file)
        if skill := skill_name(file):
            places += _places_of_name(workspace, skill, (SYMBOL,))
    return _views(workspace, places)


def _addresses_of(workspace: Workspace, page: str) -> Iterator[_Place]:
    site = site_of(workspace.scope, page)
    if site and workspace.scope.doc_format_of(page):
        for route in routes_of(workspace, site, page)[:1]:
            for source, ref, _ in AddressMention().addresses_of(workspace, site, route):
                yield source, ref


def _words_for(workspace: Workspace, path: str) -> set[str]:
    """Return the stems of a path and of all below it, by which the index finds their mentions."""
    words = {paths.index_word(path)}
    if paths.stem(path) == "__init__":
        words.add(paths.index_word(paths.parent(path)))
    for file in workspace.snapshot.walk(path):
        words.add(paths.index_word(file))
        for folder in paths.ancestors(file):
            if paths.is_within(folder, path):
                words.add(paths.index_word(folder))
    return words


def mentions_of_symbol(workspace: Workspace, name: str) -> list[View]:
    """List the mentions of a script, a flag or a subcommand, or of a symbol that ends alike.

    `Session.open()` is listed for `open`, and the other way round.
    """
    kinds = (SYMBOL, EXPORT, COMMAND, FLAG, SUBCOMMAND)
    # `kiln glaze mix` asks for its last word.
    name = name.removesuffix("()").rpartition(" ")[2]
    return _views(workspace, list(_places_of_name(workspace, name, kinds)))


def _places_of_name(workspace: Workspace, name: str, kinds: tuple[str, ...]) -> Iterator[_Place]:
    for source in files_mentioning(workspace, (last_word(name), paths.index_word(name))):
        for kind in kinds:
            for ref in checked_mentions(workspace, source, kind):
                if _has_name(workspace, ref, name):
                    yield source, ref


def _has_name(workspace: Workspace, ref: Ref, name: str) -> bool:
    if ref.kind in (SYMBOL, EXPORT):
        return last_word(ref.text) == last_word(name) or ref.text.startswith(f"{name}.")
    if ref.kind in (FLAG, SUBCOMMAND) and ref.text == name and ref.qualifier:
        return is_own_program(workspace, ref.qualifier.split()[0])
    return ref.text == name


def _views(workspace: Workspace, places: list[_Place]) -> list[View]:
    """Describe each place once, though its words may be read as several kinds of mention."""
    texts = {(path, ref.start): ref.text for path, ref in places}
    views = []
    for (path, start), text in sorted(texts.items()):
        views.append(
            {"file": workspace.show(path), "line": workspace.line(path, start), "text": text}
        )
    return views
