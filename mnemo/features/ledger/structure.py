"""What became of the items that an entry has kept: they may stand elsewhere, or link elsewhere."""

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from mnemo.core.index.change import Change
from mnemo.core.index.frozen import Located
from mnemo.features.ledger.addresses import Relinked, relinked
from mnemo.features.ledger.comparison import comparable, unmatched_items
from mnemo.features.ledger.layout import Standing, standings


class Shift(NamedTuple):
    """An item, by its indexes, that has left a subheading or a parent, or has come under one."""

    old_index: int
    new_index: int
    # The words of what it has left and of what it has come under. One may be empty.
    left: str
    joined: str


class Restructured(NamedTuple):
    shifts: list[Shift]
    # By the index of the new item.
    links: list[tuple[int, Relinked]]
    # The indexes of the new items of numbered lists that have passed another item.
    reordered: list[int]


def restructured(change: Change, old: Located, new: Located) -> Restructured:
    """Compare where each item that an entry has kept stands, and where its links lead."""
    was, now = standings(change.before, old), standings(change.after, new)
    # A label or a parent that is lost is reported itself, and not again for all below it.
    lost = {old.entry.items[index] for index in unmatched_items(old.entry, new.entry)}
    lost_labels = set(map(_label, lost)).difference(*map(_labels, now.values()))
    kept = list(_kept_items(old, was, new, now))
    result = Restructured([], [], list(_reordered(was, kept)))
    for old_index, new_index in kept:
        old_labels, new_labels = _labels(was[old_index]), _labels(now[new_index])
        if old_labels.keys() != new_labels.keys() and lost_labels.isdisjoint(old_labels):
            left, joined = (
                _first_not_in(old_labels, new_labels),
                _first_not_in(new_labels, old_labels),
            )
            result.shifts.append(Shift(old_index, new_index, left, joined))
        addresses = was[old_index].addresses, now[new_index].addresses
        for link in relinked(change, old.path, new.path, *addresses):
            result.links.append((new_index, link))
    return result


def _reordered(was: dict[int, Standing], kept: list[tuple[int, int]]) -> Iterator[int]:
    """Yield the new index of each numbered item that is now above one that it followed."""
    last_by_list: dict[int, int] = {}
    for old_index, new_index in sorted(kept):
        numbered_list = was[old_index].numbered_list
        if numbered_list is None:
            continue
        if new_index < last_by_list.get(numbered_list, 0):
            yield new_index
        last_by_list[numbered_list] = new_index


def _kept_items(
    old: Located, was: dict[int, Standing], new: Located, now: dict[int, Standing]
) -> Iterator[tuple[int, int]]:
    """Pair the indexes of equal items. Where a text repeats, those that stand alike go first."""
    unpaired = list(was)
    taken: set[int] = set()
    for key_of in (_text_and_standing, _text_and_labels, _text):
        candidates = defaultdict(list)
        for index in reversed(now):
            if index not in taken:
                candidates[key_of(new.entry.items[index], now[index])].append(index)
        rest = []
        for index in unpaired:
            if equal := candidates[key_of(old.entry.items[index], was[index])]:
                taken.add(equal[-1])
                yield index, equal.pop()
            else:
                rest.append(index)
        unpaired = rest


def _text(item: str, _standing: Standing) -> object:
    return comparable(item)


def _text_and_labels(item: str, standing: Standing) -> object:
    return comparable(item), frozenset(_labels(standing))


def _text_and_standing(item: str, standing: Standing) -> object:
    return _text_and_labels(item, standing), tuple(standing.addresses)


def _labels(standing: Standing) -> dict[str, str]:
    """Map each thing that an item stands under, in the form that is compared, to its words."""
    return {_label(words): words for words in standing.under}


def _label(words: str) -> str:
    """Return a label's bare words, so that `### :bug: Fixed` may become `**fixed:**`."""
    bare_words = re.findall(r"[^\W_]+", re.sub(r"\A:\w+:", "", comparable(words)).casefold())
    return " ".join(bare_words) or words


def _first_not_in(labels: dict[str, str], others: dict[str, str]) -> str:
    return next((words for label, words in labels.items() if label not in others), "")
