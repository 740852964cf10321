"""Finding what is left in writing of a reference that is no longer read."""

import re
from bisect import bisect_left
from collections.abc import Iterator

from mnemo.core.index.change import Change
from mnemo.core.index.workspace import Workspace
from mnemo.core.model import paths
from mnemo.core.model.findings import Place
from mnemo.core.model.refs import Reach, Ref
from mnemo.core.model.text import Lines, line_end, line_start
from mnemo.core.refs.kind import resolve
from mnemo.prose.tense import speaks_of_the_past

# What is put into a line to make code of a reference, or taken out: the `:ref:` of a role.
_CODE_MARKS = rb":\w+:(?=`)|[`\\]"
# The project and the branch in `https://github.com/mill/loom/blob/main/`.
_ADDRESS_OF_A_FILE = r"://[^/]+/([^/]+/[^/]+)/(?:-/)?(?:blob|tree|raw)/([^/]+)/"
# A shorter line may stand in another file by chance.
_MIN_WORDS_TO_FOLLOW = 4


def remains_of(change: Change, old_path: str, ref: Ref, unchecked_docs: list[str]) -> Place | None:
    """Give the place at which a reference that a file had before a change still stands, unread.

    Its line may have become code, spell it in another way, or have gone to an unchecked doc.
    """
    after, path = change.after, change.new_path(old_path)
    old_text = change.before.text(old_path)
    head = old_text[line_start(old_text, ref.start) : ref.start]
    tail = old_text[ref.end : line_end(old_text, ref.end)]
    line = head + old_text[ref.start : ref.end] + tail
    if place := _find_line(after, path, line):
        return None if _new_references(change, place) else place
    if place := _find_respelt(change, path, ref, head, tail):
        # Some other rule judges what it has become, unless that leads where mnemo does not look.
        reaches = {resolve(after, path, new).reach for new in _new_references(change, place)}
        return place if reaches <= {Reach.FOREIGN} else None
    if len(line.split()) < _MIN_WORDS_TO_FOLLOW:
        return None
    for other in unchecked_docs:
        place = _find_line(after, other, line)
        if place and not _find_line(change.before, change.old_path(other), line):
            return place
    return None


def _find_line(workspace: Workspace, path: str, line: bytes) -> Place | None:
    """Find a line in a file, whatever indentation and backticks it has there."""
    text = workspace.text(path)
    plain_text = workspace.once_per_file(_plain_text, path)
    offset = plain_text.find(_plain(line).strip())
    if offset < 0:
        return None
    line_number = plain_text.count(b"\n", 0, offset) + 1
    start = workspace.once_per_file(_lines, path).start_of(line_number)
    return Place(path, start, line_end(text, start))


def _plain(text: bytes) -> bytes:
    return re.sub(_CODE_MARKS, b"", text)


def _plain_text(workspace: Workspace, path: str) -> bytes:
    return _plain(workspace.text(path))


def _lines(workspace: Workspace, path: str) -> Lines:
    return Lines(workspace.text(path))


def _find_respelt(change: Change, path: str, ref: Ref, head: bytes, tail: bytes) -> Place | None:
    """Find the line in which `§3` has become `section 3`, or `a.md` has become `../../../a.md`.

    `head` and `tail` are the rest of the reference's line, which must be as they were.
    """
    if not re.search(rb"\w", head + tail):
        return None
    workspace, text = change.after, change.after.text(path)
    name = ref.text if workspace.kind_of(ref).is_id else paths.name(ref.text)
    old_words = change.before.text(change.old_path(path))[ref.start : ref.end].split()
    for start, end in _between(text, head, name.encode(), tail):
        spelling = text[start:end].decode(errors="ignore")
        if len(spelling.split()) > len(old_words) + 1:
            continue
        if _is_of_another_project(workspace, spelling) or speaks_of_the_past(text, start, start):
            continue
        if re.search(rf"(?<![\w.])0*{re.escape(name)}(?!\w|\.\w)", spelling):
            return Place(path, start, end)
    return None


def _between(text: bytes, head: bytes, name: bytes, tail: bytes) -> Iterator[tuple[int, int]]:
    """Yield the span between `head` and `tail` in each line that has them around `name`."""
    found = text.find(name)
    while found >= 0:
        start, end = line_start(text, found), line_end(text, found)
        if text.startswith(head, start) and text.endswith(tail, start + len(head), end):
            yield start + len(head), end - len(tail)
        found = text.find(name, end + 1)


def _is_of_another_project(workspace: Workspace, spelling: str) -> bool:
    """Tell whether a text has a URL that is not that of a file on this project's default branch."""
    if "://" not in spelling:
        return False
    from mnemo.features.mentions.origin import is_own_branch

    address = re.search(_ADDRESS_OF_A_FILE, spelling)
    return address is None or not is_own_branch(workspace, *address.groups())


def _new_references(change: Change, place: Place) -> list[Ref]:
    """List the references that the words at a place have gained, as `[a]` does with a new label."""
    gained = change.once(_gained_references, place.path)
    first = bisect_left(gained, line_start(change.after.text(place.path), place.start), key=_start)
    last = bisect_left(gained, place.end, key=_start)
    return [ref for ref in gained[first:last] if place.start < ref.end]


def _gained_references(change: Change, path: str) -> list[Ref]:
    old_keys = {(ref.kind, ref.text) for ref in change.before.refs(change.old_path(path))}
    gained = [ref for ref in change.after.refs(path) if (ref.kind, ref.text) not in old_keys]
    return sorted(gained, key=_start)


def _start(ref: Ref) -> int:
    return ref.start
