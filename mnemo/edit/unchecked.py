"""References that no rule reports when their file is gone, but that can follow it as it moves."""

import json
import re

from mnemo.checks.links import cited_page
from mnemo.edit.rewriter import Rewriter
from mnemo.engine.repairs import moved_to, relinked
from mnemo.extract.facts import ANCHOR
from mnemo.extract.formats.obsidian.attachment import CANVAS
from mnemo.index.change import Change
from mnemo.index.scope import Role
from mnemo.model import paths
from mnemo.model.findings import Place

_STRING = rb'"(?:\\.|[^"\\])*+"'
# Every string is matched, so that none is read from its middle.
_FILE_CARD = rb'"file"\s*:\s*(%s)|%s' % (_STRING, _STRING)


def repair_unchecked(rewriter: Rewriter, change: Change) -> None:
    workspace, moves = change.after, change.renames.moves
    if any(map(paths.is_markdown, moves)):
        for path in workspace.files_with(Role.CODE):
            _repair_comments(rewriter, change, path)
    if moves and workspace.scope.layout:
        for path in workspace.files_with(Role.VAULT):
            if workspace.scope.vault.attachment_kind(path) == CANVAS and not workspace.failure(
                path
            ):
                _repair_cards(rewriter, change, path)


def _repair_comments(rewriter: Rewriter, change: Change, path: str) -> None:
    for each in change.after.source(path).references:
        is_lost = each.kind == ANCHOR and not cited_page(change.after, path, each.id)
        if is_lost and (link := relinked(change, path, each.id, in_comment=True)):
            rewriter.replace_link(Place(path, each.start, each.end), each.id, link)


def _repair_cards(rewriter: Rewriter, change: Change, path: str) -> None:
    """A card names its file from the top of the Obsidian vault."""
    layout = change.after.scope.vault
    for card in (each for each in re.finditer(_FILE_CARD, rewriter.text(path)) if each[1]):
        for top in dict.fromkeys((layout.root, layout.top)):
            old = paths.join(top, json.loads(card[1]))
            if old and (new := moved_to(change, old)) and paths.is_within(new, top):
                written = json.dumps(paths.relative(new, top), ensure_ascii=False)
                rewriter.replace(path, *card.span(1), written)
                rewriter.count += 1
                break
