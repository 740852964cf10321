"""The items that one side of a merge added to a ledger, and that its resolution dropped."""

import re
from collections.abc import Iterator, Set

from mnemo.core.index.change import Change
from mnemo.core.index.frozen import frozen_in
from mnemo.core.index.workspace import Workspace
from mnemo.core.model.findings import Aside, Place, Problem
from mnemo.core.model.roles import Role
from mnemo.core.model.similarity import CORRECTED_ITEM
from mnemo.core.model.wording import plural
from mnemo.core.snapshot.merges import Merge
from mnemo.core.snapshot.tree import Snapshot, changed_paths
from mnemo.features.ledger.layout import blocks_in, items_in, normalised
from mnemo.features.ledger.likeness import SimilarTexts
from mnemo.features.ledger.quoting import MAX_SHOWN, quote
from mnemo.features.ledger.releases import pull_requests
from mnemo.formats.markdown.blocks import HEADING
from mnemo.prose.entries import item_text

# What stands under `Unreleased` until the first real item takes its place.
_PLACEHOLDER = r"(?i)\W*(?:nothing|none|no (?:\w+ )?(?:changes|news)|n/?a|tb[ad]|todo)\b|\W*\Z"


def merge_problems(change: Change) -> Iterator[Problem]:
    """Report each ledger that lacks items since a merge dropped them."""
    for path, items in change.once(dropped_by_file, "").items():
        asides = [Aside(Place(path), f"dropped: {quote(item)}") for item in items[:MAX_SHOWN]]
        yield Problem(
            "frozen-ledger",
            Place(path),
            "merge",
            f"a merge drops {plural(len(items), 'item')} that one of its sides added",
            "when both sides of a conflict add items, keep them all",
            tuple(asides),
            at_most="warn",
        )


def dropped_by_file(change: Change, _: str) -> dict[str, list[str]]:
    """Map each ledger to the items that the merges in a change drop, and that it still lacks."""
    dropped: dict[str, list[str]] = {}
    for merge in change.merges:
        for parent in merge.parents:
            for path in changed_paths(merge.fork, parent):
                if not _is_ledger(change.after, path) or not merge.result.is_file(path):
                    continue
                if _lacks_added_lines(merge, parent, path):
                    items = _dropped(change.after, merge, parent, path)
                    for item in items:
                        if item not in items_in(change.after, path):
                            dropped.setdefault(path, []).append(item)
    return {path: list(dict.fromkeys(items)) for path, items in dropped.items()}


def _lacks_added_lines(merge: Merge, parent: Snapshot, path: str) -> bool:
    """Tell without parsing whether a merge may have dropped something that `parent` added."""
    if parent.node(path) == merge.result.node(path) or not parent.is_file(path):
        return False
    lines = set(parent.read(path).splitlines())
    for other in (merge.fork, merge.result):
        if other.is_file(path):
            lines.difference_update(other.read(path).splitlines())
    return bool(lines)


def _is_ledger(workspace: Workspace, path: str) -> bool:
    roles = workspace.roles(path)
    if Role.LINKS in roles and Role.LEDGER in roles and workspace.doc(path).has_entries:
        return True
    return Role.RELEASES in roles


def _dropped(after: Workspace, merge: Merge, parent: Snapshot, path: str) -> list[str]:
    """List the items that `parent` added to a file, and that the merge has in no wording."""

    def at(snapshot: Snapshot) -> Workspace:
        return Workspace(snapshot, after.scope, after.loader, after.table)

    side, result = at(parent), at(merge.result)
    at_fork, merged = items_in(at(merge.fork), path), items_in(result, path)
    missing = [item for item in _recorded(side, path) if item not in at_fork and item not in merged]
    if not missing:
        return []
    # The side may only have reworded an item, and the resolution may have reworded it again.
    rewordings = (at_fork - items_in(side, path)) | (merged - _items_of_parents(after, merge, path))
    similar = SimilarTexts(sorted(rewordings))
    cited = {number for item in merged - at_fork for number in pull_requests(item)}
    dropped = []
    for item in missing:
        is_kept = cited.intersection(pull_requests(item)) or re.match(_PLACEHOLDER, item)
        if not is_kept and similar.nearest(item, CORRECTED_ITEM) is None:
            dropped.append(item)
    return dropped


def _items_of_parents(after: Workspace, merge: Merge, path: str) -> Set[str]:
    items: set[str] = set()
    for parent in merge.parents:
        items.update(items_in(Workspace(parent, after.scope, after.loader, after.table), path))
    return items


def _recorded(workspace: Workspace, path: str) -> Iterator[str]:
    """Yield the items of release notes, released or not, or else those of a doc's entries."""
    is_release_notes = Role.RELEASES in workspace.roles(path)
    entries = [] if is_release_notes else frozen_in(workspace, path, with_drafts=False)
    offsets = {offset for _, entry in entries for offset in entry.offsets}
    for block in blocks_in(workspace, path):
        if block.start in offsets or (is_release_notes and block.kind != HEADING):
            yield normalised(item_text(block))
