"""The literal values in a generator's settings, which may be a program. It is never run."""

import re
import tomllib
from collections import Counter
from collections.abc import Iterator
from itertools import islice
from typing import TYPE_CHECKING, Any

from mnemo.extract.facts import Setting, SettingsFile
from mnemo.extract.formats.imports import unescaped
from mnemo.extract.formats.source import languages
from mnemo.model.text import ByteOffsets, normalise

if TYPE_CHECKING:
    from tree_sitter import Node

Keys = tuple[str, ...]
# Names that stand for each other can expand without end.
_MAX_STEPS, _MAX_DEPTH = 500_000, 60
_WRAPPERS = re.compile(
    r"(?:parenthesized|as|satisfies|non_null|await)_expression|spread_element|\w+_splat"
)
_FUNCTIONS = ("arrow_function", "function_expression", "function_declaration", "method_definition")
_CONSTANTS = ("true", "false", "number", "integer", "null", "none", "undefined")


def read_settings(data: bytes, name: str) -> SettingsFile:
    """`name` is the file's. What comes before a syntax error is kept."""
    utf8, suffix = normalise(data) or b"", name.rpartition(".")[2]
    if name == "_redirects":
        return SettingsFile(tuple(_redirects(utf8)))
    if suffix in ("yml", "yaml"):
        return _yaml(utf8)
    if suffix == "toml":
        try:
            return SettingsFile(tuple(_toml(utf8)))
        except (tomllib.TOMLDecodeError, RecursionError):
            return SettingsFile(is_malformed=True)
    # JSON is read as an expression of JavaScript, which also allows comments.
    shift = suffix == "json"
    root = languages.parse(languages.language_of(name), b"(%s\n)" % utf8 if shift else utf8)
    assert root is not None
    found = (
        each._replace(start=each.start - shift, end=each.end - shift)
        for each in _Program(root).settings()
    )
    return SettingsFile(tuple(found), root.has_error)


def _redirects(utf8: bytes) -> Iterator[Setting]:
    """Netlify's and Cloudflare's lines, under the keys that netlify.toml has for them."""
    for index, line in enumerate(re.finditer(rb"(?m)^[ \t]*(/\S*)[ \t]+(\S+)[ \t]*([0-9]*)", utf8)):
        for key, value in zip(("from", "to", "status"), line.groups(), strict=True):
            yield Setting(("redirects", f"[{index}]", key), value.decode())


def _toml(utf8: bytes) -> Iterator[Setting]:
    """It is read again with each string's place in its stead, since `tomllib` tells of none."""
    table = tomllib.loads(utf8.decode())
    pieces, position = [], 0
    for start, end in _toml_strings(utf8):
        quote = 3 if utf8.startswith((b'"""', b"'''"), start) else 1
        pieces += [utf8[position:start], b'"%d %d"' % (start + quote, end - quote)]
        position = end
    places = tomllib.loads(b"".join([*pieces, utf8[position:]]).decode())
    return _plain(table, places, ())


def _toml_strings(utf8: bytes) -> Iterator[tuple[int, int]]:
    pending = [root] if (root := languages.parse("toml", utf8)) else []
    while pending:
        node = pending.pop()
        if node.type == "string":
            yield node.start_byte, node.end_byte
        elif not node.is_error:
            pending += reversed(node.named_children)


def _plain(value: Any, place: Any, keys: Keys) -> Iterator[Setting]:
    if isinstance(value, dict):
        for key, member in value.items():
            yield from _plain(member, place[key], (*keys, key))
    elif isinstance(value, list):
        for index, member in enumerate(value):
            yield from _plain(member, place[index], (*keys, f"[{index}]"))
    elif isinstance(value, str) and place != value:
        start, end = map(int, place.split())
        yield Setting(keys, value, start, end)
    else:
        yield Setting(keys, str(value).lower() if isinstance(value, bool) else str(value))


def _yaml(utf8: bytes) -> SettingsFile:
    import yaml

    found: list[Setting] = []
    offsets = ByteOffsets(text := utf8.decode())
    # For each open collection: its present key, and for a list how many items it has had.
    keys: list[str | None] = []
    counts: list[int | None] = []
    try:
        for event in yaml.parse(text, getattr(yaml, "CBaseLoader", yaml.BaseLoader)):
            if isinstance(event, yaml.CollectionEndEvent):
                del keys[-1], counts[-1]
                keys[-1:] = [None] * bool(keys)
            if not isinstance(event, yaml.NodeEvent):
                continue
            value, tag = getattr(event, "value", ""), getattr(event, "tag", None) or ""
            if counts and (count := counts[-1]) is not None:
                keys[-1], counts[-1] = f"[{count}]", count + 1
            elif keys and keys[-1] is None and not isinstance(event, yaml.CollectionStartEvent):
                keys[-1] = value
                continue
            path = tuple(key or "" for key in keys[:_MAX_DEPTH])
            if tag or isinstance(event, yaml.AliasEvent):
                found.append(Setting(path, f"{tag} {value}".strip(), is_literal=False))
            elif isinstance(event, yaml.ScalarEvent):
                found.append(Setting(path, value, *_value_span(event, text, offsets)))
            if isinstance(event, yaml.CollectionStartEvent):
                keys.append(None)
                counts.append(0 if isinstance(event, yaml.SequenceStartEvent) else None)
            else:
                keys[-1:] = [None] * bool(keys)
    except yaml.YAMLError:
        return SettingsFile(tuple(found), is_malformed=True)
    return SettingsFile(tuple(found))


def _value_span(scalar: Any, text: str, offsets: ByteOffsets) -> tuple[int, int]:
    """Without its quotes, anchor or block sign. A block of several lines is given no place."""
    start, end = scalar.start_mark.index, scalar.end_mark.index
    if scalar.style in ("'", '"'):
        return offsets(text.index(scalar.style, start) + 1), offsets(end - 1)
    if scalar.anchor or scalar.style:
        start = -1 if "\n" in scalar.value else text.rfind(scalar.value, start, end)
        return (0, 0) if start < 0 else (offsets(start), offsets(start + len(scalar.value)))
    return offsets(start), offsets(end)


def _text(node: "Node | None") -> str:
    return (node.text or b"").decode(errors="replace") if node else ""


class _Program:
    """JavaScript, TypeScript or Python. A call adds a key such as `defineConfig()`."""

    def __init__(self, root: "Node") -> None:
        self._root, self._steps = root, 0
        self._declared: dict[str, Node] = {}
        exported = (each.child_by_field_name("declaration") or each for each in root.named_children)
        for statement in exported:
            for node in (statement, *statement.named_children):
                value = node if node.type == "function_declaration" else None
                value = (
                    node.child_by_field_name("value")
                    if node.type == "variable_declarator"
                    else value
                )
                value = node.child_by_field_name("right") if node.type == "assignment" else value
                if value is not None:
                    self._declared[_text(node.named_children[0])] = value
        self._uses = Counter(re.findall(r"(?<![\w.'\"/-])\w+(?![\w:'\"/-])", _text(root)))

    def settings(self) -> Iterator[Setting]:
        return islice(self._walk(self._root, (), ()), _MAX_STEPS)

    def _walk(self, node: "Node", keys: Keys, expanding: Keys) -> Iterator[Setting]:
        self._steps += 1
        kind, children = node.type, [each for each in node.named_children if each.type != "comment"]
        if self._steps > _MAX_STEPS or len(keys) + len(expanding) > _MAX_DEPTH or "import" in kind:
            return
        inner: list[tuple[Node, Keys]] = [(child, keys) for child in children]
        if kind in ("string", "template_string") or kind in _CONSTANTS:
            yield _literal(node, keys)
            return
        if kind in ("identifier", "shorthand_property_identifier"):
            name = _text(node)
            keys += (name,) * (kind != "identifier")
            if name in self._declared and name not in expanding:
                yield from self._walk(self._declared[name], keys, (*expanding, name))
            else:
                yield Setting(keys, name, is_literal=False)
            return
        if kind == "spread_element" and _text(children[0]).partition("(")[0] not in self._declared:
            yield Setting(keys, _text(node)[:100], is_literal=False)
        if kind in ("array", "list", "tuple"):
            inner = [(child, (*keys, f"[{index}]")) for index, child in enumerate(children)]
        elif (
            kind in ("pair", "assignment", "augmented_assignment", "keyword_argument") and children
        ):
            inner = [(children[-1], (*keys, _text(children[0]).strip("'\"")))]
        elif (
            kind in ("variable_declarator", "function_declaration")
            and children
            and not keys
            and not expanding
        ):
            # What is used elsewhere in the file is read there, where its keys are known.
            name = _text(children[0])
            inner = [(children[-1], (f"{name}()",))] * (
                name not in self._declared or self._uses[name] < 2
            )
        elif kind in ("call_expression", "call") and children:
            yield from self._call(node, children, keys, expanding)
            return
        elif kind in _FUNCTIONS or (
            keys
            and kind.endswith(("_expression", "_operator", "attribute", "subscript"))
            and not _WRAPPERS.fullmatch(kind)
        ):
            keys += (_text(children[0]),) * (kind == "method_definition")
            yield Setting(keys, _text(node)[:100], is_literal=False)
            branches = children[-1:] if kind in _FUNCTIONS else children
            inner = [
                (child, (*keys, "()"))
                for child in branches
                if "identifier" not in child.type or kind not in _FUNCTIONS
            ]
        for child, path in inner:
            yield from self._walk(
                child,
                path,
                (*expanding, "") if kind not in ("object", "pair", "array") else expanding,
            )

    def _call(
        self, node: "Node", children: list["Node"], keys: Keys, expanding: Keys
    ) -> Iterator[Setting]:
        callee, arguments = children[0], children[-1].named_children
        name = _text(callee)[-100:]
        strings = [each for each in arguments if each.type == "string"]
        if (
            re.fullmatch(r"require\.resolve|(?:path\.)?(?:resolve|join)", name)
            and len(strings) == 1
        ):
            yield _literal(strings[0], keys)
            return
        yield Setting(keys, _text(node)[:100], is_literal=False)
        if name in self._declared or callee.type == "member_expression":
            yield from self._walk(callee, (*keys, "()"), expanding)
        for argument in arguments:
            yield from self._walk(
                argument,
                (*keys, f"{name.rpartition('.')[2]}()")
                if callee.type != "attribute"
                else (*keys, name),
                expanding,
            )


def _literal(node: "Node", keys: Keys) -> Setting:
    if node.type in _CONSTANTS:
        return Setting(keys, _text(node).lower())
    if any(child.type in ("template_substitution", "interpolation") for child in node.children):
        return Setting(keys, _text(node)[:100], is_literal=False)
    start, end = node.children[0].end_byte, node.children[-1].start_byte
    written = (node.text or b"")[start - node.start_byte : end - node.start_byte]
    return Setting(keys, unescaped(written.decode(errors="replace")), start, end)
