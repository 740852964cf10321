"""What a change did to a doc's headings: their anchors may change, or they may leave the doc."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from mnemo.core.index.change import Change
from mnemo.core.index.workspace import Workspace
from mnemo.core.model.refs import Def, Target
from mnemo.core.model.roles import DOC_ROLES
from mnemo.features.links.names import ANCHORS
from mnemo.formats import doc_format
from mnemo.prose.pairing import (
    Traits,
    is_much_the_same,
    new_names,
    pair,
    pair_by_position,
    traits_of,
)

# How the anchor of a doc's second heading with the same words ends.
_REPEAT_SUFFIXES = ("-1", "_1")


class _Heading(NamedTuple):
    path: str
    definition: Def
    traits: Traits


def anchor_moves(change: Change, old_path: str) -> Mapping[str, str]:
    """Give the old and the new anchor of each heading of a doc whose anchor changed."""
    return change.once(_anchor_moves, old_path)


def _anchor_moves(change: Change, old_path: str) -> Mapping[str, str]:
    if old_path not in change.touched:
        return {}
    new_path = change.new_path(old_path)
    old, new = change.before.headings(old_path), change.after.headings(new_path)
    if change.is_planned and len(old) == len(new):
        return new_names(old, new, {index: index for index in range(len(old))})
    was = traits_of(old, change.before.text(old_path))
    now = traits_of(new, change.after.text(new_path))
    pairs = pair(was, now)
    pair_by_position(pairs, was, now)
    return new_names(old, new, pairs)


def shifted_anchors(change: Change, path: str) -> Iterator[str]:
    """Give the keys of the anchors that may have passed to another heading with the same words."""
    was = change.before.doc(path).anchors
    now = change.after.doc(change.new_path(path)).anchors
    if was != now and any(anchor.endswith(_REPEAT_SUFFIXES) for anchor in (*was, *now)):
        for old in anchor_moves(change, path):
            yield ANCHORS.key(path, old)


def split_off(change: Change, target: Target) -> Target | None:
    """Give where a heading is now, if the change took it out of its doc and into one other."""
    path, name = target
    if not name or path not in change.touched or not doc_format(path):
        return None
    new_path = change.new_path(path)
    kept_titles = {heading.title for heading in change.after.headings(new_path)}
    for index, heading in enumerate(change.before.headings(path)):
        # A wikilink names a heading by its words.
        is_named = name in heading.names or name.casefold() == heading.title.casefold()
        if not is_named or heading.title in kept_titles:
            continue
        home = _only_arrival_like(
            change, change.before.once_per_file(_headings, path)[index].traits
        )
        if home and home.path != new_path:
            new_name = home.definition.names[0] if name in heading.names else name
            return Target(home.path, new_name)
    return None


def _only_arrival_like(change: Change, traits: Traits) -> _Heading | None:
    """Give the one new heading of any doc that has this title and much the same text."""
    namesakes = change.once(_arrivals, "").get(traits.title, [])
    alike = [arrival for arrival in namesakes if is_much_the_same(traits, arrival.traits)]
    return alike[0] if len(alike) == 1 else None


def _arrivals(change: Change, _top: str) -> dict[str, list[_Heading]]:
    """Give, by title, the headings that are new in their doc."""
    arrivals = defaultdict(list)
    for path in change.paths:
        if not doc_format(path) or not change.after.roles(path) & DOC_ROLES:
            continue
        known = {heading.title for heading in change.before.headings(change.old_path(path))}
        for heading in change.after.once_per_file(_headings, path):
            if heading.definition.names and heading.definition.title not in known:
                arrivals[heading.traits.title].append(heading)
    return arrivals


def _headings(workspace: Workspace, path: str) -> list[_Heading]:
    definitions = workspace.headings(path)
    pairs = zip(definitions, traits_of(definitions, workspace.text(path)), strict=True)
    return [_Heading(path, definition, traits) for definition, traits in pairs]
