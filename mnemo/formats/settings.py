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
    """Return the values in a site generator's settings file, each with the keys that lead to it.

    The file's `name`, such as `mkdocs.yml`, decides how it is parsed. A program is never run. After
    a syntax error, the values that could be read are still returned.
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
    if not re.fullmatch(r"[cm]?[jt]sx?|py", suffix):
        # A file such as `mix.exs` or `index.html` is left to its generator's module.
        return SettingsFile()
    return _read_program(utf8, languages.language_of(name))


def _read_program(utf8: bytes, language: str) -> SettingsFile:
    """Return the values in a settings file that is JavaScript, TypeScript or Python."""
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
    """Yield each `/old /new 301` line of a Netlify or Cloudflare `_redirects` file as settings.

    They get the keys that netlify.toml uses, such as `redirects[0].from`, so one reader serves
    both.
    """
    for index, line in enumerate(re.finditer(_REDIRECT, utf8)):
        for key, value in zip(("from", "to", "status"), line.groups(), strict=True):
            yield Setting(("redirects", f"[{index}]", key), value.decode())


def _read_toml(utf8: bytes) -> SettingsFile:
    """Return the values in a TOML settings file, or none if it is malformed."""
    try:
        table = tomllib.loads(utf8.decode())
        return SettingsFile(tuple(_toml_settings(table, _toml_offsets(utf8), ())))
    except (tomllib.TOMLDecodeError, RecursionError):
        return SettingsFile(is_malformed=True)


def _toml_offsets(utf8: bytes) -> dict[str, Any]:
    """Return a TOML file's table with each string replaced by its offsets, as in `"12 17"`.

    `tomllib` gives no positions, so it is made to parse a copy whose strings spell them out.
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


def _toml_settings(value: Any, offsets: Any, keys: Keys) -> Iterator[Setting]:
    """Yield each scalar in a parsed TOML value, which `keys` lead to, as a setting.

    `offsets` has the same structure as `value`, with each string replaced by its span in the file,
    as in `"12 17"`. A string that was not replaced, like any other scalar, gets no span.
    """
    if value == {} and len(keys) > 1:
        # An empty table, such as `[preprocessor.quiz]`, turns a plug-in on.
        yield Setting(keys, "")
    elif isinstance(value, dict):
        for key, member in value.items():
            yield from _toml_settings(member, offsets[key], (*keys, key))
    elif isinstance(value, list):
        for index, member in enumerate(value):
            yield from _toml_settings(member, offsets[index], (*keys, f"[{index}]"))
    elif isinstance(value, str) and offsets != value:
        start, end = map(int, offsets.split())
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
    """Yield each scalar of a YAML text as a setting, with its keys and its span.

    An `*alias`, or a value with a tag such as `!ENV`, is marked as not literal: its real value is
    unknown.
    """
    import yaml

    offsets = ByteOffsets(text)
    for keys, event in _yaml_values(text):
        tag = getattr(event, "tag", None) or ""
        if tag or isinstance(event, yaml.AliasEvent):
            value = getattr(event, "value", "")
            yield Setting(keys, f"{tag} {value}".strip(), is_literal=False)
        elif isinstance(event, yaml.ScalarEvent):
            yield Setting(keys, event.value, *_scalar_span(event, text, offsets))
        elif len(keys) > 1 and text.startswith("{}", event.start_mark.index):
            # `attr_list: {}` turns a plug-in on.
            yield Setting(keys, "")


def _yaml_values(text: str) -> Iterator[tuple[Keys, Any]]:
    """Yield the keys that lead to each value of a YAML text, and the parser's event for it.

    For `nav: [a.md]`, the list has the keys `("nav",)` and `a.md` has `("nav", "[0]")`.
    """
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
                # In a map, keys and values alternate, and this scalar is a key.
                stack[-1].key = getattr(event, "value", "")
                continue
            yield tuple(parent.key or "" for parent in stack[:MAX_DEPTH]), event
            if opens_collection:
                stack.append(_Collection(is_list=isinstance(event, yaml.SequenceStartEvent)))
        # A value has ended, or a collection begun, so a key comes next.
        if stack:
            stack[-1].key = None


def _scalar_span(scalar: Any, text: str, offsets: ByteOffsets) -> tuple[int, int]:
    """Return the byte span of a YAML scalar's own text, so that a repair can replace it.

    Quotes, an `&anchor` and a block's `|` or `>` are left out. The result is `_NO_PLACE` if the
    value is not written in one piece, as in a block of several lines.
    """
    start, end = scalar.start_mark.index, scalar.end_mark.index
    # `style` is the quote or block sign, and is empty for a plain scalar.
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
