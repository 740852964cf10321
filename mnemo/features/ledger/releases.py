"""Telling a correction of release notes from a loss. Projects do correct them."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence, Set
from datetime import date
from itertools import product
from typing import NamedTuple

from mnemo.core.index.change import Change
from mnemo.core.index.frozen import Located
from mnemo.core.model.facts import Entry
from mnemo.core.model.refs import Def
from mnemo.core.model.similarity import CONDENSED_ITEM, CORRECTED_ITEM, MOVED_ITEM
from mnemo.core.snapshot.dates import committed_on
from mnemo.features.ledger.comparison import (
    Comparison,
    Pair,
    lost_items,
    unmatched_items,
)
from mnemo.features.ledger.layout import items_in, normalised
from mnemo.features.ledger.likeness import SimilarTexts, similarity
from mnemo.features.ledger.shipping import days_of, heading_of, version_order
from mnemo.prose.entries import CODE_ITEM, RELEASE

# `#12`, `GH-12` or Sphinx's :pr:`12`.
_PULL_REQUEST = r"(?:(?<![\w&])#|\bGH-|:(?:pr|pull|issue):`#?)([0-9]+)\b"
# `1.2.0-rc.1` or `1.2b1`. The group is the final version.
_PRE_RELEASE = (
    r"([0-9.]*[0-9])(?:-[A-Za-z]|[-.]?(?i:alpha|beta|rc|pre|dev|m|a(?=[0-9])|b(?=[0-9])))[\w.+-]*"
)
# For so many days, a release that failed to ship may be made again.
_RECUT_DAYS = 7
# The first four letters of a word that has as many.
_STEM = r"\b\w{4}"
_MIN_SHARED_STEMS = 3
# Shorter items may differ in the one word that matters.
_MIN_CONDENSED_WORDS = 10
_YEAR = r"(?<![0-9.])(?:19|20)[0-9]{2}(?![0-9])"


class Revision(NamedTuple):
    """What became of a release's items, by index."""

    # The hash of each old item that is gone from the file.
    lost: dict[int, str]
    # The hash of each item that the old release did not have, including rewordings.
    added: dict[int, str]
    # Those of the added items that reword no old one.
    wholly_new: list[int]
    # Old items that were reworded, and those that now stand elsewhere in the file.
    corrected: list[int]
    moved: list[int]
    # The text that ended the file, and was read as the end of this release, is gone.
    has_lost_footer: bool = False


class _GainedItems(NamedTuple):
    """The items that a change adds to a file, released or not."""

    items: list[str]
    by_likeness: SimilarTexts
    by_pull_request: dict[str, set[str]]


def classify_missing_items(comparison: Comparison, old: Located, new: Located) -> Revision:
    """Sort the items that a release no longer has into the reworded, the moved and the lost.

    Only the lost are rejected. The result also has the items that the release gained.
    """
    lost = unmatched_items(old.entry, new.entry)
    added = unmatched_items(new.entry, old.entry)
    # Each added item is taken out of this once it proves to be the rewording of an old one.
    unmatched_added = SimilarTexts(new.entry.items, added)
    all_added = SimilarTexts(new.entry.items, added)
    added_text = "\0".join(new.entry.items[index] for index in added)
    by_pull_request = _index_by_pull_request(new.entry, added)
    corrected = []
    for index in lost:
        item = old.entry.items[index]
        replacement = _replacement(old.entry, new.entry, index, unmatched_added, by_pull_request)
        if replacement is not None:
            unmatched_added.take(replacement)
            corrected.append(index)
        elif added and item.rstrip(".") in added_text:
            # Items may also be joined into one, or one split into several.
            corrected.append(index)
        elif _is_inlined(item, added_text) or _is_condensed(item, new.entry, all_added):
            corrected.append(index)
    for index in corrected:
        del lost[index]
    moved = _moved_items(comparison, old, new, list(lost))
    for index in moved:
        del lost[index]
    return Revision(lost, added, list(unmatched_added.remaining), corrected, moved)


def _is_condensed(item: str, new: Entry, added: SimilarTexts) -> bool:
    """Tell whether one added item has nearly all the words of an old one, and perhaps of others."""
    words = set(re.findall(r"\w+", item))
    for index in added.shortlist(item):
        kept = words.intersection(re.findall(r"\w+", new.items[index]))
        if len(kept) >= max(len(words) * CONDENSED_ITEM, _MIN_CONDENSED_WORDS):
            return True
    return False


def _is_inlined(item: str, added_text: str) -> bool:
    """Tell whether an item is a code block, half of whose words have moved into the new text."""
    if not item.startswith(CODE_ITEM):
        return False
    words = set(re.findall(r"\w+", item))
    return len(words.intersection(re.findall(r"\w+", added_text))) * 2 >= len(words) > 0


def _index_by_pull_request(release: Entry, added: Iterable[int]) -> dict[str, int]:
    """Map each pull request number, as in `#12`, to the index of an item that names it.

    An item whose index is in `added` wins, since it is the likelier rewording of a lost one.
    """
    indexes = {}
    for index in (*range(len(release.items)), *added):
        for number in pull_requests(release.items[index]):
            indexes[number] = index
    return indexes


def _replacement(
    old: Entry, new: Entry, index: int, candidates: SimilarTexts, by_pull_request: dict[str, int]
) -> int | None:
    """Return the index of the item of `new` that rewords the item of `old` at `index`, or None.

    Three tests are tried in turn. It names the same pull request. Or it is one of `candidates`, the
    added items, and has similar text. Or it is a candidate that stands between the same two items
    as the old one did, and keeps half of its word stems.
    """
    item = old.items[index]
    for number in pull_requests(item):
        if number in by_pull_request:
            return by_pull_request[number]
    nearest = candidates.nearest(item, CORRECTED_ITEM)
    if nearest is not None:
        return nearest
    return _reworded_in_place(old, new, index, candidates)


def _reworded_in_place(old: Entry, new: Entry, index: int, candidates: SimilarTexts) -> int | None:
    """Return the index of a new item that heavily rewords the old one at `index`, or None.

    It must be one of `candidates`, lie between the same two items, and share half of the old item's
    word stems.
    """
    stems = set(re.findall(_STEM, old.items[index].casefold()))
    for new_index in candidates.shortlist(old.items[index]):
        if _neighbours(old, index) != _neighbours(new, new_index):
            continue
        kept = stems.intersection(re.findall(_STEM, new.items[new_index].casefold()))
        if len(kept) >= max(_MIN_SHARED_STEMS, len(stems) / 2):
            return new_index
    return None


def _neighbours(release: Entry, index: int) -> tuple[Sequence[str], Sequence[str]]:
    """Return the item before and the item after, each as a slice, which is empty at an end."""
    return release.items[index - 1 : index], release.items[index + 1 : index + 2]


def _moved_items(comparison: Comparison, old: Located, new: Located, lost: list[int]) -> list[int]:
    """Return those `lost` indexes of the release `old` whose items are elsewhere in the file now.

    They may have been reworded on the way. Such an item was under the wrong release, or was listed
    twice, so it is no loss. `new` is the release after the change.
    """
    if not lost:
        return []
    # Items under another heading for this version must count as lost: only then does the caller
    # look for an intact copy of the release, and report `new` as a duplicate heading.
    same_version = [other.entry for other in comparison.with_same_version(new) if other != new]
    in_file = items_in(comparison.change.after, new.path, left_out=same_version)
    in_release = set(map(normalised, new.entry.items))
    gained = comparison.cached(_items_added_to_file, old.path, new.path)
    moved = []
    for index in lost:
        item = normalised(old.entry.items[index])
        if item in in_file or _is_reworded_elsewhere(item, gained, in_file, in_release):
            moved.append(index)
    return moved


def _is_reworded_elsewhere(
    item: str, gained: _GainedItems, in_file: Set[str], in_release: Set[str]
) -> bool:
    """Say whether an item that a release lost was reworded and put elsewhere in the file.

    One of the items that the file `gained` must name the same pull request or have nearly its text.
    `in_file` and `in_release` are the items of the file and the release after the change.
    """
    for number in pull_requests(item):
        if gained.by_pull_request.get(number, set()) - in_release:
            return True
    for index in gained.by_likeness.shortlist(item):
        candidate = gained.items[index]
        is_elsewhere = candidate in in_file and candidate not in in_release
        if is_elsewhere and similarity(item, candidate, MOVED_ITEM) >= MOVED_ITEM:
            return True
    return False


def _items_added_to_file(change: Change, old_path: str, new_path: str) -> _GainedItems:
    """Return the items that the change adds anywhere in a file of release notes.

    They are indexed by text and by pull request number, so that the caller can find out whether an
    item that a release lost was reworded and moved.
    """
    items = sorted(items_in(change.after, new_path) - items_in(change.before, old_path))
    by_pull_request = defaultdict(set)
    for item in items:
        for number in pull_requests(item):
            by_pull_request[number].add(item)
    return _GainedItems(items, SimilarTexts(items), by_pull_request)


def intact_copy(comparison: Comparison, old: Located, new: Located) -> Located | None:
    """Return an intact copy of the release `old` in the file, other than `new`, or None.

    If there is one, nothing was lost: `new` is only a second heading with the same version.
    """
    for other in comparison.with_same_version(new):
        if other != new and not unmatched_items(old.entry, other.entry):
            return other
    return None


def are_siblings(headings: Sequence[Def], release: Entry, other: Entry) -> bool:
    """Say whether two releases of one file have no higher heading between them.

    One file may list the releases of several packages, each under its own heading.
    """
    first, last = sorted((release, other), key=lambda entry: entry.start)
    levels = []
    for heading in headings:
        if heading.level and heading.end > first.start and heading.start < last.end:
            levels.append(heading.level)
    return not levels or min(levels) >= min(levels[0], levels[-1])


def was_misnumbered(comparison: Comparison, old: Located) -> bool:
    """Say whether a release that seems gone only had its duplicated version corrected.

    That is so if another release in the file still has the version, and all its items remain.
    """
    if old.entry.kind != RELEASE or not comparison.with_same_version(old):
        return False
    items = {normalised(item) for item in old.entry.items if re.search(r"\w", item)}
    return items <= items_in(comparison.change.after, old.path)


def was_draft(comparison: Comparison, old: Located) -> bool:
    """Say whether a release that seems gone had not shipped, and only got another heading.

    An example is `1.2.0` turned back into `Unreleased`. Each of its items must still be in the
    file, perhaps reworded, outside the older releases.
    """
    if old.entry.kind != RELEASE or not old.entry.items or not may_be_unshipped(comparison, old):
        return False
    change = comparison.change
    path = change.new_path(old.path)
    _, *older = (entry for _, entry in comparison.releases_before(old.path))
    older_versions = {release.id for release in older}
    new_releases = [entry for _, entry in comparison.releases_after(path)]
    shipped = [release for release in new_releases if release.id in older_versions]
    unshipped_items = items_in(change.after, path, left_out=shipped)
    added_items = SimilarTexts(sorted(unshipped_items - items_in(change.before, old.path)))
    for item in map(normalised, old.entry.items):
        if item not in unshipped_items and added_items.nearest(item, CORRECTED_ITEM) is None:
            return False
    return True


def may_be_unshipped(comparison: Comparison, old: Located) -> bool:
    """Say whether a committed release may have been given its version before it shipped.

    If so, moving its items to another heading is only a warning. It must be the newest in its file,
    and have no date or one within days of the last commit. Dates are the only evidence, so in
    either case the file must be one that dates most of its releases.
    """
    before = comparison.change.before
    text = before.text(old.path)
    is_recent = _are_within_days(days_of(text, old.entry), [committed_on(before.snapshot)])
    if _is_dated(text, old.entry) and not is_recent:
        return False
    releases = comparison.releases_before(old.path)
    if releases[0].entry.start < old.entry.start:
        return False
    newest, *older = (release.entry for release in releases)
    dated = [release for release in (newest, *older) if _is_dated(text, release)]
    return len(dated) > len(older) / 2


def _is_dated(text: bytes, release: Entry) -> bool:
    return bool(re.search(_YEAR, heading_of(text, release)) or days_of(text, release))


def _are_within_days(days: Iterable[date], others: Iterable[date | None]) -> bool:
    """Tell whether two dates may be close, given the days that each may mean."""
    pairs = product(days, filter(None, others))
    return any(abs((day - other).days) <= _RECUT_DAYS for day, other in pairs)


def folded_into(comparison: Comparison, pair: Pair) -> Located | None:
    """Return the release that a pre-release was merged into, if it is gone or lost items.

    That is its final release, such as 2.0 for 2.0-rc1, or else another pre-release of 2.0. Return
    None if there is none, or if the pair's old entry is no pre-release.
    """
    old, new = pair
    if old.entry.kind != RELEASE:
        return None
    pre_release = re.fullmatch(_PRE_RELEASE, old.entry.id)
    if not pre_release or (new and not lost_items(pair)):
        return None
    version = pre_release[1]
    path = comparison.change.new_path(old.path)
    if finals := comparison.with_same_version(Located(path, old.entry._replace(id=version))):
        return finals[0]
    same_version = re.compile(rf"{re.escape(version)}(?![0-9]|\.[0-9])")
    # If the pre-release still exists, only a release that this change adds can have its items.
    candidates = comparison.added if new else comparison.new
    for candidate in candidates:
        if candidate.path == path and same_version.match(candidate.entry.id):
            return candidate
    return None


def is_provisional(old: Entry, shipped: list[Entry]) -> bool:
    """Say whether a release is a pre-release that no final release has followed yet.

    Its notes are a draft of the final one's. That does not hold in a file with no final release.
    """
    if not re.fullmatch(_PRE_RELEASE, old.id):
        return False
    finals = [release for release in shipped if not re.fullmatch(_PRE_RELEASE, release.id)]
    return bool(finals) and all(version_order(final.id) < version_order(old.id) for final in finals)


def dropped_items(comparison: Comparison, old: Located) -> list[int]:
    """Return the indexes of a release's items that are nowhere in its file after the change."""
    in_file = items_in(comparison.change.after, comparison.change.new_path(old.path))
    return [index for index, item in enumerate(old.entry.items) if normalised(item) not in in_file]


def reissued_as(comparison: Comparison, old: Located) -> Located | None:
    """Return the added release that is `old` under another version, or None if there is none.

    That happens if the version was wrong or failed to ship. The new release must have all its
    items, perhaps reworded, and be dated within a few days of it.
    """
    if old.entry.kind != RELEASE or not old.entry.items:
        return None
    change = comparison.change
    days = days_of(change.before.text(old.path), old.entry)
    path = change.new_path(old.path)
    for new in comparison.added:
        if new.path != path:
            continue
        if not _are_within_days(days, days_of(change.after.text(path), new.entry)):
            continue
        new_items = SimilarTexts(new.entry.items)
        lost = unmatched_items(old.entry, new.entry)
        if all(
            new_items.nearest(old.entry.items[index], CORRECTED_ITEM) is not None for index in lost
        ):
            return new
    return None


def is_still_written(change: Change, old: Located) -> bool:
    """Say whether a release that seems gone only has a form that mnemo does not know.

    All its items must be there, and its version must still open a block. That may be one of the
    items only if the release was a bullet or a row.
    """
    in_file = items_in(change.after, change.new_path(old.path))
    items = set(map(normalised, old.entry.items))
    if not items or not in_file >= items:
        return False
    if old.entry.offsets[0] <= old.entry.start:
        return True
    opening = re.compile(rf"(?i)\W*(?:v|version |release )?{re.escape(old.entry.id)}(?![.+-]?\w)")
    return any(map(opening.match, in_file - items))


def pull_requests(item: str) -> list[str]:
    """List the numbers of the pull requests or issues that an item names."""
    return re.findall(_PULL_REQUEST, item)
