"""Telling which heading of a doc's new text is which of its old."""

import re
from collections import defaultdict
from collections.abc import Collection, Hashable, Iterable, Mapping, Sequence
from typing import NamedTuple

from mnemo.core.index.unedited import without_targets
from mnemo.core.model.refs import Def
from mnemo.core.model.similarity import closest
from mnemo.core.model.text import line_start
from mnemo.prose.sections import split_number

# A run of ASCII letters and digits, or of the bytes of other characters.
_WORD = rb"\w+|[\x80-\xff]+"
_STEM_LENGTH = 4
# A section that is rewritten keeps at least this share of its words.
_MIN_SHARE_LEFT = 0.25


class Traits(NamedTuple):
    """What identifies a section, most telling first. An empty trait identifies nothing."""

    title_and_body: Hashable
    body: tuple[bytes, ...]
    title: str
    parent_and_title: Hashable


def traits_of(sections: Sequence[Def], text: bytes) -> list[Traits]:
    """Return the title, body words and parent title of each section of the doc `text`.

    `pair` uses them to recognise a section after an edit. Section numbers, `§` citations and link
    destinations are left out, since renumbering and moves change them.
    """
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


def pair_sections(
    old: list[Traits], new: list[Traits], trait_names: Sequence[str] = Traits._fields
) -> dict[int, int]:
    """Map the index of each section of a doc's old text to that of the same section in its new.

    The fields of `Traits` in `trait_names`, such as the body or the title, are tried in turn. Two
    sections that are still unpaired are paired if they alone have some value of that field.
    """
    pairs: dict[int, int] = {}
    for trait_name in trait_names:
        old_indexes = _index_by_unique_value(old, trait_name, taken=pairs.keys())
        new_indexes = _index_by_unique_value(new, trait_name, taken=set(pairs.values()))
        for value, old_index in old_indexes.items():
            if value in new_indexes:
                pairs[old_index] = new_indexes[value]
    return pairs


def _index_by_unique_value(
    sections: list[Traits], trait_name: str, taken: Collection[int]
) -> dict[Hashable, int]:
    """Map each value of the field `trait_name` that only one section has to that section's index.

    Empty values are ignored, and so are the sections at the indexes `taken`, which are paired
    already.
    """
    indexes_by_value = defaultdict(list)
    for index, traits in enumerate(sections):
        value = getattr(traits, trait_name)
        if value and index not in taken:
            indexes_by_value[value].append(index)
    return {value: indexes[0] for value, indexes in indexes_by_value.items() if len(indexes) == 1}


def pair_by_position(pairs: dict[int, int], old: list[Traits], new: list[Traits]) -> None:
    """Pair the sections that were edited in place, adding to `pairs` (old index to new index).

    An unpaired old section qualifies if both its neighbours are paired, and exactly one new section
    lies between them. The two must also have similar words or a similar title.
    """
    # The start and the end of the doc count as neighbours too.
    new_index_of = {-1: -1, **pairs, len(old): len(new)}
    taken = set(pairs.values())
    for index, was in enumerate(old):
        if index in new_index_of or index - 1 not in new_index_of:
            continue
        candidate = new_index_of[index - 1] + 1
        if new_index_of.get(index + 1) != candidate + 1 or candidate in taken:
            continue
        now = new[candidate]
        if share_most_words(was, now) or closest(was.title, [now.title]):
            pairs[index] = candidate


def share_most_words(was: Traits, now: Traits) -> bool:
    """Return whether two sections have at least half of their words in common."""
    old, new = set(was.body), set(now.body)
    return len(old & new) * 2 >= max(len(old), len(new))


def removed_sections(
    old: Sequence[Def], old_text: bytes, new: Sequence[Def], new_text: bytes
) -> list[Def]:
    """Return the sections of which neither the title nor much of the text is left in a doc."""
    was, now = traits_of(old, old_text), traits_of(new, new_text)
    pairs = pair_sections(was, now)
    old_bodies = {traits.body for traits in was}
    edited = [traits for traits in now if traits.body not in old_bodies]
    new_stems = _stems(word for traits in edited for word in traits.body)
    title_stems = stems_in(" ".join(traits.title for traits in edited))
    removed = []
    for index, traits in enumerate(was):
        stems = _stems(traits.body)
        if index in pairs or title_stems & stems_in(traits.title):
            continue
        if len(stems & new_stems) < len(stems) * _MIN_SHARE_LEFT:
            removed.append(old[index])
    return removed


def stems_in(text: str) -> set[bytes]:
    """Give the first letters of a text's longer words, which `Mend` and `Mending` share."""
    return _stems(re.findall(_WORD, text.encode()))


def _stems(words: Iterable[bytes]) -> set[bytes]:
    return {word[:_STEM_LENGTH].lower() for word in words if len(word) >= _STEM_LENGTH}


def renamed_anchors(
    old: Sequence[Def], new: Sequence[Def], pairs: Mapping[int, int]
) -> dict[str, str]:
    """Map each anchor or id that a heading lost in an edit to the one that replaces it.

    `pairs` maps indexes in `old` to those of the same headings in `new`. Repairs use the result to
    turn `#setup` into `#install`.
    """
    renamed: dict[str, str] = {}
    for old_index, new_index in pairs.items():
        names_now = new[new_index].names
        for position, name in enumerate(old[old_index].names):
            if name not in names_now:
                # A heading has an anchor for each slug style. Take the new one of the same style.
                renamed.setdefault(name, names_now[min(position, len(names_now) - 1)])
    return renamed
