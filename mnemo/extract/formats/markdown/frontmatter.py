"""YAML front matter: where it ends, and its top-level fields."""

import re
import tomllib
from collections.abc import Iterator
from functools import lru_cache
from typing import Any, NamedTuple

from mnemo.extract.facts import Field, FrontMatter, Mark
from mnemo.model.text import ByteOffsets, line_end

_OPENING = re.compile(rb"(---|\+\+\+)[ \t]*\n")
_ADDRESS_KEYS = rb"(?m)\A\+|^(?:id|slug|url|permalink|alias|redirect|categor)"
_NULLS = ("", "~", "null", "Null", "NULL")
_CONTROL = r"[\0-\x08\x0b\x0c\x0e-\x1f]"
_MAX_DEPTH = 100
_MAX_VALUES = 100_000


class _MalformedError(Exception):
    def __init__(self, cause: str, index: int) -> None:
        super().__init__(cause)
        self.index = index


class Header(NamedTuple):
    """Where the front matter's content starts and ends, and where the body starts."""

    start: int
    end: int
    body: int


def front_matter_span(utf8: bytes) -> Header | None:
    opening = _OPENING.match(utf8)
    if opening is None:
        return None
    closer = rb"---|\.\.\." if opening[1] == b"---" else rb"\+\+\+"
    closing = re.compile(rb"^(?:%s)[ \t]*$\n?" % closer, re.MULTILINE).search(utf8, opening.end())
    if closing is None:
        return None
    # A page may also open with a horizontal rule; then no line looks like a key.
    content = utf8[opening.end() : closing.start()]
    if content.strip() and not re.search(
        rb"(?m)^[ \t]*[^\s#*>:=-][^\s:=]*(?: [^\s:=]+)? ?[:=]", content
    ):
        return None
    return Header(opening.end(), closing.start(), closing.end())


@lru_cache(maxsize=1)
def parse_front_matter(utf8: bytes) -> FrontMatter | None:
    span = front_matter_span(utf8)
    if span is None:
        unclosed = re.match(rb"---[ \t]*\n[\w-]+:", utf8)
        return FrontMatter(error=Mark("it has no closing `---`", 0, 3)) if unclosed else None
    start, end, body = span
    if utf8.startswith(b"+"):
        return None
    import yaml

    text = utf8[start:end].decode()
    offsets = ByteOffsets(text, start)
    loader = getattr(yaml, "CBaseLoader", yaml.BaseLoader)
    try:
        # Events, not objects: aliases are never expanded and no tag is ever constructed.
        return FrontMatter(tuple(_fields(yaml.parse(text, loader), offsets)), end=body)
    except yaml.YAMLError as error:
        from mnemo.extract.formats.markdown.yaml_1_2 import read_fields

        if not re.search(_CONTROL, text) and (fields := read_fields(utf8, start, end)):
            return FrontMatter(fields, end=body)
        cause, index = "it holds a control character", 0
        if isinstance(error, yaml.MarkedYAMLError):
            mark = error.context_mark or error.problem_mark
            cause, index = error.problem or "invalid YAML", mark.index if mark else 0
    except _MalformedError as error:
        cause, index = str(error), error.index
    at = offsets(min(index, len(text)))
    return FrontMatter(error=Mark(cause, at, line_end(utf8, at)), end=body)


def page_fields(utf8: bytes) -> FrontMatter | None:
    """The fields that give a site's page its address, in YAML or TOML."""
    header = front_matter_span(utf8)
    # Loading YAML is a tenth of a commit's time, and most pages have none of them.
    if header is None or not re.search(_ADDRESS_KEYS, utf8[: header.end]):
        return header and salvage_fields(utf8[: header.end])
    if utf8.startswith(b"-"):
        front = parse_front_matter(utf8)
        return salvage_fields(utf8[: header.end]) if front is None or front.error else front
    try:
        table = tomllib.loads(utf8[header.start : header.end].decode())
    except (tomllib.TOMLDecodeError, RecursionError):
        return None
    lists = {key: value if isinstance(value, list) else [value] for key, value in table.items()}
    return FrontMatter(
        tuple(Field(k, "scalar", tuple(map(str, v)), 0, 0) for k, v in lists.items() if v)
    )


def salvage_fields(header: bytes) -> FrontMatter:
    """The `key: value` lines of malformed YAML, such as a title with a bare colon leaves."""
    lines = re.finditer(rb"(?m)^([\w-]+):[ \t]*(\S.*)", header)
    fields = (Field(m[1].decode(), "scalar", (m[2].decode(),), *m.span(1)) for m in lines)
    return FrontMatter(tuple(fields))


def _fields(events: Iterator[Any], offsets: ByteOffsets) -> Iterator[Field]:
    import yaml

    first = next((event for event in events if isinstance(event, yaml.NodeEvent)), None)
    if first is None:
        return
    if not isinstance(first, yaml.MappingStartEvent):
        raise _MalformedError("it is not a list of `key: value` lines", 0)
    anchors: dict[str, tuple[str, tuple[str, ...]]] = {}
    seen: set[str] = set()
    total = 0
    while not isinstance(key := next(events), yaml.MappingEndEvent):
        index = key.start_mark.index
        if not isinstance(key, yaml.ScalarEvent):
            # A list or a map may be a key, but it is no field.
            _value(key, events, anchors, 0)
            _value(next(events), events, anchors, 0)
            continue
        if key.value in seen:
            raise _MalformedError(f"the key `{key.value}` is repeated", index)
        seen.add(key.value)
        shape, values = _value(next(events), events, anchors, 0)
        if (total := total + len(values)) > _MAX_VALUES:
            raise _MalformedError("its aliases expand too far", index)
        yield Field(key.value, shape, values, offsets(index), offsets(index + len(key.value)))
    for _ in events:
        pass


def _value(
    event: Any, events: Iterator[Any], anchors: dict[str, tuple[str, tuple[str, ...]]], depth: int
) -> tuple[str, tuple[str, ...]]:
    """A value's shape, and the scalars in it."""
    import yaml

    index = event.start_mark.index
    if isinstance(event, yaml.AliasEvent):
        if event.anchor not in anchors:
            raise _MalformedError(f"the alias `*{event.anchor}` is not defined", index)
        return anchors[str(event.anchor)]
    if depth > _MAX_DEPTH:
        raise _MalformedError("it is nested too deeply", index)
    values: list[str] = []
    if isinstance(event, yaml.ScalarEvent):
        shape = "null" if not event.style and event.value in _NULLS else "scalar"
        values += [event.value] if shape == "scalar" else []
    else:
        shape = "list" if isinstance(event, yaml.SequenceStartEvent) else "map"
        while not isinstance(inner := next(events), yaml.CollectionEndEvent):
            values += _value(inner, events, anchors, depth + 1)[1]
            if len(values) > _MAX_VALUES:
                raise _MalformedError("its aliases expand too far", index)
    if event.anchor:
        anchors[event.anchor] = shape, tuple(values)
    return shape, tuple(values)
