"""YAML front matter: where it ends, and its top-level fields."""

import re
import tomllib
from collections.abc import Iterator
from functools import lru_cache
from typing import Any, NamedTuple

from mnemo.core.model.facts import Field, FrontMatter, Mark
from mnemo.core.model.text import ByteOffsets, line_end

_OPENING = re.compile(rb"(---|\+\+\+)[ \t]*\n")
_YAML_CLOSING = rb"(?m)^(?:---|\.\.\.)[ \t]*$\n?"
_TOML_CLOSING = rb"(?m)^\+\+\+[ \t]*$\n?"
# A line that starts as `key:`, `two words:` or `key =`.
_KEY_LINE = rb"(?m)^[ \t]*[^\s#*>:=-][^\s:=]*(?: [^\s:=]+)? ?[:=]"
_OPENS_WITH_KEY = rb"---[ \t]*\n[\w-]+:"
_OPENS_AS_JSON = rb'\{\s*"'
# Front matter in TOML, or with a key that may set a page's address.
_MAY_SET_ADDRESS = rb"(?m)\A\+|^(?:id|slug|url|permalink|alias|redirect|categor)"
_NULLS = ("", "~", "null", "Null", "NULL")
_CONTROL = r"[\0-\x08\x0b\x0c\x0e-\x1f]"
_MAX_DEPTH = 100
_MAX_VALUES = 100_000


class _MalformedError(Exception):
    """YAML that parses but cannot be front matter. `index` counts characters from its start."""

    def __init__(self, cause: str, index: int) -> None:
        super().__init__(cause)
        self.index = index


class FrontMatterSpan(NamedTuple):
    """Where the front matter's content starts and ends, and where the body starts."""

    start: int
    end: int
    body: int


class _Value(NamedTuple):
    """A YAML value: "scalar", "list", "map" or "null", and all the scalars in it."""

    shape: str
    scalars: tuple[str, ...]


def front_matter_span(utf8: bytes) -> FrontMatterSpan | None:
    """Return where a doc's front matter stands, between `---` or `+++` lines, if it has any."""
    opening = _OPENING.match(utf8)
    if opening is None:
        return None
    closer = _YAML_CLOSING if opening[1] == b"---" else _TOML_CLOSING
    closing = re.compile(closer).search(utf8, opening.end())
    if closing is None:
        return None
    # A page may also open with a horizontal rule; then no line looks like a key.
    content = utf8[opening.end() : closing.start()]
    if content.strip() and not re.search(_KEY_LINE, content):
        return None
    return FrontMatterSpan(opening.end(), closing.start(), closing.end())


@lru_cache(maxsize=1)
def parse_front_matter(utf8: bytes) -> FrontMatter | None:
    """Return the fields of a doc's YAML front matter, or its error. None if it has no YAML."""
    header = front_matter_span(utf8)
    if header is None:
        if re.match(_OPENS_WITH_KEY, utf8):
            return FrontMatter(error=Mark("it has no closing `---`", 0, len("---")))
        return None
    if utf8.startswith(b"+++"):
        return None
    return _parse_yaml(utf8, header)


def _parse_yaml(utf8: bytes, header: FrontMatterSpan) -> FrontMatter:
    """Return the fields of the YAML front matter at `header`, or a `FrontMatter` with its error.

    PyYAML reads YAML 1.1. What it refuses is tried as YAML 1.2, and if that fails too, PyYAML's
    error is the one returned.
    """
    import yaml

    text = utf8[header.start : header.end].decode()
    offsets = ByteOffsets(text, header.start)
    loader = getattr(yaml, "CBaseLoader", yaml.BaseLoader)
    try:
        # Events, not objects: aliases are never expanded and no tag is ever constructed.
        return FrontMatter(tuple(_fields(yaml.parse(text, loader), offsets)), end=header.body)
    except yaml.YAMLError as error:
        from mnemo.formats.markdown.yaml_1_2 import read_fields

        if not re.search(_CONTROL, text):
            fields = read_fields(utf8, header.start, header.end)
            if fields:
                return FrontMatter(fields, end=header.body)
        cause, index = _cause_and_index(error)
    except _MalformedError as error:
        cause, index = str(error), error.index
    offset = offsets(min(index, len(text)))
    return FrontMatter(error=Mark(cause, offset, line_end(utf8, offset)), end=header.body)


def _cause_and_index(error: Exception) -> tuple[str, int]:
    """Return what one of PyYAML's errors says is wrong, and at which character."""
    import yaml

    if not isinstance(error, yaml.MarkedYAMLError):
        return "it holds a control character", 0
    mark = error.context_mark or error.problem_mark
    index = mark.index if mark else 0
    return error.problem or "invalid YAML", index


def page_fields(utf8: bytes) -> FrontMatter | None:
    """Return a site page's front matter, to find fields such as `slug` that set its address.

    It is parsed as YAML or TOML only if it may have such a field. Otherwise, or if the YAML is
    malformed, its `key: value` lines are taken as they are written.
    """
    if re.match(_OPENS_AS_JSON, utf8):
        return _json_fields(utf8.decode())
    header = front_matter_span(utf8)
    if header is None:
        return None
    written = utf8[: header.end]
    # Loading YAML is a tenth of a commit's time, and most pages have no such field.
    if not re.search(_MAY_SET_ADDRESS, written):
        return salvage_fields(written)
    if utf8.startswith(b"+++"):
        return _toml_fields(utf8[header.start : header.end].decode())
    front = parse_front_matter(utf8)
    if front is None or front.error:
        return salvage_fields(written)
    return front


def _toml_fields(text: str) -> FrontMatter | None:
    """Return the top-level fields of TOML front matter, with no places. None if it is malformed."""
    try:
        table = tomllib.loads(text)
    except (tomllib.TOMLDecodeError, RecursionError):
        return None
    return _table_fields(table)


def _json_fields(page: str) -> FrontMatter | None:
    """Return the top-level fields of the JSON object that opens a page. None if it is malformed."""
    import json

    try:
        table, _ = json.JSONDecoder().raw_decode(page)
    except (ValueError, RecursionError):
        return None
    return _table_fields(table)


def _table_fields(table: dict[str, Any]) -> FrontMatter:
    fields = []
    for key, value in table.items():
        values = value if isinstance(value, list) else [value]
        if values and value is not None:
            fields.append(Field(key, "scalar", tuple(map(str, values)), start=0, end=0))
    return FrontMatter(tuple(fields))


def salvage_fields(header: bytes) -> FrontMatter:
    """Return the `key: value` lines of front matter as fields, without a YAML parser.

    This also works on malformed YAML, such as `title: Kilns: a guide`.
    """
    fields = []
    for line in re.finditer(rb"(?m)^([\w-]+):[ \t]*(\S.*)", header):
        key, value = line[1].decode(), line[2].decode()
        fields.append(Field(key, "scalar", (value,), *line.span(1)))
    return FrontMatter(tuple(fields))


def _fields(events: Iterator[Any], offsets: ByteOffsets) -> Iterator[Field]:
    """Yield the top-level fields from the YAML parser's events, or raise `_MalformedError`."""
    import yaml

    root = _first_node(events)
    if root is None:
        return
    if not isinstance(root, yaml.MappingStartEvent):
        raise _MalformedError("it is not a list of `key: value` lines", index=0)
    anchors: dict[str, _Value] = {}
    seen_keys: set[str] = set()
    scalar_count = 0
    for key in events:
        if isinstance(key, yaml.MappingEndEvent):
            break
        index = key.start_mark.index
        if not isinstance(key, yaml.ScalarEvent):
            # YAML allows a list or a map as a key. It is no field, so skip it and its value.
            _read_value(key, events, anchors, depth=0)
            _read_value(next(events), events, anchors, depth=0)
            continue
        if key.value in seen_keys:
            raise _MalformedError(f"the key `{key.value}` is repeated", index)
        seen_keys.add(key.value)
        shape, scalars = _read_value(next(events), events, anchors, depth=0)
        scalar_count += len(scalars)
        if scalar_count > _MAX_VALUES:
            raise _MalformedError("its aliases expand too far", index)
        yield Field(key.value, shape, scalars, offsets(index), offsets(index + len(key.value)))
    # The parser only raises a later syntax error if it is run to the end.
    for _ in events:
        pass


def _first_node(events: Iterator[Any]) -> Any:
    """Skip the events that open a YAML document, and return that of its root, or None."""
    import yaml

    for event in events:
        if isinstance(event, yaml.NodeEvent):
            return event
    return None


def _read_value(
    event: Any, events: Iterator[Any], anchors: dict[str, _Value], depth: int
) -> _Value:
    """Consume the YAML value that starts with `event`, and return its shape and all its scalars.

    Nested lists and maps are flattened. A value with an `&anchor` is stored in `anchors`, from
    which a later `*alias` takes it. Depth and size are limited, against alias bombs.
    """
    import yaml

    index = event.start_mark.index
    if isinstance(event, yaml.AliasEvent):
        if event.anchor not in anchors:
            raise _MalformedError(f"the alias `*{event.anchor}` is not defined", index)
        return anchors[str(event.anchor)]
    if depth > _MAX_DEPTH:
        raise _MalformedError("it is nested too deeply", index)
    if not isinstance(event, yaml.ScalarEvent):
        scalars: list[str] = []
        for inner in events:
            if isinstance(inner, yaml.CollectionEndEvent):
                break
            scalars += _read_value(inner, events, anchors, depth + 1).scalars
            if len(scalars) > _MAX_VALUES:
                raise _MalformedError("its aliases expand too far", index)
        shape = "list" if isinstance(event, yaml.SequenceStartEvent) else "map"
        value = _Value(shape, tuple(scalars))
    elif not event.style and event.value in _NULLS:
        # `style` is the scalar's quote or block sign. A bare `null` is null, but `"null"` is text.
        value = _Value("null", ())
    else:
        value = _Value("scalar", (event.value,))
    if event.anchor:
        anchors[event.anchor] = value
    return value
