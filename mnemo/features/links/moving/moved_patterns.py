"""Making the patterns of `.gitignore` and `.gitattributes` follow what they name."""

import re

from mnemo.core.edit.moves import Moves
from mnemo.core.edit.textfile import text_of, with_splices_in_own_encoding
from mnemo.core.edit.transaction import Draft
from mnemo.core.model import paths
from mnemo.core.model.refs import Splice

_IGNORE = ".gitignore"
_ATTRIBUTES = ".gitattributes"
# By the file's name, a regex whose group is the pattern on a line.
_PATTERN_ON_LINE = {
    # `build/out` in `!build/out  `.
    _IGNORE: rb"(?m)^!?+(?!#)((?:\\.|[^\\\n])+?) *$",
    # `docs/*.png` in `docs/*.png binary`. It ends at a space, and the attributes follow.
    _ATTRIBUTES: rb'(?m)^(?![#"])(\S+)',
}
# How a pattern of `.gitattributes` spells a space.
_SPACE = "[[:space:]]"
_UNESCAPED_WILDCARD = r"(?<!\\)[*?\[]"
# A backslash or a wildcard, a `#` or `!` at the start, or a space at the end.
_NEEDS_ESCAPE = r"[\\*?\[]|\A[#!]| \Z"


def update_git_patterns(draft: Draft, moves: Moves) -> int:
    """Rewrite the moved paths in every `.gitignore` and `.gitattributes`. Return how many."""
    snapshot = draft.snapshot()
    pattern_files = [path for path in snapshot.walk() if paths.name(path) in _PATTERN_ON_LINE]
    count = 0
    for path in pattern_files:
        old_path = moves.path_before_move(path)
        if moves.path_after_move(paths.parent(old_path)) != paths.parent(path):
            # This file was moved without its folder, so its patterns are meant for the new one.
            continue
        if snapshot.is_file(path) and moves.before.snapshot.is_file(old_path):
            count += _update_patterns_in_file(draft, moves, path)
    return count


def _update_patterns_in_file(draft: Draft, moves: Moves, path: str) -> int:
    """Rewrite the moved paths in one `.gitignore` or `.gitattributes`. Return how many."""
    text = text_of(draft.snapshot().read(path), path)
    old_lines = set(moves.before.text(moves.path_before_move(path)).split(b"\n"))
    replacements = []
    # These put each new pattern on a line above the old one, which stays.
    insertions = []
    for line in re.finditer(rb"[^\n]+", text):
        pattern = re.match(_PATTERN_ON_LINE[paths.name(path)], line[0])
        # A line that came with the change is meant for the new paths already.
        if pattern is None or line[0] not in old_lines:
            continue
        if new_pattern := _moved_pattern(moves, path, pattern[1].decode()):
            start = line.start() + pattern.start(1)
            end = line.start() + pattern.end(1)
            negation = text[line.start() : start].decode()
            replacements.append(Splice(start, end, new_pattern))
            insertions.append(Splice(start, start, f"{new_pattern}\n{negation}"))
    if not replacements:
        return 0

    data = draft.read(path) or b""
    draft.write(path, with_splices_in_own_encoding(data, replacements, path))
    if paths.name(path) == _IGNORE and moves.is_planned_by_mnemo:
        # While mnemo moves the files, both the old and the new patterns are on disk. Otherwise a
        # crash could leave an ignored file unignored, for `git clean` to delete.
        with_both_patterns = with_splices_in_own_encoding(data, insertions, path)
        draft.writes[path] = draft.writes[path]._replace(interim=with_both_patterns)
    return len(replacements)


def _moved_pattern(moves: Moves, path: str, pattern: str) -> str | None:
    """Return what a pattern in the file at `path` must become after the moves, or None if it stays.

    When `docs` moves to `guide`, `docs/build/*` becomes `guide/build/*`.
    """
    # A pattern such as `*.log` matches in any folder, so no move affects it.
    if not _is_anchored(pattern):
        return None
    literal_path, remaining_segments = _split_at_wildcard(pattern)
    if not literal_path:
        return None
    folder = paths.parent(path)
    old = paths.child(paths.parent(moves.path_before_move(path)), literal_path)
    new = moves.path_after_move(old)
    if new == paths.child(folder, literal_path) or not paths.is_within(new, folder):
        # It still fits, or no pattern in this file can reach the new place.
        return None
    has_only_stars_left = not "".join(remaining_segments).strip("*")
    ignores_all = paths.name(path) == _IGNORE and has_only_stars_left
    if ignores_all and not moves.is_planned_by_mnemo and moves.before.snapshot.children(old):
        # The move was only inferred from the folder's few tracked files. A build may well go on
        # writing to the old folder, so it stays ignored.
        return None

    escaped = re.sub(_NEEDS_ESCAPE, r"\\\g<0>", paths.relative(new, folder))
    new_pattern = "/".join((escaped, *remaining_segments))
    if paths.name(path) == _ATTRIBUTES:
        new_pattern = new_pattern.replace(" ", _SPACE)
    if pattern.startswith("/") or not _is_anchored(new_pattern):
        return f"/{new_pattern}"
    return new_pattern


def _is_anchored(pattern: str) -> bool:
    """Return whether a git pattern matches in one place only, as `/a` and `a/b` do, unlike `a/`."""
    return "/" in pattern.rstrip("/")


def _split_at_wildcard(pattern: str) -> tuple[str, list[str]]:
    """Return the unescaped path before a pattern's first wildcard, and the segments after it.

    `/docs/api/*/out` gives `docs/api` and `["*", "out"]`.
    """
    segments = pattern.lstrip("/").replace(_SPACE, " ").split("/")
    fixed_segments = []
    for segment in segments:
        if not segment or re.search(_UNESCAPED_WILDCARD, segment):
            break
        fixed_segments.append(segment)
    literal_path = re.sub(r"\\(.)", r"\1", "/".join(fixed_segments))
    return literal_path, segments[len(fixed_segments) :]
