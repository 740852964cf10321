"""Which of a file's references an edit left alone."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple

from mnemo.core.model.refs import SECTION, Ref
from mnemo.core.model.similarity import RESPELT_WORD, closest
from mnemo.core.model.text import line_end, line_start

# Closing punctuation, a blank line, or the start of a list's item or a table's row.
_SENTENCE_END = rb"[.!?:]\s|\n\s*\n|\n\s*(?:[-*+|]|[0-9]+\.)\s"
_COMMENT_START = rb"\s(?:#|//|/\*|--)\s"
# `§2.1`, or the `](setup.md)` of a link.
_TARGET = rb"\xc2\xa7[\w./-]*|\]\([^)\s]*\)"
_WORD = rb"[A-Za-z\x80-\xff]+"
_CONTEXT_BYTES = 400
# Typos are sought among no more references than this, since each is compared with each.
_MAX_COMPARED = 200

# From a text and a reference's span in it, to the span of the words around the reference.
Extent = Callable[[bytes, int, int], tuple[int, int]]
Wording = tuple[bytes, ...]


class Context(NamedTuple):
    """A kind of reference and the words around it, by which it is known again after an edit."""

    kind: str
    before: tuple[bytes, ...]
    # With the words of the reference itself.
    after: tuple[bytes, ...]


def unedited(
    old_text: bytes, old: Sequence[Ref], new_text: bytes, new: Sequence[Ref]
) -> dict[Ref, Ref]:
    """Map each reference in `new` that an edit of a file left alone to the same one in `old`.

    It was left alone if its text is the same, and so are the words of its line, comment or
    sentence. Other references there may have changed, and so may the spelling of one word.
    """
    pairs: dict[Ref, Ref] = {}
    # New references of which there is no telling which old one each was.
    doubtful: set[Ref] = set()

    def unpaired(extent: Extent) -> tuple[dict[Context, list[Ref]], dict[Context, list[Ref]]]:
        """Group the old and the new references that have no pair yet by their nearby words."""
        taken = set(pairs.values())
        old_left = [ref for ref in old if ref not in taken]
        new_left = [ref for ref in new if ref not in pairs and ref not in doubtful]
        return _by_context(old_text, old_left, extent), _by_context(new_text, new_left, extent)

    for extent in (_line, _comment, _sentence):
        earlier, later = unpaired(extent)
        for context, group in later.items():
            old_group = earlier.get(context, [])
            if old_group and len(old_group) != len(group) and not _may_be_contents(group):
                by_neighbours = _paired_by_neighbours(old_text, old_group, new_text, group)
                if by_neighbours is None:
                    doubtful.update(group)
                    continue
                pairs.update(by_neighbours)
                group = [ref for ref in group if ref not in pairs]
                taken = set(by_neighbours.values())
                old_group = [ref for ref in old_group if ref not in taken]
            pairs.update(_paired(group, old_group))
    earlier, later = unpaired(_sentence)
    pairs.update(_paired_despite_typos(earlier, later))
    return {now: was for now, was in pairs.items() if now.text == was.text}


def _paired_by_neighbours(
    old_text: bytes, old: list[Ref], new_text: bytes, new: list[Ref]
) -> dict[Ref, Ref] | None:
    """Pair references in lines that are worded alike, by the lines above and below each.

    Their own text is no guide, since a repair may have given one the id that another had. Gives
    None if the two sides disagree, as when a like line is put right below an old one.
    """
    matches = set()
    for extent in (_with_line_above, _with_line_below):
        earlier = _by_context(old_text, old, extent)
        for context, group in _by_context(new_text, new, extent).items():
            if len(group) == 1 == len(earlier.get(context, ())):
                matches.add((group[0], earlier[context][0]))
    pairs = dict(matches)
    return pairs if len(set(pairs.values())) == len(matches) else None


def _may_be_contents(refs: list[Ref]) -> bool:
    """Tell whether like references may be a table of contents.

    That renumbers its own links when one more heading has the same words.
    """
    return "#" in refs[0].text


def _paired(new: list[Ref], old: list[Ref]) -> Iterator[tuple[Ref, Ref]]:
    """Yield `(new, old)` pairs from references that all have the same words around them.

    If their number is unchanged, they pair by position, since renumbering gives one the id that
    another had. Otherwise they pair by text, and only if some were just added or just removed.
    """
    if not new or not old:
        return
    if len(new) == len(old):
        yield from zip(new, old, strict=True)
        return
    new_texts = Counter(ref.text for ref in new)
    old_texts = Counter(ref.text for ref in old)
    added, removed = new_texts - old_texts, old_texts - new_texts
    if added and removed:
        return
    if _may_be_contents(new):
        return
    waiting = defaultdict(list)
    for ref in reversed(old):
        waiting[ref.text].append(ref)
    for ref in new:
        if waiting[ref.text]:
            yield ref, waiting[ref.text].pop()


def _paired_despite_typos(
    earlier: dict[Context, list[Ref]], later: dict[Context, list[Ref]]
) -> Iterator[tuple[Ref, Ref]]:
    """Yield pairs of a new and an old reference whose contexts differ in one word's spelling."""
    if max(len(earlier), len(later)) > _MAX_COMPARED:
        return
    unclaimed = list(earlier)
    for new_context, group in later.items():
        for old_context in unclaimed:
            if _is_respelled(old_context, new_context):
                unclaimed.remove(old_context)
                yield from _paired(group, earlier[old_context])
                break


def _is_respelled(old: Context, new: Context) -> bool:
    """Return whether the words around two references differ only as by a corrected typo.

    Just one word may differ, and it must keep its first letter and much of the rest.
    """
    if (old.kind, len(old.before), len(old.after)) != (new.kind, len(new.before), len(new.after)):
        return False
    words = zip(old.before + old.after, new.before + new.after, strict=True)
    changed = [(was, now) for was, now in words if was != now]
    if len(changed) != 1:
        return False
    was, now = (word.decode(errors="replace") for word in changed[0])
    return was[0] == now[0] and bool(closest(was, [now], RESPELT_WORD))


def without_targets(text: bytes) -> bytes:
    """Return `text` without its § references and the destinations of its links.

    Texts can then be compared by their prose, which a repair of references leaves as it is.
    """
    return re.sub(_TARGET, b"", text)


def wordings(text: bytes, start: int, end: int) -> set[Wording]:
    """Return the words of the line, and of the sentence, around a span, by which a copy is known.

    One of the two survives being wrapped anew, and both survive a repair of references.
    """
    spans = (_line(text, start, end), _sentence(text, start, end))
    return {tuple(re.findall(_WORD, without_targets(text[first:last]))) for first, last in spans}


def with_refs_blanked(text: bytes, refs: Iterable[Ref]) -> bytes:
    """Return `text` with each of `refs` overwritten by zeros, so that all offsets still hold."""
    blank = bytearray(text)
    for ref in refs:
        blank[ref.start : ref.end] = b"0" * (ref.end - ref.start)
    return bytes(blank)


def _line(text: bytes, start: int, end: int) -> tuple[int, int]:
    """Return the span of the line around a reference, cut short if the line is very long."""
    first = max(line_start(text, start), start - _CONTEXT_BYTES)
    return first, min(line_end(text, end), end + _CONTEXT_BYTES)


def _with_line_above(text: bytes, start: int, end: int) -> tuple[int, int]:
    """Return the span of a reference's line, and of the last one before it that has a word."""
    first, last = _line(text, start, end)
    if words := list(re.compile(_WORD).finditer(text, max(0, first - _CONTEXT_BYTES), first)):
        first, _ = _line(text, *words[-1].span())
    return first, last


def _with_line_below(text: bytes, start: int, end: int) -> tuple[int, int]:
    """Return the span of a reference's line, and of the next one that has a word."""
    first, last = _line(text, start, end)
    if word := re.compile(_WORD).search(text, last, last + _CONTEXT_BYTES):
        _, last = _line(text, word.start(), word.end())
    return first, last


def _comment(text: bytes, start: int, end: int) -> tuple[int, int]:
    """Return the span of a reference's line, less any code before the comment that holds it."""
    first, last = _line(text, start, end)
    if opener := re.compile(_COMMENT_START).search(text, first, start):
        first = opener.end()
    return first, last


def _sentence(text: bytes, start: int, end: int) -> tuple[int, int]:
    """Return the span of the sentence around a reference, cut short if it is very long."""
    boundary = re.compile(_SENTENCE_END)
    first, last = max(0, start - _CONTEXT_BYTES), end + _CONTEXT_BYTES
    for preceding in boundary.finditer(text, first, start):
        first = preceding.end()
    if following := boundary.search(text, end, last):
        last = following.start()
    return first, last


def _by_context(text: bytes, refs: Iterable[Ref], extent: Extent) -> dict[Context, list[Ref]]:
    """Group references by their kind and the words around them, to match them across an edit.

    `extent` gives the span to take the words from: a reference's line, comment or sentence.
    """

    def words(start: int, end: int) -> tuple[bytes, ...]:
        return tuple(re.findall(_WORD, without_targets(text[start:end])))

    groups = defaultdict(list)
    for ref in refs:
        first, last = extent(text, ref.start, ref.end)
        before, after = words(first, ref.start), words(ref.end, last)
        # A reference's own words count, such as a link's label, but a `§` may be renumbered.
        if ref.kind != SECTION:
            after = words(ref.start, ref.end) + after
        groups[Context(ref.kind, before, after)].append(ref)
    return groups
