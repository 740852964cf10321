"""A file's mentions, and the words by which the index finds the files that mention a thing."""

from collections.abc import Iterable, Iterator

from mnemo.core.index.workspace import Definition, NameKind, Workspace
from mnemo.core.model.paths import index_word
from mnemo.core.model.refs import IN_IMPORT, PATH, Ref
from mnemo.core.model.roles import Role
from mnemo.core.snapshot.tree import SYMLINK
from mnemo.features.mentions.extractors import MENTIONS, WORDS
from mnemo.features.mentions.facts import Mentioned, Mentions
from mnemo.features.mentions.scope import MentionsPart

MENTIONED = NameKind("mentioned", bool)


def mentions_in(workspace: Workspace, path: str) -> tuple[Ref, ...]:
    """Give the paths, commands and symbols that a file names. A symlink mentions its target.

    They are not in `Workspace.refs`, since they are read only when a change may affect one.
    """
    if Role.MENTIONS in workspace.roles(path):
        mentions = workspace.facts(MENTIONS, path) or Mentions()
        return mentions.refs
    return _symlink_mentions(workspace, path)


def files_mentioning(workspace: Workspace, words: Iterable[str]) -> set[str]:
    """Give the files that may mention any of these words, by the index and without reading them.

    A word is a symbol's name or a path's stem, such as `kiln` for `src/kiln.py`.
    """
    files = set()
    for word in set(words):
        for path, _ in workspace.iter_files_defining(MENTIONED, word):
            files.add(path)
    return files


def _symlink_mentions(workspace: Workspace, path: str) -> tuple[Ref, ...]:
    """Give a mention of the target, if `path` is a relative symlink that `[mentions]` covers."""
    node = workspace.snapshot.node(path)
    if node is None or node.kind != SYMLINK:
        return ()
    part = workspace.scope.part(MentionsPart)
    if part is None or not part.may_mention(path):
        return ()
    target = workspace.snapshot.read(path).decode(errors="replace")
    if target.startswith("/"):
        return ()
    # Like an import, the target is relative to its own folder. It has no span in any text.
    return (Ref(PATH, target, start=0, end=0, surrounding=IN_IMPORT),)


def mentioned_words(workspace: Workspace, path: str) -> Iterator[Definition]:
    """Give the index each symbol or path stem that a file may mention.

    A change can then find the files that name what it removed, without reading them all.
    """
    for word in _index_keys(workspace, path):
        yield MENTIONED, word, True


def _index_keys(workspace: Workspace, path: str) -> Iterable[str]:
    """Give the symbols and path stems that a file may mention, for the index to list it under.

    A doc that names `src/kiln.py` gives `kiln`, and so is found when that file is removed.
    """
    # A symlink has no roles, but counts as a mention of its target. Any other file gives nothing
    # here.
    if Role.MENTIONS not in workspace.roles(path):
        return [index_word(ref.text) for ref in _symlink_mentions(workspace, path)]
    # Docs and source files are parsed anyway, and that pass collects them too.
    extractor, readers = workspace.scope.extractor(path), workspace.scope.readers
    if extractor is readers.doc:
        return workspace.doc(path).mentioned
    if extractor is readers.source:
        return workspace.source(path).mentioned
    facts = workspace.facts(WORDS, path) or Mentioned()
    return facts.mentioned
