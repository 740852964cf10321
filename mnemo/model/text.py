"""Decoding files as editors save them, and turning offsets into lines and columns."""

import json
import re
import unicodedata
from bisect import bisect_right
from functools import cached_property
from itertools import accumulate

from mnemo.model.errors import UnreadableError

_LFS_POINTER = b"version https://git-lfs.github.com/spec/"
# Git looks this far for a NUL before calling a file binary.
BINARY_BYTES = 8000
# A stray byte is read as Windows-1252, so a legacy editor's section sign still counts.
_STRAY_BYTES = {
    0xDC00 + byte: bytes([byte]).decode("cp1252", "replace") for byte in range(0x80, 0x100)
}
_CONTINUATIONS = bytes(range(0x80, 0xC0))
_LONG_LINE = 512
# Below the combining marks, every character takes one column.
_MAYBE_UNEVEN = "[^\x00-\u02ff]"


def codec_of(data: bytes) -> str:
    """A byte-order mark is left in the text, so that encoding it again restores `data`."""
    codec = json.detect_encoding(data).removesuffix("-sig")
    return codec + ("-le" if data[0] == 0xFF else "-be") if codec[-2:] in ("16", "32") else codec


def is_binary(data: bytes) -> bool:
    """Lines of text with a stray NUL in them are still text."""
    start = data[:BINARY_BYTES].decode(codec_of(data), "replace")
    if "\0" not in start:
        return data.startswith(_LFS_POINTER)
    return "\n" not in start or bool(re.search("[\1-\10\16-\32\34-\37\ufffd].{3}", start, re.S))


def decode(data: bytes) -> str:
    """The text with its mark, line ends and stray bytes intact."""
    return data.decode(codec_of(data), "surrogateescape")


def normalise(data: bytes) -> bytes | None:
    """`data` as valid UTF-8 with LF line ends and no mark, or None if it is not text.

    Every line keeps its number and every character its column.
    """
    if is_binary(data):
        return None
    if not data.isascii() or b"\0" in data:
        try:
            text = data.decode(json.detect_encoding(data))
        except UnicodeDecodeError as error:
            if error.encoding == "utf-8":
                text = decode(data).removeprefix("\ufeff").translate(_STRAY_BYTES)
            elif json.detect_encoding(data).endswith("e"):
                # Nothing but a NUL suggested that it is text.
                return None
            else:
                cause = f"it is not valid {error.encoding.upper()}: {error.reason}"
                raise UnreadableError(cause) from None
        data = text.encode()
    return data.replace(b"\r\n", b"\n").replace(b"\r", b"\n") if b"\r" in data else data


def nfc(text: str) -> str:
    return text if text.isascii() else unicodedata.normalize("NFC", text)


def display_width(text: str) -> int:
    """How many columns of a terminal, or of a plain-text table, it takes."""
    return len(text) + sum(map(_extra_width, re.findall(_MAYBE_UNEVEN, text)))


def _extra_width(character: str) -> int:
    if unicodedata.combining(character):
        return -1
    return int(unicodedata.east_asian_width(character) in "WF")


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

    @property
    def count(self) -> int:
        return len(self._starts)

    def start_of(self, line: int) -> int:
        return self._starts[line - 1]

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
