"""Telling a doc that was renamed and retitled from another one made from the same template."""

import re

from mnemo.core.index.workspace import Workspace
from mnemo.core.model import paths

# A shorter line, such as a field or an item of a checklist, may well come with a template.
_SENTENCE_WORDS = 6
# Chinese and Japanese put no spaces between words, so two of their characters count as one.
_WORD = r"[\u3040-\u9fff]{1,2}|[^\s\u3040-\u9fff]+"
# The `title:` line of a text that opens with `---`.
_FRONT_MATTER_TITLE = rb"(?s)---\n(?:.*?\n)?title:([^\n]*)"
_FRONT_MATTER_BYTES = 2000


def is_lookalike(before: Workspace, old: str, after: Workspace, new: str) -> bool:
    """Return whether what looks like a rename of `old` to `new` is really a different doc.

    Docs made from one template share most of their lines. One with another name and title is the
    same doc only if it has kept a sentence that no other doc in its old folder had.
    """
    if not before.scope.readers.doc_format(old) or _words(paths.stem(old)) == _words(
        paths.stem(new)
    ):
        return False
    if not before.scope.readers.doc_format(new):
        return True
    was, now = before.text(old), after.text(new)
    if was == now or _title(before, old) == _title(after, new):
        return False
    shared = _sentences(was) & _sentences(now)
    folder = paths.parent(old)
    for name in before.snapshot.children(folder):
        sibling = paths.child(folder, name)
        if shared and sibling != old and before.scope.readers.doc_format(sibling):
            shared -= before.once_per_file(_sentences_of, sibling)
    return not shared


def _words(text: str) -> list[str]:
    """Return the words of `text` without numbers, since a renumbered record is the same record."""
    return re.findall(r"[^\W\d_]+", text.casefold())


def _title(workspace: Workspace, path: str) -> list[str]:
    """Return the words of a doc's title, from its front matter or else its first heading."""
    if stated := re.match(_FRONT_MATTER_TITLE, workspace.text(path)[:_FRONT_MATTER_BYTES]):
        return _words(stated[1].decode(errors="replace"))
    if headings := workspace.headings(path):
        return _words(headings[0].title)
    return []


def _sentences_of(workspace: Workspace, path: str) -> set[str]:
    return _sentences(workspace.text(path))


def _sentences(text: bytes) -> set[str]:
    """Return the lines of at least a few words, headings aside, by which to recognise a doc.

    Shorter lines, such as fields and checklist items, may well come from a template.
    """
    sentences = set()
    for line in text.decode().split("\n"):
        if not line.startswith("#") and len(re.findall(_WORD, line)) >= _SENTENCE_WORDS:
            sentences.add(line.strip())
    return sentences
