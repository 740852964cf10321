"""The small steps on disk that the journal is built from."""

import contextlib
import hashlib
import os
import stat
import time
from collections.abc import Callable, Iterable

_DEFAULT_MODE = 0o666
_WINDOWS_RETRIES = 20
_RETRY_SECONDS = 0.1


def fingerprint(content: bytes) -> str:
    """Hash a file's content, so that a later edit of the file can be noticed."""
    return hashlib.sha256(content).hexdigest()


def fingerprint_at(location: str) -> str:
    """Return the hash of a file's content or a symlink's own text, or "" if neither is there."""
    if os.path.islink(location):
        return fingerprint(os.fsencode(os.readlink(location)))
    if not os.path.isfile(location):
        return ""
    with open(location, "rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def mode_of(location: str) -> int | None:
    """Return a file's permission bits, or None if there is no such file."""
    if not os.path.isfile(location):
        return None
    return stat.S_IMODE(os.stat(location).st_mode)


def is_read_only(location: str) -> bool:
    mode = mode_of(location)
    return mode is not None and not mode & stat.S_IWUSR


def create(location: str, pieces: Iterable[bytes], mode: int | None) -> None:
    """Write a new file durably. It fails if anything has that name, even a symlink."""

    def opener(path: str, flags: int) -> int:
        initial_mode = _DEFAULT_MODE if mode is None else mode
        return os.open(path, flags, initial_mode)

    with open(location, "xb", opener=opener) as file:
        file.writelines(pieces)
        file.flush()
        os.fsync(file.fileno())
    if mode is not None:
        # The umask may have taken bits away.
        os.chmod(location, mode)


def replace(source: str, target: str) -> None:
    """Rename `source` over `target` atomically, waiting on Windows while either is in use."""
    _retry_while_in_use(os.replace, source, target)


def remove(location: str) -> None:
    """Delete a file, if it is there."""
    with contextlib.suppress(FileNotFoundError, NotADirectoryError):
        _retry_while_in_use(os.remove, location)


def missing_folders(location: str) -> list[str]:
    """Return the folders above `location` that do not exist, the outermost first."""
    missing: list[str] = []
    folder = os.path.dirname(location)
    while not os.path.lexists(folder):
        missing.insert(0, folder)
        folder = os.path.dirname(folder)
    if not os.path.isdir(folder):
        raise NotADirectoryError(0, "a file stands where its folder should be")
    return missing


def _retry_while_in_use(action: Callable[..., None], *paths: str) -> None:
    """Call `action(*paths)`, and on Windows try again for a while if it is denied.

    There, a file cannot be replaced while an editor or a virus scanner is reading it.
    """
    if os.name == "nt":
        for _ in range(_WINDOWS_RETRIES):
            try:
                action(*paths)
                return
            except PermissionError:
                time.sleep(_RETRY_SECONDS)
    action(*paths)
