"""Telling a correction of release notes from a loss. Projects do correct them."""

import re
from collections.abc import Callable, Sequence
from functools import cache
from typing import NamedTuple

from mnemo.checks.frozen import Comparison, comparable, unmatched
from mnemo.extract.facts import Entry
from mnemo.extract.formats.markdown.blocks import read_blocks
from mnemo.extract.formats.markdown.outline import read_outline
from mnemo.extract.scanners.ledger import RELEASE, frozen_decision
from mnemo.index.frozen import Located
from mnemo.index.workspace import Workspace

# How alike two items are when one is a correction of the other.
_CLOSE = 0.6
# The same, when it has also moved to another release.
_SAME = 0.8
# Fewer words than this may be shared by chance.
_ENOUGH_WORDS = 10
# What stands in place of the date of a version that has not shipped.
_NO_DATE = (
    r"(?:unreleased|not (?:yet )?released(?: yet)?|upcoming|in (?:development|progress)"
    r"|tb[ad]|(?<=\()\.\.\.|(?:yyyy|[0-9]{4})-(?:mm-dd|xx-xx|\?\?-\?\?))\W*\Z"
)
_PENDING_HEADING = rf"(?i)[0-9x\])]\W+{_NO_DATE}"
_PENDING_LINE = rf"(?i)\W*(?:(?:release )?date\W+|released\W+|\w+ release, )?{_NO_DATE}"
_PULL_REQUEST = r"(?:(?<![\w&])#|\bGH-|:(?:pr|pull|issue):`#?)([0-9]+)\b"
_PRE_RELEASE = r"([0-9.]*[0-9])[-.]?(?i:alpha|beta|rc|pre|dev|a|b)[\w.-]*"
_YEAR = r"(?<![0-9.])(?:19|20)[0-9]{2}(?![0-9])"


class Revision(NamedTuple):
    """What became of a release's items, by index."""

    lost: dict[int, str]
    added: dict[int, str]
    # The added items that replace none.
    fresh: list[int]
    corrected: list[int]
    moved: list[int]


def revision(comparison: Comparison, old: Located, new: Located) -> Revision:
    lost, added = unmatched(old.entry, new.entry), unmatched(new.entry, old.entry)
    fresh, corrected = list(added), []
    requests = {
        number: index
        for index in (*range(len(new.entry.items)), *added)
        for number in re.findall(_PULL_REQUEST, new.entry.items[index])
    }
    for index in list(lost):
        item = old.entry.items[index]
        kept = (requests[each] for each in re.findall(_PULL_REQUEST, item) if each in requests)
        if (replacement := next(kept, None)) is None:
            replacement = nearest(item, new, fresh, _CLOSE)
        # Items may also be joined into one, or one split into several.
        joined = any(item.rstrip(".") in new.entry.items[other] for other in added)
        if replacement is not None or joined:
            fresh = [other for other in fresh if other != replacement]
            corrected.append(index)
            del lost[index]
    moved = _moved(comparison, old, new, list(lost))
    lost = {index: part for index, part in lost.items() if index not in moved}
    return Revision(lost, added, fresh, corrected, moved)


def nearest(item: str, new: Located, candidates: list[int], threshold: float) -> int | None:
    scored = [(_similarity(item, new.entry.items[index]), -index) for index in candidates]
    score, index = max(scored, default=(0.0, 0))
    return -index if score >= threshold else None


def _similarity(old: str, new: str) -> float:
    from difflib import SequenceMatcher

    old, new = old.casefold(), new.casefold()
    if old.rstrip(".") in new:
        return 1.0
    # A sentence that was recast keeps its words, though not their order.
    words = set(re.findall(r"\w{4,}", old))
    kept = len(words.intersection(re.findall(r"\w{4,}", new))) / max(len(words), _ENOUGH_WORDS)
    if len(old) + len(new) > 600:
        # Words keep a long item fast, where characters catch a typo in a short one.
        return max(kept, SequenceMatcher(None, old.split()[:2000], new.split()[:2000]).ratio())
    matcher = SequenceMatcher(None, old, new, autojunk=False)
    # An item that was expanded or cut short still shares most of the shorter text.
    shared = sum(block.size for block in matcher.get_matching_blocks() if block.size > 2)
    return max(kept, matcher.ratio(), shared / max(20, min(len(old), len(new))))


def _moved(comparison: Comparison, old: Located, new: Located, lost: list[int]) -> list[int]:
    """The lost items that are still in the file, having been misfiled or listed twice."""
    if not lost:
        return []
    change = comparison.change
    # A second release of that name does not stand in for the first.
    namesakes = [other.entry for other in _namesakes(comparison, new) if other != new]
    present = _items_of_file(change.after.text(new.path), namesakes)
    fresh = present - _items_of_file(change.before.text(old.path), ())
    fresh -= set(map(_plain, new.entry.items))
    items = {index: _plain(old.entry.items[index]) for index in lost}
    return [
        index
        for index, item in items.items()
        if item in present or any(_similarity(item, other) >= _SAME for other in fresh)
    ]


def _namesakes(comparison: Comparison, release: Located) -> list[Located]:
    name = release.path, release.entry.id
    return [other for other in comparison.new if (other.path, other.entry.id) == name]


def intact_namesake(comparison: Comparison, old: Located, new: Located) -> Located | None:
    """The release, if it stands whole in the file and `new` only shares its version."""
    others = (each for each in _namesakes(comparison, new) if each != new)
    return next((each for each in others if not unmatched(old.entry, each.entry)), None)


def are_siblings(text: bytes, one: Entry, other: Entry) -> bool:
    """One file may list the releases of several packages, each under its own heading."""
    first, last = sorted((one, other), key=lambda entry: entry.start)
    headings = read_outline(text).headings
    levels = [h.level for h in headings if h.level and h.end > first.start and h.start < last.end]
    return min(levels) >= min(levels[0], levels[-1])


def was_spare(comparison: Comparison, old: Located) -> bool:
    """Whether a release that had another's version by mistake has only been given its own."""
    kept = old.entry.kind == RELEASE and _namesakes(comparison, old)
    return bool(kept) and set(map(_plain, old.entry.items)) <= _items_of_file(
        comparison.change.after.text(old.path), ()
    )


def was_draft(comparison: Comparison, old: Located) -> bool:
    """Whether a version that was headed before it shipped has only been headed anew.

    Where releases are dated, the newest one with no date may not have shipped.
    """
    if old.entry.kind != RELEASE or not old.entry.items:
        return False
    change, path = comparison.change, comparison.change.new_path(old.path)
    text = change.before.text(old.path)
    first, *older = sorted(_releases(comparison.old, old.path), key=lambda entry: entry.start)
    dated = [each for each in (first, *older) if re.search(_YEAR, _heading(text, each))]
    if first != old.entry or first in dated or len(dated) * 2 <= len(older):
        return False
    known = {entry.id for entry in older}
    shipped = [entry for entry in _releases(comparison.new, path) if entry.id in known]
    present = _items_of_file(change.after.text(path), shipped)
    fresh = present - _items_of_file(text, ())
    return all(
        item in present or any(_similarity(item, other) >= _CLOSE for other in fresh)
        for item in map(_plain, old.entry.items)
    )


def was_promoted(comparison: Comparison, old: Located) -> bool:
    """Whether a pre-release's notes have become those of the new release that it led to."""
    candidate = old.entry.kind == RELEASE and re.fullmatch(_PRE_RELEASE, old.entry.id)
    final = [new for new in comparison.added if candidate and new.entry.id == candidate[1]]
    present = _items_of_file(comparison.change.after.text(final[0].path), ()) if final else set()
    items = set(map(_plain, old.entry.items))
    return bool(final) and len(items & present) * 2 >= len(items)


def _releases(entries: list[Located], path: str) -> list[Entry]:
    return [entry for held_by, entry in entries if held_by == path and entry.kind == RELEASE]


def _heading(text: bytes, entry: Entry) -> str:
    return text[entry.start : entry.end].decode()


def pending_in(workspace: Workspace) -> Callable[[Located], bool]:
    text = cache(workspace.text)

    def is_pending(located: Located) -> bool:
        path, entry = located
        return entry.kind == RELEASE and bool(
            re.search(_PENDING_HEADING, _heading(text(path), entry))
            or any(re.match(_PENDING_LINE, line) for line in entry.items[:1])
        )

    return is_pending


def _items_of_file(text: bytes, left_out: Sequence[Entry]) -> set[str]:
    whole = frozen_decision(read_blocks(text), ())
    return {
        _plain(item)
        for item, offset in zip(whole.items, whole.offsets, strict=True)
        if not any(entry.start <= offset < entry.until for entry in left_out)
    }


def _plain(item: str) -> str:
    # A mistyped heading is a paragraph until it is repaired.
    return comparable(item).lstrip("# ")
