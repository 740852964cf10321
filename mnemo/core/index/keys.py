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
    return f"{_SEPARATOR}{kind}{_SEPARATOR}{name}"


def is_key(unit: str) -> bool:
    """Tell a name's key from a file's path."""
    return unit.startswith(_SEPARATOR)


def parse_key(packed: str) -> Key:
    _, kind, name = packed.split(_SEPARATOR, 2)
    return Key(kind, name)


def local_key(kind: str, path: str, name: str) -> str:
    """Give the key of a name inside one doc."""
    return key(kind, f"{path}{_SEPARATOR}{name}")


def content_key(path: str) -> str:
    """Give the key that stands for all that a file says."""
    return key("content", path)


def path_key(path: str) -> str:
    """Give the key that stands for whether there is a file or folder at a path."""
    return key("path", nfc(path))


def readme_key(folder: str) -> str:
    """Give the key that stands for which READMEs a folder has."""
    return key("readme", folder)


def users_key(used: str) -> str:
    """Give the key under which those are listed that have looked up the key `used`."""
    return "u" + used
