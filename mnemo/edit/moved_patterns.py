"""Making the patterns of `.gitignore` and `.gitattributes` follow what they name."""

import re
from itertools import takewhile

from mnemo.edit.moves import Moves
from mnemo.edit.textfile import spliced, text_of
from mnemo.edit.transaction import Draft
from mnemo.model import paths
from mnemo.model.refs import Splice

_IGNORE, _ATTRIBUTES = ".gitignore", ".gitattributes"
# Each line's pattern. An attribute's ends at a space, and the attributes follow.
_PATTERNS = {
    _IGNORE: rb"(?m)^!?+(?!#)((?:\\.|[^\\\n])+?) *$",
    _ATTRIBUTES: rb'(?m)^(?![#"])(\S+)',
}
_SPACE = "[[:space:]]"


def follow_in_patterns(draft: Draft, moves: Moves) -> int:
    """Gives the number of patterns rewritten."""
    snapshot, count = draft.snapshot(), 0
    for path in [each for each in snapshot.walk() if paths.name(each) in _PATTERNS]:
        old_path = moves.origin(path)
        # One that was moved by itself is meant for its new folder.
        is_at_home = moves.carry(paths.parent(old_path)) == paths.parent(path)
        if is_at_home and snapshot.is_file(path) and moves.before.snapshot.is_file(old_path):
            count += _follow_in_file(draft, moves, path)
    return count


def _follow_in_file(draft: Draft, moves: Moves, path: str) -> int:
    text = text_of(draft.snapshot().read(path), path)
    old_lines = set(moves.before.text(moves.origin(path)).split(b"\n"))
    splices, additions = [], []
    for line in re.finditer(rb"[^\n]+", text):
        pattern = re.match(_PATTERNS[paths.name(path)], line[0])
        if pattern is None or line[0] not in old_lines:
            continue
        if new := _moved_pattern(moves, path, pattern[1].decode()):
            start, end = (line.start() + at for at in pattern.span(1))
            splices.append(Splice(start, end, new))
            additions.append(Splice(start, start, f"{new}\n{text[line.start() : start].decode()}"))
    if splices:
        data = draft.read(path) or b""
        draft.write(path, spliced(data, splices, path))
        if paths.name(path) == _IGNORE and moves.is_own:
            # An ignored file stays so at every moment, or `git clean` could take it after a crash.
            both = spliced(data, additions, path)
            draft.writes[path] = draft.writes[path]._replace(interim=both)
    return len(splices)


def _moved_pattern(moves: Moves, path: str, pattern: str) -> str | None:
    """Only a pattern with a slash before its end is tied to a place."""
    if "/" not in pattern.rstrip("/"):
        return None
    steps = pattern.lstrip("/").replace(_SPACE, " ").split("/")
    fixed = list(takewhile(lambda step: step and not re.search(r"(?<!\\)[*?\[]", step), steps))
    named = re.sub(r"\\(.)", r"\1", "/".join(fixed))
    folder, old = paths.parent(path), paths.child(paths.parent(moves.origin(path)), named)
    new = moves.carry(old)
    if not fixed or new == paths.child(folder, named) or not paths.is_within(new, folder):
        return None
    ignores_all = paths.name(path) == _IGNORE and not "".join(steps[len(fixed) :]).strip("*")
    if ignores_all and not moves.is_own and moves.before.snapshot.children(old):
        # Its few tracked files left, but the build may well go on filling the folder.
        return None
    escaped = re.sub(r"[\\*?\[]|\A[#!]| \Z", r"\\\g<0>", paths.relative(new, folder))
    body = "/".join((escaped, *steps[len(fixed) :]))
    if paths.name(path) == _ATTRIBUTES:
        body = body.replace(" ", _SPACE)
    return f"/{body}" if pattern.startswith("/") or "/" not in body.rstrip("/") else body
