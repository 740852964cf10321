"""One workspace as an editor has it: the files on disk, with its unsaved texts over them."""

import contextlib
import os
from collections.abc import Sequence
from typing import NamedTuple

from mnemo.core.config.parse import default_config
from mnemo.core.config.schema import Config
from mnemo.core.edit.transaction import Draft
from mnemo.core.engine.change_rules import history_of
from mnemo.core.engine.gate import Gate
from mnemo.core.engine.question import Judged, Question, Verdict
from mnemo.core.engine.sides import ConfiguredSnapshot, config_folder, with_config
from mnemo.core.index.workspace import Workspace
from mnemo.core.model.errors import ConfigError, UnreadableError
from mnemo.core.model.text import normalise
from mnemo.core.snapshot.tree import FILE, Node, Overlay, Snapshot
from mnemo.features import FEATURES

# After this many edits, the facts of the earlier ones are let go.
_EDITS_PER_SWEEP = 16


# A problem's rule, path and subject.
_Identity = tuple[str, str, str]


class _Rest(NamedTuple):
    """The uncommitted change without the file being typed in, as it stood when typing began."""

    side: ConfiguredSnapshot
    # What the history rules find in the whole change, less what they find in that file's edit.
    problems: list[Judged]
    # What they find in that file's edit alone, but not in the whole change.
    excused: set[_Identity]


class Session:
    """Holds the editor's open texts for one workspace, and judges them against HEAD."""

    def __init__(self, folder: str) -> None:
        self.gate = Gate(FEATURES, folder)
        self.gate.loader.caches_drafts = False
        self.texts: dict[str, bytes] = {}
        self.config_error: ConfigError | None = None
        self._config: Config | None = None
        self._edits = 0
        self.reload()

    def reload(self) -> None:
        """Drop all that was worked out from the disk or from git's state, which have changed."""
        self.gate.refresh()
        self._stamp, self._disk = self._git_stamp(), self.gate.working_tree()
        self._is_edited: dict[str, bool] = {}
        self._question: Question | None = None
        self._first_question: Question | None = None
        # The file being typed in.
        self._focus = ""
        self._rest: _Rest | None = None

    def reload_if_git_moved(self) -> None:
        """Reload after a commit, a checkout or a `git add`, of which an editor may not tell."""
        if self._stamp != self._git_stamp():
            self.reload()

    def set_text(self, path: str, text: bytes | None) -> None:
        """Take the editor's text for a file, or None when it has closed the file."""
        if text is None:
            self.texts.pop(path, None)
        else:
            self.texts[path] = text
        self._is_edited.pop(path, None)
        if path != self._focus or config_folder(path) is not None:
            self._focus, self._rest = path, None
        self._question, self._edits = None, self._edits + 1
        if self._edits % _EDITS_PER_SWEEP == 0:
            self.gate.loader.forget_unused()

    @property
    def question(self) -> Question:
        """The question of what the editor's texts break, kept until the next edit."""
        if self._question is None:
            side = self._side(self._with_texts())
            if self._first_question is None:
                # Its parents hold for every later question, until a reload.
                commits = self.gate.parents if self.gate.repository else []
                self._first_question = self.gate.against(side, commits, everything=not commits)
            self._question = self._first_question._replace(after=side)
        return self._question

    @property
    def workspace(self) -> Workspace:
        return self.gate.workspace(self.question.after)

    def draft(self) -> Draft:
        """Return a draft over the editor's texts. It is never applied: the editor makes edits."""
        return Draft(self.gate, self.question.after, self.texts)

    def verdict(self) -> Verdict:
        """Judge the workspace as the editor has it."""
        history = self.gate.retry_without_cache(self._history)
        return self.gate.with_verdict(
            self.question._replace(history=history), lambda verdict: verdict
        )

    def _history(self) -> Sequence[Judged]:
        """Return what the history rules, which compare files with HEAD, find in the edits.

        Comparing every edited file is too slow for each keystroke. So that is done once for each
        file that is typed in, and then only that file is compared.
        """
        question = self.question
        if not self._focus or len(question.parents) != 1:
            return history_of(self.gate.states, question)
        if self._rest is None:
            self._rest = self._rest_of_change(question)
        problems = list(self._rest.problems)
        for judged in self._own_history(self._rest.side):
            if _identity(judged) not in self._rest.excused:
                problems.append(judged)
        return problems

    def _rest_of_change(self, question: Question) -> _Rest:
        """Judge the whole change, and set apart what is not due to the file being typed in."""
        committed = question.parents[0].snapshot.node(self._focus)
        snapshot = Overlay(self._disk, self._unsaved_files() | {self._focus: committed})
        side = question.after._replace(snapshot=snapshot)
        whole = history_of(self.gate.states, question)
        own = set(map(_identity, self._own_history(side)))
        problems = [judged for judged in whole if _identity(judged) not in own]
        return _Rest(side, problems, excused=own - set(map(_identity, whole)))

    def _own_history(self, rest: ConfiguredSnapshot) -> list[Judged]:
        """Return what the history rules find in the edit of the file being typed in alone."""
        return history_of(self.gate.states, Question(self.question.after, [rest]))

    def _unsaved_files(self) -> dict[str, Node | None]:
        """Return a file for each open text that differs from what is on disk, by its path."""
        for path in self.texts.keys() - self._is_edited.keys():
            self._is_edited[path] = self._differs_from_disk(path)
        edited = filter(self._is_edited.get, self.texts)
        return {path: Node(FILE, content=self.texts[path]) for path in edited}

    def _differs_from_disk(self, path: str) -> bool:
        with contextlib.suppress(OSError, UnreadableError):
            return normalise(self._disk.read(path)) != normalise(self.texts[path])
        return True

    def _with_texts(self) -> Snapshot:
        """Return the files on disk with the unsaved texts laid over them."""
        if unsaved := self._unsaved_files():
            return Overlay(self._disk, unsaved)
        return self._disk

    def _side(self, snapshot: Snapshot) -> ConfiguredSnapshot:
        """Return a snapshot with its configuration, or the last valid one while it is broken."""
        try:
            side = self.gate.with_its_config(snapshot)
        except ConfigError as error:
            self.config_error = error
            return with_config(self.gate.loader, snapshot, self._config or self._saved_config())
        self._config, self.config_error = side.config, None
        return side

    def _saved_config(self) -> Config:
        """Return the first valid configuration: that on disk, that of HEAD, or the default."""
        head = self.gate.repo.snapshot(self.gate.repo.head) if self.gate.repository else None
        for snapshot in filter(None, (self._disk, head)):
            with contextlib.suppress(ConfigError):
                return self.gate.with_its_config(snapshot).config
        return default_config()

    def _git_stamp(self) -> list[int]:
        """Return the times of the files that git writes when HEAD or the index changes."""
        if not self.gate.repository:
            return []
        stamps = []
        for name in ("HEAD", "index", "logs/HEAD"):
            with contextlib.suppress(OSError):
                stamps.append(os.stat(os.path.join(self.gate.repo.git_dir, name)).st_mtime_ns)
        return stamps


def _identity(judged: Judged) -> _Identity:
    return judged.problem.rule, judged.problem.place.path, judged.problem.subject
