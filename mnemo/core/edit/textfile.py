"""Editing a text file without touching its encoding, its line ends or any other byte."""

import json
import re
from collections.abc import Iterable, Iterator
from itertools import accumulate

from mnemo.core.model.errors import MnemoError, UnreadableError
from mnemo.core.model.refs import Splice
from mnemo.core.model.similarity import kept_runs
from mnemo.core.model.text import Lines, decode, encode_like, normalise


def text_of(data: bytes | None, path: str, *, strict: bool = False) -> bytes:
    """Return a file's bytes as UTF-8 with LF line ends, to be edited. Raise if it is not text.

    None, a missing file, counts as empty. `path` is only for the message. With `strict`, a byte
    that cannot be decoded is an error too.
    """
    try:
        text = normalise(data or b"", strict=strict)
    except UnreadableError as error:
        raise MnemoError(f"cannot edit {path}: {error}") from None
    if text is None:
        raise MnemoError(f"cannot edit {path}: it is not a text file")
    return text


def with_splices_in_own_encoding(data: bytes, splices: Iterable[Splice], path: str) -> bytes:
    """Apply text replacements to a file's raw bytes, keeping its encoding and line ends.

    The splices' offsets are into the normalised text, which is UTF-8 with LF line ends.
    Splices that overlap are refused. `path` is only for error messages.
    """
    lines = Lines(text_of(data, path))
    original = decode(data)
    line_breaks = list(re.finditer(r"\r\n|\r|\n", original))
    newline = line_breaks[0][0] if line_breaks else "\n"
    line_starts = [0, *(line_break.end() for line_break in line_breaks)]

    def index_in_original(offset: int) -> int:
        """Translate an offset by its line and column, which normalising does not change."""
        line, column = lines.position(offset)
        return line_starts[line - 1] + column - 1

    pieces = []
    position = 0
    for splice in distinct(splices):
        start = index_in_original(splice.start)
        if start < position:
            line, _ = lines.position(splice.start)
            raise MnemoError(f"{path}:{line}: two edits overlap", "nothing was changed")
        pieces.append(original[position:start])
        pieces.append(splice.text.replace("\n", newline))
        position = index_in_original(splice.end)
    pieces.append(original[position:])
    return encode_like("".join(pieces), data)


def distinct(splices: Iterable[Splice]) -> list[Splice]:
    """Sort splices, keeping only one of those that put the same text in the same place."""
    # The `is_shown` flag is cleared, so that it cannot make two equal edits look different.
    return sorted({splice._replace(is_shown=False) for splice in splices})


def with_splices(text: bytes, splices: Iterable[Splice]) -> bytes:
    """Replace each splice's span of `text`, which is UTF-8 with LF line ends, with its new text."""
    pieces = []
    position = 0
    for splice in sorted(set(splices)):
        pieces.append(text[position : splice.start])
        pieces.append(splice.text.encode())
        position = splice.end
    pieces.append(text[position:])
    return b"".join(pieces)


def applied_within(text: bytes, start: int, end: int, splices: Iterable[Splice]) -> str:
    """Return `text[start:end]` with the splices made. Their offsets are into the whole `text`."""
    shifted = []
    for splice in splices:
        shifted.append(splice._replace(start=splice.start - start, end=splice.end - start))
    return with_splices(text[start:end], shifted).decode()


def rewritten(data: bytes | None, text: str, path: str) -> bytes:
    """Encode `text` as the new content of a file that now holds `data`, or is absent if None.

    The file keeps its encoding and line ends, and the very bytes of all that does not change.
    """
    # Strictly, since `text` cannot hold a byte that is not UTF-8, which would be lost.
    normalised = text_of(data, path, strict=True)
    # A new file, or one that is UTF-8 with LF already, has nothing to preserve.
    if not data or data == normalised:
        return text.encode()
    splices = list(_splices_of_changed_lines(normalised, text.encode()))
    return with_splices_in_own_encoding(data, splices, path)


def _splices_of_changed_lines(old: bytes, new: bytes) -> Iterator[Splice]:
    """Yield a splice for each stretch of lines that differs, less what it starts and ends with."""
    old_lines, new_lines = old.splitlines(keepends=True), new.splitlines(keepends=True)
    offsets = [0, *accumulate(map(len, old_lines))]
    old_done = new_done = 0
    for run in kept_runs(old_lines, new_lines):
        was = old[offsets[old_done] : offsets[run.old_start]].decode()
        now = b"".join(new_lines[new_done : run.new_start]).decode()
        if was != now:
            head, tail = shared_ends(was, now)
            start = offsets[old_done] + len(was[:head].encode())
            end = offsets[old_done] + len(was[: len(was) - tail].encode())
            yield Splice(start, end, now[head : len(now) - tail])
        old_done, new_done = run.old_end, run.new_end


def with_final_newline(text: str) -> str:
    """Return the text with its last line ended. An empty text stays empty."""
    if text and not text.endswith("\n"):
        return text + "\n"
    return text


def backslash_escaped(text: str, quote: str = '"') -> str:
    """Escape text for a string between `quote`s, and return it without those quotes.

    That suits JSON, JavaScript and Python, and the double quotes of YAML and TOML.
    """
    escaped = json.dumps(text, ensure_ascii=False)[1:-1]
    if quote == '"':
        return escaped
    escaped = escaped.replace('\\"', '"').replace(quote, "\\" + quote)
    if quote == "`":
        # In JavaScript's template strings, `${` would start an expression.
        return escaped.replace("${", "\\${")
    return escaped


def shared_ends(old: str, new: str) -> tuple[int, int]:
    """Return the lengths of two texts' common prefix and common suffix, which never overlap."""
    head = _common_prefix_length(old, new)
    tail = _common_prefix_length(old[head:][::-1], new[head:][::-1])
    return head, tail


def _common_prefix_length(first: str, second: str) -> int:
    # A binary search compares whole slices, which is far faster than a loop over characters.
    low = 0
    high = min(len(first), len(second))
    while low < high:
        middle = (low + high + 1) // 2
        if first[low:middle] == second[low:middle]:
            low = middle
        else:
            high = middle - 1
    return low
