"""The keys under which the index keeps names, and notes who has looked them up.

A key is one string, so that it can be cached as JSON. No path holds a NUL, so no key is a path.
"""

from typing import NamedTuple

from mnemo.core.model.text import nfc

_SEPARATOR = "\0"


class Key(NamedTuple):
    kind: str
    name: str


def key(kind: str, name: str) -> str:
    """Pack a kind and a name into one index key, whose NULs set it apart from any path."""
    return f"{_SEPARATOR}{kind}{_SEPARATOR}{name}"


def is_key(unit: str) -> bool:
    """Tell whether a string is an index key, and not a file's path."""
    return unit.startswith(_SEPARATOR)


def parse_key(packed: str) -> Key:
    """Split an index key into its kind and its name."""
    _, kind, name = packed.split(_SEPARATOR, 2)
    return Key(kind, name)


def local_key(kind: str, path: str, name: str) -> str:
    """Give the key of a name inside one doc."""
    return key(kind, f"{path}{_SEPARATOR}{name}")


def content_key(path: str) -> str:
    """Give the index key that a check depends on when it reads a file's content."""
    return key("content", path)


def path_key(path: str) -> str:
    """Give the index key that a check depends on when it asks whether a path exists."""
    return key("path", nfc(path))


def readme_key(folder: str) -> str:
    """Give the index key that a check depends on when it lists a folder's READMEs."""
    return key("readme", folder)


def users_key(used: str) -> str:
    """Give the index key that lists the files and names whose checks looked up the key `used`."""
    return "u" + used
