"""Which of a file's references an edit left alone."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple

from mnemo.model.refs import SECTION, Ref
from mnemo.model.text import line_end, line_start
from mnemo.model.wording import closest

_SENTENCE_END = rb"[.!?:]\s|\n\s*\n|\n\s*(?:[-*+|]|[0-9]+\.)\s"
_COMMENT_START = rb"\s(?:#|//|/\*|--)\s"
_CONTEXT_BYTES = 400
# Typos are sought among no more references than this, since each is compared with each.
_MAX_COMPARED = 200

Extent = Callable[[bytes, int, int], tuple[int, int]]


class Context(NamedTuple):
    kind: str
    before: tuple[bytes, ...]
    # With the words of the reference itself.
    after: tuple[bytes, ...]


def unedited(
    old_text: bytes, old: Sequence[Ref], new_text: bytes, new: Sequence[Ref]
) -> dict[Ref, Ref]:
    """Each of `new` whose line, comment or sentence reads the same, with its former self.

    Other references in it may have changed, and so may the spelling of one word.
    """
    pairs: dict[Ref, Ref] = {}

    def unpaired(extent: Extent) -> list[dict[Context, list[Ref]]]:
        taken = set(pairs.values())
        return [
            _by_context(old_text, (each for each in old if each not in taken), extent),
            _by_context(new_text, (each for each in new if each not in pairs), extent),
        ]

    for extent in (_line, _comment, _sentence):
        earlier, later = unpaired(extent)
        for context, group in later.items():
            pairs.update(_paired(group, earlier.get(context, [])))
    earlier, later = unpaired(_sentence)
    if max(len(earlier), len(later)) <= _MAX_COMPARED:
        for context, group in later.items():
            if alike := next((each for each in earlier if _is_respelled(each, context)), None):
                pairs.update(_paired(group, earlier.pop(alike)))
    return {now: was for now, was in pairs.items() if now.text == was.text}


def _paired(new: list[Ref], old: list[Ref]) -> Iterator[tuple[Ref, Ref]]:
    """Among like words, each goes by its place: renumbering gives one the id that another had."""
    if len(new) == len(old):
        yield from zip(new, old, strict=True)
        return
    now, was = (Counter(each.text for each in side) for side in (new, old))
    # A table of contents renumbers its own links when one more heading has the same words.
    if (now - was and was - now) or "#" in new[0].text:
        return
    waiting = defaultdict(list)
    for reference in reversed(old):
        waiting[reference.text].append(reference)
    yield from ((each, waiting[each.text].pop()) for each in new if waiting[each.text])


def _is_respelled(old: Context, new: Context) -> bool:
    if (old.kind, len(old.before), len(old.after)) != (new.kind, len(new.before), len(new.after)):
        return False
    words = zip(old.before + old.after, new.before + new.after, strict=True)
    changed = [
        [word.decode(errors="replace") for word in pair] for pair in words if pair[0] != pair[1]
    ]
    return len(changed) == 1 and all(a[0] == b[0] and closest(a, [b], 0.5) for a, b in changed)


def masked(text: bytes) -> bytes:
    """Without its § references and the destinations of its links."""
    return re.sub(rb"\xc2\xa7[\w./-]*|\]\([^)\s]*\)", b"", text)


def without(text: bytes, refs: Iterable[Ref]) -> bytes:
    blank = bytearray(text)
    for ref in refs:
        blank[ref.start : ref.end] = b"0" * (ref.end - ref.start)
    return bytes(blank)


def _line(text: bytes, start: int, end: int) -> tuple[int, int]:
    first = max(line_start(text, start), start - _CONTEXT_BYTES)
    return first, min(line_end(text, end), end + _CONTEXT_BYTES)


def _comment(text: bytes, start: int, end: int) -> tuple[int, int]:
    first, last = _line(text, start, end)
    opener = re.compile(_COMMENT_START).search(text, first, start)
    return opener.end() if opener else first, last


def _sentence(text: bytes, start: int, end: int) -> tuple[int, int]:
    boundary, floor = re.compile(_SENTENCE_END), max(0, start - _CONTEXT_BYTES)
    first = max((match.end() for match in boundary.finditer(text, floor, start)), default=floor)
    following = boundary.search(text, end, end + _CONTEXT_BYTES)
    return first, following.start() if following else end + _CONTEXT_BYTES


def _by_context(text: bytes, found: Iterable[Ref], extent: Extent) -> dict[Context, list[Ref]]:
    def words(start: int, end: int) -> tuple[bytes, ...]:
        return tuple(re.findall(rb"[A-Za-z\x80-\xff]+", masked(text[start:end])))

    groups = defaultdict(list)
    for each in found:
        first, last = extent(text, each.start, each.end)
        own = () if each.kind == SECTION else words(each.start, each.end)
        groups[Context(each.kind, words(first, each.start), own + words(each.end, last))].append(
            each
        )
    return groups
