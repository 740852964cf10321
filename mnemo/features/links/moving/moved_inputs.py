"""Making the configuration follow the files and folders that it names."""

from collections.abc import Iterable, Iterator
from itertools import takewhile
from typing import Any

import tomlkit

from mnemo.core.config.patterns import is_glob
from mnemo.core.config.rust_mnemosyne import spellings_of
from mnemo.core.config.schema import Config
from mnemo.core.edit.textfile import rewritten, text_of
from mnemo.core.edit.transaction import Draft
from mnemo.core.index.change import Change
from mnemo.core.model import paths
from mnemo.core.model.text import nfc


def update_paths_in_config(draft: Draft, change: Change) -> int:
    """Rewrite the moved paths in mnemo's own configuration file. Return how many there were."""
    config_file = draft.base.snapshot.resolve(draft.base.config.path)
    if config_file is None or not draft.base.config.inputs.configured:
        return 0
    path = config_file.path
    document = tomlkit.parse(text_of(draft.read(path), path).decode())
    count = 0
    for container, key in _path_settings(document, _path_keys(draft.base.config)):
        if new_path := _moved_setting(change, container[key]):
            # Single quotes stay if they can: TOML has no escapes between them.
            is_literal = container[key].as_string().startswith("'") and "'" not in new_path
            container[key] = tomlkit.string(new_path, literal=is_literal)
            count += 1
    if count:
        draft.write(path, rewritten(draft.read(path), tomlkit.dumps(document), path))
    return count


def _path_keys(config: Config) -> Iterator[str]:
    """Yield the dotted key of each setting that holds paths, such as `code_refs.paths`.

    If its table has a second name, the key is yielded under both.
    """
    for group in (config.inputs.files, *config.inputs.groups.values(), *config.policies.values()):
        for key in group.path_keys():
            yield from spellings_of(key)


def _path_settings(document: Any, dotted_keys: Iterable[str]) -> Iterator[tuple[Any, str | int]]:
    """Yield each place where the configuration holds a path: a table and key, or list and index."""
    for dotted_key in dotted_keys:
        table_name, _, key = dotted_key.rpartition(".")
        for table in _tables_named(document, table_name):
            value = table.get(key)
            if isinstance(value, str):
                yield table, key
            elif isinstance(value, list):
                for index in range(len(value)):
                    yield value, index


def _tables_named(document: Any, dotted_name: str) -> list[Any]:
    """Return the one table `[a.b]`, or every table `[[a.b]]`. An absent table is empty."""
    value = document
    for key in dotted_name.split("."):
        value = value.get(key, {})
    if isinstance(value, list):
        return value
    return [value]


def _moved_setting(change: Change, written: str) -> str | None:
    """Return what a setting's path or glob must become after the change, or None if it stays.

    Of a glob, the folder before the first wildcard may have moved: `docs/*.md` to `guide/*.md`.
    """
    root = change.after.inputs.root
    segments = nfc(written).replace("\\", "/").split("/")
    fixed_segments = list(takewhile(lambda segment: segment and not is_glob(segment), segments))
    remaining_segments = segments[len(fixed_segments) :]
    old = paths.join(root, "/".join(fixed_segments))
    if not old:
        return None
    if new := change.moved_to(old):
        return "/".join([paths.relative(new, root), *remaining_segments])
    if any(remaining_segments):
        return None

    # If a folder's only file has left it, the setting goes on covering that file.
    files = list(change.before.snapshot.walk(old))
    if len(files) != 1 or change.after.find(old):
        return None
    if new_file := change.moved_to(files[0]):
        return paths.relative(new_file, root)
    return None
