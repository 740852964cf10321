"""Wikilinks in frozen text: one may be repaired or unlinked, but not pointed at another note."""

import re
from collections import defaultdict
from collections.abc import Sequence

from mnemo.extract.formats.obsidian.wikilinks import WIKILINK_PATTERN, split_wikilink
from mnemo.index.change import Change
from mnemo.index.frozen import Located
from mnemo.index.vault import links
from mnemo.model import paths
from mnemo.model.refs import WIKILINK, Ref

_TARGET = r"!?\[\[([^\[\]|]+)"


def with_links_repaired(
    change: Change, olds: Sequence[Located], news: Sequence[Located]
) -> list[Located]:
    """The old entries, with each item that differs only by a repair reading as it does now."""
    current: defaultdict[str, dict[str, str]] = defaultdict(dict)
    for _, entry in news:
        current[entry.id].update(zip(entry.linked or entry.items, entry.items, strict=True))
    repaired = []
    for old in olds:
        entry, now = old.entry, current[old.entry.id]
        path, items = change.new_path(old.path), list(entry.items)
        for index, item in enumerate(entry.linked):
            if "[[" in item and item not in now:
                repairs = (now[each] for each in now if _is_repair(change, path, item, each))
                items[index] = next(repairs, items[index])
        repaired.append(old._replace(entry=entry._replace(items=tuple(items))))
    return repaired


def _is_repair(change: Change, path: str, old: str, new: str) -> bool:
    words = re.split(WIKILINK_PATTERN, old)
    written = [split_wikilink(inner) for inner in words[1::2]]
    pattern = re.escape(words[0])
    for (target, shown), following in zip(written, words[2::2], strict=True):
        plain = (
            re.escape(shown) if shown else f"{re.escape(target)}|{re.escape(paths.name(target))}"
        )
        label = rf"\| ?(?:{plain}) ?" if shown else rf"(?:\|(?:{plain}))?"
        pattern += rf"(?:{_TARGET}{label}\]\]|{plain}){re.escape(following)}"
    match = re.fullmatch(pattern, new)
    return match is not None and all(
        now is None or _may_become(change, path, was, split_wikilink(now)[0])
        for (was, _), now in zip(written, match.groups(), strict=True)
    )


def _may_become(change: Change, path: str, old: str, new: str) -> bool:
    was, now = (
        links.target_of(change.after, path, Ref(WIKILINK, text, 0, 0)) for text in (old, new)
    )
    if was in ("", now):
        return True
    # The old name may have passed to another note.
    earlier = change.before.scope.layout and links.target_of(
        change.before, change.old_path(path), Ref(WIKILINK, old, 0, 0)
    )
    return bool(earlier) and change.new_path(str(earlier)) == now
