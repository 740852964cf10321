"""The literal values in a generator's settings, which may be a program. It is never run."""

import re
import tomllib
from collections.abc import Iterator
from typing import Any

from mnemo.core.model.text import ByteOffsets, normalise
from mnemo.formats.facts import Setting, SettingsFile
from mnemo.formats.settings_program import MAX_DEPTH, Keys, program_settings
from mnemo.formats.source import languages

# `/old /new 301`
_REDIRECT = rb"(?m)^[ \t]*(/\S*)[ \t]+(\S+)[ \t]*([0-9]*)"
_NO_PLACE = (0, 0)


def read_settings(data: bytes, name: str) -> SettingsFile:
    """Return the values in the settings file called `name`, each with the keys that lead to it.

    What comes before a syntax error is kept.
    """
    utf8 = normalise(data) or b""
    suffix = name.rpartition(".")[2]
    if name == "_redirects":
        return SettingsFile(tuple(_redirects(utf8)))
    if suffix in ("yml", "yaml"):
        return _read_yaml(utf8)
    if suffix == "toml":
        return _read_toml(utf8)
    if suffix == "json":
        return _read_json(utf8)
    return _read_program(utf8, languages.language_of(name))


def _read_program(utf8: bytes, language: str) -> SettingsFile:
    root = languages.parse(language, utf8)
    assert root is not None
    return SettingsFile(tuple(program_settings(root)), is_malformed=root.has_error)


def _read_json(utf8: bytes) -> SettingsFile:
    """Read JSON as a JavaScript expression in parentheses, which also allows comments."""
    wrapped = _read_program(b"(%s\n)" % utf8, "javascript")
    settings = []
    for setting in wrapped.settings:
        # The opening parenthesis has moved every offset by one.
        settings.append(setting._replace(start=setting.start - 1, end=setting.end - 1))
    return wrapped._replace(settings=tuple(settings))


def _redirects(utf8: bytes) -> Iterator[Setting]:
    """Yield the lines of Netlify's or Cloudflare's `_redirects`, under netlify.toml's keys."""
    for index, line in enumerate(re.finditer(_REDIRECT, utf8)):
        for key, value in zip(("from", "to", "status"), line.groups(), strict=True):
            yield Setting(("redirects", f"[{index}]", key), value.decode())


def _read_toml(utf8: bytes) -> SettingsFile:
    try:
        table = tomllib.loads(utf8.decode())
        return SettingsFile(tuple(_toml_settings(table, _toml_places(utf8), ())))
    except (tomllib.TOMLDecodeError, RecursionError):
        return SettingsFile(is_malformed=True)


def _toml_places(utf8: bytes) -> dict[str, Any]:
    """Return a TOML file's table with each string replaced by its offsets, as in `"12 17"`.

    `tomllib` tells of no places, so it is given a copy of the file that spells them out.
    """
    pieces = []
    position = 0
    for start, end in _toml_string_spans(utf8):
        quote_length = 3 if utf8.startswith((b'"""', b"'''"), start) else 1
        pieces.append(utf8[position:start])
        pieces.append(b'"%d %d"' % (start + quote_length, end - quote_length))
        position = end
    pieces.append(utf8[position:])
    return tomllib.loads(b"".join(pieces).decode())


def _toml_string_spans(utf8: bytes) -> Iterator[tuple[int, int]]:
    """Yield where each string value of a TOML file stands, with its quotes, in order."""
    root = languages.parse("toml", utf8)
    if root is None:
        return
    pending = [root]
    while pending:
        node = pending.pop()
        if node.type == "string":
            yield node.start_byte, node.end_byte
        elif not node.is_error:
            pending += reversed(node.named_children)


def _toml_settings(value: Any, place: Any, keys: Keys) -> Iterator[Setting]:
    """Yield each scalar in a TOML value. `place` is the same value from `_toml_places`."""
    if isinstance(value, dict):
        for key, member in value.items():
            yield from _toml_settings(member, place[key], (*keys, key))
    elif isinstance(value, list):
        for index, member in enumerate(value):
            yield from _toml_settings(member, place[index], (*keys, f"[{index}]"))
    elif isinstance(value, str) and place != value:
        start, end = map(int, place.split())
        yield Setting(keys, value, start, end)
    elif isinstance(value, bool):
        yield Setting(keys, str(value).lower())
    else:
        yield Setting(keys, str(value))


class _Collection:
    """A YAML list or map that is being read."""

    def __init__(self, is_list: bool) -> None:
        self.is_list = is_list
        self.length = 0
        # The key, or the `[index]`, of the value that is being read. None between values.
        self.key: str | None = None


def _read_yaml(utf8: bytes) -> SettingsFile:
    """Return the settings of a YAML file, up to its first syntax error if it has one."""
    import yaml

    settings = []
    try:
        for setting in _yaml_settings(utf8.decode()):
            settings.append(setting)
    except yaml.YAMLError:
        return SettingsFile(tuple(settings), is_malformed=True)
    return SettingsFile(tuple(settings))


def _yaml_settings(text: str) -> Iterator[Setting]:
    """Yield each scalar of a YAML text. An alias, or a value with a tag, is not literal."""
    import yaml

    offsets = ByteOffsets(text)
    for keys, event in _yaml_values(text):
        tag = getattr(event, "tag", None) or ""
        if tag or isinstance(event, yaml.AliasEvent):
            value = getattr(event, "value", "")
            yield Setting(keys, f"{tag} {value}".strip(), is_literal=False)
        elif isinstance(event, yaml.ScalarEvent):
            yield Setting(keys, event.value, *_scalar_span(event, text, offsets))


def _yaml_values(text: str) -> Iterator[tuple[Keys, Any]]:
    """Yield the keys that lead to each value of a YAML text, and the parser's event for it."""
    import yaml

    stack: list[_Collection] = []
    for event in yaml.parse(text, getattr(yaml, "CBaseLoader", yaml.BaseLoader)):
        if isinstance(event, yaml.CollectionEndEvent):
            stack.pop()
        elif isinstance(event, yaml.NodeEvent):
            opens_collection = isinstance(event, yaml.CollectionStartEvent)
            if stack and stack[-1].is_list:
                stack[-1].key = f"[{stack[-1].length}]"
                stack[-1].length += 1
            elif stack and stack[-1].key is None and not opens_collection:
                stack[-1].key = getattr(event, "value", "")
                continue
            yield tuple(parent.key or "" for parent in stack[:MAX_DEPTH]), event
            if opens_collection:
                stack.append(_Collection(is_list=isinstance(event, yaml.SequenceStartEvent)))
        # A value has ended, or a collection begun, so a key comes next.
        if stack:
            stack[-1].key = None


def _scalar_span(scalar: Any, text: str, offsets: ByteOffsets) -> tuple[int, int]:
    """Return the bytes of a YAML scalar without its quotes, anchor or block sign.

    A block of several lines is given no place.
    """
    start, end = scalar.start_mark.index, scalar.end_mark.index
    if scalar.style in ("'", '"'):
        return offsets(text.index(scalar.style, start) + 1), offsets(end - 1)
    if not scalar.anchor and not scalar.style:
        return offsets(start), offsets(end)
    if "\n" in scalar.value:
        return _NO_PLACE
    start = text.rfind(scalar.value, start, end)
    if start < 0:
        return _NO_PLACE
    return offsets(start), offsets(start + len(scalar.value))
