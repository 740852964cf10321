"""Cutting an answer into pages that fit an agent's context, in the fields that the whole has."""

import json
from collections import deque
from collections.abc import Iterator
from typing import Any

Result = dict[str, Any]
_Path = tuple[str, ...]
# With the notes on the page itself, an answer stays under 40,000 characters.
_PAGE_CHARACTERS = 36_000
# A longer text is cut into pieces, and so is one item of a list.
_PIECE = 2_000


def page_of(result: Result, number: int | None) -> Result:
    """Page 0 is the whole. With None, the call cannot be repeated for a further page."""
    if number == 0 or (_size(result) <= _PAGE_CHARACTERS and number in (1, None)):
        return result
    fields = dict(_long_fields(result, ()))
    pages = _pages(fields, _PAGE_CHARACTERS - _size(_filled(result, {path: [] for path in fields})))
    index = (number or 1) - 1
    shown = pages[index] if index < len(pages) else {path: [] for path in fields}
    totals = {".".join(path): len(_at(result, path)) for path in fields}
    more = (
        f"call again with `page` {index + 2}, or narrow the question"
        if number
        else "this is cut short"
    )
    page = {"number": index + 1, "pages": len(pages), "totals": totals}
    filled: dict[str, Any] = _filled(result, shown)
    return filled | {"page": page | ({"more": more} if pages[index + 1 :] else {})}


def _size(value: object, depth: int = 0) -> int:
    text = json.dumps(value, indent=2)
    return len(text) + (text.count("\n") + 1) * 2 * depth + 2


def _at(result: Any, path: _Path) -> Any:
    return _at(result[path[0]], path[1:]) if path else result


def _long_fields(value: Any, path: _Path) -> Iterator[tuple[_Path, list[Any]]]:
    if isinstance(value, dict) and (len(value) < 50 or not path):
        for key, item in value.items():
            yield from _long_fields(item, (*path, key))
    elif _size(value) > _PIECE:
        if isinstance(value, str):
            yield path, [value[at : at + _PIECE] for at in range(0, len(value), _PIECE)]
        else:
            yield path, list(value.items() if isinstance(value, dict) else value)


def _pages(fields: dict[_Path, list[Any]], room: int) -> list[dict[_Path, list[Any]]]:
    """Each field gives an item in turn, so that the first page has the start of them all."""
    waiting = deque((path, iter(items)) for path, items in fields.items())
    pages, used = [{path: list[Any]() for path in fields}], 0
    while waiting:
        path, items = waiting.popleft()
        for item in items:
            item = item if _size(item) < room // 2 else _shortened(item)
            size = _size(item, len(path) + 1)
            if used and used + size > room:
                pages.append({path: [] for path in fields})
                used = 0
            pages[-1][path].append(item)
            used += size
            waiting.append((path, items))
            break
    return pages


def _shortened(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _shortened(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_shortened(item) for item in value[:10]]
    return value[:_PIECE] + "…" if isinstance(value, str) and len(value) > _PIECE else value


def _filled(value: Any, shown: dict[_Path, list[Any]], path: _Path = ()) -> Any:
    if path in shown:
        return "".join(shown[path]) if isinstance(value, str) else type(value)(shown[path])
    if isinstance(value, dict):
        return {key: _filled(item, shown, (*path, key)) for key, item in value.items()}
    return value
