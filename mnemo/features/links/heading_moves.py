"""What a change did to a doc's headings: their anchors may change, or they may leave the doc."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from mnemo.core.index.change import Change
from mnemo.core.index.workspace import Workspace
from mnemo.core.model.refs import Def, Target
from mnemo.core.model.roles import DOC_ROLES
from mnemo.features.links.anchors import is_sure_anchor
from mnemo.features.links.names import ANCHORS
from mnemo.formats import doc_format
from mnemo.prose.pairing import (
    Traits,
    pair_by_position,
    pair_sections,
    renamed_anchors,
    share_most_words,
    traits_of,
)

# How the anchor of a doc's second heading with the same words ends.
_REPEAT_SUFFIXES = ("-1", "_1")


class _Heading(NamedTuple):
    path: str
    definition: Def
    traits: Traits


def anchor_moves(change: Change, old_path: str) -> Mapping[str, str]:
    """Map old anchor to new for each heading of the doc at `old_path` whose anchor changed."""
    return change.once(_anchor_moves, old_path)


def _anchor_moves(change: Change, old_path: str) -> Mapping[str, str]:
    """Match a doc's headings before and after a change, and map each lost anchor to its new one.

    Headings are matched by traits such as their title and text, and the rest by their position.
    """
    if old_path not in change.touched:
        return {}
    new_path = change.new_path(old_path)
    old, new = change.before.headings(old_path), change.after.headings(new_path)
    # mnemo's own renames never reorder headings, so each keeps its index.
    if change.is_planned and len(old) == len(new):
        return renamed_anchors(old, new, {index: index for index in range(len(old))})
    was = traits_of(old, change.before.text(old_path))
    now = traits_of(new, change.after.text(new_path))
    pairs = pair_sections(was, now)
    pair_by_position(pairs, was, now)
    return renamed_anchors(old, new, pairs)


def shifted_anchors(change: Change, path: str) -> Iterator[str]:
    """Yield the index keys of a doc's anchors that may now belong to a different heading.

    If a second "Setup" is inserted above the first, it takes `#setup`, and the first gets
    `#setup-1`. Links to `#setup` still resolve, so only these keys get them rechecked.
    """
    was = change.before.doc(path).anchors
    now = change.after.doc(change.new_path(path)).anchors
    # Only headings that repeat another's words have an anchor such as `setup-1` beside `setup`.
    anchors = {*was, *now}
    repeats = (anchor for anchor in anchors if anchor.endswith(_REPEAT_SUFFIXES))
    if was != now and any(anchor[: -len("-1")] in anchors for anchor in repeats):
        for old in anchor_moves(change, path):
            yield ANCHORS.key(path, old)


def split_off(change: Change, target: Target) -> Target | None:
    """Return the target's new file and name, if the change moved its heading to another doc.

    Return None unless the title has left its doc, and just one new heading elsewhere is like it.
    """
    path, name = target
    if not name or path not in change.touched or not doc_format(path):
        return None
    new_path = change.new_path(path)
    kept_titles = {heading.title for heading in change.after.headings(new_path)}
    for index, heading in enumerate(change.before.headings(path)):
        # A wikilink names a heading by its title.
        is_named = name in heading.names or name.casefold() == heading.title.casefold()
        if not is_named or heading.title in kept_titles:
            continue
        moved = _only_added_heading_like(
            change, change.before.once_per_file(_headings, path)[index].traits
        )
        if moved and moved.path != new_path:
            return _target_at(change.after, moved, heading, name)
    return None


def _target_at(workspace: Workspace, moved: _Heading, was: Def, name: str) -> Target | None:
    """Return the target for a link that knew a moved heading by `name`, or None if it is unsure."""
    if name not in was.names:
        return Target(moved.path, name)
    anchors = moved.definition.names
    anchor = name if name in anchors else anchors[0]
    # The same words gave that anchor before, so only a new one can be a guess.
    if anchor == name or is_sure_anchor(workspace, moved.path, anchor, was, name):
        return Target(moved.path, anchor)
    return None


def _only_added_heading_like(change: Change, traits: Traits) -> _Heading | None:
    """Return the heading that a change added with the title and much of the text in `traits`.

    That is where a removed section has moved to. Return None if there is none, or more than one.
    """
    same_title = change.once(_added_headings, "").get(traits.title, [])
    alike = [heading for heading in same_title if share_most_words(traits, heading.traits)]
    return alike[0] if len(alike) == 1 else None


def _added_headings(change: Change, _top: str) -> dict[str, list[_Heading]]:
    """Return, by title, the headings with an anchor that a change added to any doc.

    `_top` is unused. `Change.once`, which caches the result, always passes a path.
    """
    added = defaultdict(list)
    for path in change.paths:
        if not doc_format(path) or not change.after.roles(path) & DOC_ROLES:
            continue
        known = {heading.title for heading in change.before.headings(change.old_path(path))}
        for heading in change.after.once_per_file(_headings, path):
            if heading.definition.names and heading.definition.title not in known:
                added[heading.traits.title].append(heading)
    return added


def _headings(workspace: Workspace, path: str) -> list[_Heading]:
    """Return a doc's headings, each with the traits by which it is recognised after an edit."""
    definitions = workspace.headings(path)
    pairs = zip(definitions, traits_of(definitions, workspace.text(path)), strict=True)
    return [_Heading(path, definition, traits) for definition, traits in pairs]
