"""Finding what is left in writing of a reference that is no longer read."""

import re

from mnemo.core.index.change import Change
from mnemo.core.index.workspace import Workspace
from mnemo.core.model import paths
from mnemo.core.model.findings import Place
from mnemo.core.model.foreign import is_foreign
from mnemo.core.model.refs import Reach, Ref
from mnemo.core.model.text import line_end, line_start
from mnemo.core.refs.kind import resolve
from mnemo.formats import doc_format
from mnemo.prose.tense import speaks_of_the_past

# What may be put into a line to make code of a reference.
_CODE_MARKS = b"`\\"
# The project and the branch in `https://github.com/mill/loom/blob/main/`.
_ADDRESS_OF_A_FILE = r"://[^/]+/([^/]+/[^/]+)/(?:-/)?(?:blob|tree|raw)/([^/]+)/"
# A shorter line may stand in another file by chance.
_MIN_WORDS_TO_FOLLOW = 5


def remains_of(change: Change, path: str, ref: Ref) -> Place | None:
    """Give the place at which a reference that `path` had before a change still stands, unread.

    Its line may have become code, spell it in another way, or have gone to an unchecked doc.
    """
    after = change.after
    old_text = change.before.text(change.old_path(path))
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
    for other in change.once(_unchecked_docs, ""):
        is_new_there = line.strip() not in change.before.text(change.old_path(other))
        if is_new_there and (place := _find_line(after, other, line)):
            return place
    return None


def _unchecked_docs(change: Change, _: str) -> list[str]:
    docs = []
    for path in change.paths:
        if doc_format(path) and not change.after.roles(path) and not is_foreign(path):
            docs.append(path)
    return docs


def _find_line(workspace: Workspace, path: str, line: bytes) -> Place | None:
    """Find a line in a file, whatever indentation and backticks it has there."""
    text = workspace.text(path)
    plain_text = text.translate(None, _CODE_MARKS)
    offset = plain_text.find(line.translate(None, _CODE_MARKS).strip())
    if offset < 0:
        return None
    lines_above = text.split(b"\n")[: plain_text.count(b"\n", 0, offset)]
    start = sum(len(above) + 1 for above in lines_above)
    return Place(path, start, line_end(text, start))


def _find_respelt(change: Change, path: str, ref: Ref, head: bytes, tail: bytes) -> Place | None:
    """Find the line in which `§3` has become `section 3`, or `a.md` has become `../../../a.md`.

    `head` and `tail` are the rest of the reference's line, which must be as they were.
    """
    if not re.search(rb"\w", head + tail):
        return None
    workspace, text = change.after, change.after.text(path)
    name = re.escape(ref.text if workspace.kind_of(ref).is_id else paths.name(ref.text))
    old_words = change.before.text(change.old_path(path))[ref.start : ref.end].split()
    for match in re.finditer(b"(?m)^%s(.+)%s$" % (re.escape(head), re.escape(tail)), text):
        spelling = match[1].decode(errors="ignore")
        if len(spelling.split()) > len(old_words) + 1 or _is_of_another_project(
            workspace, spelling
        ):
            continue
        names_it = re.search(rf"(?<![\w.])0*{name}(?!\w|\.\w)", spelling)
        if names_it and not speaks_of_the_past(text, match.start(1), match.start(1)):
            return Place(path, *match.span(1))
    return None


def _is_of_another_project(workspace: Workspace, spelling: str) -> bool:
    """Tell whether a text has a URL that is not that of a file on this project's default branch."""
    if "://" not in spelling:
        return False
    from mnemo.features.mentions.origin import is_own_branch

    address = re.search(_ADDRESS_OF_A_FILE, spelling)
    return address is None or not is_own_branch(workspace, *address.groups())


def _new_references(change: Change, place: Place) -> list[Ref]:
    """List the references that the words at a place have gained, as `[a]` does with a new label."""
    old_keys = {(ref.kind, ref.text) for ref in change.before.refs(change.old_path(place.path))}
    gained = []
    for ref in change.after.refs(place.path):
        is_in_place = ref.start < place.end and place.start < ref.end
        if is_in_place and (ref.kind, ref.text) not in old_keys:
            gained.append(ref)
    return gained
