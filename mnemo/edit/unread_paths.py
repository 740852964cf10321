"""The relative paths in a moved file that no repair reads, such as a program's imports."""

import re
from collections.abc import Iterator
from urllib.parse import unquote

from mnemo.edit.moves import Moves
from mnemo.extract.formats import MYST, doc_format
from mnemo.extract.formats.masking import body_start, code_in
from mnemo.extract.spans import Spans
from mnemo.index.workspace import Workspace
from mnemo.model import paths
from mnemo.model.findings import Place
from mnemo.refs.addresses import lexical_aim, split_link
from mnemo.refs.imports import ENDINGS

# It starts with a dot, or ends with a suffix.
_RELATIVE = (
    rb"(?<![\w./~$})\x80-\xff-])"
    rb"(?:\.\.?/[\w./@%+\x80-\xff-]*[\w\x80-\xff]|\w[\w./%\x80-\xff-]{0,300}\.\w+)"
)


def stale_relative_paths(moves: Moves, after: Workspace) -> Iterator[tuple[Place, str]]:
    """Those that led somewhere from the file's old folder, and do not from its new one."""
    for old in moves.outermost:
        for origin in list(moves.before.snapshot.walk(old)) or [old]:
            file = moves.carry(origin)
            for start, written in _relative_paths(after, file, origin):
                was, now = lexical_aim(origin, written), lexical_aim(file, written)
                if _is_there(moves.before, was) and not _is_there(after, now):
                    yield Place(file, start), f"`{written}` counts from where this file was"


def _relative_paths(after: Workspace, file: str, origin: str) -> Iterator[tuple[int, str]]:
    text, is_doc = after.text(file), bool(doc_format(file))
    if is_doc and not after.refs(file):
        # The configuration leaves this doc out, so its links were not rewritten.
        links = ((ref.start, split_link(ref.text)[0]) for ref in after.doc(file).refs)
        yield from ((start, unquote(written)) for start, written in links if written)
    passed_over = [(ref.start, ref.end) for ref in after.refs(file)]
    # An example does not count from its doc. MyST's directives only look like examples.
    if is_doc and after.scope.format_of(file) != MYST:
        passed_over += (span for span in code_in(text) if span[0] >= body_start(text))
    spans = Spans(passed_over)
    for match in re.finditer(_RELATIVE, text):
        written = unquote(match[0].decode(errors="replace"))
        may_be_from_top = written[0] != "." and (not paths.parent(origin) or after.find(written))
        if match.start() not in spans and not may_be_from_top:
            yield match.start(), written


def _is_there(workspace: Workspace, path: str) -> bool:
    if path.startswith("../"):
        return False
    return any(workspace.find(path + ending) for ending in (*ENDINGS, ".md", ".mdx"))
