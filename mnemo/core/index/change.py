"""Two workspaces, and what became of the files, names and references of the first."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import cache, cached_property
from itertools import chain

from mnemo.core.config.schema import Config
from mnemo.core.index import names
from mnemo.core.index.differences import differences, local_changes
from mnemo.core.index.lookalikes import is_lookalike
from mnemo.core.index.scope import DOC_ROLES
from mnemo.core.index.unedited import unedited, without
from mnemo.core.index.workspace import Workspace
from mnemo.core.model import paths
from mnemo.core.model.refs import MENTIONS, Def, Ref, Target
from mnemo.core.snapshot.renames import Renames, find_renames
from mnemo.core.snapshot.tree import FOLDER, changed_paths
from mnemo.formats import doc_format
from mnemo.prose.pairing import Traits, is_much_the_same, pair, pair_by_position, traits_of


class Change:
    def __init__(
        self,
        before: Workspace,
        after: Workspace,
        old: Config,
        new: Config,
        moves: Mapping[str, str] | None = None,
        section_ids: Mapping[Target, str] | None = None,
    ) -> None:
        """A command of mnemo's own says what it moves and renames, so that nothing is guessed."""
        self.before, self.after = before, after
        self.old_config, self.new_config = old, new
        self._moves, self._section_ids = moves, section_ids or {}
        # No reference is edited yet, and no heading has changed its place.
        self.is_planned = section_ids is not None
        self.section_moves = cache(self._section_moves)
        self.anchor_moves = cache(self._anchor_moves)
        self.moved_to = cache(self._moved_to)
        self._unedited = cache(self._unedited_refs)
        self._kept_mentions = cache(self._unedited_mentions)

    @cached_property
    def paths(self) -> list[str]:
        return changed_paths(self.before.snapshot, self.after.snapshot)

    @cached_property
    def touched(self) -> frozenset[str]:
        return frozenset(self.paths)

    @cached_property
    def renames(self) -> Renames:
        if self._moves:
            return Renames(dict(self._moves), {})
        return find_renames(self.before.snapshot, self.after.snapshot, self.paths)

    @cached_property
    def _origins(self) -> dict[str, str]:
        return {new: old for old, new in self.renames.moves.items()}

    def new_path(self, old: str) -> str:
        return old if self.after.snapshot.node(old) else self.renames.moves.get(old, old)

    def old_path(self, new: str) -> str:
        return new if self.before.snapshot.node(new) else self._origins.get(new, new)

    def _moved_to(self, path: str) -> str | None:
        """Where the change put a file or folder that is gone, if there is one answer."""
        was = self.before.find(path)
        if was is None or self.after.find(path) or was.path in self.renames.rivals:
            return None
        if was.kind != FOLDER:
            new = self.renames.moves.get(was.path)
            is_guessed = new and not self._moves
            is_doubted = is_guessed and is_lookalike(self.before, was.path, self.after, str(new))
            return None if is_doubted else new
        moves = self.renames.moves
        files = (old for old in self.before.snapshot.walk(was.path) if old in moves)
        inside = ((old[len(was.path) :], moves[old]) for old in files)
        places = {new.removesuffix(rest) if new.endswith(rest) else None for rest, new in inside}
        return places.pop() if len(places) == 1 else None

    @cached_property
    def folder_moves(self) -> dict[str, str]:
        """The folders whose files all went to one that is new."""
        above = {folder for path in self.renames.moves for folder in paths.ancestors(path)}
        places = {folder: self.moved_to(folder) for folder in sorted(above)}
        return {old: new for old, new in places.items() if new and not self.before.find(new)}

    def carried(self, old: str) -> str:
        """`new_path`, also for a path that git does not hold, in a folder that moved."""
        return self.new_path(old) if self.before.find(old) else paths.moved(old, self.folder_moves)

    def _section_moves(self, old_path: str) -> Mapping[str, str]:
        """For the sections of a doc whose id changed: the old id and the new."""
        if self.is_planned:
            return {to.name: new for to, new in self._section_ids.items() if to.path == old_path}
        if old_path not in self.touched or not self.before.scope.has_outline(old_path):
            return {}
        new_path = self.new_path(old_path)
        old, new = section_defs(self.before, old_path), section_defs(self.after, new_path)
        if [(each.names, each.title) for each in old] == [(each.names, each.title) for each in new]:
            return {}
        traits = traits_of(old, self.before.text(old_path))
        pairs = pair(traits, traits_of(new, self.after.text(new_path)))
        counts = Counter(each.names for each in old)
        return _renamed(old, new, {i: j for i, j in pairs.items() if counts[old[i].names] == 1})

    def _anchor_moves(self, old_path: str) -> Mapping[str, str]:
        """For the headings of a doc whose anchor changed: the old anchor and the new."""
        if old_path not in self.touched:
            return {}
        new_path = self.new_path(old_path)
        old, new = self.before.headings(old_path), self.after.headings(new_path)
        if self.is_planned and len(old) == len(new):
            return _renamed(old, new, {index: index for index in range(len(old))})
        was = traits_of(old, self.before.text(old_path))
        now = traits_of(new, self.after.text(new_path))
        pairs = pair(was, now)
        pair_by_position(pairs, was, now)
        return _renamed(old, new, pairs)

    def split_off(self, target: Target) -> Target | None:
        """Where a heading is now, if the change took it out of its doc and into one other."""
        path, name = target
        if not name or path not in self.touched or not doc_format(path):
            return None
        kept = {each.title for each in self.after.headings(self.new_path(path))}
        for index, heading in enumerate(self.before.headings(path)):
            # A wikilink names a heading by its words.
            is_named = name in heading.names or name.casefold() == heading.title.casefold()
            if is_named and heading.title not in kept:
                traits = self.before.derive(_with_traits, path)[index][1]
                arrivals = self._arrivals.get(traits.title, ())
                homes = [(doc, new) for doc, new, now in arrivals if is_much_the_same(traits, now)]
                if len(homes) == 1 and homes[0][0] != self.new_path(path):
                    doc, new = homes[0]
                    return Target(doc, new.names[0] if name in heading.names else name)
        return None

    @cached_property
    def _arrivals(self) -> dict[str, list[tuple[str, Def, Traits]]]:
        """By title, the headings that are new in their doc."""
        found = defaultdict(list)
        for path in self.paths:
            if doc_format(path) and self.after.roles(path) & DOC_ROLES:
                known = {each.title for each in self.before.headings(self.old_path(path))}
                for heading, traits in self.after.derive(_with_traits, path):
                    if heading.names and heading.title not in known:
                        found[traits.title].append((path, heading, traits))
        return found

    def former(self, path: str, ref: Ref) -> Ref | None:
        """The reference as it was before, unless the change wrote or edited it."""
        if self.is_planned or path not in self.touched:
            return ref
        return (self._kept_mentions if ref.kind in MENTIONS else self._unedited)(path).get(ref)

    def _unedited_mentions(self, path: str) -> dict[Ref, Ref]:
        """To correct one path of a line is not to vouch for the next."""
        before, after, old_path = self.before, self.after, self.old_path(path)
        old, new = before.mentions(old_path), after.mentions(path)
        was, now = before.text(old_path), after.text(path)
        if not old:
            return {}
        return unedited(without(was, old), old, without(now, new), new) | unedited(
            was, old, now, new
        )

    def _unedited_refs(self, path: str) -> dict[Ref, Ref]:
        before, after, old_path = self.before, self.after, self.old_path(path)
        old = before.refs(old_path)
        return (
            unedited(before.text(old_path), old, after.text(path), after.refs(path)) if old else {}
        )

    @cached_property
    def affected(self) -> list[str]:
        """The files in which an unedited reference may mean something else now."""
        before, after, found = self.before, self.after, set[str]()
        for path in self.paths:
            keys = [*differences(names.definitions(before, path), names.definitions(after, path))]
            found |= before.users((*keys, *self._shifted_names(path)))
        found |= before.users(local_changes(before, after, self.paths))
        # No lookup of a file's own names is recorded.
        found.update(path for path in self.paths if before.roles(path) & DOC_ROLES)
        moved = {self.new_path(path) for path in self.paths if not after.snapshot.node(path)}
        return sorted(path for path in moved.union(map(self.new_path, found)) if after.roles(path))

    def _shifted_names(self, path: str) -> Iterator[str]:
        """The names that may have passed to another part of the file."""
        if self.before.roles(path) & DOC_ROLES:
            for old in self.section_moves(path):
                yield from (names.SECTIONS.key(path, each) for each in (old, paths.name(old)))
            sides = self.before.doc(path).anchors, self.after.doc(self.new_path(path)).anchors
            if sides[0] != sides[1] and any(a.endswith(("-1", "_1")) for a in chain(*sides)):
                yield from (names.ANCHORS.key(path, old) for old in self.anchor_moves(path))


def _with_traits(workspace: Workspace, path: str) -> list[tuple[Def, Traits]]:
    headings = workspace.headings(path)
    return list(zip(headings, traits_of(headings, workspace.text(path)), strict=True))


def section_defs(workspace: Workspace, path: str) -> list[Def]:
    sections = workspace.doc(path).sections
    return [Def((s.id,), s.title, s.start, s.end, s.level, s.parent) for s in sections]


def _renamed(old: Sequence[Def], new: Sequence[Def], pairs: Mapping[int, int]) -> dict[str, str]:
    both = ((old[left].names, new[right].names) for left, right in pairs.items())
    # Where a heading has several spellings, each becomes its like.
    likes = (
        (name, now[min(i, len(now) - 1)], now) for was, now in both for i, name in enumerate(was)
    )
    return {name: new for name, new, now in reversed(list(likes)) if name not in now}
