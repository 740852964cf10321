"""Keeping symlinks on their targets through a move."""

import os

from mnemo.core.edit.moves import Moves
from mnemo.core.edit.transaction import Draft
from mnemo.core.snapshot.tree import SYMLINK
from mnemo.features.links.addresses import plain_address, spelled_path


def update_symlinks(draft: Draft, moves: Moves) -> int:
    """Repoint each relative symlink that the moves would break, and return how many there were."""
    before = moves.before.snapshot
    after = draft.snapshot()
    count = 0
    for path in list(after.walk()):
        node = after.node(path)
        old_path = moves.path_before_move(path)
        if node is None or node.kind != SYMLINK or before.node(old_path) is None:
            continue
        link_text = os.fsdecode(after.read(path))
        if link_text.startswith("/"):
            continue
        if after.read(path) != before.read(old_path):
            # The change has pointed it elsewhere already.
            continue
        target = moves.path_after_move(spelled_path(old_path, link_text))
        if spelled_path(path, link_text) != target:
            draft.relink(path, plain_address(path, link_text, target))
            count += 1
    return count
