"""The merge driver: the store and its page merge by record, and a section by field."""

import json
import os
import tempfile
from collections.abc import Callable, Sequence
from difflib import SequenceMatcher
from typing import Any

from mnemo.edit.textfile import rewritten
from mnemo.extract.formats.store import ENTRIES, INVENTORY, SECTIONS, Json, load_store
from mnemo.model.errors import RefusedError, UnreadableError
from mnemo.model.text import normalise
from mnemo.snapshot.git import Git
from mnemo.store.page.parse import PageError, parse_page
from mnemo.store.page.render import render_shown
from mnemo.store.storefile import dump_store

_ABSENT = object()


def merge_files(base: str, ours: str, theirs: str) -> bool:
    """Leave the result in `ours`. False means that it has conflict markers."""
    contents = []
    for path in (base, ours, theirs):
        with open(path, "rb") as file:
            contents.append(file.read())
    try:
        versions, write = _parsed(contents)
    except (UnreadableError, PageError):
        return _merge_text(base, ours, theirs)
    mine, yours = (write(_merged(versions, prefer)) for prefer in (0, 1))
    with open(ours, "wb") as file:
        file.write(rewritten(contents[1], mine, ours))
    if mine == yours:
        return True
    # The two differ only where records conflict. Against an empty base, that is what git marks.
    with tempfile.TemporaryDirectory() as folder:
        empty, other = os.path.join(folder, "base"), os.path.join(folder, "theirs")
        for path, data in ((empty, b""), (other, rewritten(contents[1], yours, ours))):
            with open(path, "wb") as file:
                file.write(data)
        _merge_text(empty, ours, other, "-c", "merge.conflictStyle=merge")
    return False


def merged_store(versions: Sequence[Json]) -> Json:
    """The base, ours and theirs as one store."""
    mine: Json = _merged(versions, 0)
    yours = _merged(versions, 1)
    tables = ((mine.get(name, {}), yours.get(name, {})) for name in (SECTIONS, ENTRIES, INVENTORY))
    if keys := [key for a, b in tables for key in {**a, **b} if a.get(key) != b.get(key)]:
        hint = "name every entry in one command; settle a section on one of the branches first"
        raise RefusedError(f"these records conflict too: {', '.join(keys)}", hint=hint)
    return mine


def _parsed(contents: Sequence[bytes]) -> tuple[list[Json], Callable[[Json], str]]:
    base, *sides = contents
    if (normalise(sides[0]) or b"").lstrip().startswith(b"{"):
        return [load_store(base) if base else {}, *map(load_store, sides)], dump_store
    pages = list(map(_page, sides))
    try:
        return [_page(base), *pages], render_shown
    except PageError:
        # Both branches replaced another renderer's page, or added the first.
        return [{}, *pages], render_shown


def _page(data: bytes) -> Json:
    text = (normalise(data) or b"").decode()
    tables = parse_page(text)
    if render_shown(tables) != text:
        raise PageError("it was edited by hand")
    return tables


def _merged(versions: Sequence[Any], prefer: int, path: tuple[str, ...] = ()) -> Any:
    """Where both sides changed one value differently, side `prefer` wins.

    An entry is one value. A section is its fields, and each of its lists is its items.
    """
    old, ours, theirs = versions
    if ours == old or theirs in (old, ours):
        return theirs if ours == old else ours
    present = [each for each in versions if each is not _ABSENT]
    is_section = path[:1] == (SECTIONS,) and len(path) == 2 and _ABSENT not in (ours, theirs)
    if (len(path) < 2 or is_section) and all(isinstance(each, dict) for each in present):
        tables: list[Any] = [{} if each is _ABSENT else each for each in versions]
        merged = (
            (key, _merged([table.get(key, _ABSENT) for table in tables], prefer, (*path, key)))
            for key in {**tables[1], **tables[2]}
        )
        return {key: value for key, value in merged if value is not _ABSENT}
    if len(path) == 3 and all(isinstance(each, list) for each in present):
        old, ours, theirs = ([] if each is _ABSENT else each for each in versions)
        if _is_contested(old, ours, theirs):
            return versions[1 + prefer]
        kept = [item for item in ours if item in theirs or item not in old]
        return kept + [item for item in theirs if item not in old and item not in ours] or _ABSENT
    return versions[1 + prefer]


def _is_contested(old: list[Any], ours: list[Any], theirs: list[Any]) -> bool:
    """Whether one side reworded an item that the other reworded otherwise, or removed."""
    mine, yours = _replacements(old, ours), _replacements(old, theirs)
    for index in mine.keys() & yours.keys():
        fewer, more = sorted((mine[index], yours[index]), key=len)
        both_removed = not more
        # One side may have put a further item beside the wording that both have.
        reworded_alike = bool(fewer) and fewer <= more
        if not (both_removed or reworded_alike):
            return True
    return False


def _replacements(old: list[Any], new: list[Any]) -> dict[int, set[str]]:
    """By the index of each item that is gone, the new items that stand where it stood."""
    was, now = ([json.dumps(item, sort_keys=True) for item in each] for each in (old, new))
    added = set(now) - set(was)
    gone = set(was) - set(now)
    found = {}
    for _, start, end, first, last in SequenceMatcher(None, was, now, False).get_opcodes():
        for index in range(start, end):
            if was[index] in gone:
                # An item that is reworded may also have moved.
                found[index] = added.intersection(now[first:last]) or added
    return found


def _merge_text(base: str, ours: str, theirs: str, *settings: str) -> bool:
    labels = ("-L", "ours", "-L", "base", "-L", "theirs")
    return Git(".").attempt(*settings, "merge-file", *labels, ours, base, theirs)[0] == 0
