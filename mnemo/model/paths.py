"""Repository paths: POSIX, relative to the repository's top, which is the empty string."""

import os
import posixpath
import re
from collections.abc import Mapping

_MAX_STEM_BYTES = 150


def parent(path: str) -> str:
    return path.rpartition("/")[0]


def name(path: str) -> str:
    return path.rpartition("/")[2]


def stem(path: str) -> str:
    return posixpath.splitext(name(path))[0]


def child(folder: str, entry: str) -> str:
    return f"{folder}/{entry}" if folder else entry


def join(folder: str, relative: str) -> str | None:
    """`relative` as seen from `folder`, or None if it leaves the repository."""
    joined = posixpath.normpath(child(folder, relative))
    if joined == ".." or joined.startswith(("../", "/")) or os.path.splitdrive(joined)[0]:
        return None
    return "" if joined == "." else joined


def is_within(path: str, folder: str) -> bool:
    return not folder or path == folder or path.startswith(folder + "/")


def relative(path: str, folder: str) -> str:
    if not folder:
        return path or "."
    return posixpath.relpath("/" + path, "/" + folder)


def from_folder(location: str, folder: str = os.curdir) -> str:
    """A place on disk as seen from `folder`, or in full if Windows has it on another drive."""
    try:
        return os.path.relpath(location, folder)
    except ValueError:
        return location


def ancestors(path: str) -> list[str]:
    """The folders above `path`, nearest first, ending with the top."""
    found = []
    while path:
        path = parent(path)
        found.append(path)
    return found


def moved(path: str, moves: Mapping[str, str]) -> str:
    """Where `path` is once these files and folders have moved."""
    for each in (path, *ancestors(path)):
        if each in moves:
            return moves[each] + path[len(each) :]
    return path


def portable_stem(text: str) -> str:
    """A file name, less its suffix, that every system accepts and a wikilink can spell."""
    printable = "".join(c if c.isprintable() or c in "\u200c\u200d" else " " for c in text)
    words = re.sub(r'[/\\:*?"<>|#^\[\]{}`]|%%|\.\.+', " ", printable).split()
    cut = " ".join(words).encode()[:_MAX_STEM_BYTES].decode(errors="ignore").strip(". ")
    is_device = re.fullmatch(r"(?i)(con|prn|aux|nul|com[0-9]|lpt[0-9])(\..*)?", cut)
    return f"_{cut}" if is_device else cut


def word_of(name: str) -> str:
    """What the index lists a mention under: the first word of its last step."""
    # All but ASCII's signs. A range up to the last code point would be slow to compile.
    match = re.search(r"[^\0-,./:-@\[-^`{-\x7f]+", name.rstrip("/").rpartition("/")[2])
    return match[0] if match else ""
