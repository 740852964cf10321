"""The small steps on disk that the journal is built from."""

import contextlib
import hashlib
import os
import stat
import time
from collections.abc import Callable, Iterable


def fingerprint(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def fingerprint_at(location: str) -> str:
    """Of a file's content or a symlink's own text. Empty if neither is there."""
    if os.path.islink(location):
        return fingerprint(os.fsencode(os.readlink(location)))
    if not os.path.isfile(location):
        return ""
    with open(location, "rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def mode_of(location: str) -> int | None:
    if not os.path.isfile(location):
        return None
    return stat.S_IMODE(os.stat(location).st_mode)


def is_read_only(location: str) -> bool:
    mode = mode_of(location)
    return mode is not None and not mode & stat.S_IWUSR


def create(location: str, pieces: Iterable[bytes], mode: int | None) -> None:
    """Write a new file durably. It fails if anything has that name, even a symlink."""

    def opener(path: str, flags: int) -> int:
        return os.open(path, flags, 0o666 if mode is None else mode)

    with open(location, "xb", opener=opener) as file:
        file.writelines(pieces)
        file.flush()
        os.fsync(file.fileno())
    if mode is not None:
        # The umask may have taken bits away.
        os.chmod(location, mode)


def replace(source: str, target: str) -> None:
    _patiently(os.replace, source, target)


def remove(location: str) -> None:
    with contextlib.suppress(FileNotFoundError, NotADirectoryError):
        _patiently(os.remove, location)


def missing_folders(location: str) -> list[str]:
    """The folders above `location` that are not there, the outermost first."""
    missing: list[str] = []
    folder = os.path.dirname(location)
    while not os.path.lexists(folder):
        missing.insert(0, folder)
        folder = os.path.dirname(folder)
    if not os.path.isdir(folder):
        raise NotADirectoryError(0, "a file stands where its folder should be")
    return missing


def _patiently(action: Callable[..., None], *paths: str) -> None:
    """On Windows a file cannot be replaced while an editor or a virus scanner is reading it."""
    for _ in range(20 if os.name == "nt" else 0):
        with contextlib.suppress(PermissionError):
            return action(*paths)
        time.sleep(0.1)
    return action(*paths)
