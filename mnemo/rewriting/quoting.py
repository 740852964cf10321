"""Escaping new text for the string that it lands in: YAML, JSON, TOML or a program's."""

import re
from collections.abc import Sequence
from typing import TYPE_CHECKING

from mnemo.core.edit.textfile import applied_within, backslash_escaped
from mnemo.core.model.refs import Splice
from mnemo.core.model.text import line_start
from mnemo.formats.markdown.frontmatter import front_matter_span
from mnemo.formats.source import languages

if TYPE_CHECKING:
    from tree_sitter import Node

JSON = "json"
YAML = "yaml"
# A line up to the quote that opens a module's path: `import a from "`, `} from '`, `require("`.
_OPENS_AN_IMPORT = (
    rb"""(?:\A\s*(?:(?:import|export|\}).*\bfrom|import)\s+|\b(?:require|import)\()(["'])\Z"""
)
# How many bytes before a splice are searched for that.
_IMPORT_CONTEXT_BYTES = 300
_STRING_NODE_TYPES = ("string", "template_string")


def syntax_of(path: str, doc_format: str) -> str:
    """Name a file's syntax, which decides how text that is written into it must be escaped.

    That is "json", "yaml", a programming language such as "python", or "" if it is unknown.
    For a doc it is `doc_format`, such as "markdown", which the caller passes as "" for other files.
    """
    # Obsidian's canvases are JSON, and its bases are YAML.
    if path.endswith((".json", ".canvas")):
        return JSON
    if path.endswith(".base"):
        return YAML
    return doc_format or languages.language_of(path)


def quoted_in(text: bytes, syntax: str, is_doc: bool, splices: Sequence[Splice]) -> list[Splice]:
    """Escape each edit's new text for the string literal, if any, that it falls in.

    `syntax` is JSON, YAML, a doc format if `is_doc`, or else a programming language.
    """
    if syntax == JSON:
        return [splice._replace(text=backslash_escaped(splice.text)) for splice in splices]
    if syntax == YAML:
        return _escape_for_yaml(text, 0, len(text), splices)
    if is_doc:
        return _escape_for_doc(text, splices)
    return _escape_for_program(text, syntax, splices)


def _escape_for_doc(text: bytes, splices: Sequence[Splice]) -> list[Splice]:
    """Escape the replacement texts that land inside a doc's strings, so that they cannot end one.

    Those are the path in MDX's `import A from './a.mdx'`, and values in YAML or TOML front matter.
    A new name such as `it's.mdx` would otherwise break the syntax there.
    """
    escaped = [_escape_if_in_import(text, splice) for splice in splices]
    header = front_matter_span(text)
    if header is None or all(splice.start >= header.end for splice in escaped):
        return escaped
    if text.startswith(b"+"):
        # TOML is fenced with `+++`. Blanks replace the opening fence, so the offsets stay true.
        toml = text[: header.end].replace(b"+++", b"   ", 1)
        return _escape_for_program(toml, "toml", escaped)
    return _escape_for_yaml(text, header.start, header.end, escaped)


def _escape_if_in_import(text: bytes, splice: Splice) -> Splice:
    """Escape an edit's text if it starts the path in `import a from "..."`, as in MDX docs."""
    context_start = max(line_start(text, splice.start), splice.start - _IMPORT_CONTEXT_BYTES)
    opening = re.search(_OPENS_AN_IMPORT, text[context_start : splice.start])
    if opening is None:
        return splice
    quote = opening[1].decode()
    return splice._replace(text=backslash_escaped(splice.text, quote))


def _escape_for_yaml(text: bytes, start: int, end: int, splices: Sequence[Splice]) -> list[Splice]:
    """Escape the splices that land in the YAML at `text[start:end]`."""
    # Most repairs touch no YAML, and need not load its library.
    from mnemo.rewriting import yamltext

    return yamltext.escaped_splices(text, start, end, splices)


def _escape_for_program(text: bytes, language: str, splices: Sequence[Splice]) -> list[Splice]:
    """Escape the splices that land in a string literal of a program or of TOML."""
    root = languages.parse(language, text)
    if root is None:
        return list(splices)
    escaped = []
    for splice in splices:
        literal = _string_around(root, splice)
        if literal is None:
            escaped.append(splice)
        else:
            escaped.append(_escape_for_literal(text, language, literal, splice))
    return escaped


def _string_around(root: "Node", splice: Splice) -> "Node | None":
    """Return the innermost string literal of a syntax tree that holds the splice, if any."""
    node = root.descendant_for_byte_range(splice.start, splice.end)
    while node is not None and node.type not in _STRING_NODE_TYPES:
        node = node.parent
    return node


def _escape_for_literal(text: bytes, language: str, literal: "Node", splice: Splice) -> Splice:
    """Escape a splice for the quotes of the string literal that it lands in."""
    start, end = literal.start_byte, literal.end_byte
    quote = chr(text[end - 1])
    if language != "toml" or quote == '"':
        return splice._replace(text=backslash_escaped(splice.text, quote))
    if "'" not in splice.text:
        return splice
    # TOML has no escapes between single quotes, so the whole string gets double ones.
    value = applied_within(text, start, end, [splice]).strip("'")
    return Splice(start, end, f'"{backslash_escaped(value)}"')
