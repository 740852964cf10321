"""Repository paths: POSIX, relative to the repository's top, which is the empty string."""

import os
import posixpath
import re
from collections.abc import Mapping

_MAX_STEM_BYTES = 150
# What some file system forbids in a name, or what has a meaning inside `[[...]]`.
_UNSAFE_IN_STEM = r'[/\\:*?"<>|#^\[\]{}`]|%%|\.\.+'
# They do not print, but emoji and some scripts are spelled with them.
_ZERO_WIDTH_JOINERS = "\u200c\u200d"
# Windows takes these for devices, with any suffix: `con`, `NUL.txt`.
_WINDOWS_DEVICE = r"(?i)(con|prn|aux|nul|com[0-9]|lpt[0-9])(\..*)?"
# Letters, digits, `_`, `-` and all that is not ASCII. It lists what is left out, because a range
# up to the last code point would be slow to compile.
_WORD = r"[^\0-,./:-@\[-^`{-\x7f]+"


def parent(path: str) -> str:
    return path.rpartition("/")[0]


def name(path: str) -> str:
    return path.rpartition("/")[2]


def stem(path: str) -> str:
    return posixpath.splitext(name(path))[0]


def child(folder: str, entry: str) -> str:
    if not folder:
        return entry
    return f"{folder}/{entry}"


def join(folder: str, relative: str) -> str | None:
    """Return the path that `relative` names from `folder`, or None if it leaves the repository."""
    joined = posixpath.normpath(child(folder, relative))
    drive, _ = os.path.splitdrive(joined)
    if drive or joined == ".." or joined.startswith(("../", "/")):
        return None
    if joined == ".":
        return ""
    return joined


def is_within(path: str, folder: str) -> bool:
    """Tell whether `path` is `folder` itself or lies below it."""
    return not folder or path == folder or path.startswith(folder + "/")


def relative(path: str, folder: str) -> str:
    """Spell `path` as seen from `folder`: `a/b.md` from `c` is `../a/b.md`."""
    if not folder:
        return path or "."
    return posixpath.relpath("/" + path, "/" + folder)


def from_folder(location: str, folder: str = os.curdir) -> str:
    """Spell a place on disk as seen from `folder`, or in full if it is on another drive."""
    try:
        return os.path.relpath(location, folder)
    except ValueError:
        return location


def with_slashes(written: str) -> str:
    """Return a path as this system writes it, with `/` in place of Windows' backslashes."""
    return written.replace(os.path.sep, "/")


def real_as_typed(location: str) -> str:
    """Follow the symlinks in a place on disk, but keep the letter case of its last name.

    On Windows `realpath` gives `a.md` for `A.md`, which may be the name that it is to get.
    """
    folder, real_name = os.path.split(os.path.realpath(location))
    typed_name = os.path.basename(os.path.normpath(location))
    if typed_name.lower() == real_name.lower():
        return os.path.join(folder, typed_name)
    return os.path.join(folder, real_name)


def ancestors(path: str) -> list[str]:
    """List the folders above `path`, nearest first: `a/b/c` gives `a/b`, `a` and the top."""
    folders = []
    while path:
        path = parent(path)
        folders.append(path)
    return folders


def moved(path: str, moves: Mapping[str, str]) -> str:
    """Return where `path` is once these files and folders have moved."""
    for prefix in (path, *ancestors(path)):
        if prefix in moves:
            return moves[prefix] + path.removeprefix(prefix)
    return path


def portable_stem(text: str) -> str:
    """Turn `text` into a file name, less its suffix, that suits every system and a wikilink."""
    characters = []
    for character in text:
        if character.isprintable() or character in _ZERO_WIDTH_JOINERS:
            characters.append(character)
        else:
            characters.append(" ")
    words = re.sub(_UNSAFE_IN_STEM, " ", "".join(characters)).split()
    shortened = " ".join(words).encode()[:_MAX_STEM_BYTES].decode(errors="ignore").strip(". ")
    if re.fullmatch(_WINDOWS_DEVICE, shortened):
        return f"_{shortened}"
    return shortened


def index_word(name: str) -> str:
    """Return the first word of a path's last name: `src/main.py` gives `main`.

    Files that mention a path are indexed under this word, to find them when the path changes.
    """
    last_step = name.rstrip("/").rpartition("/")[2]
    if match := re.search(_WORD, last_step):
        return match[0]
    return ""
