"""Fenced blocks that are exact copies of part of a file that their doc names."""

import re
from collections.abc import Iterable, Iterator
from functools import cache, partial
from textwrap import dedent, indent

from mnemo.core.edit.transaction import Draft
from mnemo.core.index.change import Change
from mnemo.core.index.workspace import Workspace
from mnemo.core.model import paths
from mnemo.core.model.refs import PATH, SNIPPET, Ref, Splice, Target
from mnemo.core.model.secrets import find_secrets
from mnemo.core.model.text import line_start
from mnemo.core.refs.kind import Drift, resolve
from mnemo.features.mentions.drift import Mention, living, mentioning
from mnemo.features.mentions.names import MENTIONED, mentions_in
from mnemo.features.mentions.scanning.files import HAS_SNIPPETS, code_blocks
from mnemo.formats import doc_format
from mnemo.prose.living import mention_language

# A shorter block may be the same by chance.
_MIN_LINES, _MIN_CHARACTERS = 2, 50


class Snippet(Mention):
    def find_drift(self, change: Change) -> Iterable[Drift]:
        return _drifted(change)

    def obstacle(self, draft: Draft, drift: Drift) -> str:
        """An edit that is not staged may be a private setting, never meant to be committed."""
        if drift.now is None or not drift.splices:
            return ""
        if draft.origin(drift.now.path) in draft.unstaged:
            return f"the edits to {draft.base.scope.show(drift.now.path)} are not staged yet"
        if find_secrets(drift.splices[0].text.encode()):
            return "its new text holds what looks like a secret"
        return ""


def _drifted(change: Change) -> Iterator[Drift]:
    before, after = change.before, change.after
    blocks_in = cache(partial(_blocks, after))
    for file in filter(before.snapshot.is_file, change.paths):
        new_file = change.new_path(file)
        docs = mentioning(after, map(paths.word_of, (file, new_file))) - {new_file}
        docs = {doc for doc in docs if after.held(MENTIONED, HAS_SNIPPETS, doc)}
        if not docs or doc_format(file) or not after.snapshot.is_file(new_file):
            continue
        lines = set(map(bytes.strip, before.text(file).split(b"\n")))
        for path in sorted(docs):
            copied = {start for start, block in blocks_in(path) if block <= lines}
            if copied and _names(change, path, file):
                found = (ref for ref in living(after, path, SNIPPET) if ref.start in copied)
                yield from filter(None, (_drift(change, path, ref, file) for ref in found))


def _blocks(workspace: Workspace, path: str) -> list[tuple[int, set[bytes]]]:
    """Where each block starts, and its lines. This rules most out without a full reading."""
    text = workspace.text(path)
    spans = code_blocks(text, mention_language(path))
    blocks = (
        (start, set(map(bytes.strip, text[start:end].split(b"\n")))) for _, start, end in spans
    )
    return [(start, lines - {b""}) for start, lines in blocks if len(lines) > _MIN_LINES]


def _names(change: Change, path: str, file: str) -> bool:
    old_path, name = change.old_path(path), paths.name(file)
    named = (
        r for r in mentions_in(change.before, old_path) if r.kind == PATH and r.text.endswith(name)
    )
    return any(Target(file) in resolve(change.before, old_path, ref).found for ref in named)


def _drift(change: Change, path: str, ref: Ref, file: str) -> Drift | None:
    written = change.after.text(path)[ref.start : ref.end]
    block = _lines(written.strip(b"\n"))
    if len(block) < _MIN_LINES or sum(len(line.strip()) for line in block) < _MIN_CHARACTERS:
        return None
    new_file = change.new_path(file)
    was, now = _lines(change.before.text(file)), _lines(change.after.text(new_file))
    start = _position(block, was)
    is_unedited = written in change.before.text(change.old_path(path))
    if start is None or not is_unedited or _position(block, now) is not None:
        return None
    fence = line_start(change.after.text(path), ref.start - 1)
    drift = Drift(path, ref._replace(start=fence), Target(file), Target(new_file))
    lines = _successor(was, now, start, start + len(block))
    if not lines or any(re.match(r"\s*(?:```|~~~)", line) for line in lines):
        return drift
    margin = min((line[: len(line) - len(line.lstrip())] for line in block if line), key=len)
    first = ref.start + len(written) - len(written.lstrip(b"\n"))
    text = indent(dedent("\n".join(lines)), margin)
    splice = Splice(first, first + len(written.strip(b"\n")), text, is_shown=True)
    return drift._replace(repair=ref, splices=[splice])


def _lines(text: bytes) -> list[str]:
    return [line.rstrip() for line in text.decode().removesuffix("\n").split("\n")]


def _position(block: list[str], lines: list[str]) -> int | None:
    """Where the block stands, at any indentation."""
    wanted = dedent("\n".join(block))
    starts = (at for at, line in enumerate(lines) if line.strip() == block[0].strip())
    return next(
        (at for at in starts if dedent("\n".join(lines[at : at + len(block)])) == wanted), None
    )


def _successor(was: list[str], now: list[str], start: int, end: int) -> list[str]:
    """What those lines became, or nothing if an edit runs over one of their ends."""
    from difflib import SequenceMatcher

    if (start, end) == (0, len(was)):
        return now
    found = []
    for tag, a, a_end, b, b_end in SequenceMatcher(None, was, now, autojunk=False).get_opcodes():
        if tag == "equal" or a_end - a == b_end - b:
            found += now[b + max(0, start - a) : b + max(0, min(end, a_end) - a)]
        elif a_end > start and a < end:
            if a < start or a_end > end:
                return []
            found += now[b:b_end]
    return found
