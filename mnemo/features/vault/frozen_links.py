"""Wikilinks in frozen text: one may be repaired or unlinked, but not pointed at another note."""

import re
from collections import defaultdict
from collections.abc import Sequence

from mnemo.core.index.change import Change
from mnemo.core.index.frozen import Located
from mnemo.core.model import paths
from mnemo.core.model.refs import WIKILINK, Ref
from mnemo.features.vault import links
from mnemo.features.vault.scope import layout_of
from mnemo.formats.obsidian.wikilinks import WIKILINK_PATTERN, split_wikilink

# The start of a wikilink or an embed, with its target as a group.
_TARGET = r"!?\[\[([^\[\]|]+)"


def with_links_repaired(
    change: Change, olds: Sequence[Located], news: Sequence[Located]
) -> list[Located]:
    """Return the old frozen entries, with the new text for each item that only had links repaired.

    Comparing the result with `news` then reports only the other edits.
    """
    # By entry id, each item's text with its `[[` and `]]` (`linked`), which shows what is a link,
    # to its text without them (`items`). `linked` is empty if the entry has no wikilink.
    new_items: defaultdict[str, dict[str, str]] = defaultdict(dict)
    for _, entry in news:
        new_items[entry.id].update(zip(entry.linked or entry.items, entry.items, strict=True))
    return [_repaired(change, old, new_items[old.entry.id]) for old in olds]


def _repaired(change: Change, old: Located, new_items: dict[str, str]) -> Located:
    """Return an old entry, with each item whose links were repaired replaced by the new item.

    A frozen entry may have its links repaired, so the caller's comparison of old and new must not
    see that as an edit. `new_items` maps each new item as written, `see [[Kiln]]`, to the form that
    is compared, which has no brackets.
    """
    path = change.new_path(old.path)
    items = list(old.entry.items)
    for index, old_text in enumerate(old.entry.linked):
        # An item with no wikilink cannot have been repaired, and an unchanged one need not be.
        if "[[" not in old_text or old_text in new_items:
            continue
        for new_text, new_item in new_items.items():
            if _is_repair(change, path, old_text, new_text):
                items[index] = new_item
                break
    return Located(old.path, old.entry._replace(items=tuple(items)))


def _is_repair(change: Change, path: str, old: str, new: str) -> bool:
    """Say whether the frozen text `old` became `new` only by allowed edits of its wikilinks.

    A link may be repaired to follow its note, or be replaced by the words that it showed.
    """
    # The pieces alternate between plain text and the inside of a wikilink.
    opening, *pieces = re.split(WIKILINK_PATTERN, old)
    pattern = re.escape(opening)
    old_targets = []
    for inside, following in zip(pieces[::2], pieces[1::2], strict=True):
        target, shown = split_wikilink(inside)
        old_targets.append(target)
        pattern += _link_pattern(target, shown) + re.escape(following)
    match = re.fullmatch(pattern, new)
    if match is None:
        return False
    for old_target, written in zip(old_targets, match.groups(), strict=True):
        is_unlinked = written is None
        if is_unlinked:
            continue
        new_target, _ = split_wikilink(written)
        if not _may_retarget(change, path, old_target, new_target):
            return False
    return True


def _link_pattern(target: str, shown: str) -> str:
    """Return a regex for what `[[target|shown]]` may be edited to in frozen text.

    That is a link to any target that keeps the label, or the link's words without brackets. Its
    one group is the new link's target, and is None in the second case.
    """
    if shown:
        words = re.escape(shown)
        label = rf"\| ?(?:{words}) ?"
    else:
        words = f"{re.escape(target)}|{re.escape(paths.name(target))}"
        label = rf"(?:\|(?:{words}))?"
    return rf"(?:{_TARGET}{label}\]\]|{words})"


def _may_retarget(change: Change, path: str, old_target: str, new_target: str) -> bool:
    """Say whether a wikilink in frozen text of the note at `path` may be given `new_target`.

    It may if the old target now leads nowhere, or if the new one reaches the note that the old one
    reaches now or reached before the change.
    """
    old_link = Ref(WIKILINK, old_target, start=0, end=0)
    old_note = links.target_of(change.after, path, old_link)
    new_note = links.target_of(change.after, path, Ref(WIKILINK, new_target, start=0, end=0))
    if old_note in ("", new_note):
        return True
    # Before the change there was no vault to resolve the link in.
    if not layout_of(change.before.scope):
        return False
    # The old name may have passed to another note.
    note_before = links.target_of(change.before, change.old_path(path), old_link)
    if not note_before:
        return False
    return change.new_path(note_before) == new_note
