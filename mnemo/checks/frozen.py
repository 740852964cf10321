"""Comparing frozen text across a change."""

import hashlib
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any, NamedTuple, TypeVar

from mnemo.checks.likeness import Alike
from mnemo.extract.facts import DocOptions, Entry, LedgerOptions
from mnemo.extract.scanners.ledger import (
    CODE_ITEM,
    DATED,
    FROZEN_DECISION,
    LIST,
    NUMBERED,
    RECORD,
    RELEASE,
)
from mnemo.index import extraction, names
from mnemo.index.change import Change
from mnemo.index.frozen import Located, frozen_in, frozen_records_in
from mnemo.index.scope import Role
from mnemo.index.workspace import Workspace
from mnemo.model.text import nfc

T = TypeVar("T")
# How alike an entry must be to another for it to be that one, rewritten.
_REWRITTEN = 0.6
_CJK = "\u3000-\u30ff\u3400-\u9fff\uff00-\uffef"


class Pair(NamedTuple):
    old: Located
    new: Located | None


def comparable(item: str) -> str:
    """An item without what may change: its wrapping and its Unicode form."""
    item = nfc(item)
    if item.startswith(CODE_ITEM):
        return item
    item = " ".join(item.split())
    # These scripts put no space between words, so a line may be wrapped anywhere.
    return item if item.isascii() else re.sub(rf"(?<=[{_CJK}]) | (?=[{_CJK}])", "", item)


def unmatched(entry: Entry, other: Entry | None) -> dict[int, str]:
    """The items of `entry` that `other` lacks, by index, each with a hash of its own."""
    if other is not None and entry.items == other.items:
        return {}
    available = Counter(comparable(item) for item in other.items) if other else Counter()
    seen: Counter[str] = Counter()
    lost = {}
    for index, item in enumerate(entry.items):
        text = comparable(item)
        seen[text] += 1
        if seen[text] > available[text]:
            # The count is hashed too, so approving one loss never approves that of a twin.
            data = f"{seen[text]}:{text}".encode(errors="surrogatepass")
            lost[index] = hashlib.sha256(data).hexdigest()[:16]
    return lost


class Comparison:
    """The frozen text of the changed files, as both configurations read it.

    Reading under both is what keeps a change from approving itself.
    """

    def __init__(self, change: Change) -> None:
        self.change = change
        self.old = self._collect(change.before, change.after, committed=True)
        self.new = self._collect(change.after, change.before, committed=False)
        if change.after.scope.layout and any(old.entry.linked for old in self.old):
            from mnemo.checks.frozen_links import with_links_repaired

            self.old = with_links_repaired(change, self.old, self.new)
        # Entries that are whole in another file, each with the new one that stands in its place.
        self.displaced: list[tuple[Located, Located]] = []
        self._counts = [Counter(each.path for each in side) for side in (self.old, self.new)]
        self._new_groups = _by_id(self.new)
        self._worked_out: dict[tuple[object, ...], Any] = {}
        self.pairs = list(self._pairs())
        continued = {id(pair.new) for pair in self.pairs}
        known = {old.entry.id for old in self.old}
        self.added = [
            new
            for new in self.new
            if id(new) not in continued
            and new.entry.kind not in (LIST, FROZEN_DECISION)
            and (new.entry.id not in known or new.entry.kind == DATED)
        ]

    def namesakes(self, release: Located) -> list[Located]:
        """The new entries with that id in that file."""
        return [
            new
            for new in self._new_groups.get(_name(release.entry), ())
            if new.path == release.path
        ]

    def once(self, build: Callable[[Change, str, str], T], old_path: str, new_path: str) -> T:
        if (key := (build, old_path, new_path)) not in self._worked_out:
            self._worked_out[key] = build(self.change, old_path, new_path)
        found: T = self._worked_out[key]
        return found

    def _collect(self, side: Workspace, other: Workspace, *, committed: bool) -> list[Located]:
        change = self.change
        found: dict[tuple[object, ...], Located] = {}
        for scope in {
            each.key: each for each in (change.before.scope, change.after.scope)
        }.values():
            workspace, read = side.under(scope), list[Located]()
            for path in change.paths:
                if Role.STORE in workspace.roles(path):
                    read += frozen_records_in(
                        workspace, _differing_keys(workspace, other.under(scope))
                    )
                elif Role.PAGE not in side.roles(path):
                    read += frozen_in(workspace, path, committed=committed)
            for each in read:
                found.setdefault(
                    (each.path, each.entry.kind, each.entry.start, each.entry.key), each
                )
        return list(found.values())

    def _pairs(self) -> Iterator[Pair]:
        for name, olds in _by_id(self.old).items():
            news = self._new_groups.get(name, [])
            if len(olds) == 1 == len(news) and olds[0].entry.items == news[0].entry.items:
                yield Pair(olds[0], news[0])
            else:
                yield from self._match(olds, news)

    def _match(self, olds: list[Located], news: list[Located]) -> Iterator[Pair]:
        """Lists and releases may share a name across files, so each first keeps to its own."""
        if olds[0].entry.kind in (LIST, RELEASE):
            for path in sorted({old.path for old in olds} & {new.path for new in news}):
                here = [[each for each in side if each.path == path] for side in (olds, news)]
                olds, news = ([each for each in side if each.path != path] for side in (olds, news))
                if len(here[0]) == 1:
                    # A second one of that name does not stand in for the first.
                    same = [new for new in here[1] if new.entry.key == here[0][0].entry.key]
                    yield from (Pair(here[0][0], new) for new in same or here[1])
                else:
                    yield from self._assign(*here)
        if olds:
            yield from self._assign(olds, news + self._elsewhere(olds[0]))

    def _elsewhere(self, old: Located) -> list[Located]:
        """Candidates with another name, or that the change did not touch."""
        change = self.change
        if old.entry.kind == FROZEN_DECISION:
            path = change.new_path(old.path)
            return [new for new in self.new if new.path == path and new.entry.id != old.entry.id]
        found: list[Located] = []
        if old.entry.kind == RELEASE:
            archives = (change.after.derive(_archived, path) for path in change.paths)
            found += (each for archive in archives for each in archive.get(_name(old.entry), ()))
        for path, keys in change.after.holders(names.ENTRIES, old.entry.id):
            if path == change.after.inputs.store:
                found += (
                    each for each in frozen_records_in(change.after, keys) if each not in self.new
                )
            elif path not in change.touched:
                found += frozen_in(change.after, path, committed=False)
        return [each for each in found if each.entry.id == old.entry.id]

    def _assign(self, olds: Sequence[Located], news: Sequence[Located]) -> Iterator[Pair]:
        """Give each old entry the new one that holds most of it. Dates may repeat."""
        homes = [self.change.new_path(old.path) for old in olds]
        chosen = _twins(olds, homes, news)
        texts = ["\n".join(new.entry.items) for new in news]
        free = Alike(texts, sorted(set(range(len(news))).difference(chosen.values())))
        options = sorted(
            (lost > 0, lost - len(old.entry.items), news[rank].path != homes[index], index, rank)
            for index, old in enumerate(olds)
            if index not in chosen
            for rank in free.shortlist("\n".join(old.entry.items))
            for lost in [len(unmatched(old.entry, news[rank].entry))]
        )
        for *_, index, rank in options:
            if index not in chosen and rank in free.left:
                chosen[index] = rank
                del free.left[rank]
        unpaired = (index for index in range(len(olds)) if index not in chosen)
        for index, rank in list(zip(unpaired, free.left, strict=False)):
            chosen[index] = rank
            del free.left[rank]
        for index, old in enumerate(olds):
            new = news[chosen[index]] if index in chosen else _spare(old, news)
            if new and new.path != homes[index] and old.entry.kind == DATED:
                new = self._unless_copied(old, new, news, free)
            yield Pair(old, new)

    def _unless_copied(
        self, old: Located, elsewhere: Located, news: Sequence[Located], free: Alike
    ) -> Located:
        """A copy in another file does not stand in for an entry that is rewritten in its own.

        A log whose old entries go to an archive gets shorter, which tells the two apart.
        """
        from rapidfuzz.distance.Indel import normalized_similarity

        text, home = "\n".join(old.entry.items), self.change.new_path(old.path)
        if self._counts[1][home] < self._counts[0][old.path]:
            return elsewhere
        here = [rank for rank in free.shortlist(text) if news[rank].path == home]
        for rank in here:
            if normalized_similarity(text, "\n".join(news[rank].entry.items)) >= _REWRITTEN:
                del free.left[rank]
                return news[rank]
        self.displaced += ((old, news[rank]) for rank in here[:1])
        return elsewhere


def _twins(olds: Sequence[Located], homes: list[str], news: Sequence[Located]) -> dict[int, int]:
    """By index, each old entry with a new one that is the same, in its own file if one is."""
    chosen: dict[int, int] = {}
    for at_home in (True, False):
        taken, twins = set(chosen.values()), defaultdict(list)
        for rank in reversed(range(len(news))):
            if rank not in taken:
                twins[news[rank].entry.items, news[rank].path * at_home].append(rank)
        for index, old in enumerate(olds):
            if index not in chosen and (ranks := twins[old.entry.items, homes[index] * at_home]):
                chosen[index] = ranks.pop()
    return chosen


def _spare(old: Located, news: Sequence[Located]) -> Located | None:
    """Deleting the spare copy of a duplicated entry loses nothing."""
    copies = (new for new in news if not unmatched(old.entry, new.entry))
    return next(copies, None) if old.entry.kind in (NUMBERED, RECORD) else None


def _archived(workspace: Workspace, path: str) -> dict[tuple[bool, str], list[Located]]:
    """The releases in a doc that is not listed as release notes."""
    roles, job = workspace.roles(path), workspace.job(extraction.FROZEN_TEXT, path)
    if not job or Role.LINKS not in roles or Role.RELEASES in roles:
        return {}
    form = workspace.scope.doc_options(path).format
    options = DocOptions(form, ledger=LedgerOptions(releases=True))
    ledger = workspace.loader.load(job._replace(options=options)).facts
    return _by_id(Located(path, entry) for entry in (ledger.entries if ledger else ()))


def _differing_keys(workspace: Workspace, other: Workspace) -> Iterator[str]:
    """Most changes only append, so the records that are the same are never read in full."""
    mine, theirs = workspace.store(), other.store()
    known = dict(zip(theirs.entry_keys, theirs.entry_hashes, strict=True))
    records = zip(mine.entry_keys, mine.entry_hashes, strict=True)
    return (key for key, hashed in records if known.get(key) != hashed)


def _by_id(entries: Iterable[Located]) -> dict[tuple[bool, str], list[Located]]:
    groups = defaultdict(list)
    for located in entries:
        groups[_name(located.entry)].append(located)
    return groups


def _name(entry: Entry) -> tuple[bool, str]:
    """Lists are named apart from entries. `0.1` and `0.1.0` are one version."""
    name = re.sub(r"(?:\.0)+$", "", entry.id) if entry.kind == RELEASE else entry.id
    return entry.kind == LIST, name
