"""One workspace as an editor has it: the files on disk, with its unsaved texts over them."""

import contextlib
import os
from collections.abc import Sequence
from typing import NamedTuple

from mnemo.core.config.parse import default_config
from mnemo.core.config.schema import Config
from mnemo.core.edit.transaction import Draft
from mnemo.core.engine.change_rules import run_change_rules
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


class _OtherEdits(NamedTuple):
    """The uncommitted change without the file being typed in, as it stood when typing began."""

    # The editor's files, with that one file as it is committed.
    baseline: ConfiguredSnapshot
    # What the history rules find in the whole change, less what they find in that file's edit.
    problems: list[Judged]
    # What they find in that file's edit alone, but not in the whole change.
    excused: set[_Identity]


class Session:
    """Holds the editor's open texts for one workspace, and judges them against HEAD."""

    def __init__(self, folder: str) -> None:
        """Open the workspace in `folder` for an editor, with no files open yet."""
        self.gate = Gate(FEATURES, folder)
        # Text that changes with each keystroke is not worth writing to the cache.
        self.gate.loader.caches_drafts = False
        # The content of each open file, by its path.
        self.texts: dict[str, bytes] = {}
        self.config_error: ConfigError | None = None
        self._config: Config | None = None
        self._edit_count = 0
        self.reload()

    def reload(self) -> None:
        """Drop all that was worked out from the disk or from git's state, which have changed."""
        self.gate.refresh()
        self._stamp, self._disk = self._git_stamp(), self.gate.working_tree()
        self._is_edited: dict[str, bool] = {}
        self._question: Question | None = None
        self._first_question: Question | None = None
        # The path of the file that was edited last.
        self._typed_file = ""
        self._other_edits: _OtherEdits | None = None

    def reload_if_git_moved(self) -> None:
        """Reload after a commit, a checkout or a `git add`, of which an editor may not tell."""
        if self._stamp != self._git_stamp():
            self.reload()

    def set_text(self, path: str, text: bytes | None) -> None:
        """Record the editor's text for a file, or None if it was closed, and drop stale results."""
        if text is None:
            self.texts.pop(path, None)
        else:
            self.texts[path] = text
        self._is_edited.pop(path, None)
        # The results for the other files hold only while typing stays in one file, and that
        # file is not the configuration.
        if path != self._typed_file or config_folder(path) is not None:
            self._typed_file, self._other_edits = path, None
        self._question, self._edit_count = None, self._edit_count + 1
        # Now and then, free what was parsed from earlier versions of the text.
        if self._edit_count % _EDITS_PER_SWEEP == 0:
            self.gate.loader.forget_unused()

    @property
    def question(self) -> Question:
        """The input for a check: the editor's texts, and the commits to compare them with.

        It is cached until the next edit. Outside git there are no commits, so all is reported.
        """
        if self._question is None:
            configured = self._configured(self._disk_with_unsaved_texts())
            if self._first_question is None:
                # The commits are loaded once, and reused by later questions until a reload.
                commits = self.gate.parents if self.gate.repository else []
                self._first_question = self.gate.against(
                    configured, commits, everything=not commits
                )
            self._question = self._first_question._replace(after=configured)
        return self._question

    @property
    def workspace(self) -> Workspace:
        return self.gate.workspace(self.question.after)

    def draft(self) -> Draft:
        """Return a draft over the editor's texts. It is never applied: the editor makes edits."""
        return Draft(self.gate, self.question.after, self.texts)

    def verdict(self) -> Verdict:
        """Check the editor's texts, and return all the problems found."""
        # The rules that compare with HEAD are run apart, in a way that suits keystrokes.
        history = self.gate.retry_without_cache(self._history_problems)
        return self.gate.with_verdict(
            self.question._replace(history=history), lambda verdict: verdict
        )

    def _history_problems(self) -> Sequence[Judged]:
        """Return the problems from the rules that compare files with HEAD, such as `frozen-ledger`.

        Comparing every edited file is too slow for each keystroke. So that is done once when typing
        starts in a file, and after that only this file is compared.
        """
        question = self.question
        # The shortcut needs a file being typed in, and exactly one commit to compare with.
        if not self._typed_file or len(question.parents) != 1:
            return run_change_rules(self.gate.states, question)
        if self._other_edits is None:
            self._other_edits = self._judge_other_edits(question)
        problems = list(self._other_edits.problems)
        for judged in self._problems_of_typed_edit(self._other_edits.baseline):
            # Excused: it only shows when this file is judged without the other edits.
            if _identity(judged) not in self._other_edits.excused:
                problems.append(judged)
        return problems

    def _judge_other_edits(self, question: Question) -> _OtherEdits:
        """Compare all edits with HEAD once, so that a keystroke need only compare the typed file.

        The result keeps the problems due to other files. Its `baseline` has every edit but this
        file's, so a later comparison with it judges this file alone. `excused` has the problems to
        drop from that comparison, since they do not show in the change as a whole.
        """
        committed = question.parents[0].snapshot.node(self._typed_file)
        snapshot = Overlay(self._disk, self._unsaved_files() | {self._typed_file: committed})
        baseline = question.after._replace(snapshot=snapshot)
        whole = run_change_rules(self.gate.states, question)
        of_typed_file = set(map(_identity, self._problems_of_typed_edit(baseline)))
        problems = [judged for judged in whole if _identity(judged) not in of_typed_file]
        return _OtherEdits(baseline, problems, excused=of_typed_file - set(map(_identity, whole)))

    def _problems_of_typed_edit(self, baseline: ConfiguredSnapshot) -> list[Judged]:
        """Run the before-and-after rules, such as `frozen-ledger`, on only the file being typed in.

        `baseline` is the editor's files with that one file as committed, so nothing else differs.
        """
        return run_change_rules(self.gate.states, Question(self.question.after, [baseline]))

    def _unsaved_files(self) -> dict[str, Node | None]:
        """Return, by path, a snapshot node for each open text that differs from the disk."""
        for path in self.texts.keys() - self._is_edited.keys():
            self._is_edited[path] = self._differs_from_disk(path)
        edited = filter(self._is_edited.get, self.texts)
        return {path: Node(FILE, content=self.texts[path]) for path in edited}

    def _differs_from_disk(self, path: str) -> bool:
        """Tell whether an open file has unsaved edits. One that cannot be read from disk does."""
        with contextlib.suppress(OSError, UnreadableError):
            return normalise(self._disk.read(path)) != normalise(self.texts[path])
        return True

    def _disk_with_unsaved_texts(self) -> Snapshot:
        """Return the files on disk with the unsaved texts laid over them."""
        if unsaved := self._unsaved_files():
            return Overlay(self._disk, unsaved)
        return self._disk

    def _configured(self, snapshot: Snapshot) -> ConfiguredSnapshot:
        """Pair a snapshot with its configuration. If that is invalid, use the last valid one.

        The error is kept in `config_error`, to be shown as a diagnostic.
        """
        try:
            configured = self.gate.with_its_config(snapshot)
        except ConfigError as error:
            self.config_error = error
            return with_config(self.gate.loader, snapshot, self._config or self._saved_config())
        self._config, self.config_error = configured.config, None
        return configured

    def _saved_config(self) -> Config:
        """Return the first valid configuration: that on disk, that of HEAD, or the default."""
        head = self.gate.repo.snapshot(self.gate.repo.head) if self.gate.repository else None
        for snapshot in filter(None, (self._disk, head)):
            with contextlib.suppress(ConfigError):
                return self.gate.with_its_config(snapshot).config
        return default_config()

    def _git_stamp(self) -> list[str | int | None]:
        """Return HEAD's commit, and the time at which git last wrote its index."""
        if not self.gate.repository:
            return []
        # No one file shows that HEAD has moved: a reflog may be off, and reftable has none.
        stamps: list[str | int | None] = [self.gate.repo.find("HEAD")]
        with contextlib.suppress(OSError):
            stamps.append(os.stat(os.path.join(self.gate.repo.git_dir, "index")).st_mtime_ns)
        return stamps


def _identity(judged: Judged) -> _Identity:
    return judged.problem.rule, judged.problem.place.path, judged.problem.subject
