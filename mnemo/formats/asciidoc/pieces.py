"""Dividing a doc into its headings, paragraphs, listings and directives, line by line."""

import re
from dataclasses import dataclass
from enum import Enum, auto

from mnemo.formats.masking import body_start

# `ifdef::name[]`, `endif::[]`, or `ifdef::name[a line of content]`.
_CONDITIONAL = re.compile(rb"(ifdef|ifndef|ifeval|endif)::[^\s\[]*+\[(.*)\]")
# It may also open a table's cell.
INCLUDE = re.compile(rb"(?:[^\s|]*+\| ?)?include::([^\s\[][^\[]*+)\[(.*)\]")
# `:name: value`, `:name!:` or `:!name:`.
ATTRIBUTE_ENTRY = re.compile(rb"(?s):(!?\w[^:\n]*+):(?:[ \t]+(.*))?")
# `[source,sh]`, `[#id]` or `[[id]]`.
_BLOCK_ATTRIBUTES = re.compile(rb"""\[(?:[\w\x80-\xff.#%{,"'].*|\[[^\[\]]*+\])?\]""")
_BLOCK_TITLE = re.compile(rb"\.\.?[^ \t.]")
_BLOCK_MACRO = re.compile(rb"\w[\w-]*+::(?:[^\s\[][^\[]*+)?\[.*\]")
_HEADING = re.compile(rb"(={1,6}|#{1,6})[ \t]++(.+)")
_UNDERLINE = re.compile(rb"={2,}|-{2,}|~{2,}|\^{2,}|\+{2,}")
_UNDERLINE_LEVELS = b"=-~^+"
_DELIMITER = re.compile(rb"-{4,}|\.{4,}|\+{4,}|/{4,}|={4,}|\*{4,}|_{4,}|--|[|,:!]={3,}|```(?!`).*")
_LIST_MARKER = re.compile(rb"[ \t]*+(-|\*++|\.++|[0-9]++\.|<(?:[0-9]++|\.)>)[ \t]+")
_TERM = re.compile(rb"[^\s:]:{2,4}(?:\s|\Z)|;;(?:\s|\Z)")
_STYLE = re.compile(rb"\[([\w-]*+)(?!=)[^,]*+(?:,\s*([\w+-]++)(?!=))?")
_CODE_STYLES = (b"source", b"listing", b"literal")
_RAW_STYLES = (b"pass", b"stem", b"latexmath", b"asciimath")
_DISCRETE_STYLES = (b"discrete", b"float")


class Kind(Enum):
    HEADING = auto()
    PARAGRAPH = auto()
    # A listing or a literal block.
    CODE = auto()
    # A passthrough or a formula.
    RAW = auto()
    COMMENT = auto()
    ATTRIBUTE_ENTRY = auto()
    BLOCK_ATTRIBUTES = auto()
    BLOCK_TITLE = auto()
    INCLUDE = auto()
    INCLUDE_IN_CODE = auto()


_VERBATIM_DELIMITERS = {
    b"----": Kind.CODE,
    b"....": Kind.CODE,
    b"```": Kind.CODE,
    b"++++": Kind.RAW,
    b"////": Kind.COMMENT,
}


@dataclass(slots=True)
class Piece:
    """A stretch of a doc. Its span leaves out delimiters and the markers of headings and lists."""

    kind: Kind
    start: int
    end: int
    # It stands between an `ifdef` and its `endif`.
    is_conditional: bool
    # For a heading, 1 to 6.
    level: int = 0
    # For a list item, its marker, such as `**`.
    marker: bytes = b""
    # It belongs to the list item above it.
    is_attached: bool = False
    # For code between delimiters, its language, which may be empty.
    language: bytes | None = None
    # It looks like code, but its attributes or its place may have it read as text.
    may_be_text: bool = False


def read_pieces(utf8: bytes) -> list[Piece]:
    """Return a doc's pieces, in the order in which they start."""
    reader = _Reader(utf8)
    position = body_start(utf8)
    for line in utf8[position:].split(b"\n"):
        reader.feed(line.rstrip(), position)
        position += len(line) + 1
    return reader.pieces


class _Reader:
    def __init__(self, utf8: bytes) -> None:
        self.pieces: list[Piece] = []
        self._utf8 = utf8
        # The paragraph or the verbatim block that lines are being added to.
        self._open: Piece | None = None
        # The line that closes the open verbatim block.
        self._closer = b""
        # The delimiters of the open blocks that hold other blocks, outermost first.
        self._containers: dict[bytes, None] = {}
        self._conditions = 0
        # What the attribute lines above have said of the next block.
        self._style = self._language = b""
        self._has_substitutions = False
        self._follows_plus = False

    def feed(self, line: bytes, start: int) -> None:
        """Read one line, which has no trailing space and starts at the offset `start`."""
        if self._closer and line == self._closer:
            self._open, self._closer = None, b""
        elif line in self._containers and not self._closer:
            self._close_container(line)
        elif b"::" in line and not self._is_in_comment() and self._read_directive(line, start):
            return
        elif self._open and (self._closer or self._is_value_continued(self._open)):
            self._open.end = start + len(line)
        elif not line:
            self._open = None
        elif not self._read_underline(line) and not self._read_markup(line, start):
            self._read_text(line, start)

    def _add(self, kind: Kind, start: int, end: int) -> Piece:
        piece = Piece(kind, start, end, self._conditions > 0)
        self.pieces.append(piece)
        return piece

    def _add_block(self, kind: Kind, start: int, end: int) -> Piece:
        """Add a piece that uses up the attribute lines above it."""
        piece = self._add(kind, start, end)
        piece.is_attached = self._follows_plus
        piece.may_be_text = self._has_substitutions
        self._forget_attributes()
        return piece

    def _forget_attributes(self) -> None:
        self._style = self._language = b""
        self._has_substitutions = self._follows_plus = False

    def _is_in_comment(self) -> bool:
        return self._open is not None and self._open.kind == Kind.COMMENT

    def _is_value_continued(self, piece: Piece) -> bool:
        return piece.kind == Kind.ATTRIBUTE_ENTRY and self._utf8.endswith(b" \\", 0, piece.end)

    def _close_container(self, delimiter: bytes) -> None:
        """Close the block with this delimiter, and any that were left open inside it."""
        while delimiter in self._containers:
            self._containers.popitem()
        self._open = None
        self._forget_attributes()

    def _read_directive(self, line: bytes, start: int) -> bool:
        """Read an include or a conditional, which work even in code. Tell whether it was one."""
        if INCLUDE.fullmatch(line):
            is_shown = bool(self._closer) or self._styled_kind() is not None
            self._add(Kind.INCLUDE_IN_CODE if is_shown else Kind.INCLUDE, start, start + len(line))
            if not self._closer:
                self._open = None
                self._forget_attributes()
            return True
        conditional = _CONDITIONAL.fullmatch(line)
        if conditional is None:
            return False
        name, content = conditional.groups()
        if name == b"endif":
            self._conditions = max(0, self._conditions - 1)
        elif name == b"ifeval" or not content:
            self._conditions += 1
        elif not _CONDITIONAL.fullmatch(content):
            self._conditions += 1
            self._end_paragraph()
            self.feed(content, start + conditional.start(2))
            self._conditions -= 1
        self._end_paragraph()
        return True

    def _end_paragraph(self) -> None:
        if not self._closer and self._open and self._open.kind == Kind.PARAGRAPH:
            self._open = None

    def _read_underline(self, line: bytes) -> bool:
        """Make a heading of the open paragraph if `line` underlines it. Tell whether it does."""
        title = self._open
        if title is None or title.kind != Kind.PARAGRAPH or not _UNDERLINE.fullmatch(line):
            return False
        if title.marker or title.is_attached or self._containers:
            return False
        words = self._utf8[title.start : title.end].decode()
        if "\n" in words or abs(len(words) - len(line)) > 1 or not re.search(r"[^\W_]", words):
            return False
        title.kind, title.level = Kind.HEADING, _UNDERLINE_LEVELS.index(line[0]) + 1
        self._open = None
        return True

    def _read_markup(self, line: bytes, start: int) -> bool:
        """Read a line that also ends a paragraph, such as a delimiter. Tell whether it was one."""
        end = start + len(line)
        is_in_code = self._open is not None and self._open.kind == Kind.CODE
        if _DELIMITER.fullmatch(line):
            self._open_block(line, end)
        elif line == b"+":
            self._open, self._follows_plus = None, True
        elif _BLOCK_ATTRIBUTES.fullmatch(line):
            self._read_block_attributes(line, start)
        elif is_in_code:
            return False
        elif line.startswith(b"//") and not line.startswith(b"///"):
            self._add(Kind.COMMENT, start, end)
            self._end_paragraph()
        elif ATTRIBUTE_ENTRY.fullmatch(line):
            entry = self._add(Kind.ATTRIBUTE_ENTRY, start, end)
            self._open = entry if self._is_value_continued(entry) else None
        else:
            return False
        return True

    def _read_block_attributes(self, line: bytes, start: int) -> None:
        self._open = None
        self._add(Kind.BLOCK_ATTRIBUTES, start, start + len(line))
        if style := _STYLE.match(line):
            self._style = style[1] or self._style
            self._language = style[2] or self._language
        if b"subs=" in line:
            self._has_substitutions = True

    def _styled_kind(self) -> Kind | None:
        """Return what a style such as `[source]` makes of the next block, unless that is text."""
        if self._style in _CODE_STYLES:
            return Kind.CODE
        if self._style in _RAW_STYLES:
            return Kind.RAW
        if self._style == b"comment":
            return Kind.COMMENT
        return None

    def _open_block(self, delimiter: bytes, line_end: int) -> None:
        language = self._language
        if delimiter.startswith(b"```"):
            delimiter, language = b"```", delimiter[3:]
        kind = _VERBATIM_DELIMITERS.get(delimiter[:4])
        if delimiter == b"--":
            kind = self._styled_kind()
        if kind is None:
            self._containers[delimiter] = None
            self._open = None
            self._forget_attributes()
            return
        newline = self._utf8.find(b"\n", line_end)
        start = len(self._utf8) if newline < 0 else newline + 1
        if kind == Kind.COMMENT and delimiter != b"--":
            # The attribute lines above a comment are those of the block below it.
            self._open = self._add(kind, start, start)
        else:
            self._open = self._add_block(kind, start, start)
        self._open.language = language
        self._closer = delimiter

    def _read_text(self, line: bytes, start: int) -> None:
        """Add a line to the open paragraph, unless it starts a list item or a table's cell."""
        paragraph = self._open
        if paragraph is None:
            self._start_block(line, start)
            return
        is_text = paragraph.kind == Kind.PARAGRAPH
        starts_item = is_text and _LIST_MARKER.match(line)
        starts_cell = self._containers and line.startswith(b"|")
        if starts_item or starts_cell:
            self._open = None
            self._start_block(line, start)
        else:
            paragraph.end = start + len(line)

    def _start_block(self, line: bytes, start: int) -> None:
        end = start + len(line)
        heading = _HEADING.fullmatch(line)
        if heading and (not self._containers or self._style in _DISCRETE_STYLES):
            title = heading[2].removesuffix(b" " + heading[1]).rstrip()
            start += heading.start(2)
            self._add_block(Kind.HEADING, start, start + len(title)).level = len(heading[1])
        elif _BLOCK_TITLE.match(line):
            self._add(Kind.BLOCK_TITLE, start + 1, end)
        elif kind := self._styled_kind():
            self._open = self._add_block(kind, start, end)
        elif item := _LIST_MARKER.match(line):
            self._open = self._add_block(Kind.PARAGRAPH, start + item.end(), end)
            self._open.marker = item[1].lstrip(b"0123456789")
        elif line[:1].isspace() and not _TERM.search(line):
            self._open = self._add_block(Kind.CODE, start, end)
            # In a table's cell or below a term, an indent means nothing.
            self._open.may_be_text = True
        elif _BLOCK_MACRO.fullmatch(line):
            self._add_block(Kind.PARAGRAPH, start, end)
        else:
            self._open = self._add_block(Kind.PARAGRAPH, start, end)
