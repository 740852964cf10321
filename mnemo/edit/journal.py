"""Replacing several files so that a crash leaves the old state, or one that can be completed.

The new contents are first written beside their targets. Renaming the journal from `.pending` to
`.json` is the point of no return; after it, only renames remain, and anyone can finish them.
"""

import contextlib
import hashlib
import json
import os
import stat
import time
from collections.abc import Callable, Mapping
from typing import NamedTuple

from mnemo.model.errors import MnemoError

JOURNAL, _PENDING = "journal.json", "journal.pending"
_UNAPPLIED = ".mnemo-unapplied"


class _Step(NamedTuple):
    target: str
    # Empty for a deletion.
    staged: str
    # The hash of what is being replaced, or empty if the target is new.
    replaces: str


class Write(NamedTuple):
    # None deletes the file.
    content: bytes | None
    # The file whose mode a new one takes, after a move.
    mode_from: str = ""


def is_unfinished(folder: str) -> bool:
    return any(os.path.exists(os.path.join(folder, name)) for name in (JOURNAL, _PENDING))


def replace_all(folder: str, top: str, writes: Mapping[str, Write]) -> None:
    """Apply `writes`, whose paths are relative to `top`. The journal is kept in `folder`."""
    pending = os.path.join(folder, _PENDING)
    steps = []
    for number, (path, write) in enumerate(writes.items()):
        # The nearest folder that exists, so that giving up leaves no empty ones behind.
        home = os.path.dirname(path)
        while not os.path.isdir(os.path.join(top, home)):
            home = os.path.dirname(home)
        staged = "" if write.content is None else os.path.join(home, f".mnemo-{number}.tmp")
        steps.append(_Step(path, staged, _hash(os.path.join(top, path))))
    failing = pending
    try:
        _write_durably(pending, json.dumps(steps).encode())
        for step, write in zip(steps, writes.values(), strict=True):
            failing = step.target
            _stage(top, step, write)
        _patiently(os.replace, pending, os.path.join(folder, JOURNAL))
    except BaseException as error:
        recover(folder, top)
        if isinstance(error, OSError):
            raise MnemoError(
                f"cannot write {failing}: {error.strerror}", "nothing was changed"
            ) from None
        raise
    recover(folder, top)


def recover(folder: str, top: str) -> list[str]:
    """Finish a write that passed the point of no return, and undo one that did not.

    Gives a notice for each file that somebody edited in the meantime.
    """
    notices = []
    for name in (JOURNAL, _PENDING):
        journal = os.path.join(folder, name)
        try:
            with open(journal, "rb") as file:
                steps = [_Step(*step) for step in json.load(file)]
        except FileNotFoundError:
            continue
        except (ValueError, TypeError):
            # The crash came while the journal itself was being written.
            steps = []
        try:
            for step in steps:
                if name == _PENDING:
                    _discard(top, step)
                elif not _finish(top, step):
                    fate = (
                        f"its new text is in {step.target}{_UNAPPLIED}"
                        if step.staged
                        else "it stays"
                    )
                    notices.append(f"{step.target} was edited during an interrupted write; {fate}")
            os.remove(journal)
        except OSError as error:
            raise MnemoError(
                f"cannot finish writing {error.filename2 or error.filename}: {error.strerror}",
                "remove the cause; the next mnemo command completes the write",
            ) from None
    return notices


def _stage(top: str, step: _Step, write: Write) -> None:
    target = os.path.join(top, step.target)
    source = os.path.join(top, write.mode_from or step.target)
    mode = stat.S_IMODE(os.stat(source).st_mode) if os.path.exists(source) else None
    if os.path.isdir(target):
        raise IsADirectoryError(0, "it is a folder")
    if step.replaces and not os.stat(target).st_mode & stat.S_IWUSR:
        raise PermissionError(0, "it is read-only")
    if write.content is None:
        if not os.access(os.path.dirname(target), os.W_OK):
            raise PermissionError(0, "its folder is read-only")
        return
    above = os.path.dirname(target)
    while not os.path.lexists(above):
        above = os.path.dirname(above)
    if not os.path.isdir(above):
        raise NotADirectoryError(0, "a file stands where its folder should be")
    _write_durably(os.path.join(top, step.staged), write.content)
    if mode is not None:
        os.chmod(os.path.join(top, step.staged), mode)


def _finish(top: str, step: _Step) -> bool:
    """False if the file has been edited since; then both versions are kept."""
    target, staged = os.path.join(top, step.target), os.path.join(top, step.staged)
    if step.staged and not os.path.exists(staged):
        return True
    current = _hash(target)
    is_unedited = current in (step.replaces, "")
    if step.staged:
        os.makedirs(os.path.dirname(target), exist_ok=True)
        _patiently(os.replace, staged, target if is_unedited else target + _UNAPPLIED)
    elif current and is_unedited:
        _patiently(os.remove, target)
    return is_unedited


def _patiently(action: Callable[..., None], *paths: str) -> None:
    """On Windows a file cannot be replaced while an editor or a virus scanner is reading it."""
    for _ in range(20 if os.name == "nt" else 0):
        with contextlib.suppress(PermissionError):
            return action(*paths)
        time.sleep(0.1)
    return action(*paths)


def _discard(top: str, step: _Step) -> None:
    if step.staged:
        with contextlib.suppress(FileNotFoundError, NotADirectoryError):
            os.remove(os.path.join(top, step.staged))


def _write_durably(path: str, content: bytes) -> None:
    with open(path, "wb") as file:
        file.write(content)
        file.flush()
        os.fsync(file.fileno())


def _hash(path: str) -> str:
    if os.path.isdir(path):
        return ""
    try:
        with open(path, "rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()
    except (FileNotFoundError, NotADirectoryError):
        return ""
