"""A file's mentions, and the words under which the index lists the file for them."""

from collections.abc import Iterable, Iterator

from mnemo.core.index.workspace import Definition, NameKind, Workspace
from mnemo.core.model.paths import word_of
from mnemo.core.model.refs import IN_IMPORT, PATH, Ref
from mnemo.core.model.roles import Role
from mnemo.core.snapshot.tree import SYMLINK
from mnemo.features.mentions.extractors import MENTIONS, WORDS
from mnemo.features.mentions.facts import Mentioned, Mentions
from mnemo.features.mentions.scope import MentionsPart

MENTIONED = NameKind("mentioned", bool)


def mentions_in(workspace: Workspace, path: str) -> tuple[Ref, ...]:
    """Give a file's mentions. A symlink mentions its target.

    They are no part of `Workspace.refs`, since only a change that concerns one has them read.
    """
    if Role.MENTIONS in workspace.roles(path):
        mentions = workspace.facts(MENTIONS, path) or Mentions()
        return mentions.refs
    return _symlink_mentions(workspace, path)


def _symlink_mentions(workspace: Workspace, path: str) -> tuple[Ref, ...]:
    """Give a mention of the target, if `path` is a relative symlink that the settings take in."""
    node = workspace.snapshot.node(path)
    if node is None or node.kind != SYMLINK:
        return ()
    part = workspace.scope.part(MentionsPart)
    if part is None or not part.may_mention(path):
        return ()
    target = workspace.snapshot.read(path).decode(errors="replace")
    if target.startswith("/"):
        return ()
    return (Ref(PATH, target, start=0, end=0, surrounding=IN_IMPORT),)


def mentioned_words(workspace: Workspace, path: str) -> Iterator[Definition]:
    """Yield the index's entries for a file: one for each word that it may mention."""
    for word in _words(workspace, path):
        yield MENTIONED, word, True


def _words(workspace: Workspace, path: str) -> Iterable[str]:
    """Give the words that a file may mention, without reading its mentions in full."""
    if Role.MENTIONS not in workspace.roles(path):
        return [word_of(ref.text) for ref in _symlink_mentions(workspace, path)]
    # A doc or a source file gives its words in the pass that reads all else.
    extractor, readers = workspace.scope.extractor(path), workspace.scope.readers
    if extractor is readers.doc:
        return workspace.doc(path).mentioned
    if extractor is readers.source:
        return workspace.source(path).mentioned
    facts = workspace.facts(WORDS, path) or Mentioned()
    return facts.mentioned
