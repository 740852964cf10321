"""What is remembered of one agent's session, from one hook to the next."""

import contextlib
import json
import os
import time

from mnemo.core.engine.gate import Gate
from mnemo.core.index.cache import digest

# An agent that wrongly calls each stop a new turn is let go after this many.
_MAX_SENT_BACK_IN_A_ROW = 3
_KEPT_SECONDS = 30 * 24 * 60 * 60


class Session:
    """A session's record. It lies in git's own folder, which all worktrees share."""

    def __init__(self, gate: Gate, session_id: str, workspace: str) -> None:
        """Load the session's record. If there is none, or it is damaged, the session starts now."""
        name = digest(ascii((session_id, workspace)).encode())
        self._file = os.path.join(gate.repo.common_dir, "mnemo", "sessions", f"{name}.json")
        # HEAD at the start, its branch, and every commit that a branch or a tag then named.
        self.base: str | None = None
        self.branch: str | None = None
        self.tips: list[str] = []
        # Hashes of the findings that uncommitted edits had at the start, and of those reported.
        self.known: list[str] = []
        self.told: list[str] = []
        self._sent_back_in_turn = False
        self._sent_back_in_a_row = 0
        self.is_new = not self._load()
        if self.is_new:
            self.base = gate.repo.head
            self.branch = gate.repo.git.ask("symbolic-ref", "--quiet", "HEAD")
            refs = ("refs/heads", "refs/remotes", "refs/tags")
            tips = gate.repo.git.run("for-each-ref", "--format=%(objectname)", *refs).split()
            self.tips = sorted(set(tips))
            self._forget_old_sessions()

    def may_send_back(self, is_continued: bool | None) -> bool:
        """Tell whether the agent may be sent back now, which is allowed once in a turn.

        `is_continued` is the agent's word that some hook, not always ours, has sent it back.
        """
        if is_continued:
            return not self._sent_back_in_turn
        if is_continued is None:
            return self._sent_back_in_a_row == 0
        return self._sent_back_in_a_row < _MAX_SENT_BACK_IN_A_ROW

    def note_stop(self, is_continued: bool | None, *, is_sent_back: bool) -> None:
        if is_sent_back:
            self._sent_back_in_turn = True
            self._sent_back_in_a_row += 1
            return
        self._sent_back_in_a_row = 0
        if not is_continued:
            self._sent_back_in_turn = False

    def save(self) -> bool:
        """Write the record, and tell whether that worked."""
        guard = (self._sent_back_in_turn, self._sent_back_in_a_row)
        fields = (self.base, self.branch, self.tips, self.known, self.told, *guard)
        # Hooks run side by side, and none may read half a file.
        temporary = f"{self._file}.{os.getpid()}"
        try:
            os.makedirs(os.path.dirname(self._file), exist_ok=True)
            with open(temporary, "w", encoding="ascii") as file:
                json.dump(fields, file)
            os.replace(temporary, self._file)
        except OSError:
            return False
        return True

    def _load(self) -> bool:
        try:
            with open(self._file, encoding="ascii") as file:
                base, branch, tips, known, told, in_turn, in_a_row = json.load(file)
        except (OSError, ValueError, TypeError):
            return False
        self.base, self.branch, self.tips = base, branch, tips
        self.known, self.told = known, told
        self._sent_back_in_turn, self._sent_back_in_a_row = in_turn, in_a_row
        return True

    def _forget_old_sessions(self) -> None:
        with contextlib.suppress(OSError), os.scandir(os.path.dirname(self._file)) as records:
            for record in records:
                if record.stat().st_mtime < time.time() - _KEPT_SECONDS:
                    os.remove(record)
