"""Telling a correction of release notes from a loss. Projects do correct them."""

import re
from collections import defaultdict
from collections.abc import Callable, Sequence, Set
from datetime import date
from functools import cache
from typing import NamedTuple

from mnemo.checks.frozen import Comparison, Pair, comparable, unmatched
from mnemo.checks.likeness import Alike, similarity
from mnemo.extract.document import blocks_of, readable_text
from mnemo.extract.facts import Entry
from mnemo.extract.scanners.dates import ISO_DATE
from mnemo.extract.scanners.ledger import RELEASE, frozen_decision
from mnemo.extract.spans import Spans
from mnemo.index.change import Change
from mnemo.index.frozen import Located
from mnemo.index.workspace import Workspace
from mnemo.model.refs import Def
from mnemo.snapshot.dates import committed_on

# How alike two items are when one is a correction of the other.
_CLOSE = 0.6
# The same, when it has also moved to another release.
_SAME = 0.8
# What stands in place of the date of a version that has not shipped.
_NO_DATE = (
    r"(?:unreleased|not (?:yet )?released(?: yet)?|upcoming|in (?:development|progress)"
    r"|(?:release date )?to be (?:announced|decided|determined)"
    r"|tb[ad]|(?<=\()\.\.\.|(?:yyyy|[0-9]{4})-(?:mm-dd|xx-xx|\?\?-\?\?))\W*\Z"
)
_PENDING_HEADING = rf"(?i)[0-9x\])]\W+{_NO_DATE}|[0-9][-.](?:dev[0-9]*|snapshot)\W*\Z"
_PENDING_LINE = rf"(?i)\W*(?:(?:release )?date\W+|released\W+|\w+ release, )?{_NO_DATE}"
_PULL_REQUEST = r"(?:(?<![\w&])#|\bGH-|:(?:pr|pull|issue):`#?)([0-9]+)\b"
_PRE_RELEASE = (
    r"([0-9.]*[0-9])(?:-[A-Za-z]|[-.]?(?i:alpha|beta|rc|pre|dev|m|a(?=[0-9])|b(?=[0-9])))[\w.+-]*"
)
_RECUT_DAYS = 7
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
    fresh, corrected = Alike(new.entry.items, added), []
    all_added = "\0".join(new.entry.items[index] for index in added)
    requests = {
        number: index
        for index in (*range(len(new.entry.items)), *added)
        for number in re.findall(_PULL_REQUEST, new.entry.items[index])
    }
    for index in list(lost):
        item = old.entry.items[index]
        kept = (requests[each] for each in re.findall(_PULL_REQUEST, item) if each in requests)
        if (replacement := next(kept, None)) is None:
            replacement = fresh.nearest(item, _CLOSE)
        if replacement is None:
            replacement = _recast_in_place(old.entry, new.entry, index, fresh)
        # Items may also be joined into one, or one split into several.
        if replacement is not None or (added and item.rstrip(".") in all_added):
            fresh.left.pop(-1 if replacement is None else replacement, None)
            corrected.append(index)
            del lost[index]
    moved = _moved(comparison, old, new, list(lost))
    for index in moved:
        del lost[index]
    return Revision(lost, added, list(fresh.left), corrected, moved)


def _recast_in_place(old: Entry, new: Entry, index: int, fresh: Alike) -> int | None:
    """A new item between the same neighbours, with half of the lost one's longer words."""
    stems = set(re.findall(r"\b\w{4}", old.items[index].casefold()))
    for other in fresh.shortlist(old.items[index]):
        before = old.items[index - 1 : index] == new.items[other - 1 : other]
        after = old.items[index + 1 : index + 2] == new.items[other + 1 : other + 2]
        kept = stems.intersection(re.findall(r"\b\w{4}", new.items[other].casefold()))
        if before and after and len(kept) >= max(3, len(stems) / 2):
            return other
    return None


def _moved(comparison: Comparison, old: Located, new: Located, lost: list[int]) -> list[int]:
    """The lost items that are still in the file, having been misfiled or listed twice."""
    if not lost:
        return []
    change = comparison.change
    # A second release of that name does not stand in for the first.
    namesakes = [other.entry for other in comparison.namesakes(new) if other != new]
    present, own = _items(change.after, new.path, namesakes), set(map(_plain, new.entry.items))
    fresh, alike, requests = comparison.once(_fresh_items, old.path, new.path)

    def has_moved(item: str) -> bool:
        if any(requests.get(number, own) - own for number in re.findall(_PULL_REQUEST, item)):
            return True
        others = (fresh[index] for index in alike.shortlist(item))
        return item in present or any(
            other in present and other not in own and similarity(item, other, _SAME) >= _SAME
            for other in others
        )

    return [index for index in lost if has_moved(_plain(old.entry.items[index]))]


def _fresh_items(
    change: Change, old_path: str, new_path: str
) -> tuple[list[str], Alike, dict[str, set[str]]]:
    """The file's new items, also by likeness and by the pull requests that they name."""
    fresh = sorted(_items(change.after, new_path) - _items(change.before, old_path))
    requests = defaultdict(set)
    for item in fresh:
        for number in re.findall(_PULL_REQUEST, item):
            requests[number].add(item)
    return fresh, Alike(fresh), requests


def intact_namesake(comparison: Comparison, old: Located, new: Located) -> Located | None:
    """The release, if it stands whole in the file and `new` only shares its version."""
    others = (each for each in comparison.namesakes(new) if each != new)
    return next((each for each in others if not unmatched(old.entry, each.entry)), None)


def are_siblings(headings: Sequence[Def], one: Entry, other: Entry) -> bool:
    """One file may list the releases of several packages, each under its own heading."""
    first, last = sorted((one, other), key=lambda entry: entry.start)
    levels = [h.level for h in headings if h.level and h.end > first.start and h.start < last.end]
    return not levels or min(levels) >= min(levels[0], levels[-1])


def was_spare(comparison: Comparison, old: Located) -> bool:
    """Whether a release that had another's version by mistake has only been given its own."""
    kept = old.entry.kind == RELEASE and comparison.namesakes(old)
    items = (item for item in old.entry.items if re.search(r"\w", item))
    return bool(kept) and set(map(_plain, items)) <= _items(comparison.change.after, old.path)


def was_draft(comparison: Comparison, old: Located) -> bool:
    """Whether a version that was headed before it shipped has only been headed anew.

    Where releases are dated, the newest one may not have shipped if it has no date, or if its
    date is within days of the last commit.
    """
    if old.entry.kind != RELEASE or not old.entry.items:
        return False
    change, path = comparison.change, comparison.change.new_path(old.path)
    text = change.before.text(old.path)
    is_settled = re.search(_YEAR, _heading(text, old.entry)) and not _is_recent(change.before, old)
    if is_settled or _is_below_another(comparison, old):
        return False
    first, *older = sorted(_releases(comparison.old, old.path), key=lambda entry: entry.start)
    dated = [each for each in (first, *older) if re.search(_YEAR, _heading(text, each))]
    if len(dated) * 2 <= len(older):
        return False
    known = {entry.id for entry in older}
    shipped = [entry for entry in _releases(comparison.new, path) if entry.id in known]
    present = _items(change.after, path, shipped)
    fresh = Alike(sorted(present - _items(change.before, old.path)))
    items = map(_plain, old.entry.items)
    return all(item in present or fresh.nearest(item, _CLOSE) is not None for item in items)


def _is_recent(workspace: Workspace, release: Located) -> bool:
    return _are_days_apart(_day(workspace, release), committed_on(workspace.snapshot))


def _are_days_apart(one: date | None, other: date | None) -> bool:
    return bool(one and other and abs((one - other).days) <= _RECUT_DAYS)


def _is_below_another(comparison: Comparison, old: Located) -> bool:
    releases = (e for path, e in comparison.old if path == old.path and e.kind == RELEASE)
    return any(entry.start < old.entry.start for entry in releases)


def folded_into(comparison: Comparison, pair: Pair) -> Located | None:
    """For a pre-release that has lost something: its final release, or another pre-release."""
    old, new = pair
    candidate = old.entry.kind == RELEASE and re.fullmatch(_PRE_RELEASE, old.entry.id)
    if not candidate or (new and not unmatched(old.entry, new.entry)):
        return None
    path = comparison.change.new_path(old.path)
    final = comparison.namesakes(Located(path, old.entry._replace(id=candidate[1])))
    series = re.compile(rf"{re.escape(candidate[1])}(?![0-9]|\.[0-9])")
    others = comparison.added if new else comparison.new
    later = (each for each in others if each.path == path and series.match(each.entry.id))
    return final[0] if final else next(later, None)


def dropped(comparison: Comparison, old: Located) -> list[int]:
    """The items that are nowhere in the file now."""
    present = _items(comparison.change.after, comparison.change.new_path(old.path))
    return [index for index, item in enumerate(old.entry.items) if _plain(item) not in present]


def recut_as(comparison: Comparison, old: Located) -> Located | None:
    """The new release that this one has become: its version was wrong, or it failed to ship.

    That one has its items, and is dated within a few days of it.
    """
    change, path = comparison.change, comparison.change.new_path(old.path)
    day = _day(change.before, old) if old.entry.kind == RELEASE and old.entry.items else None
    for new in comparison.added if day else ():
        if new.path == path and _are_days_apart(day, _day(change.after, new)):
            kept = Alike(new.entry.items)
            lost = unmatched(old.entry, new.entry)
            if all(kept.nearest(old.entry.items[index], _CLOSE) is not None for index in lost):
                return new
    return None


def _day(workspace: Workspace, release: Located) -> date | None:
    written = re.search(ISO_DATE, _heading(workspace.text(release.path), release.entry))
    try:
        return date.fromisoformat(written[0]) if written else None
    except ValueError:
        return None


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


def _items(workspace: Workspace, path: str, left_out: Sequence[Entry] = ()) -> Set[str]:
    """Every item of a file, released or not."""
    offsets = workspace.derive(_item_offsets, path)
    if not left_out:
        return offsets.keys()
    spans = Spans((entry.start, entry.until) for entry in left_out)
    return {item for item, places in offsets.items() if any(at not in spans for at in places)}


def _item_offsets(workspace: Workspace, path: str) -> dict[str, list[int]]:
    text, _ = readable_text(workspace.text(path), workspace.scope.hides_secrets(path))
    whole = frozen_decision(blocks_of(text or b"", workspace.scope.doc_options(path)), ())
    found: dict[str, list[int]] = {}
    for item, offset in zip(whole.items, whole.offsets, strict=True):
        found.setdefault(_plain(item), []).append(offset)
    return found


def _plain(item: str) -> str:
    # A mistyped heading is a paragraph until it is repaired.
    return comparable(item).lstrip("# ")
