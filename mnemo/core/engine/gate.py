"""A workspace on disk, and the comparisons that can be made in it."""

import contextlib
import os
import shlex
from collections.abc import Callable, Sequence
from types import TracebackType
from typing import Any, Self, TypeVar

from mnemo.core.config.schema import CONFIG_NAMES, Config
from mnemo.core.config.settings import Settings
from mnemo.core.engine.censor import censor_for
from mnemo.core.engine.judge import judge
from mnemo.core.engine.known_states import KnownStates
from mnemo.core.engine.present import present
from mnemo.core.engine.question import Question, Verdict
from mnemo.core.engine.sides import Side, config_folder, moved_config, read_config, side_with
from mnemo.core.feature import Features
from mnemo.core.index.cache import Cache, digest
from mnemo.core.index.loader import Loader, Progress, no_progress
from mnemo.core.index.table import LostShardError
from mnemo.core.index.workspace import Workspace
from mnemo.core.model import paths
from mnemo.core.model.errors import ConfigError, MnemoError
from mnemo.core.model.findings import Report
from mnemo.core.model.text import nfc
from mnemo.core.model.wording import plural
from mnemo.core.snapshot.repository import Repository
from mnemo.core.snapshot.tree import Snapshot, changed_paths
from mnemo.core.snapshot.worktree import plain_folder

T = TypeVar("T")


class Gate:
    """Use it as a context manager: leaving it saves what was learnt to the cache."""

    def __init__(
        self,
        features: Features,
        folder: str | os.PathLike[str] = ".",
        *,
        cache: bool = True,
        progress: Progress = no_progress,
        parallel: bool = False,
    ) -> None:
        folder = os.path.realpath(folder)
        if not os.path.isdir(folder):
            raise MnemoError(f"{folder} is not a folder")
        self.repository = repository = Repository.discover(folder)
        self.top = os.path.realpath(repository.top) if repository else configured_folder(folder)
        self.start = paths.join("", paths.from_folder(folder, self.top).replace(os.sep, "/")) or ""
        location = os.path.join(repository.common_dir, "mnemo") if repository and cache else None
        self._cache = Cache(location)
        self.features = features
        objects = repository.objects if repository else None
        self.loader = Loader(features, objects, self._cache, progress, parallel)
        self.states = KnownStates(self.loader, self._cache)
        self.notices: list[str] = []
        # By group, the settings that a command gives in the configuration's place.
        self.overrides: dict[type[Settings], dict[str, Any]] = {}

    def __enter__(self) -> Self:
        return self

    def __exit__(
        self, kind: type[BaseException] | None, _error: object, _trace: TracebackType | None
    ) -> None:
        try:
            if kind is None:
                self.save()
        finally:
            self._cache.close()

    def save(self) -> None:
        try:
            self.states.record()
        except LostShardError:
            self.states.distrust_cache()
        self._cache.commit()

    @property
    def git(self) -> Repository:
        if self.repository is None:
            raise MnemoError(
                "this folder is not in a git repository",
                "run `git init`, or `mnemo validate-workspace` to check the files as they are",
            )
        return self.repository

    @property
    def parents(self) -> list[str | None]:
        """The commits that the next one would follow."""
        return [self.git.head, *self.git.merge_heads()]

    @property
    def state_folder(self) -> str:
        """Where the write lock and journal are: never in the working tree."""
        if self.repository:
            return os.path.join(self.repository.git_dir, "mnemo")
        state = os.environ.get("XDG_STATE_HOME") or os.path.expanduser("~/.local/state")
        return os.path.join(state, "mnemo", digest(os.fsencode(self.top)))

    def refresh(self) -> None:
        """For a gate that stays open: HEAD and the files on disk may have changed."""
        self.save()
        self.states.forget_drafts()
        self.loader.forget_unused()
        if self.repository:
            self.repository.forget_head()

    def working_tree(self) -> Snapshot:
        if self.repository is None:
            return plain_folder(self.top)
        return self.repository.working_tree(self.repository.snapshot(self.repository.head))

    def side(self, snapshot: Snapshot, start: str | None = None) -> Side:
        config = read_config(self.features, snapshot, self.start if start is None else start)
        for group, values in self.overrides.items():
            config = config.with_group(config.inputs.of(group).replace(**values))
        return side_with(self.loader, snapshot, config)

    def relative(self, written: str) -> str:
        """A path from the command line, as a POSIX path from the starting folder."""
        if os.path.isabs(written):
            written = paths.from_folder(
                os.path.realpath(written), os.path.join(self.top, self.start)
            )
        return nfc(written).replace(os.sep, "/")

    def file_argument(self, snapshot: Snapshot, folder: str, written: str) -> str:
        """Give the file that a path, written from `folder`, leads to."""
        path = paths.join(folder, nfc(written).replace("\\", "/"))
        file = snapshot.resolve(path) if path and not written.startswith("/") else None
        if file is None:
            raise MnemoError(f"{written} is not a file of this workspace")
        return file.path

    def read(self, look: Callable[[Workspace], T]) -> T:
        """Look something up in the working tree."""
        side = self.side(self.working_tree())
        return self.retry_without_cache(lambda: look(self.workspace(side)))

    def earlier_side(self, snapshot: Snapshot, fallback: Config, start: str | None = None) -> Side:
        """An invalid earlier configuration gives way, so that its repair can be committed."""
        try:
            return self.side(snapshot, start)
        except ConfigError as error:
            self.notices.append(
                f"the earlier configuration is invalid, so the new one is used ({error})"
            )
            return side_with(self.loader, snapshot, fallback)

    def workspace(self, side: Side) -> Workspace:
        return self.states.of(side.snapshot, side.scope).workspace

    def question(
        self, after: Snapshot, parents: Sequence[str | None], *, everything: bool = False
    ) -> Question:
        """`after` against the commits that it follows. None stands for the empty tree."""
        side = self.side(after)
        self._note_unseen_config(side)
        return self.against(side, parents, everything=everything)

    def against(self, side: Side, parents: Sequence[str | None], *, everything: bool) -> Question:
        earlier = [self.earlier_side(self.git.snapshot(commit), side.config) for commit in parents]
        if earlier and earlier[0].config.differs_from(side.config):
            side, earlier = self.follow_move(side, earlier)
        commits = [commit for commit in parents if commit]
        fork = self.git.merge_base(*commits) if len(commits) > 1 else None
        base = self.earlier_side(self.git.snapshot(fork), side.config) if fork else None
        return Question(
            side, earlier, base, everything, repository=self.repository if everything else None
        )

    def follow_move(self, after: Side, earlier: list[Side]) -> tuple[Side, list[Side]]:
        """A workspace that the change moves is still the same workspace."""
        moved = earlier and moved_config(earlier[0].snapshot, after.snapshot)
        old, new = moved or ("", "")
        if old == new or not any(paths.is_within(self.start, each) for each in (old, new)):
            return after, earlier
        self.notices.append(
            f"the workspace has moved to {new or '.'}; run `mnemo install-hooks` there"
        )
        after = self.side(after.snapshot, new)
        return after, [self.earlier_side(each.snapshot, after.config, old) for each in earlier]

    def staged(self, *, everything: bool = False) -> Question:
        index = self.git.index(self.git.snapshot(self.git.head))
        question = self.question(index, self.parents, everything=everything)
        return question._replace(is_staged=True)

    def note_if_nothing_is_staged(self, question: Question, flag: str) -> None:
        """To pass on no change says nothing about the edits that were meant."""
        if question.is_staged and not changed_paths(
            question.parents[0].snapshot, question.after.snapshot
        ):
            edits = len(changed_paths(question.after.snapshot, self.working_tree()))
            advice = f"; {flag} judges the {plural(edits, 'file')} with uncommitted edits"
            self.notices.append("nothing is staged" + advice * bool(edits))

    def uncommitted(self, *, everything: bool = True) -> Question:
        if self.repository is None:
            self.notices.append("not in a git repository, so the history rules were skipped")
            return self.question(self.working_tree(), [], everything=True)
        return self.question(self.working_tree(), self.parents, everything=everything)

    def with_verdict(self, question: Question, use: Callable[[Verdict], T]) -> T:
        return self.retry_without_cache(lambda: use(judge(self.states, question)))

    def report(self, question: Question) -> Report:
        report = self.with_verdict(question, lambda verdict: present(verdict, self.notices))
        if question.is_staged and not report.passed:
            from mnemo.core.engine import ways_out

            with contextlib.suppress(MnemoError):
                staged = self.workspace(question.after)
                for feature in staged.scope.features:
                    report = feature.advise(self.git, staged, report)
                side = self.side(self.working_tree())
                if unstaged := changed_paths(question.after.snapshot, side.snapshot):
                    verdict = self.with_verdict(question._replace(after=side), lambda each: each)
                    report = ways_out.with_unstaged_repairs(verdict, unstaged, report)
        return self.with_todays_redactions(report, question.after)

    def with_todays_redactions(self, report: Report, judged: Side) -> Report:
        """What the working tree has redacted may not be so in the commit that was judged."""
        private = set(map(judged.scope.show, judged.scope.private_files))
        private.update(file for row in self.features.rows for file in row.files)
        if not any(finding.path in private for finding in report.findings):
            return report
        today = side_with(self.loader, self.working_tree(), judged.config)
        censor = censor_for(self.workspace(judged), self.workspace(today))
        return report._replace(findings=tuple(censor.from_findings(report.findings)))

    def retry_without_cache(self, work: Callable[[], T]) -> T:
        """Do `work`, and again from scratch if the cache gave out halfway."""
        try:
            return work()
        except LostShardError:
            self.states.distrust_cache()
            return work()

    def _note_unseen_config(self, side: Side) -> None:
        if not side.config.inputs.configured:
            folder = configured_folder(os.path.join(self.top, self.start), self.top)
            if has_config(folder):
                self.notices.append(
                    "the configuration on disk is not in the tree being checked, "
                    "so only links are checked; `git add` it"
                )
            elif below := self.workspaces_below():
                self.notices.append(
                    f"only links are checked from here; the workspace in {', '.join(below[:5])} "
                    f"needs `--workspace {shlex.quote(below[0])}`"
                )

    def workspaces_below(self) -> list[str]:
        """The folders below the starting one that have a configuration."""
        if self.repository is None:
            files = list(self.working_tree().walk(self.start))
        else:
            files = self.git.git.records("ls-files", "-z", "--", *(f"*/{n}" for n in CONFIG_NAMES))
        folders = filter(None, map(config_folder, files))
        return [paths.relative(f, self.start) for f in folders if paths.is_within(f, self.start)]


def has_config(folder: str) -> bool:
    return any(os.path.lexists(os.path.join(folder, name)) for name in CONFIG_NAMES)


def configured_folder(start: str, ceiling: str = "") -> str:
    """The nearest folder with a configuration, or else `start`."""
    folder = os.path.normpath(start)
    while not has_config(folder):
        if folder in (ceiling, os.path.dirname(folder)):
            return start
        folder = os.path.dirname(folder)
    return folder
