"""Telling a correction of release notes from a loss. Projects do correct them."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence, Set
from datetime import date
from functools import cache
from typing import NamedTuple

from mnemo.core.index.change import Change
from mnemo.core.index.frozen import Located
from mnemo.core.index.workspace import Workspace
from mnemo.core.model.facts import Entry
from mnemo.core.model.refs import Def
from mnemo.core.model.similarity import CORRECTED_ITEM, MOVED_ITEM
from mnemo.core.model.spans import Spans
from mnemo.core.snapshot.dates import committed_on
from mnemo.features.ledger.comparison import (
    Comparison,
    Pair,
    comparable,
    lost_items,
    unmatched_items,
)
from mnemo.features.ledger.likeness import SimilarTexts, similarity
from mnemo.prose.dates import ISO_DATE
from mnemo.prose.document import blocks_of, readable_text
from mnemo.prose.ledger import RELEASE, whole_file_entry

# What stands in place of the date of a version that has not shipped.
_NO_DATE = (
    r"(?:unreleased|not (?:yet )?released(?: yet)?|upcoming|in (?:development|progress)"
    r"|(?:release date )?to be (?:announced|decided|determined)"
    r"|tb[ad]|(?<=\()\.\.\.|(?:yyyy|[0-9]{4})-(?:mm-dd|xx-xx|\?\?-\?\?))\W*\Z"
)
# `1.2.0 (unreleased)` or `1.2.0-dev`; and a first line such as `Release date: TBA`.
_PENDING_HEADING = rf"(?i)[0-9x\])]\W+{_NO_DATE}|[0-9][-.](?:dev[0-9]*|snapshot)\W*\Z"
_PENDING_LINE = rf"(?i)\W*(?:(?:release )?date\W+|released\W+|\w+ release, )?{_NO_DATE}"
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
    added_text = "\0".join(new.entry.items[index] for index in added)
    by_pull_request = _index_by_pull_request(new.entry, added)
    corrected = []
    for index in lost:
        replacement = _replacement(old.entry, new.entry, index, unmatched_added, by_pull_request)
        if replacement is not None:
            unmatched_added.take(replacement)
            corrected.append(index)
        elif added and old.entry.items[index].rstrip(".") in added_text:
            # Items may also be joined into one, or one split into several.
            corrected.append(index)
    for index in corrected:
        del lost[index]
    moved = _moved_items(comparison, old, new, list(lost))
    for index in moved:
        del lost[index]
    return Revision(lost, added, list(unmatched_added.remaining), corrected, moved)


def _index_by_pull_request(release: Entry, added: Iterable[int]) -> dict[str, int]:
    """Map each pull request number, as in `#12`, to the index of an item that names it.

    An item whose index is in `added` wins, since it is the likelier rewording of a lost one.
    """
    indexes = {}
    for index in (*range(len(release.items)), *added):
        for number in re.findall(_PULL_REQUEST, release.items[index]):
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
    for number in re.findall(_PULL_REQUEST, item):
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
    in_file = _items(comparison.change.after, new.path, left_out=same_version)
    in_release = set(map(_normalised, new.entry.items))
    gained = comparison.cached(_items_added_to_file, old.path, new.path)
    moved = []
    for index in lost:
        item = _normalised(old.entry.items[index])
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
    for number in re.findall(_PULL_REQUEST, item):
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
    items = sorted(_items(change.after, new_path) - _items(change.before, old_path))
    by_pull_request = defaultdict(set)
    for item in items:
        for number in re.findall(_PULL_REQUEST, item):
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
    items = {_normalised(item) for item in old.entry.items if re.search(r"\w", item)}
    return items <= _items(comparison.change.after, old.path)


def was_draft(comparison: Comparison, old: Located) -> bool:
    """Say whether a release that seems gone had not shipped, and only got another heading.

    An example is `1.2.0` turned back into `Unreleased`. Each of its items must still be in the
    file, perhaps reworded, outside the older releases.
    """
    if old.entry.kind != RELEASE or not old.entry.items or not _may_be_unshipped(comparison, old):
        return False
    change = comparison.change
    path = change.new_path(old.path)
    _, *older = _releases_in(comparison.old, old.path)
    older_versions = {release.id for release in older}
    new_releases = _releases_in(comparison.new, path)
    shipped = [release for release in new_releases if release.id in older_versions]
    unshipped_items = _items(change.after, path, left_out=shipped)
    added_items = SimilarTexts(sorted(unshipped_items - _items(change.before, old.path)))
    for item in map(_normalised, old.entry.items):
        if item not in unshipped_items and added_items.nearest(item, CORRECTED_ITEM) is None:
            return False
    return True


def _may_be_unshipped(comparison: Comparison, old: Located) -> bool:
    """Say whether a committed release may have been given its version before it shipped.

    If so, moving its items to another heading is only a warning. It must be the newest in its file,
    and have no date or one within days of the last commit. Dates are the only evidence, so in
    either case the file must be one that dates most of its releases.
    """
    before = comparison.change.before
    text = before.text(old.path)
    if _is_dated(text, old.entry):
        day = _release_day(before, old)
        if not _are_within_days(day, committed_on(before.snapshot)):
            return False
    newest, *older = _releases_in(comparison.old, old.path)
    if newest.start < old.entry.start:
        return False
    dated = [release for release in (newest, *older) if _is_dated(text, release)]
    return len(dated) > len(older) / 2


def _is_dated(text: bytes, release: Entry) -> bool:
    return bool(re.search(_YEAR, _heading(text, release)))


def _are_within_days(first: date | None, second: date | None) -> bool:
    if first is None or second is None:
        return False
    return abs((first - second).days) <= _RECUT_DAYS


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


def dropped_items(comparison: Comparison, old: Located) -> list[int]:
    """Return the indexes of a release's items that are nowhere in its file after the change."""
    in_file = _items(comparison.change.after, comparison.change.new_path(old.path))
    return [index for index, item in enumerate(old.entry.items) if _normalised(item) not in in_file]


def reissued_as(comparison: Comparison, old: Located) -> Located | None:
    """Return the added release that is `old` under another version, or None if there is none.

    That happens if the version was wrong or failed to ship. The new release must have all its
    items, perhaps reworded, and be dated within a few days of it.
    """
    if old.entry.kind != RELEASE or not old.entry.items:
        return None
    change = comparison.change
    day = _release_day(change.before, old)
    if day is None:
        return None
    path = change.new_path(old.path)
    for new in comparison.added:
        if new.path != path or not _are_within_days(day, _release_day(change.after, new)):
            continue
        new_items = SimilarTexts(new.entry.items)
        lost = unmatched_items(old.entry, new.entry)
        if all(
            new_items.nearest(old.entry.items[index], CORRECTED_ITEM) is not None for index in lost
        ):
            return new
    return None


def _release_day(workspace: Workspace, release: Located) -> date | None:
    """Return the ISO date in a release's heading, if it has a valid one."""
    written = re.search(ISO_DATE, _heading(workspace.text(release.path), release.entry))
    if written is None:
        return None
    try:
        return date.fromisoformat(written[0])
    except ValueError:
        return None


def _releases_in(entries: list[Located], path: str) -> list[Entry]:
    """Return the releases of one file among the entries, from the top of the file down."""
    releases = [entry for file, entry in entries if file == path and entry.kind == RELEASE]
    return sorted(releases, key=lambda release: release.start)


def _heading(text: bytes, entry: Entry) -> str:
    return text[entry.start : entry.end].decode()


def pending_in(workspace: Workspace) -> Callable[[Located], bool]:
    """Return a function that says whether an entry is a release marked as not yet released.

    It reads each file of the workspace only once.
    """
    text_of = cache(workspace.text)

    def is_pending(located: Located) -> bool:
        path, entry = located
        if entry.kind != RELEASE:
            return False
        if re.search(_PENDING_HEADING, _heading(text_of(path), entry)):
            return True
        return bool(entry.items and re.match(_PENDING_LINE, entry.items[0]))

    return is_pending


def _items(workspace: Workspace, path: str, left_out: Sequence[Entry] = ()) -> Set[str]:
    """Return the text of every paragraph and list item in a file, outside `left_out` entries."""
    offsets_by_item = workspace.once_per_file(_item_offsets, path)
    if not left_out:
        return offsets_by_item.keys()
    left_out_spans = Spans((entry.start, entry.until) for entry in left_out)
    items = set()
    for item, offsets in offsets_by_item.items():
        if any(offset not in left_out_spans for offset in offsets):
            items.add(item)
    return items


def _item_offsets(workspace: Workspace, path: str) -> dict[str, list[int]]:
    """Map the normalised text of each paragraph or item in a file to the offsets where it is."""
    text, _ = readable_text(workspace.text(path), workspace.scope.doc_options(path).secrets)
    blocks = blocks_of(text or b"", workspace.scope.doc_options(path))
    whole_file = whole_file_entry(blocks, left_out=())
    offsets_by_item: dict[str, list[int]] = {}
    for item, offset in zip(whole_file.items, whole_file.offsets, strict=True):
        offsets_by_item.setdefault(_normalised(item), []).append(offset)
    return offsets_by_item


def _normalised(item: str) -> str:
    """Return an item without its wrapping or leading `#`, to search for it in its file."""
    # A mistyped heading such as `###Added` is read as a paragraph, and may since be corrected.
    return comparable(item).lstrip("# ")
