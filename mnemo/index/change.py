"""Two workspaces, and what moved between them."""

import re
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

from mnemo.config.schema import Config
from mnemo.extract.facts import Reference, Section
from mnemo.extract.scanners.sections import split_number
from mnemo.index.links import anchored_headings
from mnemo.index.scope import MARKDOWN_ROLES, Role
from mnemo.index.unedited import masked, unedited
from mnemo.index.workspace import Workspace
from mnemo.model.text import line_start
from mnemo.model.wording import closest
from mnemo.snapshot.renames import Renames, find_renames
from mnemo.snapshot.tree import changed_paths


class Traits(NamedTuple):
    """What identifies a section, most telling first. An empty trait identifies nothing."""

    both: Hashable
    body: tuple[bytes, ...]
    title: str
    with_parent: Hashable


class Change:
    def __init__(self, before: Workspace, after: Workspace, old: Config, new: Config) -> None:
        self.before, self.after = before, after
        self.old_config, self.new_config = old, new
        self._section_moves: dict[str, dict[str, Section]] = {}
        self._anchor_moves: dict[str, dict[str, str]] = {}
        self._kept: dict[str, dict[Reference, Reference]] = {}

    @cached_property
    def paths(self) -> list[str]:
        return changed_paths(self.before.snapshot, self.after.snapshot)

    @cached_property
    def touched(self) -> frozenset[str]:
        return frozenset(self.paths)

    @cached_property
    def renames(self) -> Renames:
        return find_renames(self.before.snapshot, self.after.snapshot, self.paths)

    @cached_property
    def _origins(self) -> dict[str, str]:
        return {new: old for old, new in self.renames.moves.items()}

    def new_path(self, old: str) -> str:
        return old if self.after.snapshot.node(old) else self.renames.moves.get(old, old)

    def old_path(self, new: str) -> str:
        return new if self.before.snapshot.node(new) else self._origins.get(new, new)

    @cached_property
    def moves_sections(self) -> bool:
        before = self.before
        docs = (
            path for path in self.paths if before.scope.has_outline(path) and before.roles(path)
        )
        return any(map(self.section_moves, docs))

    def section_moves(self, old_path: str) -> dict[str, Section]:
        """For the sections of a doc whose id changed: the old id, and the section now."""
        if old_path not in self._section_moves:
            self._section_moves[old_path] = dict(self._moved_sections(old_path))
        return self._section_moves[old_path]

    def _moved_sections(self, old_path: str) -> Iterator[tuple[str, Section]]:
        new_path = self.new_path(old_path)
        old, new = self.before.doc(old_path).sections, self.after.doc(new_path).sections
        if [section[:3] for section in old] == [section[:3] for section in new]:
            return
        pairs = _pair(
            _traits(old, self.before.text(old_path)), _traits(new, self.after.text(new_path))
        )
        ids = Counter(section.id for section in old)
        for left, right in pairs.items():
            if old[left].id != new[right].id and ids[old[left].id] == 1:
                yield old[left].id, new[right]

    def anchor_moves(self, old_path: str) -> dict[str, str]:
        """For the headings of a doc whose anchor changed: the old anchor and the new."""
        if old_path not in self._anchor_moves:
            self._anchor_moves[old_path] = (
                self._moved_anchors(old_path) if old_path in self.touched else {}
            )
        return self._anchor_moves[old_path]

    def _moved_anchors(self, old_path: str) -> dict[str, str]:
        sides = []
        for workspace, path in ((self.before, old_path), (self.after, self.new_path(old_path))):
            headings = anchored_headings(workspace, path)
            titled = [(split_number(h.text)[1], h.start, h.end) for h, _ in headings]
            sections = [Section("", "", title, 1, -1, start, end) for title, start, end in titled]
            sides.append(([own for _, own in headings], _traits(sections, workspace.text(path))))
        (old, old_traits), (new, new_traits) = sides
        pairs = _pair(old_traits, new_traits)
        _pair_by_position(pairs, old_traits, new_traits)
        return {
            anchor: new[right][0]
            for left, right in pairs.items()
            for anchor in old[left]
            if anchor not in new[right]
        }

    def kept_references(self, new_path: str) -> dict[Reference, Reference]:
        """The file's references that the change left unedited, each with its former self."""
        if new_path not in self._kept:
            old_path = self.old_path(new_path)
            old, new = references(self.before, old_path), references(self.after, new_path)
            self._kept[new_path] = (
                unedited(self.before.text(old_path), old, self.after.text(new_path), new)
                if new_path in self.touched
                else dict(zip(new, new, strict=True))
            )
        return self._kept[new_path]


def references(workspace: Workspace, path: str) -> tuple[Reference, ...]:
    roles = workspace.roles(path)
    if roles & MARKDOWN_ROLES:
        return workspace.doc(path).references
    return workspace.source(path).references if Role.CODE in roles else ()


def _traits(sections: Sequence[Section], text: bytes) -> list[Traits]:
    traits: list[Traits] = []
    for index, section in enumerate(sections):
        end = (
            line_start(text, sections[index + 1].start) if index + 1 < len(sections) else len(text)
        )
        body = tuple(re.findall(rb"\w+|[\x80-\xff]+", masked(text[section.end : end])))
        title = " ".join(section.title.casefold().split())
        above = sections[section.parent].title.casefold() if section.parent >= 0 else ""
        traits.append(
            Traits(title and body and (title, body), body, title, title and (above, title))
        )
    return traits


def _pair(old: list[Traits], new: list[Traits]) -> dict[int, int]:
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


def _pair_by_position(pairs: dict[int, int], old: list[Traits], new: list[Traits]) -> None:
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
            shared = len(set(was.body) & set(now.body)) * 2 >= max(
                len(set(was.body)), len(set(now.body))
            )
            if shared or closest(was.title, [now.title]):
                pairs[index] = slot
