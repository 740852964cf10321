"""Editing a text file without touching its encoding, its line ends or any other byte."""

import re
from collections.abc import Iterable

from mnemo.model.errors import MnemoError, UnreadableError
from mnemo.model.refs import Splice
from mnemo.model.text import Lines, decode, encode_like, normalise


def text_of(data: bytes | None, path: str, *, strict: bool = False) -> bytes:
    """The normalised text of a file that is about to be edited."""
    try:
        text = normalise(data or b"", strict=strict)
    except UnreadableError as error:
        raise MnemoError(f"cannot edit {path}: {error}") from None
    if text is None:
        raise MnemoError(f"cannot edit {path}: it is not a text file")
    return text


def spliced(data: bytes, splices: Iterable[Splice], path: str) -> bytes:
    lines, original = Lines(text_of(data, path)), decode(data)
    breaks = list(re.finditer(r"\r\n|\r|\n", original))
    starts = [0, *(match.end() for match in breaks)]
    newline = breaks[0][0] if breaks else "\n"

    def index(offset: int) -> int:
        line, column = lines.position(offset)
        return starts[line - 1] + column - 1

    pieces, position = [], 0
    for splice in sorted({each._replace(is_shown=False) for each in splices}):
        if index(splice.start) < position:
            line, _ = lines.position(splice.start)
            raise MnemoError(f"{path}:{line}: two edits overlap", "nothing was changed")
        pieces += [original[position : index(splice.start)], splice.text.replace("\n", newline)]
        position = index(splice.end)
    return encode_like("".join(pieces) + original[position:], data)


def applied(text: bytes, splices: Iterable[Splice]) -> bytes:
    """`spliced`, for text that is normalised already."""
    pieces, position = [], 0
    for splice in sorted(set(splices)):
        pieces += [text[position : splice.start], splice.text.encode()]
        position = splice.end
    return b"".join(pieces) + text[position:]


def rewritten(data: bytes | None, text: str, path: str) -> bytes:
    """`text` as the file's new content, with what it shares at both ends left as it is."""
    # Strictly, since `text` cannot hold a byte that is not UTF-8, which would be lost.
    normalised = text_of(data, path, strict=True)
    if not data or data == normalised:
        return text.encode()
    old, new = normalised.decode(), text
    head, tail = shared_ends(old, new)
    start, end = len(old[:head].encode()), len(old[: len(old) - tail].encode())
    return spliced(data or b"", [Splice(start, end, new[head : len(new) - tail])], path)


def shared_ends(old: str, new: str) -> tuple[int, int]:
    """How many characters the two have in common at the start, and then at the end."""
    head = _shared_length(old, new)
    return head, _shared_length(old[head:][::-1], new[head:][::-1])


def _shared_length(one: str, other: str) -> int:
    low, high = 0, min(len(one), len(other))
    while low < high:
        middle = (low + high + 1) // 2
        low, high = (middle, high) if one[low:middle] == other[low:middle] else (low, middle - 1)
    return low
