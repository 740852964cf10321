"""Pairing deleted files with the added files that they became."""

import os
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from mnemo.core.model import paths
from mnemo.core.model.errors import MnemoError, UnreadableError
from mnemo.core.model.text import normalise
from mnemo.core.snapshot.objects import blob_id
from mnemo.core.snapshot.tree import Node, Snapshot, node_size

# As in git, a rename keeps at least half of the content.
_MIN_SIMILARITY = 0.5
# A line that many files share says nothing about which is which.
_COMMON_LINE = 50
# How many of the files that share the most lines with a deleted one are compared with it.
_MAX_COMPARED = 5
_MAX_RIVALS = 5
# A file whose similarity is less than this below the chosen one's is a rival.
_RIVAL_MARGIN = 0.1
# As editors, `patch`, merge tools and file managers name their copies: `a.md.bak`, `a.md~`,
# `#a.md#`, `a_backup.md`, `a - Copy.md`, `a (1).md`.
_BACKUP = (
    r"(?i)(?:\.(?:bak|backup|orig|old|save|swp|tmp|mnemo-unapplied)[0-9]*|~[0-9~]*|#"
    r"|(?:[._-](?:bak|backup|orig)| (?:- )?copy(?: [0-9]+)?| \((?:copy|[0-9])\))\.\w+)\Z"
)
# The `](` and the `../docs/` of `[a](../docs/a.md)`; also in HTML, imports and link definitions.
_FOLDERS_OF_AN_ADDRESS = rb"""(\]\(|\]: |(?:href=|src=|from )["'])[^\s()"':]{0,300}/"""
_FRONT_MATTER_BEFORE_TEXT = rb"(?s)\A---[ \t]*\n.*?\n---[ \t]*\n(?=\s*\S)"
_MAX_BYTES = 50_000_000
_MAX_SHORT_NOTE_BYTES = 10_000


class Renames(NamedTuple):
    # Old path to new path.
    moves: dict[str, str]
    # The old paths that might as well have become another file, and those files.
    rivals: dict[str, list[str]]


class _Candidate(NamedTuple):
    """A deleted file, and an added one that it may have become."""

    old: str
    new: str
    similarity: float = 1.0

    @property
    def changes_name(self) -> bool:
        return paths.name(self.old) != paths.name(self.new)


def find_renames(before: Snapshot, after: Snapshot, changed: Sequence[str]) -> Renames:
    """Pair the deleted files among `changed` with added ones, by the surest evidence first."""
    deleted = [path for path in changed if before.is_file(path) and not after.is_file(path)]
    added = [path for path in changed if after.is_file(path) and not before.is_file(path)]
    renames = Renames({}, {})
    for find_candidates in (_identical, _similar, _retitled):
        taken = set(renames.moves.values())
        deleted = [path for path in deleted if path not in renames.moves]
        added = [path for path in added if path not in taken]
        if deleted and added:
            _add_best_pairs(find_candidates(before, deleted, after, added), renames)
    return renames


def _identical(
    before: Snapshot, deleted: list[str], after: Snapshot, added: list[str]
) -> Iterator[_Candidate]:
    """Yield pairs of equal files: first those that also share a name, then the rest.

    They pair off in order of path. A few equal files that are left over follow each, as rivals.
    """
    for by_name in (True, False):
        old_groups = _group_equal_files(before, deleted, by_name)
        new_groups = _group_equal_files(after, added, by_name)
        deleted = []
        added = []
        for key in old_groups | new_groups:
            old_paths = old_groups.get(key, [])
            new_paths = new_groups.get(key, [])
            spare = new_paths[len(old_paths) :]
            deleted += old_paths[len(new_paths) :]
            added += spare
            for old, new in zip(old_paths, new_paths, strict=False):
                if _can_pair(before, old, new):
                    for path in (new, *spare[:_MAX_RIVALS]):
                        yield _Candidate(old, path)


def _group_equal_files(
    snapshot: Snapshot, files: list[str], by_name: bool
) -> dict[tuple[Node | None, str], list[str]]:
    """Group files by their content, and with `by_name` by their name too."""
    groups: dict[tuple[Node | None, str], list[str]] = {}
    for path in sorted(files):
        name = paths.name(path) if by_name else ""
        groups.setdefault((snapshot.node(path), name), []).append(path)
    return groups


def _can_pair(before: Snapshot, old: str, new: str) -> bool:
    """Tell whether `old` may have become `new`, given that their contents are alike.

    Making a backup is no move. All empty files are alike, so only its name can identify one.
    """
    if re.search(_BACKUP, new) and not re.search(_BACKUP, old):
        return False
    node = before.node(old)
    if node is None:
        return False
    return paths.name(old) == paths.name(new) or not _is_empty(node)


def _is_empty(node: Node) -> bool:
    """Tell whether a file is empty, without reading it."""
    if node.oid:
        return node.oid == blob_id(b"", len(node.oid))
    return node_size(node, None) == 0


def _similar(
    before: Snapshot, deleted: list[str], after: Snapshot, added: list[str]
) -> Iterator[_Candidate]:
    """Yield the pairs of a deleted and an added file that share enough of their lines."""
    lines_of_added = {path: _lines_to_compare(after, path) for path in added}
    files_by_line: defaultdict[bytes, list[str]] = defaultdict(list)
    for path, lines in lines_of_added.items():
        for line in lines:
            files_by_line[line].append(path)
    for old in deleted:
        old_lines = _lines_to_compare(before, old)
        for new in _files_sharing_most(old_lines, files_by_line):
            keeps_name = paths.name(old) == paths.name(new)
            similarity = _similarity(old_lines, lines_of_added[new], keeps_name)
            if similarity >= _MIN_SIMILARITY and _can_pair(before, old, new):
                yield _Candidate(old, new, similarity)


def _files_sharing_most(lines: set[bytes], files_by_line: dict[bytes, list[str]]) -> list[str]:
    """List the few files that have the most of these lines, not counting lines that many have."""
    once_per_line = []
    for line in lines:
        files = files_by_line.get(line, [])
        if len(files) <= _COMMON_LINE:
            once_per_line += files
    return [path for path, _ in Counter(once_per_line).most_common(_MAX_COMPARED)]


def _similarity(old_lines: set[bytes], new_lines: set[bytes], keeps_name: bool) -> float:
    """Return the share of the larger file's bytes, from 0 to 1, that is in lines of both."""
    shared = _total_length(old_lines & new_lines)
    sizes = (_total_length(old_lines), _total_length(new_lines))
    if keeps_name:
        # A short file that keeps its name may grow a lot, or have most lines relinked.
        return shared / min(sizes)
    return shared / max(sizes)


def _total_length(lines: set[bytes]) -> int:
    return sum(map(len, lines))


def _retitled(
    before: Snapshot, deleted: list[str], after: Snapshot, added: list[str]
) -> Iterator[_Candidate]:
    """Yield the pairs of short notes that differ only where each spells its own name.

    Such a note may be little more than its fields and its name, so it shares too few lines.
    """
    files_by_text: defaultdict[bytes, list[str]] = defaultdict(list)
    for path in added:
        files_by_text[_without_own_name(after, path)].append(path)
    for old in deleted:
        text = _without_own_name(before, old)
        if not text:
            continue
        for new in files_by_text[text][: _MAX_RIVALS + 1]:
            if _can_pair(before, old, new):
                yield _Candidate(old, new)


def _without_own_name(snapshot: Snapshot, path: str) -> bytes:
    """Return a short note's text with a NUL wherever it spells the name of its file.

    The result is empty unless the note names itself, and has words on some other line.
    """
    if not path.endswith(".md"):
        return b""
    _, text = _read(snapshot, path, _MAX_SHORT_NOTE_BYTES)
    if not text:
        return b""
    own_name = re.compile(rb"(?i)(?<!\w)%s(?!\w)" % re.escape(os.fsencode(paths.stem(path))))
    if not own_name.search(text):
        return b""
    for line in text.split(b"\n"):
        if re.search(rb"\w", line) and not own_name.search(line):
            return own_name.sub(b"\0", text)
    return b""


def _add_best_pairs(candidates: Iterable[_Candidate], renames: Renames) -> None:
    """Add the best candidates to `renames`, using each file once, and list their close rivals."""
    ranked = sorted(candidates, key=_rank)
    chosen: dict[str, _Candidate] = {}
    taken = set()
    for candidate in ranked:
        if candidate.old not in chosen and candidate.new not in taken:
            chosen[candidate.old] = candidate
            taken.add(candidate.new)
            renames.moves[candidate.old] = candidate.new
    for candidate in ranked:
        winner = chosen.get(candidate.old)
        if winner and candidate.new not in taken and _is_about_as_good(candidate, winner):
            renames.rivals.setdefault(candidate.old, []).append(candidate.new)


def _rank(candidate: _Candidate) -> tuple[float, bool, str, str]:
    """Sort the most similar pair first, and among equals one that keeps its name."""
    return -candidate.similarity, candidate.changes_name, candidate.old, candidate.new


def _is_about_as_good(candidate: _Candidate, winner: _Candidate) -> bool:
    if candidate.changes_name and not winner.changes_name:
        return False
    return winner.similarity - candidate.similarity < _RIVAL_MARGIN


def _read(snapshot: Snapshot, path: str, limit: int) -> tuple[bytes | None, bytes | None]:
    """Return a file's bytes, and its text if it has one. Past `limit` bytes, both are None."""
    node = snapshot.node(path)
    try:
        if node is None or node_size(node, snapshot.objects) > limit:
            return None, None
        data = snapshot.read(path)
        return data, normalise(data)
    except (OSError, UnreadableError, MnemoError):
        # Without its content, a file is taken for deleted, which hides no finding.
        return None, None


def _lines_to_compare(snapshot: Snapshot, path: str) -> set[bytes]:
    """Return a file's distinct lines, less what a move changes. A binary file is one line."""
    data, text = _read(snapshot, path, _MAX_BYTES)
    if data is None:
        return set()
    if text:
        # Notes of one type share most of their front matter.
        text = re.sub(_FRONT_MATTER_BEFORE_TEXT, b"", text)
        # A move changes the folders in its file's own links and imports.
        text = re.sub(_FOLDERS_OF_AN_ADDRESS, rb"\1", text)
        lines = {line.strip() for line in text.split(b"\n")}
        lines.discard(b"")
        if lines:
            return lines
    # The NUL gives even an empty file a length to divide by.
    return {data + b"\0"}
