"""Comparing frozen text across a change."""

import hashlib
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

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
from mnemo.index.frozen import Located, frozen_in, records_in
from mnemo.index.scope import Role
from mnemo.index.workspace import Workspace
from mnemo.model.text import nfc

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

    def _collect(self, side: Workspace, other: Workspace, *, committed: bool) -> list[Located]:
        change = self.change
        found: dict[tuple[object, ...], Located] = {}
        for scope in {
            each.key: each for each in (change.before.scope, change.after.scope)
        }.values():
            workspace, read = side.under(scope), list[Located]()
            for path in change.paths:
                if Role.STORE in workspace.roles(path):
                    read += records_in(workspace, _differing_keys(workspace, other.under(scope)))
                elif Role.PAGE not in side.roles(path):
                    read += frozen_in(workspace, path, committed=committed)
            for each in read:
                found.setdefault(
                    (each.path, each.entry.kind, each.entry.start, each.entry.key), each
                )
        return list(found.values())

    def _pairs(self) -> Iterator[Pair]:
        old_groups, new_groups = _by_id(self.old), _by_id(self.new)
        for name, olds in old_groups.items():
            news = new_groups.get(name, [])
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
                    yield from (Pair(here[0][0], new) for new in here[1])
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
            found += (each for path in change.paths for each in _archived(change.after, path))
        for path, keys in change.after.holders(names.ENTRIES, old.entry.id):
            if path == change.after.inputs.store:
                found += (each for each in records_in(change.after, keys) if each not in self.new)
            elif path not in change.touched:
                found += frozen_in(change.after, path, committed=False)
        return [each for each in found if each.entry.id == old.entry.id]

    def _assign(self, olds: Sequence[Located], news: Sequence[Located]) -> Iterator[Pair]:
        """Give each old entry the new one that holds most of it. Dates may repeat."""
        twins = defaultdict(list)
        for new in reversed(news):
            twins[new.entry.items].append(new)
        chosen = {
            i: twins[old.entry.items].pop() for i, old in enumerate(olds) if twins[old.entry.items]
        }
        free = [new for group in twins.values() for new in group]
        options = sorted(
            (lost > 0, lost - len(old.entry.items), new.path != old.path, index, rank)
            for index, old in enumerate(olds)
            if index not in chosen
            for rank, new in enumerate(free)
            for lost in [len(unmatched(old.entry, new.entry))]
        )
        taken: set[int] = set()
        for *_, index, rank in options:
            if index not in chosen and rank not in taken:
                chosen[index] = free[rank]
                taken.add(rank)
        for index, old in enumerate(olds):
            # Deleting the spare copy of a duplicated entry loses nothing.
            copies = (new for new in news if not unmatched(old.entry, new.entry))
            spare = next(copies, None) if old.entry.kind in (NUMBERED, RECORD) else None
            yield Pair(old, chosen.get(index, spare))


def _archived(workspace: Workspace, path: str) -> Iterator[Located]:
    """The releases in a doc that is not listed as release notes."""
    roles, job = workspace.roles(path), workspace.job(extraction.FROZEN_TEXT, path)
    if job and Role.LINKS in roles and Role.RELEASES not in roles:
        options = DocOptions(ledger=LedgerOptions(releases=True))
        ledger = workspace.loader.load(job._replace(options=options)).facts
        yield from (Located(path, entry) for entry in (ledger.entries if ledger else ()))


def _differing_keys(workspace: Workspace, other: Workspace) -> Iterator[str]:
    """Most changes only append, so the records that are the same are never read in full."""
    mine, theirs = workspace.store(), other.store()
    known = dict(zip(theirs.entry_keys, theirs.entry_hashes, strict=True))
    records = zip(mine.entry_keys, mine.entry_hashes, strict=True)
    return (key for key, hashed in records if known.get(key) != hashed)


def _by_id(entries: Iterable[Located]) -> dict[tuple[bool, str], list[Located]]:
    groups = defaultdict(list)
    for located in entries:
        kind, name = located.entry.kind, located.entry.id
        # `0.1` and `0.1.0` are one version.
        name = re.sub(r"(?:\.0)+$", "", name) if kind == RELEASE else name
        groups[kind == LIST, name].append(located)
    return groups
