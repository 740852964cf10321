"""A rendered page as the store that it shows."""

from collections.abc import Iterator
from itertools import takewhile

from mnemo.extract.formats.store import SECTIONS, Json
from mnemo.store.page.inline import unescape
from mnemo.store.page.layout import (
    BULLETS,
    DASH,
    EXAMPLES,
    FIELDS,
    HEADER,
    IDS,
    TEXT,
    TITLES,
    PageField,
)

_TABLES = {title: table for table, title in TITLES.items()}
_LABELS = {table: {f"**{f.label}**": f for f in fields} for table, fields in FIELDS.items()}


class PageError(ValueError):
    """The text is not a page that mnemo rendered."""


def parse_page(text: str) -> Json:
    if not text.startswith(HEADER):
        raise PageError("it lacks the header")
    tables: Json = {table: {} for table in FIELDS}
    table, record = "", None
    labels: dict[str, PageField] = {}
    lines = iter(text[len(HEADER) :].split("\n"))
    for line in filter(None, lines):
        label, _, rest = line.partition(":")
        if label in labels and record is not None:
            _read_field(record, labels[label], rest[1:], lines)
        elif table and line.startswith("### "):
            key, title = _pair(line[5:]) if table == SECTIONS else (unescape(line[4:]), "")
            record = tables[table][key] = {"title": title} if title else {}
        elif line in _TABLES:
            table, record = _TABLES[line], None
            labels = _LABELS[table]
        else:
            raise PageError(f"unexpected line: {line[:60]}")
    return tables


def _pair(text: str) -> tuple[str, str]:
    first, _, second = text.partition(f" {DASH} ")
    return unescape(first), unescape(second)


def _object(field: PageField, first: str, second: str) -> Json:
    return {field.keys[0]: first} | ({field.keys[1]: second} if second else {})


def _read_field(record: Json, field: PageField, rest: str, lines: Iterator[str]) -> None:
    if field.shape == BULLETS:
        next(lines, "")
        record[field.name] = [unescape(line[2:]) for line in takewhile(bool, lines)]
    elif field.shape == TEXT:
        record[field.name] = unescape(rest)
    elif field.shape == IDS:
        record[field.name] = [unescape(name[1:]) for name in rest.split(", ")]
    elif field.shape == EXAMPLES:
        example = _pair(rest) if rest else _fenced(lines)
        record.setdefault(field.name, []).append(_object(field, *example))
    else:
        next(lines, "")
        record[field.name] = [_object(field, *_pair(line[2:])) for line in takewhile(bool, lines)]


def _fenced(lines: Iterator[str]) -> tuple[str, str]:
    next(lines, "")
    opening = next(lines, "")
    language = opening.lstrip("`")
    fence = opening[: len(opening) - len(language)]
    return "\n".join(takewhile(lambda line: line != fence, lines)), language
