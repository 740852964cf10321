"""The merge driver: the store and its page merge record by record."""

import os
import tempfile
from collections.abc import Callable, Sequence
from typing import Any

from mnemo.edit.textfile import rewritten
from mnemo.extract.formats.store import Json, load_store
from mnemo.model.errors import UnreadableError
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


def _merged(versions: Sequence[Json], prefer: int, *, top: bool = True) -> Json:
    """Where both sides changed one record differently, side `prefer` wins."""
    merged = {}
    for key in {**versions[1], **versions[2]}:
        old, *new = values = [version.get(key, _ABSENT) for version in versions]
        if top and all(isinstance(each, dict) or each is _ABSENT for each in values):
            tables: list[Any] = [{} if each is _ABSENT else each for each in values]
            merged[key] = _merged(tables, prefer, top=False)
        elif (
            value := new[1] if new[0] == old else new[0] if new[1] == old else new[prefer]
        ) is not _ABSENT:
            merged[key] = value
    return merged


def _merge_text(base: str, ours: str, theirs: str, *settings: str) -> bool:
    labels = ("-L", "ours", "-L", "base", "-L", "theirs")
    return Git(".").attempt(*settings, "merge-file", *labels, ours, base, theirs)[0] == 0
