"""Front matter that libyaml, which reads YAML 1.1, refuses and that YAML 1.2 allows."""

import json
from collections.abc import Iterator
from contextlib import suppress
from typing import TYPE_CHECKING

from mnemo.core.model.facts import Field
from mnemo.formats.source import languages

if TYPE_CHECKING:
    from tree_sitter import Node

# How the grammar's node types end, as in `block_sequence`, and the shape of such a field.
_SHAPES = {"scalar": "scalar", "sequence": "list", "mapping": "map"}


def read_fields(utf8: bytes, start: int, end: int) -> tuple[Field, ...] | None:
    """Read the top-level fields of front matter as YAML 1.2, after PyYAML (1.1) has refused it.

    Return None if the span is malformed in 1.2 too, if it is not a mapping, or if the YAML grammar
    is not installed. The caller then reports PyYAML's error.
    """
    root = languages.parse("yaml", utf8[start:end])
    if root is None or root.has_error:
        return None
    mapping = _first_within(root, *_SHAPES)
    if mapping is None or not mapping.type.endswith("mapping"):
        return None
    fields: dict[str, Field] = {}
    for pair in mapping.named_children:
        field = _field(pair, start)
        if field is None:
            continue
        # A repeated key makes the YAML malformed.
        if field.key in fields:
            return None
        fields[field.key] = field
    return tuple(fields.values())


def _field(pair: "Node", base: int) -> Field | None:
    """Turn a `key: value` node of the YAML syntax tree into a `Field`, or None if it has no key.

    The field's span is that of its key. `base` is the offset of the YAML in its file.
    """
    key = pair.child_by_field_name("key")
    name = _first_within(key, "scalar")
    if key is None or name is None:
        return None
    start, end = base + key.start_byte, base + key.end_byte
    value = _first_within(pair.child_by_field_name("value"), *_SHAPES)
    if value is None:
        return Field(_scalar_text(name), "null", (), start, end)
    # The node's type, such as `block_sequence`, ends in the word that tells its shape.
    _, _, ending = value.type.rpartition("_")
    scalars = tuple(map(_scalar_text, _all_within(value, "scalar")))
    return Field(_scalar_text(name), _SHAPES[ending], scalars, start, end)


def _all_within(node: "Node", *endings: str) -> Iterator["Node"]:
    """Yield the outermost nodes under `node`, or itself, whose type has one of these endings."""
    pending = [node]
    while pending:
        candidate = pending.pop()
        if candidate.type.endswith(endings):
            yield candidate
        else:
            pending += reversed(candidate.named_children)


def _first_within(node: "Node | None", *endings: str) -> "Node | None":
    """Return the first node under `node`, or itself, whose type has one of these endings."""
    if node is None:
        return None
    return next(_all_within(node, *endings), None)


def _scalar_text(scalar: "Node") -> str:
    """Return the value of a YAML scalar, without its quotes or block sign."""
    text = (scalar.text or b"").decode()
    if scalar.type == "plain_scalar":
        return text
    if scalar.type == "block_scalar":
        _, _, lines = text.partition("\n")
        return " ".join(lines.split())
    if scalar.type == "double_quote_scalar":
        with suppress(ValueError):
            # YAML's usual escapes are JSON's. Encoding replaces any lone surrogate that one gives.
            return str(json.loads(text, strict=False)).encode(errors="replace").decode()
    return text[1:-1].replace("''", "'")
