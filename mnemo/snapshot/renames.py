"""Pairing deleted files with the added files that they became."""

from collections import Counter, defaultdict
from collections.abc import Iterable

from mnemo.model import paths
from mnemo.model.errors import UnreadableError
from mnemo.model.text import normalise
from mnemo.snapshot.tree import Snapshot

# As in git, a rename keeps at least half of the content.
_MIN_SIMILARITY = 0.5
# A line that many files share says nothing about which is which.
_COMMON_LINE = 50


def find_renames(before: Snapshot, after: Snapshot, changed: Iterable[str]) -> dict[str, str]:
    """Old path to new path, for those of `changed` that moved."""
    changed = list(changed)
    deleted = [path for path in changed if before.is_file(path) and not after.is_file(path)]
    added = [path for path in changed if after.is_file(path) and not before.is_file(path)]
    renames = _pair(_identical(before, deleted, after, added))
    taken = set(renames.values())
    deleted = [path for path in deleted if path not in renames]
    added = [path for path in added if path not in taken]
    if deleted and added:
        renames |= _pair(_similar(before, deleted, after, added))
    return renames


def _identical(
    before: Snapshot, deleted: list[str], after: Snapshot, added: list[str]
) -> Iterable[tuple[float, str, str]]:
    by_node = defaultdict(list)
    for path in added:
        by_node[after.node(path)].append(path)
    return ((1.0, old, new) for old in deleted for new in by_node.get(before.node(old), ()))


def _similar(
    before: Snapshot, deleted: list[str], after: Snapshot, added: list[str]
) -> Iterable[tuple[float, str, str]]:
    holders: defaultdict[bytes, list[str]] = defaultdict(list)
    contents = {path: _lines(after, path) for path in added}
    for path, lines in contents.items():
        for line in lines:
            holders[line].append(path)
    for old in deleted:
        lines = _lines(before, old)
        telling = (holders[line] for line in lines if len(holders[line]) <= _COMMON_LINE)
        for new, _ in Counter(path for group in telling for path in group).most_common(5):
            shared = _weight(lines & contents[new])
            # A short file that keeps its name may grow a lot, or have most lines relinked.
            measure = min if paths.name(old) == paths.name(new) else max
            similarity = shared / measure(_weight(lines), _weight(contents[new]))
            if similarity >= _MIN_SIMILARITY:
                yield similarity, old, new


def _pair(candidates: Iterable[tuple[float, str, str]]) -> dict[str, str]:
    def preference(candidate: tuple[float, str, str]) -> tuple[float, bool, str, str]:
        similarity, old, new = candidate
        return -similarity, paths.name(old) != paths.name(new), old, new

    renames: dict[str, str] = {}
    taken = set()
    for _, old, new in sorted(candidates, key=preference):
        if old not in renames and new not in taken:
            renames[old] = new
            taken.add(new)
    return renames


def _lines(snapshot: Snapshot, path: str) -> set[bytes]:
    try:
        data = snapshot.read(path)
        text = normalise(data)
    except (OSError, UnreadableError):
        return set()
    return {data} if text is None else {line.strip() for line in text.split(b"\n")} - {b""}


def _weight(lines: set[bytes]) -> int:
    return sum(map(len, lines))
