"""A file's mentions, and the few words under which the index lists it for them.

Every file gives its words, at the cost of some searches. Only one whose word a change concerns
is read in full.
"""

import re
from collections.abc import Iterator
from enum import Enum, auto

from mnemo.core.model.facts import Heading
from mnemo.core.model.paths import index_word
from mnemo.core.model.refs import LINES, SNIPPET, SYMBOL, Ref
from mnemo.core.model.spans import Spans
from mnemo.core.model.text import line_end, normalise
from mnemo.features.mentions.facts import Mentions
from mnemo.features.mentions.scanning import text as scanner
from mnemo.formats import DOC_FORMATS, DOC_LANGUAGES, INSTRUCTIONS, RST
from mnemo.formats.masking import fences
from mnemo.formats.source.comments import comments_holding
from mnemo.prose import tense, waivers

# The word of a doc that has a fenced block.
HAS_SNIPPETS = "```"

# The language of a code block that may hold commands. That may be none at all.
_SHELL = rb"(?i)\s*(?:(?:ba|z|fi)?sh|shell\S*|console|terminal|powershell|te?xt)?(?:\s.*)?"
# The indented text below `.. code:: sh`, `.. versionchanged:: 2.0` or a line that ends in `::`.
_RST_BLOCK = (
    rb"(?m)^( *)(?:\.\. +(?:code\S*|sourcecode|(?P<version_note>version\w+|deprecated))"
    rb":: *(?P<language>.*)|(?!\.\. ).*::)\n(?P<body>(?:\n|\1 +.*\n)+)"
)
# Words are cached, and one like this may be a credential.
_CREDENTIAL = r"(?:[A-Za-z][0-9]+[A-Za-z].*){2}|[a-z][A-Z]{2}.*[a-z][A-Z]{2}|[A-Z0-9]{20}"
_MIN_CREDENTIAL_LENGTH = 20
# The `kiln` of `src/kiln.py`, unless the path ends a quoted string.
_LAST_STEP = re.compile(
    rb"/(?<=[\w.\])\x80-\xff]/)[.@$\[(]*+([\w\x80-\xff-]++)[\w.\])\x80-\xff-]*+"
    rb"(?!/[\w.\x80-\xff-]++(?![*{<]))(?!/?['\"](?!['\"]))"
)
# The `.py:1` of `kiln.py:12`, and then the `kiln` before it.
_SUFFIX_AND_LINE = re.compile(rb"\.[A-Za-z]\w{0,9}+(?::L?|#L)[0-9]")
_NAME_BEFORE = re.compile(rb"[.@$\[(]*([\w\x80-\xff-]+)[\w.\])\x80-\xff-]*\Z")
_MAX_NAME_LENGTH = 100
# A URL that shows no file of a repository.
_OTHER_URL = re.compile(rb"://(?!raw\.|\S*/(?:blob|tree|raw|edit|branch)/)\S+")
# The `kiln` of `[words](kiln.md)`, and of `@kiln.md`.
_LINKED_NAME = re.compile(rb"\]\(\.?([\w\x80-\xff-]++)(?!:)")
_IMPORTED_NAME = re.compile(rb"@\.?([\w\x80-\xff-]++)\.")
# In source code, a code span counts if it holds a symbol, a file name or a script's command.
_NAME_IN_COMMENT = re.compile(
    rb"`((?:\w+(?:\.|::))*\w+(?:\(\))?|[\w.-]+|(?:p?npm|yarn|bun|make|just) [^`\n]+)`"
)
# Only a comment with a path, a code span or a line number can hold a mention.
_SIGN_OF_MENTION = rb"/(?<=[\w.]/)\w|`\w|:(?<=\w:)\d"
_HTML_COMMENT = rb"(?s)<!--.*?(?:-->|\Z)"


class BlockKind(Enum):
    SHELL = auto()
    OTHER_CODE = auto()
    # reStructuredText's `versionchanged` or `deprecated`, which speaks of the past.
    VERSION_NOTE = auto()


def with_line_suffix(word: str) -> str:
    """Return the index key for a path that is cited with line numbers: `gate` gives `gate:`."""
    return f"{word}:"


def words_in(utf8: bytes, language: str) -> tuple[str, ...]:
    """Return the symbols and path stems that a file may mention: `kiln` for `src/kiln.py`.

    The index lists the file under each. This is a quick search, so it may find too many.
    """
    text = _OTHER_URL.sub(b"", utf8) if b"://" in utf8 else utf8
    words = _path_words(text, language)
    code_pieces: set[bytes] = set()
    if language in DOC_LANGUAGES:
        code_pieces.update(scanner.CODE_SPAN.findall(text), scanner.API_REFERENCE.findall(text))
        for kind, start, end in code_blocks(text, language):
            # This special word lets the index find the docs that have a code block.
            words.add(HAS_SNIPPETS)
            if kind is BlockKind.SHELL:
                code_pieces.update(text[start:end].split(b"\n"))
    elif b"`" in text:
        code_pieces.update(_NAME_IN_COMMENT.findall(text))
    words.update(_code_words(code_pieces))
    return tuple(sorted(word for word in words if not _may_be_credential(word)))


def _path_words(text: bytes, language: str) -> set[str]:
    """Return the stem of each path that the text seems to name: `kiln` for `src/kiln.py`.

    The index lists the file under these, so that a change to a path finds the files that name it.
    """
    stems = set(_LAST_STEP.findall(text))
    if language in DOC_LANGUAGES:
        stems.update(_LINKED_NAME.findall(text), _IMPORTED_NAME.findall(text))
    words = {stem.decode(errors="replace") for stem in stems}
    # A name with a line number, as `kiln.py:12`, also gives `kiln:`. By that key an edit of
    # `kiln.py` finds just the files that cite its lines.
    for suffix in _SUFFIX_AND_LINE.finditer(text):
        name_end = suffix.start()
        if name := _NAME_BEFORE.search(text, max(0, name_end - _MAX_NAME_LENGTH), name_end):
            word = name[1].decode(errors="replace")
            words.update((word, with_line_suffix(word)))
    return words


def _code_words(code_pieces: set[bytes]) -> set[str]:
    """Return the symbols, path stems and script names in code spans and lines of shell.

    The index lists the file under these, so that a change which removes one finds its mentions.
    `Kiln.fire` gives `Kiln` and `fire`, and `src/kiln.py` gives `kiln`.
    """
    words: set[str] = set()
    for code in code_pieces:
        for ref in scanner.in_code(code.strip(), 0):
            if ref.kind == SYMBOL:
                words.update(re.findall(r"[\w$]+", ref.text))
            # A `LINES` reference is only the `12` of `kiln.py:12`, whose path comes separately.
            elif ref.kind != LINES:
                words.add(index_word(ref.text))
    return words


def _may_be_credential(word: str) -> bool:
    """Tell whether a word looks like a token or key, which must not be written to the cache."""
    return len(word) >= _MIN_CREDENTIAL_LENGTH and bool(re.search(_CREDENTIAL, word))


def read_mentions(data: bytes, language: str) -> Mentions:
    """Return the paths, commands and symbols that a doc or a source file's comments name.

    The file's `mnemo: ignore` waivers come with them. Text about the past may name what is gone,
    and is skipped: a "History" section, or a whole doc that opens with a date or `Status: done`.
    Instructions for agents, such as `AGENTS.md`, always count as current, even if they are dated.
    """
    utf8 = normalise(data) or b""
    if language not in DOC_LANGUAGES:
        refs = _in_comments(utf8, language)
    elif language != INSTRUCTIONS and tense.is_dated_or_marked_done(utf8):
        # The doc as a whole describes the past.
        refs = []
    else:
        refs = _in_doc(utf8, language)
    refs.sort(key=lambda ref: ref.start)
    if waivers.MARKER not in utf8:
        return Mentions(tuple(refs))
    return Mentions(tuple(refs), tuple(waivers.read_waivers(utf8, 0, len(utf8))))


def _in_comments(utf8: bytes, language: str) -> list[Ref]:
    """Return the paths, commands and symbols named in comments, each with its comment's number.

    Those in a docstring's `.. versionchanged::` or `.. deprecated::` note are left out, since such
    a note may rightly name what is gone.
    """
    offsets = (sign.start() for sign in re.finditer(_SIGN_OF_MENTION, utf8))
    version_notes = _version_notes(utf8)
    refs = []
    for number, (start, end) in enumerate(comments_holding(utf8, language, offsets)):
        for ref in scanner.in_prose(utf8[start:end], start):
            if ref.start not in version_notes:
                refs.append(ref._replace(comment=number))
    return refs


def _version_notes(utf8: bytes) -> Spans:
    """Return where docstrings have a `.. versionchanged::` or `.. deprecated::` note."""
    if b".. version" not in utf8 and b".. deprec" not in utf8:
        return Spans(())
    return Spans(block.span() for block in re.finditer(_RST_BLOCK, utf8) if block["version_note"])


def _in_doc(utf8: bytes, language: str) -> list[Ref]:
    """Return the paths, commands and symbols that a doc names, except in sections about the past.

    Each code block also gives a `SNIPPET`, which is only its span: the block may be a copy of
    source code that later changes. The body of a `.. versionchanged::` note is no code, and gives
    nothing.
    """
    refs: list[Ref] = []
    without_blocks = bytearray(utf8)
    for kind, start, end in code_blocks(utf8, language):
        without_blocks[start:end] = b"\n" * (end - start)
        if kind is not BlockKind.VERSION_NOTE:
            refs.append(Ref(SNIPPET, "", start, end))
        if kind is BlockKind.SHELL:
            refs += _in_shell(utf8, start, end)
    outline = DOC_FORMATS[language].read_outline(utf8) if language in DOC_FORMATS else None
    for start, end in outline.html if outline else ():
        # These are the format's own comments.
        without_blocks[start:end] = b"\n" * (end - start)
    prose = re.sub(_HTML_COMMENT, scanner.blanked, bytes(without_blocks))
    refs += scanner.in_prose(prose, 0)
    if not refs:
        return []
    headings = outline.headings if outline else _markdown_headings(prose)
    past = Spans(tense.past_sections(headings, len(utf8)))
    return [ref for ref in refs if ref.start not in past]


def _markdown_headings(prose: bytes) -> list[Heading]:
    """Find `#` headings by a search, which costs less than parsing. `prose` has no code blocks."""
    headings = []
    for line in re.finditer(rb"(?m)^(#{1,6}) +(.*)", prose):
        headings.append(Heading(len(line[1]), line[2].decode(errors="replace"), *line.span()))
    return headings


def _in_shell(utf8: bytes, start: int, end: int) -> Iterator[Ref]:
    """Yield the paths and commands in a block of shell. A lone word there is no symbol."""
    for line in re.compile(rb"\S.*").finditer(utf8, start, end):
        for ref in scanner.in_code(line[0], line.start()):
            if ref.kind != SYMBOL:
                yield ref


def code_blocks(utf8: bytes, language: str) -> Iterator[tuple[BlockKind, int, int]]:
    """Yield the kind of each code block in a doc, and where its content starts and ends."""
    if language == RST:
        for block in re.finditer(_RST_BLOCK, utf8):
            start, end = block.span("body")
            if block["version_note"]:
                yield BlockKind.VERSION_NOTE, start, end
            else:
                yield _kind_of_code(block["language"]), start, end
    elif language in DOC_FORMATS and (read := DOC_FORMATS[language].read_code_blocks):
        for code in read(utf8):
            yield _kind_of_code(code.language), code.start, code.end
    elif b"```" in utf8 or b"~~~" in utf8:
        for opening, end, _ in fences(utf8, 0, len(utf8)):
            start = min(line_end(utf8, opening.end()) + 1, end)
            fence_language = opening[2]
            yield _kind_of_code(fence_language), start, end


def _kind_of_code(language: bytes | None) -> BlockKind:
    """Tell shell from other code. `language` is None for a block that has no place to give one."""
    if language is not None and re.fullmatch(_SHELL, language):
        return BlockKind.SHELL
    return BlockKind.OTHER_CODE
