"""The relative paths in a moved file that no repair reads, such as a program's imports."""

import re
from collections.abc import Iterator
from urllib.parse import unquote

from mnemo.core.edit.moves import Moves
from mnemo.core.index.workspace import Workspace
from mnemo.core.model import paths
from mnemo.core.model.findings import Place
from mnemo.core.model.spans import Spans
from mnemo.features.links.addresses import spelled_path, split_link
from mnemo.features.links.imports import ENDINGS
from mnemo.formats import MYST, doc_format
from mnemo.formats.masking import body_start, code_in

_RELATIVE_PATH = (
    # It is not the end of a longer path, nor of one that starts with a variable.
    rb"(?<![\w./~$})\x80-\xff-])"
    # It starts with a dot, as in `../lib/util`, or ends with a suffix, as in `img/logo.png`.
    rb"(?:\.\.?/[\w./@%+\x80-\xff-]*[\w\x80-\xff]|\w[\w./%\x80-\xff-]{0,300}\.\w+)"
)


def stale_relative_paths(moves: Moves, after: Workspace) -> Iterator[tuple[Place, str]]:
    """Yield each relative path in a moved file that the move broke, with a message for the user.

    These are paths that no repair covers, such as a program's `import "../lib/util"`.
    """
    for old in moves.outermost:
        # It is a folder with files in it, or is a file itself.
        origins = list(moves.before.snapshot.walk(old)) or [old]
        for origin in origins:
            file = moves.path_after_move(origin)
            for start, written in _unrepaired_paths(after, file, origin):
                old_target = spelled_path(origin, written)
                new_target = spelled_path(file, written)
                if _exists(moves.before, old_target) and not _exists(after, new_target):
                    yield Place(file, start), f"`{written}` counts from where this file was"


def _unrepaired_paths(after: Workspace, file: str, origin: str) -> Iterator[tuple[int, str]]:
    """Yield the offset and text of each possible relative path that no repair has covered.

    The file has moved from `origin` to `file`. Checked references and code examples are skipped.
    """
    text = after.text(file)
    if doc_format(file) and not after.refs(file):
        # The configuration leaves this doc out, so its links were not rewritten.
        for ref in after.doc(file).refs:
            link_path = split_link(ref.text)[0]
            if link_path:
                yield ref.start, unquote(link_path)

    skipped = _references_and_examples(after, file)
    was_at_top = not paths.parent(origin)
    for match in re.finditer(_RELATIVE_PATH, text):
        if match.start() in skipped:
            continue
        written = unquote(match[0].decode(errors="replace"))
        if not written.startswith(".") and (was_at_top or after.find(written)):
            # It may be relative to the repository's top, and then the move does not affect it.
            continue
        yield match.start(), written


def _references_and_examples(workspace: Workspace, file: str) -> Spans:
    """Return the spans of a file to skip when it is searched for stale paths.

    They are its references, which are repaired already, and a doc's code below its front matter.
    """
    spans = [(ref.start, ref.end) for ref in workspace.refs(file)]
    # A path in an example is not relative to its doc. MyST's directives only look like examples.
    if doc_format(file) and workspace.scope.doc_format_of(file) != MYST:
        text = workspace.text(file)
        body = body_start(text)
        for start, end in code_in(text):
            if start >= body:
                spans.append((start, end))
    return Spans(spans)


def _exists(workspace: Workspace, path: str) -> bool:
    """Tell whether a path leads to something, perhaps with an ending that imports leave out."""
    if path.startswith("../"):
        return False
    return any(workspace.find(path + ending) for ending in (*ENDINGS, ".md", ".mdx"))
