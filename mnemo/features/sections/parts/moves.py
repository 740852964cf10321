"""What a change made of each part of a doc."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from mnemo.core.index.change import Change
from mnemo.core.index.unedited import without_targets
from mnemo.core.index.workspace import Workspace
from mnemo.core.model.refs import Target
from mnemo.core.model.roles import Role
from mnemo.core.model.text import line_end
from mnemo.features.sections.parts.reading import part_named, parts_of
from mnemo.prose.pairing import Traits, pair_sections
from mnemo.prose.parts import ITEM, NO_PARENT, TITLED, Part, short_title, title_key

# A part that keeps its title is the same one, even if a new part has the stub that was its text.
_TRAITS = ("title_and_body", "title", "body", "parent_and_title")
# A shorter text, such as `TBD`, identifies nothing.
_MIN_WORDS = 3
# The share of their words that a part and its edited self have in common.
_EDITED = 0.5
# The same for the words of a title that is edited in place.
_RETITLED = 0.25
# The share of the shorter one's stems that a part and a full rewrite of it have in common.
_REWRITTEN = 0.15
_STEM = 4
# Digits are left out, since renumbering changes them.
_WORD = rb"[a-z\x80-\xff]+"


class Fate(NamedTuple):
    """The part that an old one has become."""

    part: Part
    # It kept its title, its text or its place, so its citations may be rewritten.
    is_certain: bool


def fates_in(change: Change, old_path: str) -> Mapping[str, Fate]:
    """Map the name of each part of a doc that outlives the change to what it has become."""
    return change.once(_fates, old_path)


def _fates(change: Change, old_path: str) -> Mapping[str, Fate]:
    """Pair a doc's parts by their titles and texts, then by likeness, then by their places."""
    new_path = change.new_path(old_path)
    old, new = parts_of(change.before, old_path), parts_of(change.after, new_path)
    # mnemo's own renames keep every part in its place.
    if old_path not in change.touched or (change.is_planned and len(old) == len(new)):
        return {was.name: Fate(now, True) for was, now in zip(old, new, strict=False)}

    was, now = _traits(change.before, old_path), _traits(change.after, new_path)
    certain = pair_sections(was, now, _TRAITS)
    pairs = dict(certain)
    for old_index, new_index in _unpaired_in_place(old, new, pairs):
        if _share(_title_words(was[old_index]), _title_words(now[new_index])) >= _RETITLED:
            pairs[old_index] = new_index
    pairs |= _pairs_by_likeness(was, now, pairs)
    for old_index, new_index in _unpaired_in_place(old, new, pairs):
        if old[old_index].form == ITEM or _is_same_topic(was[old_index], now[new_index]):
            pairs[old_index] = new_index
    fates = {}
    for old_index, new_index in pairs.items():
        part = new[new_index]
        keeps_its_place = _place(old[old_index]) == _place(part)
        fates[old[old_index].name] = Fate(part, old_index in certain or keeps_its_place)
    return fates


def may_replace(change: Change, old: Target, new: Target) -> bool:
    """Tell whether the part `new` may be a rewrite of `old`. An item is too short to tell by."""
    traits = []
    for workspace, target in ((change.before, old), (change.after, new)):
        for part, its_traits in zip(
            parts_of(workspace, target.path), _traits(workspace, target.path), strict=True
        ):
            if part.name == target.name and part.form != ITEM:
                traits.append(its_traits)
    return len(traits) < 2 or _is_same_topic(*traits)


def arrivals(change: Change, target: Target) -> list[Target]:
    """Return the headings like `target` that other docs gained, if its own doc lost it."""
    old = part_named(change.before, *target)
    if old is None or old.form != TITLED or target.path not in change.touched:
        return []
    if target.name in fates_in(change, target.path):
        return []
    gained = []
    for path in change.paths:
        if path == change.new_path(target.path) or Role.LINKS not in change.after.roles(path):
            continue
        if not _namesakes(change.before, change.old_path(path), old):
            gained += _namesakes(change.after, path, old)
    return gained


def _namesakes(workspace: Workspace, path: str, heading: Part) -> list[Target]:
    """Return a doc's headings that have the title of `heading`, apart from a closing remark."""
    wanted = title_key(short_title(heading.title))
    namesakes = []
    for part in parts_of(workspace, path):
        if wanted and part.form == TITLED and title_key(short_title(part.title)) == wanted:
            namesakes.append(Target(path, part.name))
    return namesakes


def _traits(workspace: Workspace, path: str) -> list[Traits]:
    """Return what identifies each part of a doc, apart from its number."""
    parts, text = parts_of(workspace, path), workspace.text(path)
    traits = []
    for part in parts:
        start = line_end(text, part.start) if part.form == TITLED else part.start
        body = tuple(re.findall(_WORD, without_targets(text[start : part.until]).lower()))
        title = title_key(part.title)
        parent_title = "" if part.parent == NO_PARENT else title_key(parts[part.parent].title)
        traits.append(
            Traits(
                title_and_body=(title, body) if title else (),
                body=body if len(body) >= _MIN_WORDS else (),
                title=title,
                parent_and_title=(parent_title, title) if title else (),
            )
        )
    return traits


def _pairs_by_likeness(
    old: Sequence[Traits], new: Sequence[Traits], paired: Mapping[int, int]
) -> dict[int, int]:
    """Pair the parts that are not `paired` yet and share most of their words, likest first."""
    taken = set(paired.values())
    new_words = {index: _words(traits) for index, traits in enumerate(new) if index not in taken}
    scores = []
    for old_index, traits in enumerate(old):
        if old_index in paired:
            continue
        words = _words(traits)
        for new_index, other in new_words.items():
            share = _share(words, other)
            if share >= _EDITED:
                scores.append((-share, abs(old_index - new_index), old_index, new_index))
    pairs = {}
    for _, _, old_index, new_index in sorted(scores):
        if old_index not in pairs and new_index not in taken:
            pairs[old_index] = new_index
            taken.add(new_index)
    return pairs


def _words(traits: Traits) -> set[bytes]:
    return {*traits.body, *_title_words(traits)}


def _title_words(traits: Traits) -> set[bytes]:
    return set(traits.title.encode().split())


def _share(one: set[bytes], other: set[bytes]) -> float:
    """Return the share of the larger set of words that the other has too."""
    return len(one & other) / max(len(one), len(other), 1)


def _is_same_topic(old: Traits, new: Traits) -> bool:
    """Tell whether a part may be a rewrite of another: it keeps some of its longer words."""
    if not old.body or not new.body:
        # A title alone may be reworded beyond recognition.
        return True
    stems = [
        {word[:_STEM] for word in _words(traits) if len(word) >= _STEM} for traits in (old, new)
    ]
    fewest = min(map(len, stems))
    return len(stems[0] & stems[1]) >= fewest * _REWRITTEN


def _unpaired_in_place(
    old: Sequence[Part], new: Sequence[Part], pairs: Mapping[int, int]
) -> Iterator[tuple[int, int]]:
    """Yield the indexes of an old and a new part that have one number under the same heading.

    The caller may add to `pairs` meanwhile. Neither part is in it when they are yielded.
    """
    new_by_place = defaultdict(list)
    for new_index, now in enumerate(new):
        new_by_place[_place(now)].append(new_index)
    for old_index, was in enumerate(old):
        for new_index in new_by_place[_place(was)] if was.number else ():
            if old_index in pairs or new_index in pairs.values():
                continue
            if pairs.get(was.parent, new[new_index].parent) == new[new_index].parent:
                yield old_index, new_index


def _place(part: Part) -> tuple[str, str, str]:
    return part.form, part.label, part.number or part.name
