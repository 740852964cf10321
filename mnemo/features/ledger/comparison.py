"""Comparing frozen text across a change."""

import hashlib
import re
from collections import Counter, defaultdict, deque
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from functools import cached_property
from typing import Any, NamedTuple, TypeVar

from mnemo.core.index.change import Change
from mnemo.core.index.contents import contents_of
from mnemo.core.index.frozen import Located
from mnemo.core.index.workspace import Workspace
from mnemo.core.model import paths
from mnemo.core.model.facts import DocOptions, Entry, LedgerOptions
from mnemo.core.model.roles import Role
from mnemo.core.model.similarity import REWRITTEN_ENTRY, likeness
from mnemo.core.model.text import nfc
from mnemo.features.ledger.likeness import SimilarTexts
from mnemo.features.ledger.names import ENTRY_IDS
from mnemo.prose.entries import CODE_ITEM, DATED, FROZEN_DECISION, LIST, NUMBERED, RECORD, RELEASE
from mnemo.prose.readers import FROZEN_TEXT

T = TypeVar("T")
_CJK = "\u3000-\u30ff\u3400-\u9fff\uff00-\uffef"
_SPACE_BESIDE_CJK = rf"(?<=[{_CJK}]) | (?=[{_CJK}])"
_HASH_LENGTH = 16


class Pair(NamedTuple):
    """A committed entry, and what it has become. `new` is None if it is gone."""

    old: Located
    new: Located | None


class _PairingKey(NamedTuple):
    """The key that pairs an old entry with a new one. A list never pairs with another kind."""

    is_list: bool
    id: str


def comparable(item: str) -> str:
    """Return an item's text in a form that ignores line wrapping and Unicode normalisation.

    Those may change in frozen text. A code block keeps its white space.
    """
    item = nfc(item)
    if item.startswith(CODE_ITEM):
        return item
    item = " ".join(item.split())
    if item.isascii():
        return item
    # These scripts put no space between words, so a line may be wrapped anywhere.
    return re.sub(_SPACE_BESIDE_CJK, "", item)


def unmatched_items(entry: Entry, counterpart: Entry | None) -> dict[int, str]:
    """Map the index of each item of `entry` that `counterpart` lacks to the item's hash.

    An amendment approves the loss of an item by that hash. With no `counterpart`, all are lacking.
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
            # The count is hashed too, so approving one loss never approves a duplicate's.
            data = f"{seen[text]}:{text}".encode(errors="surrogatepass")
            lost[index] = hashlib.sha256(data).hexdigest()[:_HASH_LENGTH]
    return lost


def is_same(old: Entry, new: Entry) -> bool:
    """Tell whether an entry is as it was, down to its layout and the addresses of its links."""
    return (old.fingerprint, old.items, old.under) == (new.fingerprint, new.items, new.under)


def lost_items(pair: Pair) -> dict[int, str]:
    """Return the index and hash of each old item that the new entry lacks: all, if it is gone."""
    new_entry = pair.new.entry if pair.new else None
    return unmatched_items(pair.old.entry, new_entry)


class Comparison:
    """The frozen entries of the changed files before and after, and what became of each.

    `pairs` has each old entry with its new one, and `added` has the entries that are new.
    """

    def __init__(self, change: Change, old: list[Located], new: list[Located]) -> None:
        """Work out what became of each frozen entry, so that lost text can be reported.

        `old` and `new` are the changed files' entries, such as releases, before and after.
        """
        self.change = change
        self.old = old
        self.new = new
        # Apply permitted edits, such as a repaired wikilink, to the old text, so they are no loss.
        for feature in change.after.scope.features:
            self.old = feature.with_allowed_edits(change, self.old, self.new)
        # Old entries that moved intact to another file, each with the new entry in its old place.
        self.displaced: list[tuple[Located, Located]] = []
        self._old_count_by_path = Counter(old.path for old in self.old)
        self._new_count_by_path = Counter(new.path for new in self.new)
        self._new_by_name = _by_name(self.new)
        # The results of `cached`.
        self._cache: dict[tuple[object, ...], Any] = {}
        # Each old entry with the one that it has become, and then the entries that are new.
        self.pairs = list(self._pairs())
        self.added = list(self._added())

    def with_same_version(self, release: Located) -> list[Located]:
        """Return the entries after the change that have this release's version and file."""
        same_name = self._new_by_name.get(_pairing_key(release.entry), ())
        return [new for new in same_name if new.path == release.path]

    def releases_before(self, path: str) -> list[Located]:
        """Return the releases that a file had, from its top down."""
        return self._old_releases.get(path, [])

    def releases_after(self, path: str) -> list[Located]:
        """Return the releases that a file has now, from its top down."""
        return self._new_releases.get(path, [])

    @cached_property
    def _old_releases(self) -> dict[str, list[Located]]:
        return _releases_by_file(self.old)

    @cached_property
    def _new_releases(self) -> dict[str, list[Located]]:
        return _releases_by_file(self.new)

    def edited(self) -> list[Pair]:
        """Return the pairs whose entry is gone, is edited, or stands in another file."""
        edited = []
        for old, new in self.pairs:
            is_kept = new is not None and new.path == old.path and is_same(old.entry, new.entry)
            # A decision's status is no part of its entry, and may have been set back.
            if not is_kept or old.entry.kind == FROZEN_DECISION:
                edited.append(Pair(old, new))
        return edited

    def cached(self, build: Callable[[Change, str, str], T], old_path: str, new_path: str) -> T:
        """Return what `build` gives for the change and these paths, calling it only once."""
        key = (build, old_path, new_path)
        if key not in self._cache:
            self._cache[key] = build(self.change, old_path, new_path)
        result: T = self._cache[key]
        return result

    def _added(self) -> Iterator[Located]:
        """Yield the entries and releases that the change adds.

        An unpaired entry that reuses an old id is a duplicate and not an addition, unless the id is
        a date, which many entries may share.
        """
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
                yield from self._pair_same_name(olds, news)

    def _pair_same_name(self, olds: list[Located], news: list[Located]) -> Iterator[Pair]:
        """Pair old entries that share an id or version with the new ones that they have become.

        `news` have that id too. Different files may each have a frozen list or a release of one
        name, so those are first paired within their own file. The rest are paired by content.
        """
        if olds[0].entry.kind in (LIST, RELEASE):
            shared_paths = {old.path for old in olds} & {new.path for new in news}
            for path in sorted(shared_paths):
                yield from self._pair_within_file(_in_file(olds, path), _in_file(news, path))
            olds = [old for old in olds if old.path not in shared_paths]
            news = [new for new in news if new.path not in shared_paths]
        elif len({located.entry.is_brief for located in news}) > 1:
            # A row that sums an entry up must not stand in for the entry, which may be rewritten.
            for is_brief in (False, True):
                alike = [old for old in olds if old.entry.is_brief == is_brief]
                others = [new for new in news if new.entry.is_brief == is_brief]
                yield from self._pair_by_content(alike, others)
            return
        if olds:
            # `news` lacks a renumbered decision, an archived release and a copy in unchanged text.
            moved_or_renumbered = self._other_candidates(olds[0])
            yield from self._pair_by_content(olds, news + moved_or_renumbered)

    def _pair_within_file(self, olds: list[Located], news: list[Located]) -> Iterator[Pair]:
        """Pair one file's old and new releases of one version, or its frozen lists of one name.

        Several old ones are paired by content. A single old one is paired with every new one, so
        that a second `## 1.0` heading is compared with it too, and is reported as a duplicate. But
        if an old `## kiln 1.0` is still there, it is not paired with another package's `## loom
        1.0`.
        """
        if len(olds) > 1:
            yield from self._pair_by_content(olds, news)
            return
        (old,) = olds
        # A release's `key` is the package that its heading names.
        same_package = [new for new in news if new.entry.key == old.entry.key]
        # A heading above it may name the package too.
        under_same_heading = [new for new in same_package if new.entry.under == old.entry.under]
        for new in under_same_heading or same_package or news:
            yield Pair(old, new)

    def _other_candidates(self, old: Located) -> list[Located]:
        """Return more entries that `old` may have become, so that a move is not taken for a loss.

        The caller already has the frozen entries with its id in the changed files. This adds a
        decision that was renumbered, a release moved to an archive, and a copy in unchanged text.
        """
        change = self.change
        if old.entry.kind == FROZEN_DECISION:
            # A decision is a whole file, so another id in that file means that it was renumbered.
            in_its_file = _in_file(self.new, change.new_path(old.path))
            return [new for new in in_its_file if new.entry.id != old.entry.id]
        candidates: list[Located] = []
        if old.entry.kind == RELEASE:
            # It may have moved to a doc that is not configured as release notes.
            for path in change.paths:
                archived = change.after.once_per_file(_archived_releases, path)
                candidates += archived.get(_pairing_key(old.entry), ())
        for path, keys in change.after.files_defining(ENTRY_IDS, old.entry.id):
            entries = contents_of(change.after, path).recorded_entries(keys)
            if path in change.after.scope.record_stores:
                # `self.new` has only a store's changed records, so add the unchanged ones.
                candidates += [record for record in entries if record not in self.new]
            elif path not in change.touched:
                candidates += entries
        # `recorded_entries` may give more than was asked for, such as all of a doc's entries.
        return [candidate for candidate in candidates if candidate.entry.id == old.entry.id]

    def _pair_by_content(self, olds: Sequence[Located], news: Sequence[Located]) -> Iterator[Pair]:
        """Pair each old entry with the new one that holds most of its text, or with None.

        All have the same id, and there may be many, since dates repeat. Identical entries are
        paired first, then similar ones, and the rest in order. If a numbered entry was committed
        twice and one copy is deleted, both are paired with the copy that survives, as nothing is
        lost.
        """
        own_paths = [self.change.new_path(old.path) for old in olds]
        # From an index into `olds` to one into `news`.
        chosen = _choose_identical(olds, own_paths, news)
        unchosen = sorted(set(range(len(news))).difference(chosen.values()))
        unpaired_news = SimilarTexts([_whole_text(new) for new in news], unchosen)
        for old_index, new_index in _likely_pairs(olds, own_paths, news, chosen, unpaired_news):
            if old_index not in chosen and new_index in unpaired_news.remaining:
                chosen[old_index] = new_index
                unpaired_news.take(new_index)
        # The rest are paired in order.
        unpaired = [index for index in range(len(olds)) if index not in chosen]
        for old_index, new_index in zip(unpaired, list(unpaired_news.remaining), strict=False):
            chosen[old_index] = new_index
            unpaired_news.take(new_index)
        for index, old in enumerate(olds):
            new = news[chosen[index]] if index in chosen else _surviving_duplicate(old, news)
            # A copy in another file must not hide that the entry was rewritten in its own. Only
            # a date needs this test: a numbered id in two files is reported as a duplicate.
            if new and new.path != own_paths[index] and old.entry.kind == DATED:
                new = self._rewritten_in_place(old, news, unpaired_news) or new
            yield Pair(old, new)

    def _rewritten_in_place(
        self, old: Located, news: Sequence[Located], unpaired_news: SimilarTexts
    ) -> Located | None:
        """Return the reworded version of a dated entry in its own file, or None if there is none.

        The caller found a copy of `old` in another file. `news` all have its date, and
        `unpaired_news` indexes those that no old entry accounts for. If its own file has such an
        entry that is unlike `old`, that counts as having taken its place, and `displaced` gets
        both, to ask for a review.
        """
        own_path = self.change.new_path(old.path)
        # A log whose old entries go to an archive gets shorter, which tells a move from a copy.
        if self._new_count_by_path[own_path] < self._old_count_by_path[old.path]:
            return None
        text = _whole_text(old)
        in_own_file = [
            index for index in unpaired_news.shortlist(text) if news[index].path == own_path
        ]
        for index in in_own_file:
            if likeness(text, _whole_text(news[index])) >= REWRITTEN_ENTRY:
                unpaired_news.take(index)
                return news[index]
        if in_own_file:
            self.displaced.append((old, news[in_own_file[0]]))
        return None


def _choose_identical(
    olds: Sequence[Located], own_paths: list[str], news: Sequence[Located]
) -> dict[int, int]:
    """Map the index of each old entry to that of a new one with the same items, if there is one.

    One in the same file is preferred. `own_paths` has each old entry's path after the change.
    """
    chosen: dict[int, int] = {}
    old_items = [old.entry.items for old in olds]
    new_items = [new.entry.items for new in news]
    new_paths = [new.path for new in news]
    old_keys = zip(old_items, own_paths, strict=True)
    new_keys = zip(new_items, new_paths, strict=True)
    _choose_equal(old_keys, new_keys, chosen)
    _choose_equal(old_items, new_items, chosen)
    return chosen


def _choose_equal(
    old_keys: Iterable[Hashable], new_keys: Iterable[Hashable], chosen: dict[int, int]
) -> None:
    """Pair old and new entries whose keys are equal, in order, and add the pairs to `chosen`.

    `chosen` maps an index of `old_keys` to one of `new_keys`. Indexes already in it are skipped.
    """
    taken = set(chosen.values())
    available: dict[Hashable, deque[int]] = defaultdict(deque)
    for new_index, key in enumerate(new_keys):
        if new_index not in taken:
            available[key].append(new_index)
    for old_index, key in enumerate(old_keys):
        if old_index not in chosen and available.get(key):
            chosen[old_index] = available[key].popleft()


def _likely_pairs(
    olds: Sequence[Located],
    own_paths: list[str],
    news: Sequence[Located],
    chosen: dict[int, int],
    unpaired_news: SimilarTexts,
) -> list[tuple[int, int]]:
    """Rank guesses at which new entry each edited old entry has become, best first.

    A guess is an index into `olds` and one into `news`. The right one shows what the edit lost. Old
    entries in `chosen` are settled. Guesses that lose nothing come first, then those that keep more
    items, then those that stay in the old entry's file, whose path is in `own_paths`.
    """
    ranks = {}
    for old_index, old in enumerate(olds):
        if old_index in chosen:
            continue
        for new_index in unpaired_news.shortlist(_whole_text(old)):
            new = news[new_index]
            lost = len(unmatched_items(old.entry, new.entry))
            kept = len(old.entry.items) - lost
            has_moved = new.path != own_paths[old_index]
            ranks[old_index, new_index] = (lost > 0, -kept, has_moved)
    return sorted(ranks, key=lambda indexes: (ranks[indexes], indexes))


def _surviving_duplicate(old: Located, news: Sequence[Located]) -> Located | None:
    """Return a new entry that has every item of `old`, a numbered entry left without a pair.

    If an entry was committed twice, deleting one of the copies loses nothing.
    """
    if old.entry.kind in (NUMBERED, RECORD):
        for new in news:
            if not unmatched_items(old.entry, new.entry):
                return new
    return None


def _archived_releases(workspace: Workspace, path: str) -> dict[_PairingKey, list[Located]]:
    """Return the releases, by version, in a file that is not configured as release notes.

    Old releases may have been moved to such a file as an archive, which is no loss.
    """
    has_plain_name = "." not in paths.name(path) or path.endswith(".txt")
    is_text = has_plain_name or workspace.scope.readers.doc_format(path)
    if not is_text or Role.RELEASES in workspace.roles(path):
        return {}
    doc_format = workspace.scope.doc_options(path).format
    options = DocOptions(doc_format, ledger=LedgerOptions(releases=True))
    ledger = workspace.facts_with(FROZEN_TEXT, path, options)
    if not ledger:
        return {}
    return _by_name(Located(path, entry) for entry in ledger.entries)


def _releases_by_file(entries: list[Located]) -> dict[str, list[Located]]:
    releases = defaultdict(list)
    for located in sorted(entries, key=lambda located: located.entry.start):
        if located.entry.kind == RELEASE:
            releases[located.path].append(located)
    return releases


def _whole_text(located: Located) -> str:
    return "\n".join(located.entry.items)


def _in_file(entries: Iterable[Located], path: str) -> list[Located]:
    return [located for located in entries if located.path == path]


def _by_name(entries: Iterable[Located]) -> dict[_PairingKey, list[Located]]:
    groups = defaultdict(list)
    for located in entries:
        groups[_pairing_key(located.entry)].append(located)
    return groups


def _pairing_key(entry: Entry) -> _PairingKey:
    """Return the key that pairs an old entry with a new one. `0.1` and `0.1.0` share a key."""
    if entry.kind == RELEASE:
        return _PairingKey(is_list=False, id=re.sub(r"(?:\.0)+$", "", entry.id))
    return _PairingKey(is_list=entry.kind == LIST, id=entry.id)
