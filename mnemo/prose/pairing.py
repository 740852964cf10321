"""Telling which heading of a doc's new text is which of its old."""

import re
from collections import defaultdict
from collections.abc import Collection, Hashable, Mapping, Sequence
from typing import NamedTuple

from mnemo.core.index.unedited import without_targets
from mnemo.core.model.refs import Def
from mnemo.core.model.similarity import closest
from mnemo.core.model.text import line_start
from mnemo.prose.sections import split_number

# A run of ASCII letters and digits, or of the bytes of other characters.
_WORD = rb"\w+|[\x80-\xff]+"


class Traits(NamedTuple):
    """What identifies a section, most telling first. An empty trait identifies nothing."""

    title_and_body: Hashable
    body: tuple[bytes, ...]
    title: str
    parent_and_title: Hashable


def traits_of(sections: Sequence[Def], text: bytes) -> list[Traits]:
    """Return the traits of each section of `text`, leaving out numbers, which often change."""
    traits = []
    for index, section in enumerate(sections):
        body_end = len(text)
        if index + 1 < len(sections):
            body_end = line_start(text, sections[index + 1].start)
        body = tuple(re.findall(_WORD, without_targets(text[section.end : body_end])))
        title = " ".join(_unnumbered_title(section).split())
        parent_title = ""
        if section.parent >= 0:
            parent_title = _unnumbered_title(sections[section.parent])
        title_and_body = (title, body) if title and body else ()
        parent_and_title = (parent_title, title) if title else ()
        traits.append(Traits(title_and_body, body, title, parent_and_title))
    return traits


def _unnumbered_title(section: Def) -> str:
    _, title = split_number(section.title)
    return title.casefold()


def pair(old: list[Traits], new: list[Traits]) -> dict[int, int]:
    """Map the index of each old section to that of the new one which it became.

    Each trait is tried in turn, and pairs the sections in which it is unique on both sides.
    """
    pairs: dict[int, int] = {}
    for trait_name in Traits._fields:
        old_holders = _sole_holders(old, trait_name, taken=pairs.keys())
        new_holders = _sole_holders(new, trait_name, taken=set(pairs.values()))
        for value, old_index in old_holders.items():
            if value in new_holders:
                pairs[old_index] = new_holders[value]
    return pairs


def _sole_holders(
    sections: list[Traits], trait_name: str, taken: Collection[int]
) -> dict[Hashable, int]:
    """Map each value of a trait that just one section has, `taken` ones aside, to its index."""
    holders = defaultdict(list)
    for index, traits in enumerate(sections):
        value = getattr(traits, trait_name)
        if value and index not in taken:
            holders[value].append(index)
    return {value: indexes[0] for value, indexes in holders.items() if len(indexes) == 1}


def pair_by_position(pairs: dict[int, int], old: list[Traits], new: list[Traits]) -> None:
    """Add to `pairs` each lone heading that has one like it between the same neighbours."""
    # The start and the end of the doc count as neighbours too.
    known = {-1: -1, **pairs, len(old): len(new)}
    taken = set(pairs.values())
    for index, was in enumerate(old):
        if index in known or index - 1 not in known:
            continue
        slot = known[index - 1] + 1
        if known.get(index + 1) != slot + 1 or slot in taken:
            continue
        now = new[slot]
        if is_much_the_same(was, now) or closest(was.title, [now.title]):
            pairs[index] = slot


def is_much_the_same(was: Traits, now: Traits) -> bool:
    """Return whether two sections have at least half of their words in common."""
    old, new = set(was.body), set(now.body)
    return len(old & new) * 2 >= max(len(old), len(new))


def new_names(old: Sequence[Def], new: Sequence[Def], pairs: Mapping[int, int]) -> dict[str, str]:
    """Give each name that a paired heading has lost, with the one that it has in its place."""
    renamed: dict[str, str] = {}
    for old_index, new_index in pairs.items():
        names_now = new[new_index].names
        for position, name in enumerate(old[old_index].names):
            if name not in names_now:
                # Where a heading has several spellings, each becomes its like.
                renamed.setdefault(name, names_now[min(position, len(names_now) - 1)])
    return renamed
