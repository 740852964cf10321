"""The merge driver: the store and its page merge by record, and a section by field."""

import json
import tempfile
from collections.abc import Callable, Sequence
from enum import Enum, auto
from pathlib import Path
from typing import Any

from mnemo.core.edit.textfile import rewritten
from mnemo.core.model.errors import RefusedError, UnreadableError
from mnemo.core.model.similarity import lined_up
from mnemo.core.model.text import normalise
from mnemo.core.snapshot.git import Git
from mnemo.features.store.loading import ENTRIES, INVENTORY, SECTIONS, Json, load_store
from mnemo.features.store.page.parse import PageError, parse_page
from mnemo.features.store.page.render import render_shown
from mnemo.features.store.storefile import dump_store

# Stands for a key that one version lacks, since None is a value of JSON.
_ABSENT = object()
# How many keys lead from the top of the store to a record, and to one of its fields.
_RECORD_DEPTH = 2
_FIELD_DEPTH = 3


class _Winner(Enum):
    """Whose version is taken where the two branches conflict."""

    OURS = auto()
    THEIRS = auto()


def merge_files(base: str, ours: str, theirs: str) -> bool:
    """Merge three files that hold the store or its page, and leave the result in `ours`.

    Return False if it has conflict markers. Files that cannot be parsed are merged as text.
    """
    base_data, our_data, their_data = (Path(path).read_bytes() for path in (base, ours, theirs))
    try:
        versions, to_text = _parse_versions(base_data, our_data, their_data)
    except (UnreadableError, PageError):
        return _merge_text(base, ours, theirs)
    # Merge once in each branch's favour. The results differ only where records conflict.
    if_ours_wins = to_text(_merge_value(versions, _Winner.OURS))
    if_theirs_wins = to_text(_merge_value(versions, _Winner.THEIRS))
    Path(ours).write_bytes(rewritten(our_data, if_ours_wins, ours))
    if if_ours_wins == if_theirs_wins:
        return True
    _mark_differences(ours, rewritten(our_data, if_theirs_wins, ours))
    return False


def _mark_differences(ours: str, their_data: bytes) -> None:
    """Put conflict markers into the file `ours`, wherever it differs from `their_data`."""
    with tempfile.TemporaryDirectory() as folder:
        # Against an empty base, git marks every difference.
        base = Path(folder, "base")
        base.write_bytes(b"")
        theirs = Path(folder, "theirs")
        theirs.write_bytes(their_data)
        _merge_text(str(base), ours, str(theirs), "-c", "merge.conflictStyle=merge")


def merged_store(versions: Sequence[Json]) -> Json:
    """Merge the base, our and their version of the store, for a renumbering during a git merge.

    The caller has already given new ids to the clashing changelog entries that the user named.
    Raise if any other record still conflicts, since one command has to settle them all.
    """
    # Merge once in each branch's favour. A record that differs between the results conflicts.
    if_ours_wins: Json = _merge_value(versions, _Winner.OURS)
    if_theirs_wins: Json = _merge_value(versions, _Winner.THEIRS)
    conflicts = []
    for table in (SECTIONS, ENTRIES, INVENTORY):
        ours = if_ours_wins.get(table, {})
        theirs = if_theirs_wins.get(table, {})
        for key in ours | theirs:
            if ours.get(key) != theirs.get(key):
                conflicts.append(key)
    if conflicts:
        hint = "name every entry in one command; settle a section on one of the branches first"
        raise RefusedError(f"these records conflict too: {', '.join(conflicts)}", hint=hint)
    return if_ours_wins


def _parse_versions(
    base: bytes, ours: bytes, theirs: bytes
) -> tuple[list[Json], Callable[[Json], str]]:
    """Parse the three versions of a file that git is merging, so that they merge by record.

    The file is the JSON store, or the Markdown page rendered from it, which is parsed back into
    records. Also return the function that turns merged records into that kind of text. Raise if our
    or their page was edited by hand, since rendering it again would lose the edit.
    """
    our_text = normalise(ours) or b""
    if our_text.lstrip().startswith(b"{"):
        base_store = load_store(base) if base else {}
        return [base_store, load_store(ours), load_store(theirs)], dump_store
    our_page = _parse_unedited_page(ours)
    their_page = _parse_unedited_page(theirs)
    try:
        base_page = _parse_unedited_page(base)
    except PageError:
        # Both branches replaced another renderer's page, or added the first.
        base_page = {}
    return [base_page, our_page, their_page], render_shown


def _parse_unedited_page(data: bytes) -> Json:
    """Return the records that a page shows. Raise if rendering them would give other text."""
    text = (normalise(data) or b"").decode()
    tables = parse_page(text)
    if render_shown(tables) != text:
        raise PageError("it was edited by hand")
    return tables


def _merge_value(versions: Sequence[Any], winner: _Winner, path: tuple[str, ...] = ()) -> Any:
    """Merge the base's, our and their version of the value that the keys in `path` lead to.

    The store and its tables merge by key, a section by field, and a section's lists by item.
    Anything else, such as an entry, is one value: if both sides changed it, `winner` decides.
    """
    base, ours, theirs = versions
    if ours == base:
        return theirs
    if theirs in (base, ours):
        return ours
    is_section = len(path) == _RECORD_DEPTH and path[0] == SECTIONS
    is_section_of_both = is_section and ours is not _ABSENT and theirs is not _ABSENT
    is_store_or_table = len(path) < _RECORD_DEPTH
    if is_store_or_table or is_section_of_both:
        if objects := _all_as(dict, versions):
            return _merge_by_key(objects, winner, path)
    elif len(path) == _FIELD_DEPTH:
        lists = _all_as(list, versions)
        if lists and not _lists_conflict(*lists):
            # The store leaves an empty field out.
            return _merge_by_item(*lists) or _ABSENT
    if winner is _Winner.OURS:
        return ours
    return theirs


def _all_as(container: type, versions: Sequence[Any]) -> list[Any] | None:
    """Return the versions of a value ready to merge as `container`, which is `dict` or `list`.

    An absent version becomes an empty one. Return None if any version has another type.
    """
    containers = []
    for version in versions:
        if version is _ABSENT:
            containers.append(container())
        elif isinstance(version, container):
            containers.append(version)
        else:
            return None
    return containers


def _merge_by_key(versions: Sequence[Json], winner: _Winner, path: tuple[str, ...]) -> Json:
    """Merge the base's, our and their version of a JSON object, a key at a time."""
    _, ours, theirs = versions
    merged = {}
    for key in ours | theirs:
        values = [version.get(key, _ABSENT) for version in versions]
        value = _merge_value(values, winner, (*path, key))
        if value is not _ABSENT:
            merged[key] = value
    return merged


def _merge_by_item(base: list[Any], ours: list[Any], theirs: list[Any]) -> list[Any]:
    """Merge lists three ways: our items less those they removed, then those only they added."""
    kept = [item for item in ours if item in theirs or item not in base]
    added_by_them = [item for item in theirs if item not in base and item not in ours]
    return kept + added_by_them


def _lists_conflict(base: list[Any], ours: list[Any], theirs: list[Any]) -> bool:
    """Tell whether both branches changed the same item of the base list, in different ways.

    Rewording it differently conflicts, and so does rewording an item that the other removed.
    """
    our_replacements = _replacements(base, ours)
    their_replacements = _replacements(base, theirs)
    for index in our_replacements.keys() & their_replacements.keys():
        fewer, more = sorted((our_replacements[index], their_replacements[index]), key=len)
        both_removed = not more
        # One side may have put a further item beside the wording that both have.
        reworded_alike = bool(fewer) and fewer <= more
        if not (both_removed or reworded_alike):
            return True
    return False


def _replacements(old: list[Any], new: list[Any]) -> dict[int, set[str]]:
    """Guess what each item of `old` that `new` lacks was reworded to, by diffing the lists.

    Map its index to the JSON of the items added in its place or, if there are none, anywhere.
    An empty set means that it was only removed.
    """
    old_items = [json.dumps(item, sort_keys=True) for item in old]
    new_items = [json.dumps(item, sort_keys=True) for item in new]
    added = set(new_items) - set(old_items)
    gone = set(old_items) - set(new_items)
    replacements = {}
    for _, old_start, old_end, new_start, new_end in lined_up(old_items, new_items):
        for index in range(old_start, old_end):
            if old_items[index] in gone:
                in_its_place = added.intersection(new_items[new_start:new_end])
                # An item that is reworded may also have moved.
                replacements[index] = in_its_place or added
    return replacements


def _merge_text(base: str, ours: str, theirs: str, *git_options: str) -> bool:
    """Have git merge three files by line, into `ours`. Return False if there are conflicts."""
    labels = ("-L", "ours", "-L", "base", "-L", "theirs")
    status, _, _ = Git(".").attempt(*git_options, "merge-file", *labels, ours, base, theirs)
    return status == 0
