"""Cutting an answer into pages that fit an agent's context, in the fields that the whole has."""

import json
from collections.abc import Iterator
from typing import Any

Result = dict[str, Any]
# The keys that lead to a field of a result.
_Path = tuple[str, ...]
# Some or all of the items of each long field.
_Items = dict[_Path, list[Any]]
# With the notes on the page itself, an answer stays under 40,000 characters.
_PAGE_CHARACTERS = 36_000
# A longer text is cut into pieces, and so is one item of a list.
_PIECE = 2_000
# An object with this many keys is a table whose rows are paged, rather than a set of fields.
_TABLE_KEYS = 50
# How much is kept of each list inside an item that is too large for a page.
_KEPT_ITEMS = 10
_INDENT = 2


def page_of(result: Result, number: int | None) -> Result:
    """Return page `number` of a tool's result, so that it fits in an agent's context.

    Each page has the short fields whole, a share of each long one, and a `page` field. Page 0 is
    the whole result. None gives page 1, for a call that cannot be repeated to get more.
    """
    if number == 0 or (_size(result) <= _PAGE_CHARACTERS and number in (1, None)):
        return result
    fields = dict(_long_fields(result, ()))
    room = _PAGE_CHARACTERS - _size(_with_only_items(result, _empty_page(fields)))
    pages = _split_into_pages(fields, room)
    current = number or 1
    shown = pages[current - 1] if current <= len(pages) else _empty_page(fields)
    totals = {".".join(path): len(_field_at(result, path)) for path in fields}
    page: Result = {"number": current, "pages": len(pages), "totals": totals}
    if pages[current:]:
        if number is None:
            page["more"] = "this is cut short"
        else:
            page["more"] = f"call again with `page` {current + 1}, or narrow the question"
    filled: Result = _with_only_items(result, shown)
    return filled | {"page": page}


def _empty_page(fields: _Items) -> _Items:
    """Return a page that has no items yet for any of the long fields."""
    return {path: [] for path in fields}


def _size(value: object, depth: int = 0) -> int:
    """Return how many characters `value` takes in indented JSON, `depth` levels deep."""
    text = json.dumps(value, indent=_INDENT)
    lines = text.count("\n") + 1
    return len(text) + lines * _INDENT * depth + len(",\n")


def _field_at(result: Any, path: _Path) -> Any:
    """Return the field that the keys of `path` lead to."""
    for key in path:
        result = result[key]
    return result


def _long_fields(value: Any, path: _Path) -> Iterator[tuple[_Path, list[Any]]]:
    """Yield the key path and items of each field in `value` that is long enough to be paged.

    A string's items are fixed-size pieces, and a dict's are its key-value pairs.
    """
    # The top level, or a dict with few keys, is a record: look at each of its fields.
    if isinstance(value, dict) and (len(value) < _TABLE_KEYS or not path):
        for key, item in value.items():
            yield from _long_fields(item, (*path, key))
    elif _size(value) > _PIECE:
        if isinstance(value, str):
            yield path, [value[start : start + _PIECE] for start in range(0, len(value), _PIECE)]
        elif isinstance(value, dict):
            yield path, list(value.items())
        else:
            yield path, list(value)


def _split_into_pages(fields: _Items, room: int) -> list[_Items]:
    """Share out an MCP tool's result over pages of `room` characters, to fit an agent's context.

    `fields` has the items of each long field, such as `findings`, by its path of keys. The fields
    take turns, so that the first page has the start of each. An item that would take half a page or
    more is cut short.
    """
    pages = [_empty_page(fields)]
    used = 0
    for path, item in _round_robin(fields):
        if _size(item) >= room // 2:
            item = _shortened(item)
        # In the JSON, the item is indented once for each key above it, and once for its list.
        size = _size(item, depth=len(path) + 1)
        if used and used + size > room:
            pages.append(_empty_page(fields))
            used = 0
        pages[-1][path].append(item)
        used += size
    return pages


def _round_robin(fields: _Items) -> Iterator[tuple[_Path, Any]]:
    """Yield an item of each field in turn, so that the first page has the start of them all."""
    longest = max(map(len, fields.values()), default=0)
    for index in range(longest):
        for path, items in fields.items():
            if index < len(items):
                yield path, items[index]


def _shortened(value: Any) -> Any:
    """Cut every list and text in `value` short, so that it fits on a page of an MCP tool's reply.

    It is for a single item that is too large for an agent's context. A text that is cut ends in
    `…`, and a list just keeps its first items.
    """
    if isinstance(value, dict):
        return {key: _shortened(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_shortened(item) for item in value[:_KEPT_ITEMS]]
    if isinstance(value, str) and len(value) > _PIECE:
        return value[:_PIECE] + "…"
    return value


def _with_only_items(value: Any, shown: _Items, path: _Path = ()) -> Any:
    """Copy a tool's result for one page: each long field holds only its items in `shown`.

    `shown` is keyed by paths of keys, and `path` is where `value` is in the whole result.
    """
    if path in shown:
        if isinstance(value, str):
            return "".join(shown[path])
        return type(value)(shown[path])
    if isinstance(value, dict):
        return {key: _with_only_items(item, shown, (*path, key)) for key, item in value.items()}
    return value
