"""Changing one front matter value and no other byte, which a YAML dumper cannot do."""

import re
from collections.abc import Mapping, Sequence
from typing import Any

import yaml

Value = str | int | Sequence[str]
_PLAIN = r"(?:[^\W\d]|_)[\w ./-]*(?<! )|[0-9]{4}-[0-9]{2}-[0-9]{2}(?:T[0-9:]+(?:Z|[+-][0-9:]+)?)?"
_KEYWORDS = ("true", "false", "null", "yes", "no", "on", "off", "y", "n")


def spelled(value: Value, *, quoted: bool = False) -> str:
    if isinstance(value, int):
        return str(value)
    if not isinstance(value, str):
        return f"[{', '.join(map(spelled, value))}]"
    if not quoted and re.fullmatch(_PLAIN, value) and value.lower() not in _KEYWORDS:
        return value
    escaped = value.replace("\\", "\\\\").replace('"', '\\"')
    return '"' + "".join(c if c.isprintable() else f"\\U{ord(c):08x}" for c in escaped) + '"'


def header(fields: Mapping[str, Value]) -> str:
    return "".join(f"{key}: {spelled(value)}\n" for key, value in fields.items())


def with_value(text: str, key: str, value: Value) -> str:
    node = _find(text, key)[1]
    return with_source(text, key, spelled(value, quoted=getattr(node, "style", "") in ('"', "'")))


def with_source(text: str, key: str, source: str) -> str:
    """`text` with `source`, which is YAML, as the key's value."""
    name, node = _find(text, key)
    if name is None:
        indent = re.search(r"(?m)^ *(?=[^\s#])", text)
        margin = indent[0] if indent else ""
        return text + margin + f"{key}: {source}".replace("\n", f"\n{margin}") + "\n"
    source = source.replace("\n", "\n" + " " * name.start_mark.column)
    colon = text.index(":", name.end_mark.index) + 1
    if node.start_mark.index < colon:
        # An alias has the position of its anchor.
        alias = re.compile(r"\s*\*\S+").match(text, colon)
        return f"{text[:colon]} {source}{text[alias.end() if alias else colon :]}"
    start, end = node.start_mark.index, _end(text, node)
    if start == end or "\n" in text[colon:start]:
        return f"{text[:colon]} {source}{text[end if end > start else colon :]}"
    return text[:start] + source + text[end:]


def with_items(text: str, key: str, present: Sequence[str], added: Sequence[str]) -> str:
    name, node = _find(text, key)
    is_own_list = (
        isinstance(node, yaml.SequenceNode) and node.start_mark.index > name.end_mark.index
    )
    if not (is_own_list and node.value):
        if not any("/" in item for item in added):
            return with_value(text, key, [*present, *added])
        # Lists of paths grow long, so each gets a line.
        items = [f"\n  - {spelled(item, quoted=True)}" for item in (*present, *added)]
        return with_source(text, key, "".join(items)).replace(f"{key}: \n", f"{key}:\n")
    last = node.value[-1]
    items = [spelled(item, quoted=bool(getattr(last, "style", ""))) for item in added]
    end = _end(text, last)
    if node.flow_style:
        return text[:end] + "".join(f", {item}" for item in items) + text[end:]
    end, indent = text.index("\n", end) + 1, " " * node.start_mark.column
    return text[:end] + "".join(f"{indent}- {item}\n" for item in items) + text[end:]


def _find(text: str, key: str) -> tuple[Any, Any]:
    root = yaml.compose(text, yaml.BaseLoader)
    pairs = root.value if isinstance(root, yaml.MappingNode) else ()
    return next((pair for pair in pairs if pair[0].value == key), (None, None))


def _end(text: str, node: Any) -> int:
    """A block's own end mark lies past the comments that follow it."""
    while isinstance(node, yaml.CollectionNode) and not node.flow_style:
        node = node.value[-1][1] if isinstance(node, yaml.MappingNode) else node.value[-1]
    return max(int(node.start_mark.index), len(text[: node.end_mark.index].rstrip()))
