"""Keeping symlinks on their targets through a move."""

import os

from mnemo.edit.moves import Moves
from mnemo.edit.transaction import Draft
from mnemo.refs.addresses import lexical_aim, plain_address
from mnemo.snapshot.tree import SYMLINK


def follow_in_symlinks(draft: Draft, moves: Moves) -> int:
    """Gives the number rewritten."""
    before, after, count = moves.before.snapshot, draft.snapshot(), 0
    for path in list(after.walk()):
        node, old_path = after.node(path), moves.origin(path)
        if node is None or node.kind != SYMLINK or before.node(old_path) is None:
            continue
        written = os.fsdecode(after.read(path))
        if written.startswith("/") or after.read(path) != before.read(old_path):
            continue
        meant = moves.carry(lexical_aim(old_path, written))
        if lexical_aim(path, written) != meant:
            draft.relink(path, plain_address(path, written, meant))
            count += 1
    return count
