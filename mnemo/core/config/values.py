"""The types of setting. Each function reads one key of a table, and refuses a wrong value."""

import re
from collections.abc import Sequence

from mnemo.core.config.settings import Read
from mnemo.core.config.table import Choice, Table
from mnemo.core.model import paths
from mnemo.core.model.text import nfc

_ABSOLUTE_PATH = r"/|[A-Za-z]:/"


def text(table: Table, key: str) -> str:
    return table.get(key, str, "")


def flag(table: Table, key: str) -> bool:
    return table.get(key, bool, False)


def count(table: Table, key: str) -> int:
    return int(table.positive(key))


def strings(table: Table, key: str) -> tuple[str, ...]:
    return table.strings(key)


def one_of(options: Sequence[Choice]) -> Read[Choice]:
    """Return a reader for a setting whose value must be one of `options`."""
    return lambda table, key: table.choice(key, options, options[0])


def path(table: Table, key: str) -> str:
    """Read a mandatory path setting, and return it relative to the repository's top."""
    return from_top(table, key, table.required_text(key), table.root)


def path_list(table: Table, key: str) -> tuple[str, ...]:
    """Read a list of paths and globs, and return them relative to the repository's top."""
    return tuple(from_top(table, key, written, table.root) for written in table.strings(key))


def from_top(table: Table, key: str, written: str, folder: str) -> str:
    """Convert a configured path from relative to `folder` to relative to the repository's top.

    Fail, naming the setting `key`, if the path is empty, absolute or outside the repository.
    """
    relative = nfc(written).replace("\\", "/")
    if not relative.strip():
        table.fail(f"`{table.label(key)}` holds an empty path", 'write "." for the whole workspace')
    joined = paths.join(folder, relative)
    if joined is None or re.match(_ABSOLUTE_PATH, relative):
        table.fail(
            f"`{table.label(key)}` names `{written}`, which is outside the repository",
            "write it relative to the workspace",
        )
    return joined
