"""Telling a doc that was renamed and retitled from another one made from the same template."""

import re

from mnemo.extract.formats import doc_format
from mnemo.index.workspace import Workspace
from mnemo.model import paths

# A shorter line, such as a field or an item of a checklist, may well come with a template.
_SENTENCE_WORDS = 6


def is_lookalike(before: Workspace, old: str, after: Workspace, new: str) -> bool:
    """Whether two files that share most of their lines are not the same doc all the same.

    With another name and another title, it must have kept a sentence that was its own.
    """
    if not doc_format(old) or _words(paths.stem(old)) == _words(paths.stem(new)):
        return False
    if not doc_format(new):
        return True
    was, now = before.text(old), after.text(new)
    if was == now or _title(before, old) == _title(after, new):
        return False
    shared = _sentences(was) & _sentences(now)
    folder = paths.parent(old)
    for name in before.snapshot.children(folder):
        sibling = paths.child(folder, name)
        if shared and sibling != old and doc_format(sibling):
            shared -= before.derive(_sentences_of, sibling)
    return not shared


def _words(text: str) -> list[str]:
    """Without numbers, since a renumbered record is the same record."""
    return re.findall(r"[^\W\d_]+", text.casefold())


def _title(workspace: Workspace, path: str) -> list[str]:
    stated = re.match(rb"(?s)---\n(?:.*?\n)?title:([^\n]*)", workspace.text(path)[:2000])
    if stated:
        return _words(stated[1].decode(errors="replace"))
    return [word for heading in workspace.headings(path)[:1] for word in _words(heading.title)]


def _sentences_of(workspace: Workspace, path: str) -> set[str]:
    return _sentences(workspace.text(path))


def _sentences(text: bytes) -> set[str]:
    lines = (line.strip() for line in text.decode().split("\n") if not line.startswith("#"))
    # Chinese and Japanese put no spaces between words.
    return {
        line
        for line in lines
        if len(re.findall(r"[\u3040-\u9fff]{1,2}|[^\s\u3040-\u9fff]+", line)) >= _SENTENCE_WORDS
    }
