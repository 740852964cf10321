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
    """Work out which deleted files among `changed` were renamed to which added ones.

    Three passes pair what is still unpaired, the surest first: identical files, similar files,
    and short notes that differ only in their own name.
    """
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
    """Yield possible renames between deleted and added files that have the same content.

    Files that also keep their name pair off first, then the rest, in order of path. Surplus
    added copies are yielded too, so that the caller can see that the rename is ambiguous.
    """
    for by_name in (True, False):
        old_groups = _group_equal_files(before, deleted, by_name=by_name)
        new_groups = _group_equal_files(after, added, by_name=by_name)
        # Refilled with the files that stay unpaired, for the second pass.
        deleted = []
        added = []
        for key in old_groups | new_groups:
            old_paths = old_groups.get(key, [])
            new_paths = new_groups.get(key, [])
            surplus_copies = new_paths[len(old_paths) :]
            deleted += old_paths[len(new_paths) :]
            added += surplus_copies
            for old, new in zip(old_paths, new_paths, strict=False):
                if _can_pair(before, old, new):
                    for path in (new, *surplus_copies[:_MAX_RIVALS]):
                        yield _Candidate(old, path)


def _group_equal_files(
    snapshot: Snapshot, files: list[str], by_name: bool
) -> dict[tuple[Node | None, str], list[str]]:
    """Group identical files, to match renames. With `by_name`, they must also share a file name."""
    groups: dict[tuple[Node | None, str], list[str]] = {}
    for path in sorted(files):
        name = paths.name(path) if by_name else ""
        groups.setdefault((snapshot.node(path), name), []).append(path)
    return groups


def _can_pair(before: Snapshot, old: str, new: str) -> bool:
    """Tell whether a deleted `old` may count as renamed to `new`, whose content is alike.

    A backup such as `a.md.bak` is no rename. All empty files are alike, so one must keep its name.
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
    """Yield possible renames: a deleted and an added file that share enough of their lines."""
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
    """Score from 0 to 1 how likely one file was renamed to another, by the lines they share.

    That is the shared lines' bytes over the larger file's or, with `keeps_name`, the smaller's.
    """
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
    """Yield possible renames of short notes in which only the note's own name changed.

    `Old.md` with `# Old` may become `New.md` with `# New`. Such a note may hold little else, so
    comparing lines misses it.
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
    """Return a short Markdown note with its own name masked, to recognise it after a rename.

    In `Kiln.md`, each `kiln` becomes a NUL. Return b"" for a file that cannot be recognised so:
    one that never names itself, or has no line of words without its name.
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
    """Record the best candidates in `renames.moves`, using each old and new file only once.

    An unused new file that fits an old one almost as well goes into `renames.rivals`, which marks
    that rename as uncertain.
    """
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


def _rank(candidate: _Candidate) -> tuple[float, bool, bool, str, str]:
    """Sort the most similar pair first, and among equals one that keeps its name or its folder."""
    old, new, similarity = candidate
    return -similarity, candidate.changes_name, paths.parent(old) != paths.parent(new), old, new


def _is_about_as_good(candidate: _Candidate, winner: _Candidate) -> bool:
    """Tell whether a losing rename candidate is close enough to make the chosen one uncertain.

    One that changes the file's name never is, if the winner keeps the name.
    """
    if candidate.changes_name and not winner.changes_name:
        return False
    return winner.similarity - candidate.similarity < _RIVAL_MARGIN


def _read(snapshot: Snapshot, path: str, limit: int) -> tuple[bytes | None, bytes | None]:
    """Return a file's bytes and its normalised text, which is None for a binary file.

    Both are None if the file is missing, unreadable or larger than `limit` bytes.
    """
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
    """Return the set of a file's lines by which rename detection compares it with others.

    A binary or blank file counts as one line, and an unreadable one has none.
    """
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
