"""The one editor of YAML text. It keeps every byte that an edit is not about, as no dumper does.

- `with_value`, `with_source` and `with_items` change one top-level key of well-formed YAML.
- `with_field_value` and `with_field_item` do so in front matter that may be malformed elsewhere.
- `with_data` adds and removes whole entries, at any depth, until the text holds the given data.
- `with_scalars` changes single values, at any depth.
- `replacing_value_after` and `escaped_splices` give splices, for callers that collect those.
"""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import pairwise
from textwrap import indent
from typing import Any, NamedTuple

import yaml

from mnemo.core.edit.textfile import applied_within, backslash_escaped, with_final_newline
from mnemo.core.model.refs import Splice
from mnemo.core.model.text import ByteOffsets

Value = str | int | Sequence[str]

_NEEDS_NO_QUOTES = (
    # Words or a path, such as `docs/Old name.md`, that start with no digit and end with no space.
    r"(?:[^\W\d]|_)[\w ./-]*(?<! )"
    # A date, such as `2026-01-31` or `2026-01-31T09:00:00Z`.
    r"|[0-9]{4}-[0-9]{2}-[0-9]{2}(?:T[0-9:]+(?:Z|[+-][0-9:]+)?)?"
)
# Without quotes, YAML 1.1 reads these as booleans or as null.
_KEYWORDS = ("true", "false", "null", "yes", "no", "on", "off", "y", "n")
# What a template has in a field that is yet to be filled in.
_PLACEHOLDERS = ("", "~", "null", "none", "n/a")
# What follows a key on its line: `: "a"`, `: 'a'`, or `: a` up to a comment.
_COLON_AND_VALUE = rb""" *: *("[^"\n]*"|'[^\n]*'|[^#\n]*[^\s#])"""
_QUOTES = ('"', "'")
_UNQUOTED_LINK = re.compile(r"""\[\[(?!["'])[^\[\]\n]*\]\]""")
_NUMBER = re.compile(r"(?:0|[1-9][0-9]*)(?:\.[0-9]+)?")
# It stands for a value that is gone, since no YAML holds a NUL.
_REMOVED = "\0"
# What goes with such a value: an item's line, an item's comma, or the space after a key.
_AROUND_REMOVED = (
    r"(?m)^ *- +\0 *\n",
    r"(?<=\[)(?:\s*\0\s*,\s*)+|,\s*\0",
    r"(?m) +\0$|\0",
)
# A command stays on one line, where people and scripts search for it.
_DUMP_WIDTH = 10_000


class _Scalar(NamedTuple):
    """Where a scalar is written, in bytes, and how."""

    start: int
    end: int
    # Its quote, `|` or `>`, or empty if it is plain.
    style: str
    # It stands between `[ ]` or `{ }`, where a comma or a bracket would end it.
    is_in_flow: bool


class _Edit(NamedTuple):
    """A replacement of a span of characters."""

    start: int
    end: int
    text: str


class _IndentingDumper(yaml.SafeDumper):
    """Indents a list below its key, which PyYAML's own dumpers do not."""

    def increase_indent(self, flow: bool = False, indentless: bool = False) -> None:
        super().increase_indent(flow, indentless=False)


# Writing values.


def fields_as_yaml(fields: Mapping[str, Value]) -> str:
    """Return the fields as YAML, with one `key: value` line for each."""
    return "".join(f"{key}: {_inline_yaml(value)}\n" for key, value in fields.items())


def _inline_yaml(value: Value, *, quoted: bool = False) -> str:
    """Return a value as YAML on one line. A string gets quotes if it needs them, or if asked."""
    if isinstance(value, int):
        return str(value)
    if not isinstance(value, str):
        return f"[{', '.join(map(_inline_yaml, value))}]"
    if not quoted and re.fullmatch(_NEEDS_NO_QUOTES, value) and value.lower() not in _KEYWORDS:
        return value
    return _double_quoted(value)


def _double_quoted(value: str) -> str:
    """Return a string in YAML's double quotes, with all that cannot be printed escaped."""
    escaped = []
    for character in value:
        if character in ("\\", '"'):
            escaped.append("\\" + character)
        elif character.isprintable():
            escaped.append(character)
        else:
            escaped.append(f"\\U{ord(character):08x}")
    return '"' + "".join(escaped) + '"'


def _dump(data: object, column: int = 0) -> str:
    """Return nested data as YAML lines, indented to a column."""
    lines = yaml.dump(
        data, Dumper=_IndentingDumper, sort_keys=False, allow_unicode=True, width=_DUMP_WIDTH
    )
    return indent(lines, " " * column)


# Changing one top-level key.


def with_value(text: str, key: str, value: Value) -> str:
    """Return YAML text with a top-level key set to `value`. A value that had quotes keeps them."""
    _, old_node = _find_entry(text, key)
    was_quoted = isinstance(old_node, yaml.ScalarNode) and old_node.style in _QUOTES
    return with_source(text, key, _inline_yaml(value, quoted=was_quoted))


def with_source(text: str, key: str, source: str) -> str:
    """Return YAML text with a top-level key set to `source`, a value already written as YAML.

    A key that is absent is added at the end. All other text stays as it is.
    """
    key_node, value_node = _find_entry(text, key)
    if key_node is None:
        margin = _top_level_indent(text)
        entry = f"{key}: {source}".replace("\n", f"\n{margin}")
        return f"{text}{margin}{entry}\n"

    source = source.replace("\n", "\n" + " " * key_node.start_mark.column)
    after_colon = text.index(":", key_node.end_mark.index) + 1
    start = value_node.start_mark.index
    if start < after_colon:
        # The value is an alias such as `*name`, whose node has the position of its anchor.
        alias = re.compile(r"\s*\*\S+").match(text, after_colon)
        end = alias.end() if alias else after_colon
        return f"{text[:after_colon]} {source}{text[end:]}"
    end = _end_of_content(text, value_node)
    if start == end:
        # The key has no value yet.
        return f"{text[:after_colon]} {source}{text[after_colon:]}"
    if "\n" in text[after_colon:start]:
        # The old value starts on a later line, and the new one goes on the key's.
        return f"{text[:after_colon]} {source}{text[end:]}"
    return text[:start] + source + text[end:]


def with_items(text: str, key: str, present: Sequence[str], added: Sequence[str]) -> str:
    """Return YAML text with `added` appended to a top-level key's list, in that list's style.

    If the key holds no list of its own (it is absent, empty, a scalar or an alias), a new list is
    written from `present`, the key's current values, and `added`.
    """
    key_node, value_node = _find_entry(text, key)
    if isinstance(value_node, yaml.SequenceNode) and value_node.value:
        # An alias has the position of its anchor, and the list there belongs to another key.
        is_alias = value_node.start_mark.index <= key_node.end_mark.index
        if not is_alias:
            return _with_items_appended(text, value_node, added)

    items = [*present, *added]
    if not any("/" in item for item in added):
        return with_value(text, key, items)
    # Lists of paths grow long, so each gets a line.
    lines = "".join(f"\n  - {_inline_yaml(item, quoted=True)}" for item in items)
    # The replacement removes the space that would trail after `key:`.
    return with_source(text, key, lines).replace(f"{key}: \n", f"{key}:\n")


def _with_items_appended(text: str, list_node: Any, items: Sequence[str]) -> str:
    """Return the text with items added after a list's last one, and quoted if that one is."""
    last_node = list_node.value[-1]
    is_quoted = isinstance(last_node, yaml.ScalarNode) and bool(last_node.style)
    sources = [_inline_yaml(item, quoted=is_quoted) for item in items]
    end = _end_of_content(text, last_node)
    if list_node.flow_style:
        addition = "".join(f", {source}" for source in sources)
    else:
        end = text.index("\n", end) + 1
        margin = " " * list_node.start_mark.column
        addition = "".join(f"{margin}- {source}\n" for source in sources)
    return text[:end] + addition + text[end:]


def _find_entry(text: str, key: str) -> tuple[Any, Any]:
    """Return the nodes of a top-level key and of its value. Both are None if it is absent."""
    root = yaml.compose(text, yaml.BaseLoader)
    if isinstance(root, yaml.MappingNode):
        for key_node, value_node in root.value:
            if key_node.value == key:
                return key_node, value_node
    return None, None


def _top_level_indent(text: str) -> str:
    """Return the indentation of the first line that is neither blank nor a comment."""
    if margin := re.search(r"(?m)^ *(?=[^\s#])", text):
        return margin[0]
    return ""


def _is_block(node: yaml.Node | None) -> bool:
    """Tell whether a node is a list or a mapping that is written line by line, without brackets."""
    return isinstance(node, yaml.CollectionNode) and not node.flow_style


def _end_of_content(text: str, node: Any) -> int:
    """Return the index after a YAML node's last character, before any comments or blank lines.

    PyYAML ends a block list or mapping after the comments below it, so its last value is used.
    """
    while _is_block(node):
        if isinstance(node, yaml.MappingNode):
            _, node = node.value[-1]
        else:
            node = node.value[-1]
    end = len(text[: node.end_mark.index].rstrip())
    return max(int(node.start_mark.index), end)


# Changing one field of front matter. Each is parsed alone, since another may be malformed.


def field_source(text: str, key: str) -> str:
    """Return a top-level key's value as it is written, or "" if the key is absent."""
    field_lines = _match_field_lines(text, key)
    if field_lines is None:
        return ""
    _, _, source = field_lines[0].partition(":")
    return source.strip()


def with_field_value(text: str, key: str, value: Value) -> str:
    """Return YAML front matter with the top-level `key` set to `value`, adding it if absent.

    Only that key's lines are parsed, since others may be malformed. If its own are malformed,
    they are replaced whole.
    """
    field_lines = _match_field_lines(text, key)
    if field_lines is None:
        return text + fields_as_yaml({key: value})
    try:
        new_field = with_value(field_lines[0], key, value)
    except yaml.YAMLError:
        new_field = fields_as_yaml({key: value})
    return text[: field_lines.start()] + new_field + text[field_lines.end() :]


def with_field_item(text: str, key: str, item: str) -> str:
    """Return YAML front matter with `item` added to the values of the top-level `key`.

    Adding `b` turns `key: [a]` or `key: a` into `key: [a, b]`, and an empty or absent key into
    `key: b`. Only that key's lines are parsed, since the others may be malformed.
    """
    field_lines = _match_field_lines(text, key)
    if field_lines is None:
        return text + fields_as_yaml({key: item})
    new_field = _add_item_to_field_text(field_lines[0], key, item)
    return text[: field_lines.start()] + new_field + text[field_lines.end() :]


def _add_item_to_field_text(field: str, key: str, item: str) -> str:
    """Add `item` to one YAML field, whose whole text is `field`: `key: a` becomes `key: [a, b]`.

    A placeholder value, such as `none` or nothing at all, is replaced instead.
    """
    try:
        present = yaml.load(field, yaml.BaseLoader)[key]
    except yaml.YAMLError:
        present = None
    if isinstance(present, list):
        return with_items(field, key, present, [item])
    if isinstance(present, str):
        if present.lower() in _PLACEHOLDERS:
            return with_value(field, key, item)
        return with_value(field, key, [present, item])
    # It is malformed, or a mapping. What is written there is kept, as a string.
    if source := field_source(field, key):
        return fields_as_yaml({key: [source, item]})
    return fields_as_yaml({key: item})


def _match_field_lines(text: str, key: str) -> re.Match[str] | None:
    """Match a top-level key's line, and the lines below that are indented or start with a dash."""
    return re.search(rf"(?m)^{re.escape(key)}[ \t]*:.*\n(?:\n*[ \t-].*\n)*", text)


# Adding and removing whole entries.


def with_data(text: str, old: dict[str, Any], new: dict[str, Any]) -> str | None:
    """Edit YAML `text`, which parses to `old`, so that it parses to `new`. None if that fails.

    Only the entries that differ are touched, so comments and layout survive.
    """
    text = with_final_newline(text)
    root = yaml.compose(text, yaml.SafeLoader)
    if root is not None and _is_block(root):
        text = _with_edits(text, list(_block_edits(text, root, old, new)))
    else:
        # There are no entries to edit, as in a blank file. The result is verified below.
        text += _dump(new)

    try:
        data = yaml.safe_load(text) or {}
    except yaml.YAMLError:
        return None
    if data != new:
        return None
    return text


def _block_edits(text: str, node: yaml.Node, old: Any, new: Any) -> Iterator[_Edit]:
    """Yield, in text order, the edits that change a YAML mapping or list from `old` to `new`."""
    if isinstance(node, yaml.MappingNode):
        return _mapping_edits(text, node, old, new)
    return _list_edits(text, node, old, new)


def _mapping_edits(text: str, node: yaml.Node, old: Any, new: Any) -> Iterator[_Edit]:
    """Yield the text edits that change a YAML block mapping, `node`, from `old` to `new`."""
    key_nodes = [key_node for key_node, _ in node.value]
    spans = _entry_spans(text, node, key_nodes)
    column = key_nodes[0].start_mark.column
    for (key_node, value_node), (start, end) in zip(node.value, spans, strict=True):
        key = key_node.value
        old_value = old.get(key)
        new_value = new.get(key)
        if key in old and key not in new:
            yield _Edit(start, end, "")
        elif old_value == new_value:
            continue
        elif _is_block(value_node) and new_value:
            yield from _block_edits(text, value_node, old_value, new_value)
        elif edit := _edit_at_end_of_inline_list(value_node, old_value, new_value):
            yield edit
        else:
            # A scalar, an inline value, or one that is now empty and needs `{}` or `[]`.
            yield _Edit(start, end, _dump({key: new_value}, column))

    added = {key: value for key, value in new.items() if key not in old}
    if added:
        _, end = spans[-1]
        yield _Edit(end, end, _dump(added, column))


def _edit_at_end_of_inline_list(node: yaml.Node, old: Any, new: Any) -> _Edit | None:
    """Return the edit for a list such as `[a, b]` that only gains or loses its last word."""
    if not isinstance(node, yaml.SequenceNode) or not isinstance(new, list) or not old or not new:
        return None
    last_end = node.value[-1].end_mark.index
    if new[:-1] == old and isinstance(new[-1], str):
        return _Edit(last_end, last_end, f", {_inline_yaml(new[-1])}")
    if old[:-1] == new:
        return _Edit(node.value[-2].end_mark.index, last_end, "")
    return None


def _list_edits(text: str, node: yaml.Node, old: Any, new: Any) -> Iterator[_Edit]:
    """Yield the text edits that change a YAML block list, `node`, from `old` to `new`.

    Items that `new` lacks are removed, and those that only `new` has are appended.
    """
    spans = _entry_spans(text, node, node.value)
    for item, (start, end) in zip(old, spans, strict=True):
        if item not in new:
            yield _Edit(start, end, "")

    added = [item for item in new if item not in old]
    if added:
        _, end = spans[-1]
        yield _Edit(end, end, _dump(added, node.start_mark.column))


def _entry_spans(text: str, block: yaml.Node, entries: list[yaml.Node]) -> list[tuple[int, int]]:
    """Return the start and end of the lines that each entry of a YAML block takes up.

    `entries` are a mapping's key nodes or a list's item nodes. Comments after one are left out.
    """
    boundaries = [_line_start(text, entry.start_mark.index) for entry in entries]
    boundaries.append(_line_start(text, block.end_mark.index))
    spans = []
    for start, next_start in pairwise(boundaries):
        spans.append((start, _before_trailing_comments(text, next_start)))
    return spans


def _before_trailing_comments(text: str, end: int) -> int:
    """Move `end` up past blank lines and comment lines, which belong to the entry below them."""
    while end > 0:
        start = _line_start(text, end - 1)
        line = text[start:end].strip()
        if line and not line.startswith("#"):
            break
        end = start
    return end


def _with_edits(text: str, edits: Sequence[_Edit]) -> str:
    """Return the text with these edits made, which are in its order."""
    # The last comes first, so that the offsets of the others stay true.
    for edit in reversed(edits):
        text = text[: edit.start] + edit.text + text[edit.end :]
    return text


def _line_start(text: str, index: int) -> int:
    return text.rfind("\n", 0, index) + 1


# Changing single values, at any depth.


def with_scalars(text: str, wanted: re.Pattern[str], change: Callable[[str], str]) -> str:
    """Return YAML text with `change` applied to each value in which `wanted` is found.

    `change` must add no line break. A list loses an item that becomes empty. An unquoted
    `[[link]]`, which YAML takes for a list in a list, counts as one value.
    """
    tokens: list[Any] = list(yaml.scan(text, yaml.BaseLoader))
    edits: list[_Edit] = []
    for before, token in pairwise(tokens):
        start, end = token.start_mark.index, token.end_mark.index
        link = _UNQUOTED_LINK.match(text, start)
        if link and isinstance(token, yaml.FlowSequenceStartToken):
            value, style, end = link[0], "", link.end()
        elif isinstance(token, yaml.ScalarToken) and not isinstance(before, yaml.KeyToken):
            value, style = token.value, token.style or ""
        else:
            continue
        is_inside_link = bool(edits) and start < edits[-1].end
        if is_inside_link or not wanted.search(value):
            continue
        if style in ("|", ">"):
            # A block takes any text as it is.
            edits.append(_Edit(start, end, change(text[start:end])))
        elif new := change(value):
            is_bare_number = not style and _NUMBER.fullmatch(new)
            source = new if is_bare_number else _inline_yaml(new, quoted=bool(style))
            edits.append(_Edit(start, end, source))
        else:
            edits.append(_Edit(start, end, _REMOVED))
    text = _with_edits(text, edits)
    for pattern in _AROUND_REMOVED:
        text = re.sub(pattern, "", text)
    return text


# Making splices. Their offsets count bytes.


def replacing_value_after(text: bytes, key_end: int, value: str) -> Splice | None:
    """Return the splice that sets the value of the key that ends at `key_end`.

    A value that had quotes keeps them. Return None if there is no value on the key's line.
    """
    written = re.compile(_COLON_AND_VALUE).match(text, key_end)
    if written is None:
        return None
    was_quoted = written[1].startswith((b'"', b"'"))
    return Splice(written.start(1), written.end(1), _inline_yaml(value, quoted=was_quoted))


def escaped_splices(text: bytes, start: int, end: int, splices: Sequence[Splice]) -> list[Splice]:
    """Escape each edit's new text for the YAML string that it falls in, as `'` to `''`.

    The YAML is `text[start:end]`. An edit that falls in no scalar stays as it is.
    """
    scalars = list(_scan_scalars(text, start, end))
    scalar_starts = [scalar.start for scalar in scalars]
    escaped = []
    splices_by_scalar = defaultdict(list)
    for splice in splices:
        index = bisect_right(scalar_starts, splice.start) - 1
        if index >= 0 and splice.end <= scalars[index].end:
            splices_by_scalar[scalars[index]].append(splice)
        else:
            escaped.append(splice)
    for scalar, inner_splices in splices_by_scalar.items():
        escaped += _escaped_for_scalar(text, scalar, inner_splices)
    return escaped


def _scan_scalars(text: bytes, start: int, end: int) -> Iterator[_Scalar]:
    """Yield the scalars of the YAML `text[start:end]`, up to its first syntax error."""
    source = text[start:end].decode()
    byte_offset = ByteOffsets(source, start)
    open_brackets = 0
    try:
        for token in yaml.scan(source, yaml.BaseLoader):
            if isinstance(token, yaml.FlowSequenceStartToken | yaml.FlowMappingStartToken):
                open_brackets += 1
            elif isinstance(token, yaml.FlowSequenceEndToken | yaml.FlowMappingEndToken):
                open_brackets -= 1
            elif isinstance(token, yaml.ScalarToken) and token.start_mark and token.end_mark:
                yield _Scalar(
                    start=byte_offset(token.start_mark.index),
                    end=byte_offset(token.end_mark.index),
                    style=token.style or "",
                    is_in_flow=open_brackets > 0,
                )
    except yaml.YAMLError:
        return


def _escaped_for_scalar(text: bytes, scalar: _Scalar, splices: list[Splice]) -> list[Splice]:
    """Return the splices inside one scalar, escaped as its style needs.

    A plain scalar that could not stay plain is replaced whole, in double quotes.
    """
    if scalar.style == '"':
        return [splice._replace(text=backslash_escaped(splice.text)) for splice in splices]
    if scalar.style == "'":
        return [splice._replace(text=splice.text.replace("'", "''")) for splice in splices]
    if scalar.style:
        # A block after `|` or `>` takes any text as it is.
        return splices
    source = applied_within(text, scalar.start, scalar.end, splices)
    # YAML folds the lines of a plain scalar into one.
    value = re.sub(r"\s*\n\s*", " ", source)
    if _can_be_plain(value, scalar.is_in_flow):
        return splices
    return [Splice(scalar.start, scalar.end, f'"{backslash_escaped(value)}"')]


def _can_be_plain(value: str, is_in_flow: bool) -> bool:
    """Tell whether YAML reads `value` back as that very string when it has no quotes."""
    list_of_one = f"[{value}]" if is_in_flow else f"- {value}"
    try:
        return bool(yaml.safe_load(list_of_one) == [value])
    except yaml.YAMLError:
        return False
