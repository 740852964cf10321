"""A clone's hook files, as they will be once a draft is applied."""

import os

from mnemo.core.edit import disk
from mnemo.core.edit.journal import Write
from mnemo.core.edit.transaction import Draft

_EXECUTABLE = 0o111
_NEW_SCRIPT_MODE = 0o755


class HookFiles:
    """Reads hook files as the draft leaves them, and adds changes to the draft.

    Paths are absolute, since hooks may be outside the working tree.
    """

    def __init__(self, draft: Draft) -> None:
        self._draft = draft

    def exists(self, path: str) -> bool:
        """Tell whether a file will exist once the planned writes are made."""
        planned = self._draft.planned_at(path)
        if planned is None:
            return os.path.lexists(path)
        return planned.content is not None

    def is_link(self, path: str) -> bool:
        """Tell whether a file will be a symlink once the planned writes are made."""
        planned = self._draft.planned_at(path)
        if planned is None:
            return os.path.islink(path)
        return planned.is_link

    def is_executable(self, path: str) -> bool:
        """Tell whether a file will be executable once the planned writes are made."""
        planned = self._draft.planned_at(path)
        if planned is None or planned.mode is None:
            return os.access(path, os.X_OK)
        return bool(planned.mode & _EXECUTABLE)

    def text(self, path: str) -> str:
        """Return a file's text after the planned writes, following symlinks, or "" if absent."""
        planned = self._draft.planned_at(path)
        if planned is None:
            return _read_or_empty(path).decode(errors="surrogateescape")
        content = (planned.content or b"").decode(errors="surrogateescape")
        if planned.is_link:
            return self.text(os.path.join(os.path.dirname(path), content))
        return content

    def text_in_tree(self, path: str) -> str:
        """Return `text` for a path from the repository's top."""
        return self.text(self._draft.location(path))

    def write(self, path: str, script: str) -> None:
        """Plan an executable script at `path`. It keeps the mode of a file that it replaces."""
        mode = _NEW_SCRIPT_MODE
        if not self.is_link(path):
            mode = disk.mode_of(path) or _NEW_SCRIPT_MODE
        content = script.encode(errors="surrogateescape")
        self._draft.writes_outside_workspace[path] = Write(content, mode | _EXECUTABLE)

    def remove(self, path: str) -> None:
        """Plan to delete the file at this absolute path."""
        self._draft.writes_outside_workspace[path] = Write(content=None)

    def rename(self, old: str, new: str) -> None:
        """Plan to give a file or a symlink, as it is on disk, another name."""
        if os.path.islink(old):
            copy = Write(os.fsencode(os.readlink(old)), is_link=True)
        else:
            copy = Write(_read_or_empty(old), disk.mode_of(old))
        self._draft.writes_outside_workspace[new] = copy
        self.remove(old)


def _read_or_empty(path: str) -> bytes:
    try:
        with open(path, "rb") as file:
            return file.read()
    except (FileNotFoundError, NotADirectoryError, IsADirectoryError):
        return b""
