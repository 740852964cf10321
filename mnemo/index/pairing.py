"""Telling which heading of a doc's new text is which of its old."""

import re
from collections import defaultdict
from collections.abc import Hashable, Sequence
from typing import NamedTuple

from mnemo.extract.scanners.sections import split_number
from mnemo.index.unedited import masked
from mnemo.model.refs import Def
from mnemo.model.text import line_start
from mnemo.model.wording import closest


class Traits(NamedTuple):
    """What identifies a section, most telling first. An empty trait identifies nothing."""

    both: Hashable
    body: tuple[bytes, ...]
    title: str
    with_parent: Hashable


def traits_of(sections: Sequence[Def], text: bytes) -> list[Traits]:
    traits: list[Traits] = []
    for index, section in enumerate(sections):
        end = (
            line_start(text, sections[index + 1].start) if index + 1 < len(sections) else len(text)
        )
        body = tuple(re.findall(rb"\w+|[\x80-\xff]+", masked(text[section.end : end])))
        title = " ".join(split_number(section.title)[1].casefold().split())
        above = (
            split_number(sections[section.parent].title)[1].casefold()
            if section.parent >= 0
            else ""
        )
        traits.append(
            Traits(title and body and (title, body), body, title, title and (above, title))
        )
    return traits


def pair(old: list[Traits], new: list[Traits]) -> dict[int, int]:
    """Old index to new index, wherever a trait is unique on both sides."""
    pairs: dict[int, int] = {}
    for rank in range(len(old[0]) if old else 0):
        sides = []
        for traits, taken in ((old, set(pairs)), (new, set(pairs.values()))):
            holders = defaultdict(list)
            for index, trait in enumerate(traits):
                if index not in taken and trait[rank]:
                    holders[trait[rank]].append(index)
            sides.append({trait: found[0] for trait, found in holders.items() if len(found) == 1})
        pairs |= {left: sides[1][trait] for trait, left in sides[0].items() if trait in sides[1]}
    return pairs


def pair_by_position(pairs: dict[int, int], old: list[Traits], new: list[Traits]) -> None:
    """Pair a lone heading with one like it that now stands between the same neighbours."""
    known = {-1: -1, **pairs, len(old): len(new)}
    taken = set(pairs.values())
    for index, was in enumerate(old):
        slot = known.get(index - 1, -2) + 1
        if (
            index not in known
            and slot >= 0
            and known.get(index + 1) == slot + 1
            and slot not in taken
        ):
            now = new[slot]
            if is_much_the_same(was, now) or closest(was.title, [now.title]):
                pairs[index] = slot


def is_much_the_same(was: Traits, now: Traits) -> bool:
    """Whether two sections have at least half of their words in common."""
    old, new = set(was.body), set(now.body)
    return len(old & new) * 2 >= max(len(old), len(new))
