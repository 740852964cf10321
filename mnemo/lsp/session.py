"""One workspace as an editor has it: the files on disk, with its unsaved texts over them."""

import contextlib
import os
from collections.abc import Sequence

from mnemo.config.parse import default_config
from mnemo.config.schema import Config
from mnemo.edit.transaction import Draft
from mnemo.engine.gate import Gate
from mnemo.engine.judge import Judged, Question, Verdict, history_of
from mnemo.engine.sides import Side, config_folder, side_with
from mnemo.index.workspace import Workspace
from mnemo.model.errors import ConfigError, UnreadableError
from mnemo.model.text import normalise
from mnemo.snapshot.tree import FILE, Node, Overlay, Snapshot

# After this many edits, the facts of the earlier ones are let go.
_GENERATION = 16


class Session:
    def __init__(self, folder: str) -> None:
        self.gate = Gate(folder)
        self.gate.loader.caches_drafts = False
        self.texts: dict[str, bytes] = {}
        self.config_error: ConfigError | None = None
        self._config: Config | None = None
        self._edits = 0
        self.reload()

    def reload(self) -> None:
        """The disk or git's state has changed."""
        self.gate.refresh()
        self._stamp, self._disk = self._git_stamp(), self.gate.working_tree()
        self._is_edited: dict[str, bool] = {}
        self._question: Question | None = None
        self._parents: Question | None = None
        # The file being typed in, and the rest of the change as it stood when that began.
        self._focus = ""
        self._rest: tuple[Side, list[Judged], set[object]] | None = None

    def reload_if_git_moved(self) -> None:
        if self._stamp != self._git_stamp():
            self.reload()

    def set_text(self, path: str, text: bytes | None) -> None:
        """None stands for a text that is closed."""
        if text is None:
            self.texts.pop(path, None)
        else:
            self.texts[path] = text
        self._is_edited.pop(path, None)
        if path != self._focus or config_folder(path) is not None:
            self._focus, self._rest = path, None
        self._question, self._edits = None, self._edits + 1
        if self._edits % _GENERATION == 0:
            self.gate.loader.forget_unused()

    @property
    def question(self) -> Question:
        if self._question is None:
            side = self._side(self._with_texts())
            if self._parents is None:
                commits = self.gate.parents if self.gate.repository else []
                self._parents = self.gate.against(side, commits, everything=not commits)
            self._question = self._parents._replace(after=side)
        return self._question

    @property
    def workspace(self) -> Workspace:
        return self.gate.workspace(self.question.after)

    def draft(self) -> Draft:
        """It is never applied: the editor makes the edits."""
        return Draft(self.gate, self.question.after, self.texts)

    def verdict(self) -> Verdict:
        history = self.gate.retry_without_cache(self._history)
        return self.gate.with_verdict(self.question._replace(history=history), lambda each: each)

    def _history(self) -> Sequence[Judged]:
        """Comparing every edited file with HEAD is too slow for each keystroke.

        So that is done once for each file that is typed in, and then only that file is compared.
        """
        states, question = self.gate.states, self.question
        if not self._focus or len(question.parents) != 1:
            return history_of(states, question)
        if self._rest is None:
            committed = question.parents[0].snapshot.node(self._focus)
            rest = Overlay(self._disk, self._nodes() | {self._focus: committed})
            side = question.after._replace(snapshot=rest)
            whole, own = history_of(states, question), self._own_history(side)
            known, mine = set(map(_identity, whole)), set(map(_identity, own))
            self._rest = side, [j for j in whole if _identity(j) not in mine], mine - known
        side, others, excused = self._rest
        return [*others, *(j for j in self._own_history(side) if _identity(j) not in excused)]

    def _own_history(self, rest: Side) -> list[Judged]:
        return history_of(self.gate.states, Question(self.question.after, [rest]))

    def _nodes(self) -> dict[str, Node | None]:
        for path in self.texts.keys() - self._is_edited.keys():
            self._is_edited[path] = self._differs_from_disk(path)
        edited = filter(self._is_edited.get, self.texts)
        return {path: Node(FILE, content=self.texts[path]) for path in edited}

    def _differs_from_disk(self, path: str) -> bool:
        with contextlib.suppress(OSError, UnreadableError):
            return normalise(self._disk.read(path)) != normalise(self.texts[path])
        return True

    def _with_texts(self) -> Snapshot:
        nodes = self._nodes()
        return Overlay(self._disk, nodes) if nodes else self._disk

    def _side(self, snapshot: Snapshot) -> Side:
        """A configuration that is being typed gives way to the last valid one."""
        try:
            side = self.gate.side(snapshot)
        except ConfigError as error:
            self.config_error = error
            return side_with(self.gate.loader, snapshot, self._config or self._committed_config())
        self._config, self.config_error = side.config, None
        return side

    def _committed_config(self) -> Config:
        head = self.gate.git.snapshot(self.gate.git.head) if self.gate.repository else None
        for snapshot in filter(None, (self._disk, head)):
            with contextlib.suppress(ConfigError):
                return self.gate.side(snapshot).config
        return default_config()

    def _git_stamp(self) -> list[int]:
        repository, stamps = self.gate.repository, []
        for name in ("HEAD", "index", "logs/HEAD") if repository else ():
            with contextlib.suppress(OSError):
                stamps.append(os.stat(os.path.join(self.gate.git.git_dir, name)).st_mtime_ns)
        return stamps


def _identity(judged: Judged) -> object:
    return judged.problem.rule, judged.problem.place.path, judged.problem.subject
