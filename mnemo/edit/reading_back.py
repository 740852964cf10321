"""A file's structure without its words, which the repair of a reference must leave as it is."""

import json
import re

from mnemo.edit.quoting import JSON, YAML
from mnemo.extract.formats import RST
from mnemo.extract.formats.markdown import parser
from mnemo.extract.formats.markdown.frontmatter import front_matter_span
from mnemo.extract.formats.source import languages

_MALFORMED = "malformed"


def structure(text: bytes, syntax: str, is_doc: bool) -> object:
    if syntax == JSON:
        return _of_json(text)
    if syntax == YAML:
        return _of_yaml(text)
    if not is_doc:
        return _of_program(text, syntax)
    if syntax == RST:
        from mnemo.extract.formats.rst import read_blocks

        return [block.kind for block in read_blocks(text)]
    return _of_front_matter(text), _of_markdown(text)


def _of_json(text: bytes) -> object:
    try:
        json.loads(text)
    except (ValueError, RecursionError):
        # It may have comments.
        return _of_program(b"(%s\n)" % text, "javascript")
    return JSON


def _of_yaml(text: bytes) -> object:
    import yaml

    try:
        loader = getattr(yaml, "CBaseLoader", yaml.BaseLoader)
        return [type(event) for event in yaml.parse(text, loader)]
    except yaml.YAMLError:
        return _MALFORMED


def _of_program(text: bytes, language: str) -> str:
    """An escape divides a string into more parts, and those are left out."""
    tree = str(languages.parse(language, text))
    return re.sub(r" \((?:escape_sequence|string_fragment)\)", "", tree)


def _of_front_matter(text: bytes) -> object:
    header = front_matter_span(text)
    if header is None:
        return None
    fields = text[header.start : header.end]
    return _of_program(fields, "toml") if text.startswith(b"+") else _of_yaml(fields)


def _of_markdown(text: bytes) -> list[str]:
    kinds = []
    for event, _ in parser.parse(text):
        kind = _kind(event)
        if kind == "Start":
            kinds.append(_kind(event["Start"]))
        elif kind != "Text":
            kinds.append(kind)
    return kinds


def _kind(event: str | dict[str, object]) -> str:
    return event if isinstance(event, str) else next(iter(event))
