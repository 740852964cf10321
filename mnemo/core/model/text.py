"""Decoding files as editors save them, and turning offsets into lines and columns."""

import codecs
import json
import re
import unicodedata
from bisect import bisect_right
from functools import cached_property

from mnemo.core.model.errors import UnreadableError

_LFS_POINTER = b"version https://git-lfs.github.com/spec/"
# Git looks this far for a NUL before calling a file binary.
BINARY_BYTES = 8000
# A control code that no text has, or an undecodable byte. One at the very end does not count,
# since a sample may be cut inside a character.
_BINARY_NOISE = (
    "(?s)[\x01-\x08\x0e-\x1a\x1c-\x1f\ufffd]"
    # Nor does the first byte of `é` or `’` in UTF-16 that was appended to a UTF-8 file.
    "(?![\0 ][^\0]\0).{3}"
)
# UTF-32 comes first, because its little-endian mark starts with that of UTF-16.
_BYTE_ORDER_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32-le",
    codecs.BOM_UTF32_BE: "utf-32-be",
    codecs.BOM_UTF16_LE: "utf-16-le",
    codecs.BOM_UTF16_BE: "utf-16-be",
    codecs.BOM_UTF8: "utf-8",
}
# What the "surrogateescape" handler makes of a byte that it cannot decode.
_STRAY_BYTE = "[\udc80-\udcff]"
# In UTF-8, every byte of a character but its first.
_CONTINUATION_BYTES = bytes(range(0x80, 0xC0))
_LONG_LINE = 512
# Below the combining marks, every character takes one column.
_MAYBE_UNEVEN = "[^\x00-\u02ff]"


def decode(data: bytes, errors: str = "surrogateescape") -> str:
    """Return a file's text, from UTF-8, UTF-16 or UTF-32, without its byte order mark."""
    return data.decode(json.detect_encoding(data), errors)


def encode_like(text: str, original: bytes) -> bytes:
    """Undo `decode`: return `text` with the encoding and byte order mark of `original`."""
    for mark, encoding in _BYTE_ORDER_MARKS.items():
        if original.startswith(mark):
            return mark + text.encode(encoding, "surrogateescape")
    return text.encode(json.detect_encoding(original), "surrogateescape")


def is_binary(data: bytes) -> bool:
    """Tell whether a file is no text at all, such as an image or a Git LFS pointer.

    Lines of text with a stray NUL in them are still text, so that they are reported, not skipped.
    """
    if b"\0" not in data:
        return data.startswith(_LFS_POINTER)
    sample = decode(data[:BINARY_BYTES], "replace")
    if "\0" in sample:
        # It is binary if it has no lines, or has control codes or undecodable bytes.
        return "\n" not in sample or bool(re.search(_BINARY_NOISE, sample))
    # The NUL comes after the sample, or is a part of a UTF-16 or UTF-32 character.
    is_marked_as_text = data.startswith(tuple(_BYTE_ORDER_MARKS))
    return "\ufffd" in sample and not is_marked_as_text


def normalise(data: bytes, *, strict: bool = False) -> bytes | None:
    """Return a file's text as valid UTF-8 with LF line ends, or None if the file is binary.

    Every line keeps its number and every character its column. A byte that is not UTF-8 becomes
    U+FFFD, or with `strict` raises `UnreadableError`. A NUL always raises it.
    """
    if is_binary(data):
        return None
    if data.isascii() and b"\0" not in data:
        return _with_lf_line_ends(data)
    errors = "strict" if strict else "surrogateescape"
    try:
        text = decode(data, errors)
    except UnicodeDecodeError as error:
        cause = f"it is not valid {error.encoding.upper()}: {error.reason}"
        offset = len(_with_lf_line_ends(error.object[: error.start]))
        raise UnreadableError(cause, offset, "save it as UTF-8") from None
    utf8 = _with_lf_line_ends(_as_valid_utf8(text))
    _refuse_nul(utf8)
    return utf8


def text_or_empty(data: bytes | None) -> bytes:
    """Return a file's normalised text, or nothing if it is missing, binary or unreadable."""
    try:
        return normalise(data or b"") or b""
    except UnreadableError:
        return b""


def _as_valid_utf8(text: str) -> bytes:
    """Encode text from `decode`, with one U+FFFD for each byte that could not be decoded."""
    try:
        return text.encode()
    except UnicodeEncodeError:
        return re.sub(_STRAY_BYTE, "\ufffd", text).encode()


def _with_lf_line_ends(utf8: bytes) -> bytes:
    if b"\r" not in utf8:
        return utf8
    return utf8.replace(b"\r\n", b"\n").replace(b"\r", b"\n")


def _refuse_nul(utf8: bytes) -> None:
    """Raise `UnreadableError` if the text holds a NUL, which is a sign of mixed encodings."""
    offset = utf8.find(b"\0")
    if offset >= 0:
        line = utf8.count(b"\n", 0, offset) + 1
        raise UnreadableError(
            f"line {line} holds a NUL, so part of the file may be UTF-16",
            hint="remove the NUL, or save it all as UTF-8; PowerShell's `>>` appends UTF-16",
        )


def nfc(text: str) -> str:
    """Return `text` in Unicode's composed form, in which both spellings of `é` are equal."""
    if text.isascii():
        return text
    return unicodedata.normalize("NFC", text)


def display_width(text: str) -> int:
    """Return how many columns `text` takes in a terminal, or in a plain-text table."""
    width = len(text)
    for character in re.findall(_MAYBE_UNEVEN, text):
        if unicodedata.combining(character):
            width -= 1
        elif unicodedata.east_asian_width(character) in ("W", "F"):
            # Wide and full-width characters take two.
            width += 1
    return width


class Lines:
    """Line and column arithmetic over normalised text."""

    def __init__(self, utf8: bytes) -> None:
        self.utf8 = utf8
        self._decoded: dict[int, str] = {}

    @cached_property
    def _line_starts(self) -> list[int]:
        return [0] + [match.end() for match in re.finditer(b"\n", self.utf8)]

    @cached_property
    def _characters_before_block(self) -> list[int]:
        """List how many characters start before each block of `_LONG_LINE` bytes."""
        totals = [0]
        for start in range(0, len(self.utf8), _LONG_LINE):
            totals.append(totals[-1] + self._count_characters(start, start + _LONG_LINE))
        return totals

    @property
    def count(self) -> int:
        return len(self._line_starts)

    def start_of(self, line: int) -> int:
        """Return the byte offset at which a line starts. Lines count from 1."""
        return self._line_starts[line - 1]

    def position(self, offset: int) -> tuple[int, int]:
        """Return the line and character column of a byte offset, both from 1."""
        offset = character_start(self.utf8, min(offset, len(self.utf8)))
        line = bisect_right(self._line_starts, offset)
        start = self._line_starts[line - 1]
        if offset - start <= _LONG_LINE:
            return line, self._count_characters(start, offset) + 1
        return line, self._characters_before(offset) - self._characters_before(start) + 1

    def line(self, number: int) -> str:
        """Return the text of a line. It is decoded once, since it may hold many findings."""
        if number not in self._decoded:
            start = self._line_starts[number - 1]
            self._decoded[number] = self.utf8[start : line_end(self.utf8, start)].decode()
        return self._decoded[number]

    def _characters_before(self, offset: int) -> int:
        """Count the characters before a byte offset, reading no more than one block of text."""
        block, bytes_into_block = divmod(offset, _LONG_LINE)
        in_block = self._count_characters(offset - bytes_into_block, offset)
        return self._characters_before_block[block] + in_block

    def _count_characters(self, start: int, end: int) -> int:
        """Count the characters that start between two byte offsets."""
        return len(self.utf8[start:end].translate(None, _CONTINUATION_BYTES))


def character_start(utf8: bytes, offset: int) -> int:
    """Return the offset of the first byte of the character that `offset` falls in."""
    while 0 < offset < len(utf8) and utf8[offset] in _CONTINUATION_BYTES:
        offset -= 1
    return offset


def line_start(utf8: bytes, offset: int) -> int:
    """Return the offset at which the line that holds `offset` starts."""
    start, _ = _line_around(utf8, offset)
    return start


def line_end(utf8: bytes, offset: int) -> int:
    """Return the offset at which the line that holds `offset` ends, before its line break."""
    _, end = _line_around(utf8, offset)
    return end


_last_long_line = b"", 0, 0


def _line_around(utf8: bytes, offset: int) -> tuple[int, int]:
    """Return the start and end of the line that holds `offset`.

    The last long line is remembered: searching it again for each thing on it would be quadratic.
    """
    global _last_long_line
    text, start, end = _last_long_line
    if text is utf8 and start <= offset <= end:
        return start, end
    start = utf8.rfind(b"\n", 0, offset) + 1
    end = utf8.find(b"\n", offset)
    if end < 0:
        end = len(utf8)
    if end - start > _LONG_LINE:
        _last_long_line = utf8, start, end
    return start, end


class ByteOffsets:
    """Turns character offsets of one string into UTF-8 offsets, in linear time when ascending."""

    def __init__(self, text: str, base: int = 0) -> None:
        """Convert character offsets in `text`, which starts at the byte offset `base`."""
        self._text = text
        self._characters = 0
        self._bytes = base

    def __call__(self, offset: int) -> int:
        """Return the byte offset of a character offset, counting on from the last one asked."""
        if offset >= self._characters:
            self._bytes += len(self._text[self._characters : offset].encode())
        else:
            self._bytes -= len(self._text[offset : self._characters].encode())
        self._characters = offset
        return self._bytes
