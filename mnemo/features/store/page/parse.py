"""A rendered page as the store that it shows."""

from collections.abc import Iterator
from itertools import takewhile

from mnemo.features.store.loading import SECTIONS, Json
from mnemo.features.store.page.inline import unescape
from mnemo.features.store.page.layout import DASH, FIELDS, HEADER, TITLES, PageField, field_object

_TABLES_BY_TITLE = {title: table for table, title in TITLES.items()}


class PageError(ValueError):
    """The text is not a page that mnemo rendered."""


def parse_page(text: str) -> Json:
    """Return the sections and entries that a rendered page shows, or raise `PageError`."""
    if not text.startswith(HEADER):
        raise PageError("it lacks the header")
    tables: Json = {table: {} for table in FIELDS}
    table = ""
    record: Json | None = None
    fields_by_label: dict[str, PageField] = {}
    # A field that has several lines takes them from this same iterator.
    lines = iter(text.removeprefix(HEADER).split("\n"))
    for line in filter(None, lines):
        label, _, rest = line.partition(":")
        if label in fields_by_label and record is not None:
            _read_field(record, fields_by_label[label], rest[len(" ") :], lines)
        elif table and line.startswith("### "):
            key, record = _start_record(table, line)
            tables[table][key] = record
        elif line in _TABLES_BY_TITLE:
            table = _TABLES_BY_TITLE[line]
            record = None
            fields_by_label = {f"**{field.label}**": field for field in FIELDS[table]}
        else:
            raise PageError(f"unexpected line: {line[:60]}")
    return tables


def _start_record(table: str, heading: str) -> tuple[str, Json]:
    """Return the key, and the record so far, from `### §id — Title` or `### Round 7`."""
    if table != SECTIONS:
        return unescape(heading[len("### ") :]), {}
    key, title = _split_pair(heading[len("### §") :])
    if title:
        return key, {"title": title}
    return key, {}


def _split_pair(text: str) -> tuple[str, str]:
    """Return both halves of `first — second`. The second is empty if there is no dash."""
    first, _, second = text.partition(f" {DASH} ")
    return unescape(first), unescape(second)


def _read_field(record: Json, field: PageField, rest: str, lines: Iterator[str]) -> None:
    """Parse one field of a rendered record, and add its value to `record`.

    `rest` is what follows `**Label**: ` on its line. Bullets and fenced blocks stand below
    that line, and are consumed from `lines`.
    """
    if field.shape == "bullets":
        record[field.name] = [unescape(bullet) for bullet in _read_bullets(lines)]
    elif field.shape == "text":
        record[field.name] = unescape(rest)
    elif field.shape == "ids":
        record[field.name] = [unescape(cited[len("§") :]) for cited in rest.split(", ")]
    elif field.shape == "examples":
        # An example that a fence would alter is written on the label's line instead.
        code, language = _split_pair(rest) if rest else _read_fenced_block(lines)
        record.setdefault(field.name, []).append(field_object(field, code, language))
    else:
        pairs = map(_split_pair, _read_bullets(lines))
        record[field.name] = [field_object(field, first, second) for first, second in pairs]


def _read_bullets(lines: Iterator[str]) -> list[str]:
    """Skip a blank line, then take the bullets up to the next one, without their markers."""
    next(lines, "")
    return [line[len("- ") :] for line in takewhile(bool, lines)]


def _read_fenced_block(lines: Iterator[str]) -> tuple[str, str]:
    """Skip a blank line, then take a fenced block. Return its code and its language."""
    next(lines, "")
    opening = next(lines, "")
    language = opening.lstrip("`")
    fence = opening.removesuffix(language)
    code_lines = takewhile(lambda line: line != fence, lines)
    return "\n".join(code_lines), language
