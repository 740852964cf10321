"""Fenced blocks that are exact copies of part of a file that their doc names."""

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from mnemo.core.index.change import Change
from mnemo.core.index.workspace import Workspace
from mnemo.core.model import paths
from mnemo.core.model.refs import PATH, SNIPPET, Ref, Splice, Target
from mnemo.core.model.secrets import find_secrets
from mnemo.core.model.similarity import lined_up
from mnemo.core.model.text import line_start
from mnemo.core.refs.kind import Drift, resolve
from mnemo.features.mentions.drift import Mention
from mnemo.features.mentions.names import MENTIONED, files_mentioning, mentions_in
from mnemo.features.mentions.scanning.blocks import code_blocks
from mnemo.features.mentions.scanning.words import HAS_SNIPPETS
from mnemo.formats import doc_format
from mnemo.prose.living import mention_language

if TYPE_CHECKING:
    from mnemo.core.edit.transaction import Draft

# A shorter block may be the same by chance.
_MIN_LINES = 2
_MIN_CHARACTERS = 50
_FENCE = r"\s*(?:```|~~~)"


class SnippetMention(Mention):
    """It has no text, and spans the content of its block."""

    is_block = True
    name = SNIPPET
    rule = "stale-snippet"
    complaint = "this block shows its old text"

    def find_drift(self, change: Change) -> Iterator[Drift]:
        """Yield the code blocks in docs that are copies of lines that the change edited.

        A block counts only if its doc also names the file that it was copied from.
        """
        for file in filter(change.before.snapshot.is_file, change.paths):
            docs = _docs_that_may_copy(change, file)
            if not docs:
                continue
            old_lines = _stripped_lines(change.before.text(file))
            for doc in docs:
                starts = _blocks_made_of(change.after, doc, old_lines)
                if not starts or not _named_the_file(change, doc, file):
                    continue
                for ref in self.checked_mentions(change.after, doc):
                    if ref.start not in starts:
                        continue
                    if drift := _drift_of(change, doc, ref, file):
                        yield drift

    def fate(self, change: Change, gone: Target, drift: Drift) -> str:
        return f"`{change.after.show(gone.path)}` changed"

    def is_about_the_past(self, workspace: Workspace, path: str, ref: Ref) -> bool:
        # The words in a block are code, and have no tense.
        return False

    def reason_not_to_repair(self, draft: "Draft", drift: Drift) -> str:
        """Give the reason to withhold the planned refresh of a stale code block, or "" if none.

        The refresh copies lines from a source file into a doc, which must not leak anything
        private.
        """
        # No refresh is planned, so there is nothing to object to.
        if drift.now is None or not drift.splices:
            return ""
        # An edit that is not staged may be a private setting, never meant to be committed.
        if draft.path_before_move(drift.now.path) in draft.unstaged:
            file = draft.base.scope.show(drift.now.path)
            return f"this block is stale, but the edits to {file} are not staged yet"
        # A refresh is a single edit, which holds the block's whole new text.
        if find_secrets(drift.splices[0].text.encode()):
            return "this block is stale, but its new text holds what looks like a secret"
        return ""


def _docs_that_may_copy(change: Change, file: str) -> list[str]:
    """List the docs that may quote the changed `file` in a code block, which may now be stale.

    They are those that have a code block and seem to name the file, by the index alone. The check
    is for quoted source code that was edited, so there are none if `file` is a doc or was deleted.
    """
    after, new_file = change.after, change.new_path(file)
    # The index lists a doc under each path stem that it mentions, and under `HAS_SNIPPETS`.
    naming = files_mentioning(after, map(paths.index_word, (file, new_file))) - {new_file}
    docs = [doc for doc in naming if after.definition_in(MENTIONED, HAS_SNIPPETS, doc)]
    if not docs or doc_format(file) or not after.snapshot.is_file(new_file):
        return []
    return sorted(docs)


def _blocks_made_of(workspace: Workspace, doc: str, lines: set[bytes]) -> set[int]:
    """Give the starts of a doc's code blocks that have no lines but these, in any order.

    This rules most blocks out without a full reading of the doc.
    """
    blocks = workspace.once_per_file(_lines_by_block, doc)
    return {start for start, block_lines in blocks.items() if block_lines <= lines}


def _lines_by_block(workspace: Workspace, doc: str) -> dict[int, set[bytes]]:
    """Map the offset of each code block in a doc to the set of its stripped, non-blank lines.

    The caller tests whether a source file has all of them, and so may be what the block quotes. A
    block with fewer than `_MIN_LINES` different lines could match by chance, and is left out.
    """
    text = workspace.text(doc)
    blocks = {}
    for _, start, end, _ in code_blocks(text, mention_language(doc)):
        lines = _stripped_lines(text[start:end])
        # The break that ends the block's last line adds an empty one.
        if len(lines) > _MIN_LINES:
            blocks[start] = lines - {b""}
    return blocks


def _stripped_lines(text: bytes) -> set[bytes]:
    return set(map(bytes.strip, text.split(b"\n")))


def _named_the_file(change: Change, doc: str, file: str) -> bool:
    """Tell whether the doc had a mention of the file's path before the change."""
    old_doc = change.old_path(doc)
    for ref in mentions_in(change.before, old_doc):
        if ref.kind != PATH or not ref.text.endswith(paths.name(file)):
            continue
        if Target(file) in resolve(change.before, old_doc, ref).found:
            return True
    return False


def _drift_of(change: Change, doc: str, ref: Ref, file: str) -> Drift | None:
    """Give the record of a stale code block, or None if the block at `ref` is not stale.

    It is stale if it is an unedited copy of lines that `file` had and no longer has. The record
    includes a repair if it is clear what those lines became.
    """
    written = change.after.text(doc)[ref.start : ref.end]
    block = _lines(written.strip(b"\n"))
    if _is_too_short(block):
        return None
    new_file = change.new_path(file)
    old_lines, new_lines = _lines(change.before.text(file)), _lines(change.after.text(new_file))
    start = _index_of(block, old_lines)
    is_unedited = written in change.before.text(change.old_path(doc))
    if start is None or not is_unedited or _index_of(block, new_lines) is not None:
        return None

    # The finding points at the opening fence, on the line above the block's content.
    fence_start = line_start(change.after.text(doc), ref.start - 1)
    drift = Drift(doc, ref._replace(start=fence_start), Target(file), Target(new_file))
    new_block = _lines_after_edit(old_lines, new_lines, start, start + len(block))
    # A fence among the new lines would end the block early.
    if not new_block or any(re.match(_FENCE, line) for line in new_block):
        return drift
    return drift._replace(repair=ref, splices=[_refresh_of_block(ref, written, new_block)])


def _is_too_short(block: list[str]) -> bool:
    """Tell whether a block is so short that it may match a file by chance."""
    characters = sum(len(line.strip()) for line in block)
    return len(block) < _MIN_LINES or characters < _MIN_CHARACTERS


def _refresh_of_block(ref: Ref, written: bytes, new_block: list[str]) -> Splice:
    """Give the edit that updates a doc's code block with the new lines of the file that it quotes.

    `ref` spans the block's content, which now reads `written`. Its indentation, and the blank lines
    at its start and end, are kept.
    """
    from textwrap import dedent, indent

    content = written.strip(b"\n")
    margins = [line.removesuffix(line.lstrip()) for line in _lines(content) if line]
    text = indent(dedent("\n".join(new_block)), min(margins, key=len))
    leading_breaks = len(written) - len(written.lstrip(b"\n"))
    start = ref.start + leading_breaks
    # `is_shown` marks an edit that readers see, which is not made in a committed changelog entry.
    return Splice(start, start + len(content), text, is_shown=True)


def _lines(text: bytes) -> list[str]:
    return [line.rstrip() for line in text.decode().removesuffix("\n").split("\n")]


def _index_of(block: list[str], lines: list[str]) -> int | None:
    """Give the index in `lines` at which the block first occurs, at any indentation, or None."""
    from textwrap import dedent

    wanted = dedent("\n".join(block))
    first_line = block[0].strip()
    for index, line in enumerate(lines):
        if line.strip() != first_line:
            continue
        if dedent("\n".join(lines[index : index + len(block)])) == wanted:
            return index
    return None


def _lines_after_edit(old: list[str], new: list[str], start: int, end: int) -> list[str]:
    """Give the lines that `old[start:end]` became in `new`.

    Give an empty list if an edit crosses either end of the range, so that its new bounds are
    unclear.
    """
    if (start, end) == (0, len(old)):
        return new
    lines = []
    for _, old_start, old_end, new_start, new_end in lined_up(old, new):
        if old_end <= start or old_start >= end:
            continue
        if old_end - old_start == new_end - new_start:
            # Each old line has its own new one, so a part of the run can be taken.
            shift = new_start - old_start
            lines += new[max(start, old_start) + shift : min(end, old_end) + shift]
        elif old_start < start or old_end > end:
            return []
        else:
            lines += new[new_start:new_end]
    return lines
