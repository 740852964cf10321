"""Decoding files as editors save them, and turning offsets into lines and columns."""

import codecs
import re
import unicodedata
from bisect import bisect_right
from functools import cached_property
from itertools import accumulate
from typing import NamedTuple

from mnemo.model.errors import UnreadableError

# UTF-32 comes first: its little-endian mark starts with UTF-16's.
_MARKS = (
    (codecs.BOM_UTF8, "utf-8"),
    (codecs.BOM_UTF32_LE, "utf-32-le"),
    (codecs.BOM_UTF32_BE, "utf-32-be"),
    (codecs.BOM_UTF16_LE, "utf-16-le"),
    (codecs.BOM_UTF16_BE, "utf-16-be"),
)
_LFS_POINTER = b"version https://git-lfs.github.com/spec/"
# Git looks this far for a NUL before calling a file binary.
SNIFF_BYTES = 8000
# A stray byte is read as Windows-1252, so a legacy editor's section sign still counts.
_STRAY_BYTES = {
    0xDC00 + byte: bytes([byte]).decode("cp1252", "replace") for byte in range(0x80, 0x100)
}
_CONTINUATIONS = bytes(range(0x80, 0xC0))
_LONG_LINE = 512


class Encoding(NamedTuple):
    codec: str
    mark: bytes = b""

    def decode(self, data: bytes) -> str:
        """The text with its line ends and stray bytes intact, so `encode` restores `data`."""
        try:
            return data[len(self.mark) :].decode(self.codec, self._errors)
        except UnicodeDecodeError as error:
            raise UnreadableError(f"it is not valid {self.codec.upper()}: {error.reason}") from None

    def encode(self, text: str) -> bytes:
        return self.mark + text.encode(self.codec, self._errors)

    @property
    def _errors(self) -> str:
        return "surrogateescape" if self.codec == "utf-8" else "strict"


UTF8 = Encoding("utf-8")


def detect_encoding(data: bytes) -> Encoding | None:
    """How `data` is encoded, or None for a binary file or an LFS pointer."""
    for mark, codec in _MARKS:
        if data.startswith(mark):
            return Encoding(codec, mark)
    if data.startswith(_LFS_POINTER):
        return None
    if data.find(b"\0", 0, SNIFF_BYTES) < 0:
        return UTF8
    # Some Windows tools write UTF-16 without a mark; plain letters give it away.
    if re.match(rb"(?:[\t\n\r -~]\0){4}", data):
        return Encoding("utf-16-le")
    if re.match(rb"(?:\0[\t\n\r -~]){4}", data):
        return Encoding("utf-16-be")
    return None


def normalise(data: bytes) -> bytes | None:
    """`data` as valid UTF-8 with LF line ends and no mark, or None if it is not text.

    Every line keeps its number and every character its column.
    """
    encoding = detect_encoding(data)
    if encoding is None:
        return None
    if encoding != UTF8 or not _is_utf8(data):
        data = encoding.decode(data).translate(_STRAY_BYTES).encode()
    if b"\r" in data:
        data = data.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    return data


def _is_utf8(data: bytes) -> bool:
    try:
        return data.isascii() or bool(data.decode())
    except UnicodeDecodeError:
        return False


def nfc(text: str) -> str:
    return text if text.isascii() else unicodedata.normalize("NFC", text)


class Lines:
    """Line and column arithmetic over normalised text."""

    def __init__(self, utf8: bytes) -> None:
        self.utf8 = utf8
        self._decoded: dict[int, str] = {}

    @cached_property
    def _starts(self) -> list[int]:
        return [0, *(match.end() for match in re.finditer(b"\n", self.utf8))]

    @cached_property
    def _milestones(self) -> list[int]:
        """How many characters start before each multiple of `_LONG_LINE` bytes."""
        steps = range(0, len(self.utf8), _LONG_LINE)
        return [0, *accumulate(self._count(step, step + _LONG_LINE) for step in steps)]

    def position(self, offset: int) -> tuple[int, int]:
        """The line and character column of a byte offset, both from 1."""
        offset = character_start(self.utf8, min(offset, len(self.utf8)))
        line = bisect_right(self._starts, offset)
        start = self._starts[line - 1]
        if offset - start <= _LONG_LINE:
            return line, self._count(start, offset) + 1
        return line, self._characters_before(offset) - self._characters_before(start) + 1

    def line(self, number: int) -> str:
        """One string for all who ask, since a line may hold any number of findings."""
        if number not in self._decoded:
            start = self._starts[number - 1]
            self._decoded[number] = self.utf8[start : line_end(self.utf8, start)].decode()
        return self._decoded[number]

    def _characters_before(self, offset: int) -> int:
        passed, rest = divmod(offset, _LONG_LINE)
        return self._milestones[passed] + self._count(offset - rest, offset)

    def _count(self, start: int, end: int) -> int:
        return len(self.utf8[start:end].translate(None, _CONTINUATIONS))


def character_start(utf8: bytes, offset: int) -> int:
    while 0 < offset < len(utf8) and utf8[offset] & 0xC0 == 0x80:
        offset -= 1
    return offset


def line_start(utf8: bytes, offset: int) -> int:
    return _line_around(utf8, offset)[0]


def line_end(utf8: bytes, offset: int) -> int:
    return _line_around(utf8, offset)[1]


# Searching a long line again for each thing on it would be quadratic.
_last_long_line = b"", 0, 0


def _line_around(utf8: bytes, offset: int) -> tuple[int, int]:
    global _last_long_line
    text, start, end = _last_long_line
    if text is not utf8 or not start <= offset <= end:
        start, end = utf8.rfind(b"\n", 0, offset) + 1, utf8.find(b"\n", offset)
        end = len(utf8) if end < 0 else end
        if end - start > _LONG_LINE:
            _last_long_line = utf8, start, end
    return start, end


class ByteOffsets:
    """Turns character offsets of one string into UTF-8 offsets, in linear time when ascending."""

    def __init__(self, text: str, base: int = 0) -> None:
        self._text = text
        self._characters = 0
        self._bytes = base

    def __call__(self, offset: int) -> int:
        if offset >= self._characters:
            self._bytes += len(self._text[self._characters : offset].encode())
        else:
            self._bytes -= len(self._text[offset : self._characters].encode())
        self._characters = offset
        return self._bytes
