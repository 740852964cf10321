"""Quoting a ledger's items in the notes of a finding."""

from collections.abc import Iterable, Iterator
from os.path import commonprefix

from mnemo.core.index.change import Change
from mnemo.core.index.frozen import Located
from mnemo.core.model.findings import Aside, Place
from mnemo.core.model.secrets import redacted
from mnemo.core.model.similarity import RELATED_ITEM
from mnemo.core.model.wording import shorten
from mnemo.features.ledger.comparison import Pair, unmatched_items
from mnemo.features.ledger.likeness import SimilarTexts
from mnemo.features.ledger.structure import Restructured, Shift
from mnemo.prose.entries import CODE_ITEM

MAX_SHOWN = 5
_QUOTE_LENGTH = 120
_LABEL_LENGTH = 40
# A quote whose difference lies deeper than this starts some characters before it.
_DEEP_DIFFERENCE = 70
_QUOTE_LEAD = 30


def where_it_was(change: Change, old: Located) -> Place:
    """Return the place at which to report an entry that is gone: its file, or the store's table."""
    path = change.new_path(old.path)
    # If the file moved to where nothing is checked, report at its old path.
    if not change.after.roles(path):
        path = old.path
    return Place(path, pointer=old.place().pointer[:1])


def loss_asides(pair: Pair, lost: Iterable[int]) -> Iterator[Aside]:
    """Quote the first few lost items, each with the new item that resembles it, if one does."""
    old, new = pair
    indexes = list(lost)
    added = list(unmatched_items(new.entry, old.entry)) if new else []
    for index in indexes[:MAX_SHOWN]:
        item = old.entry.items[index]
        nearest = None
        if new is not None:
            nearest = SimilarTexts(new.entry.items, added).nearest(item, RELATED_ITEM)
        if new is None or nearest is None:
            yield old_item_aside(old, index, "lost")
            continue
        added.remove(nearest)
        replacement = new.entry.items[nearest]
        yield Aside(old.place(index), f"lost: {quote(item, replacement)}", before=True)
        yield Aside(new.place(nearest), f"now:  {quote(replacement, item)}")
    if len(indexes) > MAX_SHOWN:
        first_hidden = old.place(indexes[MAX_SHOWN])
        yield Aside(first_hidden, f"and {len(indexes) - MAX_SHOWN} more", before=True)


def old_item_aside(old: Located, index: int, label: str) -> Aside:
    """Give a note for a finding that quotes an item as it was before the change."""
    return Aside(old.place(index), f"{label}: {quote(old.entry.items[index])}", before=True)


def added_item_aside(new: Located, index: int) -> Aside:
    return Aside(new.place(index), f"added: {quote(new.entry.items[index])}")


def quote(item: str, counterpart: str = "") -> str:
    """Return the item, shortened around the first place where it differs from `counterpart`."""
    item = redacted(item.removeprefix(CODE_ITEM))
    counterpart = redacted(counterpart.removeprefix(CODE_ITEM))
    difference = len(commonprefix([item, counterpart]))  # noqa: RUF071 (these are no paths)
    if difference > _DEEP_DIFFERENCE:
        word_start = item.rfind(" ", 0, difference - _QUOTE_LEAD) + 1
        if word_start > 0:
            return "…" + shorten(item[word_start:], _QUOTE_LENGTH)
    return shorten(item, _QUOTE_LENGTH)


def shift_aside(new: Located, shift: Shift) -> Aside:
    """Give a note that quotes an item, and says what it stood under and what it stands under."""
    places = [f"`{shorten(words, _LABEL_LENGTH)}`" for words in (shift.left, shift.joined)]
    if shift.left and shift.joined:
        move = f"moved from {places[0]} to {places[1]}"
    elif shift.left:
        move = f"no longer under {places[0]}"
    else:
        move = f"now under {places[1]}"
    return Aside(new.place(shift.new_index), f"{move}: {quote(new.entry.items[shift.new_index])}")


def link_asides(new: Located, changes: Restructured) -> Iterator[Aside]:
    """Give a note for each of the first few links that lead to something else."""
    for index, (was, now) in changes.links[:MAX_SHOWN]:
        destination = f"to {quote(now, was)}" if now else "nowhere"
        yield Aside(new.place(index), f"led to {quote(was, now)}, and now {destination}")
