"""A file's structure without its words, which the repair of a reference must leave as it is."""

import json
import re

from mnemo.formats import DOC_FORMATS
from mnemo.formats.markdown import parser
from mnemo.formats.markdown.frontmatter import front_matter_span
from mnemo.formats.source import languages
from mnemo.rewriting.quoting import JSON, YAML

_MALFORMED = "malformed"


def structure(text: bytes, syntax: str, is_doc: bool) -> object:
    """Summarise a file's syntax tree without its text, to tell if an edit broke the syntax.

    The result is only good for comparing: two texts that differ only in wording give equal ones.
    `syntax` is JSON, YAML, a doc format if `is_doc`, or else a programming language.
    """
    if syntax == JSON:
        return _json_structure(text)
    if syntax == YAML:
        return _yaml_structure(text)
    if not is_doc:
        return _program_structure(text, syntax)
    doc_format = DOC_FORMATS[syntax]
    if not doc_format.is_markdown:
        return [block.kind for block in doc_format.read_blocks(text)]
    return _front_matter_structure(text), _markdown_structure(text)


def _json_structure(text: bytes) -> object:
    """Return a value that changes if an edit breaks the JSON: one constant for all valid JSON.

    Text that does not parse may be JSON with comments, so its JavaScript syntax tree is returned.
    """
    try:
        json.loads(text)
    except (ValueError, RecursionError):
        return _program_structure(b"(%s\n)" % text, "javascript")
    return JSON


def _yaml_structure(text: bytes) -> object:
    """Return YAML's shape without its values, to compare before and after an edit.

    That is the types of the parser's events, or one constant for all malformed YAML.
    """
    import yaml

    try:
        loader = getattr(yaml, "CBaseLoader", yaml.BaseLoader)
        return [type(event) for event in yaml.parse(text, loader)]
    except yaml.YAMLError:
        return _MALFORMED


def _program_structure(text: bytes, language: str) -> str:
    """Return a program's syntax tree as an S-expression, to compare before and after an edit.

    The parts of strings are left out, since a new escape divides a string into more of them.
    """
    tree = str(languages.parse(language, text))
    return re.sub(r" \((?:escape_sequence|string_fragment)\)", "", tree)


def _front_matter_structure(text: bytes) -> object:
    """Return the structure of a doc's TOML or YAML front matter, or None if it has none."""
    header = front_matter_span(text)
    if header is None:
        return None
    fields = text[header.start : header.end]
    # TOML front matter is fenced with `+++`.
    if text.startswith(b"+"):
        return _program_structure(fields, "toml")
    return _yaml_structure(fields)


def _markdown_structure(text: bytes) -> list[str]:
    """List a Markdown doc's elements, less plain text, to compare before and after an edit."""
    kinds = []
    for event, _ in parser.parse(text):
        kind = _event_kind(event)
        if kind == "Start":
            kinds.append(_event_kind(event["Start"]))
        elif kind != "Text":
            kinds.append(kind)
    return kinds


def _event_kind(event: str | dict[str, object]) -> str:
    """Return the name of a parser's event: `"Rule"` itself, or the key of `{"Text": ...}`."""
    if isinstance(event, str):
        return event
    return next(iter(event))
