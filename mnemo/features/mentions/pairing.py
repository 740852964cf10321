"""Which of a file's mentions were there before the change, and which it wrote."""

import re
from typing import NamedTuple

from mnemo.core.index.change import Change
from mnemo.core.index.unedited import unedited, with_refs_blanked
from mnemo.core.model.refs import LINES, PATH, Ref
from mnemo.core.model.roles import Role
from mnemo.core.model.similarity import REWORDED_SENTENCE, likeness
from mnemo.core.model.text import line_end, line_start
from mnemo.features.mentions.edits import edit_of
from mnemo.features.mentions.names import mentions_in
from mnemo.prose.tense import sentence_around

_WORD_OF_CHANGE = (
    rb"\b(?:replac|remov|delet|drop|renam|mov|deprecat|retir|supersed|obsolet|legacy|old\b|gone\b"
    rb"|instead|not?\b|never|now\b|became|becomes)|n't|->|\xe2\x86\x92"
)
_ENGLISH = rb"\b(?:the|to|and|is|of|for|with|run|use|see)\b"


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
    unpaired = {ref.text: ref for ref in old_refs if ref not in paired}
    loose = {}
    for ref in new_refs:
        if ref in untouched:
            continue
        if ref.text in unpaired and not _tells_of_a_change(
            old_text, unpaired[ref.text], new_text, ref
        ):
            loose[ref] = unpaired[ref.text]
        elif _line_of(new_text, ref).strip() in change.once(_lines_that_left, ""):
            loose[ref] = ref
    return Kept(untouched, untouched | loose)


def _tells_of_a_change(old_text: bytes, old: Ref, new_text: bytes, new: Ref) -> bool:
    """Tell whether a rewritten sentence gains a word such as "replaces", or is not in English."""
    was = sentence_around(old_text, old.start, old.end).lower()
    now = sentence_around(new_text, new.start, new.end).lower()
    if set(re.findall(_WORD_OF_CHANGE, now)) - set(re.findall(_WORD_OF_CHANGE, was)):
        return True
    # Such words are known in English only, so another language must be nearly the same.
    return not re.search(_ENGLISH, now) and likeness(was, now) < REWORDED_SENTENCE


def _line_of(text: bytes, ref: Ref) -> bytes:
    return text[line_start(text, ref.start) : line_end(text, ref.end)]


def _lines_that_left(change: Change, _top: str) -> set[bytes]:
    """Give the lines that the change took out of the files that are read for mentions."""
    lines: set[bytes] = set()
    for path in change.paths:
        if Role.MENTIONS in change.before.roles(path):
            lines.update(map(bytes.strip, edit_of(change, path).removed.split(b"\n")))
    return lines
