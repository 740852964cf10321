"""Escaping new text for the string that it lands in: YAML, JSON, TOML or a program's."""

import json
import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, NamedTuple

from mnemo.edit.textfile import applied
from mnemo.extract.formats import STORE
from mnemo.extract.formats.markdown.frontmatter import front_matter_span
from mnemo.extract.formats.source import languages
from mnemo.model.refs import Splice
from mnemo.model.text import ByteOffsets, line_start

if TYPE_CHECKING:
    from tree_sitter import Node

JSON, YAML = "json", "yaml"
_OPENS_AN_IMPORT = (
    rb"""(?:\A\s*(?:(?:import|export|\}).*\bfrom|import)\s+|\b(?:require|import)\()(["'])\Z"""
)
_STRINGS = ("string", "template_string")


class _Scalar(NamedTuple):
    start: int
    end: int
    # Its quote, `|` or `>`, or empty if it is plain.
    style: str
    is_in_flow: bool


def syntax_of(path: str, doc_format: str) -> str:
    """JSON, YAML, the doc's format, or the name of a grammar. Empty if it has none."""
    if doc_format == STORE or path.endswith((".json", ".canvas")):
        return JSON
    if path.endswith(".base"):
        return YAML
    return doc_format or languages.language_of(path)


def quoted_in(text: bytes, syntax: str, is_doc: bool, splices: Sequence[Splice]) -> list[Splice]:
    if syntax == JSON:
        return [each._replace(text=_escaped(each.text, '"')) for each in splices]
    if syntax == YAML:
        return _in_yaml(text, 0, len(text), splices)
    if not is_doc:
        return _in_program(text, syntax, splices)
    splices = [_in_import(text, each) for each in splices]
    header = front_matter_span(text)
    if header is None or all(each.start >= header.end for each in splices):
        return list(splices)
    if text.startswith(b"+"):
        return _in_program(text[: header.end].replace(b"+++", b"   ", 1), "toml", splices)
    return _in_yaml(text, header.start, header.end, splices)


def _escaped(text: str, quote: str) -> str:
    """With backslashes, as JSON, JavaScript, Python and the double quotes of YAML and TOML have."""
    escaped = json.dumps(text, ensure_ascii=False)[1:-1]
    if quote == '"':
        return escaped
    escaped = escaped.replace('\\"', '"').replace(quote, "\\" + quote)
    return escaped.replace("${", "\\${") if quote == "`" else escaped


def _in_import(text: bytes, splice: Splice) -> Splice:
    """MDX and VitePress pages hold JavaScript."""
    before = text[max(line_start(text, splice.start), splice.start - 300) : splice.start]
    opening = re.search(_OPENS_AN_IMPORT, before)
    return splice._replace(text=_escaped(splice.text, opening[1].decode())) if opening else splice


def _in_program(text: bytes, language: str, splices: Sequence[Splice]) -> list[Splice]:
    root = languages.parse(language, text)
    return [_in_literal(text, language, each, _string_around(root, each)) for each in splices]


def _string_around(root: "Node | None", splice: Splice) -> tuple[int, int] | None:
    node = root and root.descendant_for_byte_range(splice.start, splice.end)
    while node is not None and node.type not in _STRINGS:
        node = node.parent
    return None if node is None else (node.start_byte, node.end_byte)


def _in_literal(
    text: bytes, language: str, splice: Splice, literal: tuple[int, int] | None
) -> Splice:
    if literal is None:
        return splice
    start, end = literal
    quote = chr(text[end - 1])
    if language != "toml" or quote == '"':
        return splice._replace(text=_escaped(splice.text, quote))
    if "'" not in splice.text:
        return splice
    # TOML has no escapes between single quotes.
    value = _source(text, start, end, [splice]).strip("'")
    return Splice(start, end, json.dumps(value, ensure_ascii=False))


def _in_yaml(text: bytes, start: int, end: int, splices: Sequence[Splice]) -> list[Splice]:
    scalars = list(_scalars(text, start, end))
    quoted, inside = list[Splice](), defaultdict(list)
    for splice in splices:
        index = bisect_right(scalars, splice.start, key=lambda scalar: scalar.start) - 1
        if index >= 0 and splice.end <= scalars[index].end:
            inside[scalars[index]].append(splice)
        else:
            quoted.append(splice)
    for scalar, own in inside.items():
        quoted += _in_scalar(text, scalar, own)
    return quoted


def _scalars(text: bytes, start: int, end: int) -> Iterator[_Scalar]:
    """Up to the first syntax error."""
    import yaml

    source, depth = text[start:end].decode(), 0
    offsets = ByteOffsets(source, start)
    try:
        for token in yaml.scan(source, yaml.BaseLoader):
            if isinstance(token, yaml.FlowSequenceStartToken | yaml.FlowMappingStartToken):
                depth += 1
            elif isinstance(token, yaml.FlowSequenceEndToken | yaml.FlowMappingEndToken):
                depth -= 1
            elif isinstance(token, yaml.ScalarToken) and token.start_mark and token.end_mark:
                first, last = offsets(token.start_mark.index), offsets(token.end_mark.index)
                yield _Scalar(first, last, token.style or "", depth > 0)
    except yaml.YAMLError:
        return


def _in_scalar(text: bytes, scalar: _Scalar, splices: list[Splice]) -> list[Splice]:
    if scalar.style == '"':
        return [each._replace(text=_escaped(each.text, '"')) for each in splices]
    if scalar.style == "'":
        return [each._replace(text=each.text.replace("'", "''")) for each in splices]
    if scalar.style:
        return splices
    value = re.sub(r"\s*\n\s*", " ", _source(text, scalar.start, scalar.end, splices))
    if _can_be_plain(value, scalar.is_in_flow):
        return splices
    return [Splice(scalar.start, scalar.end, json.dumps(value, ensure_ascii=False))]


def _can_be_plain(value: str, is_in_flow: bool) -> bool:
    import yaml

    try:
        return bool(yaml.safe_load(f"[{value}]" if is_in_flow else f"- {value}") == [value])
    except yaml.YAMLError:
        return False


def _source(text: bytes, start: int, end: int, splices: Sequence[Splice]) -> str:
    """A part of the text, with the splices in it made."""
    inner = (each._replace(start=each.start - start, end=each.end - start) for each in splices)
    return applied(text[start:end], inner).decode()
