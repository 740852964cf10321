"""What is cached about a site generator's settings."""

from typing import NamedTuple


class Setting(NamedTuple):
    """A value in a generator's settings, and the keys and list positions that lead to it."""

    keys: tuple[str, ...]
    value: str
    start: int = 0
    end: int = 0
    # False if only running the file would give the value. `value` is then its source code.
    is_literal: bool = True


class SettingsFile(NamedTuple):
    settings: tuple[Setting, ...] = ()
    is_malformed: bool = False
