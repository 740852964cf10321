"""Pairing deleted files with the added files that they became."""

import os
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from mnemo.model import paths
from mnemo.model.errors import MnemoError, UnreadableError
from mnemo.model.text import normalise
from mnemo.snapshot.objects import blob_id
from mnemo.snapshot.tree import Snapshot, node_size

# As in git, a rename keeps at least half of the content.
_MIN_SIMILARITY = 0.5
# A line that many files share says nothing about which is which.
_COMMON_LINE = 50
_MAX_RIVALS = 5
# As editors, `patch`, merge tools and file managers name their copies.
_BACKUP = (
    r"(?i)(?:\.(?:bak|backup|orig|old|save|swp|tmp|mnemo-unapplied)[0-9]*|~[0-9~]*|#"
    r"|(?:[._-](?:bak|backup|orig)| (?:- )?copy(?: [0-9]+)?| \((?:copy|[0-9])\))\.\w+)\Z"
)
_FOLDERS_OF_AN_ADDRESS = rb"""(\]\(|\]: |(?:href=|src=|from )["'])[^\s()"':]{0,300}/"""
_MAX_BYTES, _MAX_SHORT_BYTES = 50_000_000, 10_000


class Renames(NamedTuple):
    # Old path to new path.
    moves: dict[str, str]
    # The old paths that might as well have become another file, and those files.
    rivals: dict[str, list[str]]


def find_renames(before: Snapshot, after: Snapshot, changed: Sequence[str]) -> Renames:
    deleted = [path for path in changed if before.is_file(path) and not after.is_file(path)]
    added = [path for path in changed if after.is_file(path) and not before.is_file(path)]
    found = Renames({}, {})
    for candidates in (_identical, _similar, _retitled):
        taken = set(found.moves.values())
        deleted = [path for path in deleted if path not in found.moves]
        added = [path for path in added if path not in taken]
        if deleted and added:
            _pair(candidates(before, deleted, after, added), found)
    return found


def _identical(
    before: Snapshot, deleted: list[str], after: Snapshot, added: list[str]
) -> Iterable[tuple[float, str, str]]:
    """Equal files pair off in order, by name first. Each also gets a few of those left over."""
    for by_name in (True, False):
        groups: defaultdict[object, tuple[list[str], list[str]]] = defaultdict(lambda: ([], []))
        for side, (snapshot, files) in enumerate(((before, deleted), (after, added))):
            for path in sorted(files):
                groups[snapshot.node(path), by_name and paths.name(path)][side].append(path)
        deleted, added = [], []
        for olds, news in groups.values():
            spare = news[len(olds) :]
            deleted += olds[len(news) :]
            added += spare
            for old, new in zip(olds, news, strict=False):
                if _can_pair(before, old, new):
                    yield from ((1.0, old, each) for each in (new, *spare[:_MAX_RIVALS]))


def _can_pair(before: Snapshot, old: str, new: str) -> bool:
    """All empty files are alike, so only its name can identify one. A backup is no move."""
    if re.search(_BACKUP, new) and not re.search(_BACKUP, old):
        return False
    node = before.node(old)
    if node is None or paths.name(old) == paths.name(new):
        return node is not None
    return node.oid != blob_id(b"", len(node.oid)) if node.oid else node_size(node, None) > 0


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
            if similarity >= _MIN_SIMILARITY and _can_pair(before, old, new):
                yield similarity, old, new


def _retitled(
    before: Snapshot, deleted: list[str], after: Snapshot, added: list[str]
) -> Iterable[tuple[float, str, str]]:
    """A short note may be little more than its fields and its own name, which changes with it."""
    holders: defaultdict[bytes, list[str]] = defaultdict(list)
    for path in added:
        holders[_without_own_name(after, path)].append(path)
    for old in deleted:
        if rest := _without_own_name(before, old):
            alike = holders[rest][: _MAX_RIVALS + 1]
            yield from ((1.0, old, new) for new in alike if _can_pair(before, old, new))


def _without_own_name(snapshot: Snapshot, path: str) -> bytes:
    """Empty unless the file names itself, and has words of its own on some other line."""
    if not path.endswith(".md"):
        return b""
    _, text = _read(snapshot, path, _MAX_SHORT_BYTES)
    if not text:
        return b""
    name = re.compile(rb"(?i)(?<!\w)%s(?!\w)" % re.escape(os.fsencode(paths.stem(path))))
    if not name.search(text):
        return b""
    other_lines = (line for line in text.split(b"\n") if not name.search(line))
    return name.sub(b"\0", text) if any(re.search(rb"\w", line) for line in other_lines) else b""


def _pair(candidates: Iterable[tuple[float, str, str]], found: Renames) -> None:
    ranked = sorted(
        (-similarity, paths.name(old) != paths.name(new), old, new)
        for similarity, old, new in candidates
    )
    chosen: dict[str, tuple[float, bool]] = {}
    taken = set()
    for score, renamed, old, new in ranked:
        if old not in chosen and new not in taken:
            found.moves[old], chosen[old] = new, (score, renamed)
            taken.add(new)
    for score, renamed, old, new in ranked:
        as_good = old in chosen and score - chosen[old][0] < 0.1 and renamed <= chosen[old][1]
        if as_good and new not in taken:
            found.rivals.setdefault(old, []).append(new)


def _read(snapshot: Snapshot, path: str, limit: int) -> tuple[bytes | None, bytes | None]:
    """The file's bytes, and its text if it has one."""
    node = snapshot.node(path)
    try:
        if node is None or node_size(node, snapshot.objects) > limit:
            return None, None
        data = snapshot.read(path)
        return data, normalise(data)
    except (OSError, UnreadableError, MnemoError):
        # Without its content, a file is taken for deleted, which hides no finding.
        return None, None


def _lines(snapshot: Snapshot, path: str) -> set[bytes]:
    data, text = _read(snapshot, path, _MAX_BYTES)
    if data is None:
        return set()
    if text:
        # Notes of one type share most of their front matter.
        text = re.sub(rb"(?s)\A---[ \t]*\n.*?\n---[ \t]*\n(?=\s*\S)", b"", text)
        # A move changes the folders in its file's own links and imports.
        text = re.sub(_FOLDERS_OF_AN_ADDRESS, rb"\1", text)
    lines = {line.strip() for line in text.split(b"\n")} - {b""} if text else None
    return lines or {data + b"\0"}


def _weight(lines: set[bytes]) -> int:
    return sum(map(len, lines))
