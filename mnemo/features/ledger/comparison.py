"""Comparing frozen text across a change."""

import hashlib
import re
from collections import Counter, defaultdict, deque
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from typing import Any, NamedTuple, TypeVar

from mnemo.core.index.change import Change
from mnemo.core.index.contents import contents_of
from mnemo.core.index.frozen import Located
from mnemo.core.index.scope import Scope
from mnemo.core.index.workspace import Workspace
from mnemo.core.model.facts import DocOptions, Entry, LedgerOptions
from mnemo.core.model.roles import Role
from mnemo.core.model.similarity import REWRITTEN_ENTRY, likeness
from mnemo.core.model.text import nfc
from mnemo.features.ledger.likeness import SimilarTexts
from mnemo.features.ledger.names import ENTRY_IDS
from mnemo.prose.ledger import CODE_ITEM, DATED, FROZEN_DECISION, LIST, NUMBERED, RECORD, RELEASE
from mnemo.prose.readers import FROZEN_TEXT

T = TypeVar("T")
_CJK = "\u3000-\u30ff\u3400-\u9fff\uff00-\uffef"
_SPACE_BESIDE_CJK = rf"(?<=[{_CJK}]) | (?=[{_CJK}])"
_HASH_LENGTH = 16


class Pair(NamedTuple):
    """A committed entry, and what it has become. `new` is None if it is gone."""

    old: Located
    new: Located | None


class _Name(NamedTuple):
    """What an entry is known by across a change. Lists are named apart from other entries."""

    is_list: bool
    id: str


def comparable(item: str) -> str:
    """Return an item without what may change: its wrapping and its Unicode form."""
    item = nfc(item)
    if item.startswith(CODE_ITEM):
        return item
    item = " ".join(item.split())
    if item.isascii():
        return item
    # These scripts put no space between words, so a line may be wrapped anywhere.
    return re.sub(_SPACE_BESIDE_CJK, "", item)


def unmatched(entry: Entry, counterpart: Entry | None) -> dict[int, str]:
    """Return the items of `entry` that `counterpart` lacks: the index of each, and a hash.

    An amendment approves the loss of an item by that hash.
    """
    available: Counter[str] = Counter()
    if counterpart is not None:
        if entry.items == counterpart.items:
            return {}
        available.update(map(comparable, counterpart.items))
    seen: Counter[str] = Counter()
    lost = {}
    for index, item in enumerate(entry.items):
        text = comparable(item)
        seen[text] += 1
        if seen[text] > available[text]:
            # The count is hashed too, so approving one loss never approves that of a twin.
            data = f"{seen[text]}:{text}".encode(errors="surrogatepass")
            lost[index] = hashlib.sha256(data).hexdigest()[:_HASH_LENGTH]
    return lost


def lost_items(pair: Pair) -> dict[int, str]:
    """Return the index and hash of each old item that the new entry lacks: all, if it is gone."""
    new_entry = pair.new.entry if pair.new else None
    return unmatched(pair.old.entry, new_entry)


class Comparison:
    """The frozen entries of the changed files before and after, and what became of each.

    `pairs` has each old entry with its new one, and `added` has the entries that are new.
    """

    def __init__(self, change: Change) -> None:
        self.change = change
        self.old = _frozen_entries(change, change.before, change.after, committed=True)
        self.new = _frozen_entries(change, change.after, change.before, committed=False)
        for feature in change.after.scope.features:
            self.old = feature.with_allowed_edits(change, self.old, self.new)
        # Entries that are whole in another file, each with the new one that stands in its place.
        self.displaced: list[tuple[Located, Located]] = []
        self._old_count_by_path = Counter(old.path for old in self.old)
        self._new_count_by_path = Counter(new.path for new in self.new)
        self._new_by_name = _by_name(self.new)
        self._built: dict[tuple[object, ...], Any] = {}
        self.pairs = list(self._pairs())
        self.added = list(self._added())

    def namesakes(self, release: Located) -> list[Located]:
        """Return the new entries that have the release's version and stand in its file."""
        same_name = self._new_by_name.get(_name(release.entry), ())
        return [new for new in same_name if new.path == release.path]

    def cached(self, build: Callable[[Change, str, str], T], old_path: str, new_path: str) -> T:
        """Return what `build` gives for the change and these paths, calling it only once."""
        key = (build, old_path, new_path)
        if key not in self._built:
            self._built[key] = build(self.change, old_path, new_path)
        result: T = self._built[key]
        return result

    def _added(self) -> Iterator[Located]:
        """Yield the ledger entries that continue no old one. Only a date may be used again."""
        paired = {id(pair.new) for pair in self.pairs}
        old_ids = {old.entry.id for old in self.old}
        for new in self.new:
            if id(new) in paired or new.entry.kind in (LIST, FROZEN_DECISION):
                continue
            if new.entry.id not in old_ids or new.entry.kind == DATED:
                yield new

    def _pairs(self) -> Iterator[Pair]:
        """Yield each old entry with the new one that it has become."""
        for name, olds in _by_name(self.old).items():
            news = self._new_by_name.get(name, [])
            if len(olds) == len(news) == 1 and olds[0].entry.items == news[0].entry.items:
                yield Pair(olds[0], news[0])
            else:
                yield from self._pair_namesakes(olds, news)

    def _pair_namesakes(self, olds: list[Located], news: list[Located]) -> Iterator[Pair]:
        """Pair the old and new entries that have one name.

        Lists and releases may share a name across files, so each first keeps to its own file.
        """
        if olds[0].entry.kind in (LIST, RELEASE):
            shared_paths = {old.path for old in olds} & {new.path for new in news}
            for path in sorted(shared_paths):
                yield from self._pair_within_file(_in_file(olds, path), _in_file(news, path))
            olds = [old for old in olds if old.path not in shared_paths]
            news = [new for new in news if new.path not in shared_paths]
        if olds:
            yield from self._pair_by_content(olds, news + self._other_candidates(olds[0]))

    def _pair_within_file(self, olds: list[Located], news: list[Located]) -> Iterator[Pair]:
        """Pair one file's lists or releases of one name.

        A lone old one is paired with every new one, those of its own package if there are any:
        a second one of that name does not stand in for the first.
        """
        if len(olds) > 1:
            yield from self._pair_by_content(olds, news)
            return
        (old,) = olds
        same_package = [new for new in news if new.entry.key == old.entry.key]
        for new in same_package or news:
            yield Pair(old, new)

    def _other_candidates(self, old: Located) -> list[Located]:
        """Return what else an old entry may have become, besides the changed files' namesakes.

        That is a renumbered decision, an archived release, or an entry that was not touched.
        """
        change = self.change
        if old.entry.kind == FROZEN_DECISION:
            in_its_file = _in_file(self.new, change.new_path(old.path))
            return [new for new in in_its_file if new.entry.id != old.entry.id]
        candidates: list[Located] = []
        if old.entry.kind == RELEASE:
            for path in change.paths:
                archived = change.after.once_per_file(_archived_releases, path)
                candidates += archived.get(_name(old.entry), ())
        for path, keys in change.after.files_defining(ENTRY_IDS, old.entry.id):
            entries = contents_of(change.after, path).recorded_entries(keys)
            if path in change.after.scope.record_stores:
                # Only its records that differ were read for the comparison.
                candidates += [record for record in entries if record not in self.new]
            elif path not in change.touched:
                candidates += entries
        return [candidate for candidate in candidates if candidate.entry.id == old.entry.id]

    def _pair_by_content(self, olds: Sequence[Located], news: Sequence[Located]) -> Iterator[Pair]:
        """Pair each old entry with the new one that holds most of it.

        There may be many of each, since dates repeat.
        """
        homes = [self.change.new_path(old.path) for old in olds]
        # From an index into `olds` to one into `news`.
        chosen = _choose_identical(olds, homes, news)
        unchosen = sorted(set(range(len(news))).difference(chosen.values()))
        free = SimilarTexts([_whole_text(new) for new in news], unchosen)
        for old_index, new_index in _likely_pairs(olds, homes, news, chosen, free):
            if old_index not in chosen and new_index in free.remaining:
                chosen[old_index] = new_index
                free.take(new_index)
        # What is left is paired in order.
        unpaired = [index for index in range(len(olds)) if index not in chosen]
        for old_index, new_index in zip(unpaired, list(free.remaining), strict=False):
            chosen[old_index] = new_index
            free.take(new_index)
        for index, old in enumerate(olds):
            new = news[chosen[index]] if index in chosen else _surviving_duplicate(old, news)
            if new and new.path != homes[index] and old.entry.kind == DATED:
                new = self._rewritten_in_place(old, news, free) or new
            yield Pair(old, new)

    def _rewritten_in_place(
        self, old: Located, news: Sequence[Located], free: SimilarTexts
    ) -> Located | None:
        """Return the rewritten form of a dated entry in its own file, if it has one there.

        A copy in another file does not stand in for that. If unlike text has taken the entry's
        place, the two are added to `displaced`. `free` has the `news` that are not paired yet.
        """
        home = self.change.new_path(old.path)
        # A log whose old entries go to an archive gets shorter, which tells a move from a copy.
        if self._new_count_by_path[home] < self._old_count_by_path[old.path]:
            return None
        text = _whole_text(old)
        at_home = [index for index in free.shortlist(text) if news[index].path == home]
        for index in at_home:
            if likeness(text, _whole_text(news[index])) >= REWRITTEN_ENTRY:
                free.take(index)
                return news[index]
        if at_home:
            self.displaced.append((old, news[at_home[0]]))
        return None


def _frozen_entries(
    change: Change, side: Workspace, other_side: Workspace, *, committed: bool
) -> list[Located]:
    """Return the frozen entries in one side's changed files, as both configurations read them.

    Reading under both is what keeps a change from approving itself.
    """
    scopes = {scope.key: scope for scope in (change.before.scope, change.after.scope)}
    distinct: dict[tuple[object, ...], Located] = {}
    for scope in scopes.values():
        for located in _read_under(scope, change, side, other_side, committed):
            path, entry = located
            distinct.setdefault((path, entry.kind, entry.start, entry.key), located)
    return list(distinct.values())


def _read_under(
    scope: Scope, change: Change, side: Workspace, other_side: Workspace, committed: bool
) -> Iterator[Located]:
    """Yield the frozen entries in one side's changed files, under the configuration `scope`."""
    workspace = side.under(scope)
    for path in change.paths:
        if path in scope.record_stores or Role.PAGE not in side.roles(path):
            contents = contents_of(workspace, path)
            yield from contents.entries_to_compare(other_side.under(scope), committed=committed)


def _choose_identical(
    olds: Sequence[Located], homes: list[str], news: Sequence[Located]
) -> dict[int, int]:
    """Map the index of each old entry to that of a new one with the same items, if there is one.

    One in its own file, whose path is in `homes`, is preferred.
    """
    chosen: dict[int, int] = {}
    old_items = [old.entry.items for old in olds]
    new_items = [new.entry.items for new in news]
    new_paths = [new.path for new in news]
    old_keys = zip(old_items, homes, strict=True)
    new_keys = zip(new_items, new_paths, strict=True)
    _choose_equal(old_keys, new_keys, chosen)
    _choose_equal(old_items, new_items, chosen)
    return chosen


def _choose_equal(
    old_keys: Iterable[Hashable], new_keys: Iterable[Hashable], chosen: dict[int, int]
) -> None:
    """Add to `chosen`, for each old index that it lacks, the first free new one with that key."""
    taken = set(chosen.values())
    free: dict[Hashable, deque[int]] = defaultdict(deque)
    for new_index, key in enumerate(new_keys):
        if new_index not in taken:
            free[key].append(new_index)
    for old_index, key in enumerate(old_keys):
        if old_index not in chosen and free.get(key):
            chosen[old_index] = free[key].popleft()


def _likely_pairs(
    olds: Sequence[Located],
    homes: list[str],
    news: Sequence[Located],
    chosen: dict[int, int],
    free: SimilarTexts,
) -> list[tuple[int, int]]:
    """Return the indexes of old entries not yet `chosen`, with those of similar `free` new ones.

    The pairs that lose nothing come first, then those that keep more items, and then those that
    stay in their file, whose path is in `homes`.
    """
    ranks = {}
    for old_index, old in enumerate(olds):
        if old_index in chosen:
            continue
        for new_index in free.shortlist(_whole_text(old)):
            new = news[new_index]
            lost = len(unmatched(old.entry, new.entry))
            kept = len(old.entry.items) - lost
            has_moved = new.path != homes[old_index]
            ranks[old_index, new_index] = (lost > 0, -kept, has_moved)
    return sorted(ranks, key=lambda indexes: (ranks[indexes], indexes))


def _surviving_duplicate(old: Located, news: Sequence[Located]) -> Located | None:
    """Return a new entry that has all of a numbered entry, though it is another's pair.

    Deleting the spare copy of a duplicated entry loses nothing.
    """
    if old.entry.kind in (NUMBERED, RECORD):
        for new in news:
            if not unmatched(old.entry, new.entry):
                return new
    return None


def _archived_releases(workspace: Workspace, path: str) -> dict[_Name, list[Located]]:
    """Return the releases, by name, in a doc that is not listed as release notes."""
    roles = workspace.roles(path)
    if Role.LINKS not in roles or Role.RELEASES in roles:
        return {}
    doc_format = workspace.scope.doc_options(path).format
    options = DocOptions(doc_format, ledger=LedgerOptions(releases=True))
    ledger = workspace.facts_with(FROZEN_TEXT, path, options)
    if not ledger:
        return {}
    return _by_name(Located(path, entry) for entry in ledger.entries)


def _whole_text(located: Located) -> str:
    return "\n".join(located.entry.items)


def _in_file(entries: Iterable[Located], path: str) -> list[Located]:
    return [located for located in entries if located.path == path]


def _by_name(entries: Iterable[Located]) -> dict[_Name, list[Located]]:
    groups = defaultdict(list)
    for located in entries:
        groups[_name(located.entry)].append(located)
    return groups


def _name(entry: Entry) -> _Name:
    """Return what an entry is known by across a change. `0.1` and `0.1.0` are one version."""
    if entry.kind == RELEASE:
        return _Name(is_list=False, id=re.sub(r"(?:\.0)+$", "", entry.id))
    return _Name(is_list=entry.kind == LIST, id=entry.id)
