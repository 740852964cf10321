"""The citations in new entries. They describe the past, so they are checked only when written."""

import re
from collections import Counter
from collections.abc import Iterator

from mnemo.core.index.change import Change
from mnemo.core.index.frozen import Located
from mnemo.core.model.facts import Syntax
from mnemo.core.model.findings import Problem
from mnemo.core.model.refs import Reach, Ref
from mnemo.core.refs.kind import Cited, resolve
from mnemo.features.ledger.comparison import Comparison, unmatched_items
from mnemo.features.links.dangling_rules import dangling_problem
from mnemo.formats.markdown.blocks import CODE
from mnemo.prose.entries import DATED, NUMBERED, RELEASE
from mnemo.prose.references import scan

# A change that adds more entries than this to a file brings in history, and does not write it.
_MAX_WRITTEN_AT_ONCE = 5


def dangling_in_new_items(comparison: Comparison) -> Iterator[Problem]:
    """Report each `§` or id in a new item of a ledger that names nothing, and never did."""
    added_by_path = Counter(new.path for new in comparison.added)
    for new in comparison.added:
        if added_by_path[new.path] <= _MAX_WRITTEN_AT_ONCE:
            yield from _dangling_in(comparison.change, new, list(range(len(new.entry.items))))
    for old, kept in comparison.pairs:
        if kept and (added := unmatched_items(kept.entry, old.entry)):
            yield from _dangling_in(comparison.change, kept, list(added))


def _dangling_in(change: Change, new: Located, indexes: list[int]) -> Iterator[Problem]:
    """Report the citations that dangle in those of an entry's items that have these indexes."""
    path, entry = new
    if entry.kind not in (NUMBERED, DATED, RELEASE) or not change.after.roles(path):
        return
    syntax = change.after.scope.doc_options(path).syntax
    offsets = {entry.offsets[index] for index in indexes if _may_cite(entry.items[index], syntax)}
    if not offsets:
        return
    from mnemo.features.ledger.layout import blocks_of_entry

    for block in blocks_of_entry(change.after, new):
        if block.start in offsets and block.kind != CODE:
            for ref in scan(block, syntax, comment=False):
                if problem := _problem_of(change, path, ref):
                    yield problem


def _may_cite(item: str, syntax: Syntax) -> bool:
    """Tell cheaply whether an item is worth parsing its file for."""
    markers = [marker for scanner in syntax.scanners for marker in scanner.markers]
    return any(marker in item for marker in ("§", *markers))


def _problem_of(change: Change, path: str, ref: Ref) -> Problem | None:
    after, old_path = change.after, change.old_path(path)
    kind = after.kind_of(ref)
    if not kind.is_id or kind.role(after.roles(path)) not in after.roles(path):
        return None
    sought = resolve(after, path, ref)
    if sought.reach not in (Reach.NO_NAME, Reach.NO_FILE):
        return None
    # An entry may tell of what its change removes, or of what an earlier entry has told of.
    written = after.text(path)[ref.start : ref.end]
    if resolve(change.before, old_path, ref).found or _has_word(change, old_path, written):
        return None
    cited = Cited(after, path, ref)
    fault = kind.fault(cited, sought)
    if fault is None:
        return None
    hint = "correct it now, since a committed entry may not be edited"
    return dangling_problem(cited, sought, fault)._replace(hint=hint, within=None, at_most="warn")


def _has_word(change: Change, old_path: str, written: bytes) -> bool:
    return bool(re.search(re.escape(written) + rb"(?!\.?\w)", change.before.text(old_path)))
