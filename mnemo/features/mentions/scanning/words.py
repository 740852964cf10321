"""The few words under which the index lists a file for its mentions.

Every file gives its words, at the cost of some searches, which may find too many.
"""

import re
from collections.abc import Iterable, Iterator

from mnemo.core.model.paths import index_word
from mnemo.core.model.refs import COMMAND, LINES, SYMBOL, Ref
from mnemo.core.model.secrets import find_secrets, masked, may_hold_secret
from mnemo.core.model.text import line_start
from mnemo.features.mentions.facts import EXPORT, FLAG, SUBCOMMAND
from mnemo.features.mentions.scanning import text as scanner
from mnemo.features.mentions.scanning.blocks import BlockKind, code_blocks, shell_lines
from mnemo.formats import DOC_LANGUAGES, WIRING

# The words of a doc that has a fenced block, a flag after a program, or a list of names.
HAS_SNIPPETS, HAS_FLAGS, HAS_LIST = "```", "--", "- "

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
# Each is near every name in plain prose, and is quick to search for.
_SIGNS_OF_PROSE_NAME = (rb"_.*", rb"\(\).*", rb"\.(?<=\w\.)[a-z]{1,4}\b.*")
# The name that opens an item or a row, if it is marked as one.
_LIST_LEAD = re.compile(rb"\n[ \t]*+(?:[-*+|]|[0-9]++\.|#++) ++(?:[*\[`]++[/.]?)([\w-]++)")
_MIN_LIST_LENGTH = 3


def with_line_suffix(word: str) -> str:
    """Return the index key for a path that is cited with line numbers: `gate` gives `gate:`."""
    return f"{word}:"


def family_word(family: str) -> str:
    """Return the index key of the docs that run a family's scripts: `make` gives `$ make`."""
    return f"$ {family}"


def variable_words(name: str) -> list[str]:
    """Return the keys of a variable: the prefixes that it may have, and what follows each.

    `KILN_PEAK_HEAT` gives `KILN_`, `PEAK_HEAT`, `KILN_PEAK_` and `HEAT`.
    """
    words = []
    for separator in list(re.finditer("_", name))[:3]:
        words += [name[: separator.end()], name[separator.end() :]]
    return words


def words_in(utf8: bytes, language: str) -> tuple[str, ...]:
    """Return the symbols and path stems that a file may mention: `kiln` for `src/kiln.py`."""
    text = _OTHER_URL.sub(b"", utf8) if b"://" in utf8 else utf8
    words = _path_words(text, language)
    if language in DOC_LANGUAGES:
        words.update(_doc_words(text, language))
    elif language == WIRING:
        words.update(_decoded(re.findall(rb"[\w\x80-\xff-]+(?=\.\w|/)|(?<=/)[\w-]+", text)))
    if language not in DOC_LANGUAGES and b"`" in text:
        words.update(_code_words(set(_NAME_IN_COMMENT.findall(text))))
    return tuple(sorted(word for word in words if not _may_be_credential(word)))


def _doc_words(text: bytes, language: str) -> Iterator[str]:
    code_pieces = {*scanner.CODE_SPAN.findall(text), *scanner.API_REFERENCE.findall(text)}
    yield from _decoded(re.findall(rb"[\w-]+", b" ".join(p for p in code_pieces if b" " not in p)))
    for block in code_blocks(text, language):
        yield HAS_SNIPPETS
        code = text[block.start : block.end]
        if block.kind is BlockKind.SHELL:
            code_pieces.update(line[0] for line in shell_lines(text, block))
        # An example may use any word of a module that it imports, and a drawn tree any name.
        if block.kind is not BlockKind.SHELL or re.search(rb"import |--|\xe2\x94", code):
            for word in _decoded(set(re.findall(rb"[\w-]{2,}", _without_secrets(code)))):
                yield from (word, *word.split("-"))
    yield from _code_words(code_pieces)

    if flags := scanner.FLAG_NAME.findall(text):
        yield from (HAS_FLAGS, *_decoded(flags))
    leads = _LIST_LEAD.findall(text) + scanner.NAME_IN_LIST.findall(text)
    yield from _decoded(leads)
    if max(len(leads), len(flags)) >= _MIN_LIST_LENGTH:
        yield HAS_LIST
    lines = _lines_with(text, _SIGNS_OF_PROSE_NAME)
    for name in scanner.PROSE_NAME.finditer(lines):
        yield index_word(name[0].decode())
    for variable in _decoded(set(scanner.VARIABLE_NAME.findall(lines))):
        yield from (variable, *variable_words(variable))


def _without_secrets(code: bytes) -> bytes:
    """Mask the passwords and keys in an example, since its words go to the cache."""
    return masked(code, find_secrets(code)) if may_hold_secret(code) else code


def _lines_with(text: bytes, signs: Iterable[bytes]) -> bytes:
    """Join the lines that match some patterns, each of which runs to the end of its line."""
    lines = set()
    for sign in signs:
        for rest in re.finditer(sign, text):
            lines.add(text[line_start(text, rest.start()) : rest.end()])
    return b"\n".join(lines)


def _decoded(words: Iterable[bytes]) -> Iterator[str]:
    return (word.decode(errors="replace") for word in words)


def _path_words(text: bytes, language: str) -> set[str]:
    """Return the stem of each path that the text seems to name: `kiln` for `src/kiln.py`.

    The index lists the file under these, so that a change to a path finds the files that name it.
    """
    stems = set(_LAST_STEP.findall(text))
    if language in DOC_LANGUAGES:
        stems.update(_LINKED_NAME.findall(text), _IMPORTED_NAME.findall(text))
    words = set(_decoded(stems))
    # A name with a line number, as `kiln.py:12`, also gives `kiln:`. By that key an edit of
    # `kiln.py` finds just the files that cite its lines.
    for suffix in _SUFFIX_AND_LINE.finditer(text):
        name_end = suffix.start()
        if name := _NAME_BEFORE.search(text, max(0, name_end - _MAX_NAME_LENGTH), name_end):
            word = name[1].decode(errors="replace")
            words.update((word, with_line_suffix(word)))
    return words


def _code_words(code_pieces: set[bytes]) -> set[str]:
    """Return the symbols, path stems and commands in code spans and lines of shell."""
    words: set[str] = set()
    for code in code_pieces:
        for ref in scanner.in_code(code.strip(), 0):
            words.update(_words_of(ref))
    return words


def _words_of(ref: Ref) -> Iterable[str]:
    """Give a mention's keys: `Kiln` and `fire` for `Kiln.fire`, and `kiln` for `src/kiln.py`."""
    if ref.kind in (SYMBOL, EXPORT):
        return re.findall(r"[\w$]+", ref.text)
    if ref.kind in (FLAG, SUBCOMMAND):
        return ref.text, index_word(ref.qualifier.partition(" ")[0])
    if ref.kind == COMMAND:
        return index_word(ref.text), family_word(ref.qualifier)
    # It is only the `12` of `kiln.py:12`, whose path comes separately.
    if ref.kind == LINES:
        return ()
    return (index_word(ref.text),)


def _may_be_credential(word: str) -> bool:
    """Tell whether a word looks like a token or key, which must not be written to the cache."""
    return len(word) >= _MIN_CREDENTIAL_LENGTH and bool(re.search(_CREDENTIAL, word))
