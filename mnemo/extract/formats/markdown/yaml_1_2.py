"""Front matter that libyaml, which reads YAML 1.1, refuses and that YAML 1.2 allows."""

import json
from collections.abc import Iterator
from contextlib import suppress
from typing import TYPE_CHECKING

from mnemo.extract.facts import Field
from mnemo.extract.formats.source import languages

if TYPE_CHECKING:
    from tree_sitter import Node

_SHAPES = {"scalar": "scalar", "sequence": "list", "mapping": "map"}


def read_fields(utf8: bytes, start: int, end: int) -> tuple[Field, ...] | None:
    """None if it is malformed there too."""
    root = languages.parse("yaml", utf8[start:end])
    mapping = root and not root.has_error and next(_within(root, *_SHAPES), None)
    if not mapping or not mapping.type.endswith("mapping"):
        return None
    fields = []
    for pair in mapping.named_children:
        key, value = map(pair.child_by_field_name, ("key", "value"))
        content = value and next(_within(value, *_SHAPES), None)
        if key and (name := next(_within(key, "scalar"), None)):
            shape = _SHAPES[content.type.rpartition("_")[2]] if content else "null"
            values = tuple(map(_text, _within(content, "scalar"))) if content else ()
            span = start + key.start_byte, start + key.end_byte
            fields.append(Field(_text(name), shape, values, *span))
    return tuple(fields) if len({field.key for field in fields}) == len(fields) else None


def _within(node: "Node", *endings: str) -> Iterator["Node"]:
    pending = [node]
    while pending:
        if (each := pending.pop()).type.endswith(endings):
            yield each
        else:
            pending += reversed(each.named_children)


def _text(scalar: "Node") -> str:
    text = (scalar.text or b"").decode()
    if scalar.type == "block_scalar":
        return " ".join(text.partition("\n")[2].split())
    if scalar.type == "double_quote_scalar":
        with suppress(ValueError):
            return str(json.loads(text, strict=False)).encode(errors="replace").decode()
    return text if scalar.type == "plain_scalar" else text[1:-1].replace("''", "'")
