"""A clone's hook files, as they will be once a draft is applied."""

import os

from mnemo.edit import disk
from mnemo.edit.journal import Write
from mnemo.edit.transaction import Draft

_EXECUTABLE = 0o111


class HookFiles:
    """Paths are absolute, since hooks may be outside the working tree."""

    def __init__(self, draft: Draft) -> None:
        self._draft = draft

    def exists(self, path: str) -> bool:
        planned = self._draft.planned_at(path)
        return os.path.lexists(path) if planned is None else planned.content is not None

    def is_link(self, path: str) -> bool:
        planned = self._draft.planned_at(path)
        return os.path.islink(path) if planned is None else planned.is_link

    def is_executable(self, path: str) -> bool:
        planned = self._draft.planned_at(path)
        if planned is None or planned.mode is None:
            return os.access(path, os.X_OK)
        return bool(planned.mode & _EXECUTABLE)

    def text(self, path: str) -> str:
        """Empty if there is no such file. A symlink gives the text of what it leads to."""
        planned = self._draft.planned_at(path)
        if planned is None:
            return _on_disk(path).decode(errors="surrogateescape")
        text = (planned.content or b"").decode(errors="surrogateescape")
        return self.text(os.path.join(os.path.dirname(path), text)) if planned.is_link else text

    def write(self, path: str, script: str) -> None:
        mode = 0o755 if self.is_link(path) else disk.mode_of(path) or 0o755
        content = script.encode(errors="surrogateescape")
        self._draft.elsewhere[path] = Write(content, mode | _EXECUTABLE)

    def remove(self, path: str) -> None:
        self._draft.elsewhere[path] = Write(None)

    def rename(self, old: str, new: str) -> None:
        if os.path.islink(old):
            copy = Write(os.fsencode(os.readlink(old)), is_link=True)
        else:
            copy = Write(_on_disk(old), disk.mode_of(old))
        self._draft.elsewhere[new] = copy
        self.remove(old)


def _on_disk(path: str) -> bytes:
    try:
        with open(path, "rb") as file:
            return file.read()
    except (FileNotFoundError, NotADirectoryError, IsADirectoryError):
        return b""
