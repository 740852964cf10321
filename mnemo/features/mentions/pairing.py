"""Which of a file's mentions were there before the change, and which it wrote."""

from collections import defaultdict
from typing import NamedTuple

from mnemo.core.index.change import Change
from mnemo.core.index.unedited import unedited, with_refs_blanked
from mnemo.core.model.refs import LINES, PATH, Ref
from mnemo.core.model.roles import Role
from mnemo.core.model.similarity import REWORDED_LINE, closest
from mnemo.core.model.text import line_end, line_start
from mnemo.features.mentions.edits import edit_of
from mnemo.features.mentions.names import mentions_in

# A line is compared with no more old ones than this, and by no more of its bytes.
_MAX_COMPARED = 50
_REACH = 300


class Kept(NamedTuple):
    """Each maps a mention after the change to the same one before it."""

    # Those whose line or sentence has the same words.
    untouched: dict[Ref, Ref]
    # With them, those whose line was reworded, or came from another file.
    all: dict[Ref, Ref]


def kept_mentions(change: Change, path: str, kind: str) -> Kept:
    return change.once(_kept_mentions, f"{kind}\0{path}")


def _kept_mentions(change: Change, kind_and_path: str) -> Kept:
    kind, path = kind_and_path.split("\0")
    old_path = change.old_path(path)
    old_text, new_text = change.before.text(old_path), change.after.text(path)
    all_old, all_new = mentions_in(change.before, old_path), mentions_in(change.after, path)
    # Line numbers follow a path, and pair by their position only along with it.
    kinds = (PATH, LINES) if kind in (PATH, LINES) else (kind,)
    old_refs = [ref for ref in all_old if ref.kind in kinds]
    new_refs = [ref for ref in all_new if ref.kind in kinds]
    untouched: dict[Ref, Ref] = {}
    if kind not in (PATH, LINES):
        # A long doc has thousands of names, and only those on edited lines need to be compared.
        removed, added = (set(lines.split(b"\n")) for lines in edit_of(change, path))
        untouched = {ref: ref for ref in new_refs if _line_of(new_text, ref) not in added}
        old_refs = [ref for ref in old_refs if _line_of(old_text, ref) in removed]
        new_refs = [ref for ref in new_refs if ref not in untouched]
    if old_refs and new_refs:
        # An author who corrects one name on a line has not checked the others. So the lines are
        # also compared with their mentions blanked out.
        old_blanked = with_refs_blanked(old_text, (ref for ref in all_old if ref.text))
        new_blanked = with_refs_blanked(new_text, (ref for ref in all_new if ref.text))
        untouched |= unedited(old_blanked, old_refs, new_blanked, new_refs)
        untouched |= unedited(old_text, old_refs, new_text, new_refs)

    paired = {untouched[ref] for ref in new_refs if ref in untouched}
    old_lines: defaultdict[str, dict[str, Ref]] = defaultdict(dict)
    for ref in old_refs:
        if ref not in paired:
            old_lines[ref.text][_words_around(old_text, ref)] = ref
    loose = {}
    for ref in new_refs:
        if ref in untouched:
            continue
        candidates = dict(list(old_lines[ref.text].items())[:_MAX_COMPARED])
        if candidates and (
            line := closest(_words_around(new_text, ref), candidates, REWORDED_LINE)
        ):
            loose[ref] = candidates[line]
        elif _line_of(new_text, ref).strip() in change.once(_lines_that_left, ""):
            loose[ref] = ref
    return Kept(untouched, untouched | loose)


def _line_of(text: bytes, ref: Ref) -> bytes:
    return text[line_start(text, ref.start) : line_end(text, ref.end)]


def _words_around(text: bytes, ref: Ref) -> str:
    """Give a mention's line without the mention, which would make any two short lines alike."""
    before = text[max(line_start(text, ref.start), ref.start - _REACH) : ref.start]
    after = text[ref.end : min(line_end(text, ref.end), ref.end + _REACH)]
    return (before + b"_" + after).decode(errors="replace")


def _lines_that_left(change: Change, _top: str) -> set[bytes]:
    """Give the lines that the change took out of the files that are read for mentions."""
    lines: set[bytes] = set()
    for path in change.paths:
        if Role.MENTIONS in change.before.roles(path):
            lines.update(map(bytes.strip, edit_of(change, path).removed.split(b"\n")))
    return lines
