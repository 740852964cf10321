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
from mnemo.core.engine.sides import (
    ConfiguredSnapshot,
    config_folder,
    moved_config,
    read_config,
    with_config,
)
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

# How many workspaces a notice names.
_MAX_NAMED = 5


class Gate:
    """An open workspace, with its repository and cache. It sets up checks and runs them.

    Use it as a context manager: leaving it saves what was learnt to the cache.
    """

    def __init__(
        self,
        features: Features,
        folder: str | os.PathLike[str] = ".",
        *,
        cache: bool = True,
        progress: Progress = no_progress,
        parallel: bool = False,
    ) -> None:
        """Open the workspace around `folder`: find its git repository, if any, and its cache.

        Outside git, or without `cache`, nothing is cached on disk. `parallel` lets worker processes
        read the files, and `progress` wraps long loops to show a progress bar.
        """
        folder = os.path.realpath(folder)
        if not os.path.isdir(folder):
            raise MnemoError(f"{folder} is not a folder")
        self.features = features
        self.repository = Repository.discover(folder)
        objects = None
        cache_folder = None
        if self.repository:
            # The folder on disk that all paths start from.
            self.top = os.path.realpath(self.repository.top)
            objects = self.repository.objects
            if cache:
                cache_folder = os.path.join(self.repository.common_dir, "mnemo")
        else:
            self.top = configured_folder(folder)
        # The folder that mnemo was started in, as a path from the top.
        self.start = self.path_from_top(folder) or ""
        self._cache = Cache(cache_folder)
        self.loader = Loader(features, objects, self._cache, progress, parallel)
        self.states = KnownStates(self.loader, self._cache)
        self.notices: list[str] = []
        # By group, the values that a command uses instead of the configured ones.
        self.overrides: dict[type[Settings], dict[str, Any]] = {}

    def __enter__(self) -> Self:
        return self

    def __exit__(
        self, kind: type[BaseException] | None, _error: object, _trace: TracebackType | None
    ) -> None:
        """Save to the cache unless the block raised, and close all files in any case."""
        try:
            if kind is None:
                self.save()
        finally:
            self._cache.close()
            if self.repository:
                self.repository.objects.close()

    def save(self) -> None:
        """Write the file facts and check results of this run to the cache, for later runs."""
        try:
            self.states.record()
        except LostShardError:
            # Part of the cached index that the results build on is gone, so they are dropped.
            self.states.distrust_cache()
        self._cache.commit()

    @property
    def repo(self) -> Repository:
        """The repository, for work that needs one. Outside git, asking for it is an error."""
        if self.repository is None:
            raise MnemoError(
                "this folder is not in a git repository",
                "run `git init`, or `mnemo validate-workspace` to check the files as they are",
            )
        return self.repository

    @property
    def parents(self) -> list[str | None]:
        """The commits that the next one would follow: HEAD, and any that are being merged."""
        return [self.repo.head, *self.repo.merge_heads()]

    @property
    def state_folder(self) -> str:
        """The folder of the write lock and the journal. It is never in the working tree."""
        if self.repository:
            return os.path.join(self.repository.git_dir, "mnemo")
        state_home = os.environ.get("XDG_STATE_HOME") or os.path.expanduser("~/.local/state")
        return os.path.join(state_home, "mnemo", digest(os.fsencode(self.top)))

    def refresh(self) -> None:
        """Save the cache, and forget what may have gone stale, such as HEAD and unsaved edits.

        This is for a process that keeps the workspace open, as the language server does.
        """
        self.save()
        self.states.forget_drafts()
        self.loader.forget_unused()
        if self.repository:
            self.repository.forget_head()

    # Paths.

    def path_from_top(self, location: str) -> str | None:
        """Turn a place on disk into a POSIX path from the top, or None if it lies outside."""
        return paths.join("", paths.from_folder(location, self.top).replace(os.sep, "/"))

    def relative(self, written: str) -> str:
        """Turn a path from the command line into a POSIX path from the starting folder."""
        if os.path.isabs(written):
            start = os.path.join(self.top, self.start)
            written = paths.from_folder(paths.real_as_typed(written), start)
        return paths.with_slashes(nfc(written))

    def file_argument(self, snapshot: Snapshot, folder: str, written: str) -> str:
        """Resolve a path that the user wrote, relative to `folder`, to its path in `snapshot`.

        Symlinks are followed. Raise if the path is absolute, or if nothing is there.
        """
        path = paths.join(folder, nfc(written).replace("\\", "/"))
        if path and not written.startswith("/"):
            file = snapshot.resolve(path)
            if file is not None:
                return file.path
        raise MnemoError(f"{written} is not a file of this workspace")

    def workspaces_below(self) -> list[str]:
        """List the folders below the starting one that have a configuration, as seen from it."""
        if self.repository is None:
            files = list(self.working_tree().walk(self.start))
        else:
            patterns = [f"*/{name}" for name in CONFIG_NAMES]
            files = self.repo.git.records("ls-files", "-z", "--", *patterns)
        folders = []
        for file in files:
            folder = config_folder(file)
            if folder and paths.is_within(folder, self.start):
                folders.append(paths.relative(folder, self.start))
        return folders

    # One snapshot.

    def working_tree(self) -> Snapshot:
        """Give the files on disk, less those that git ignores."""
        if self.repository is None:
            return plain_folder(self.top)
        return self.repository.working_tree(self.repository.snapshot(self.repository.head))

    def with_its_config(self, snapshot: Snapshot, start: str | None = None) -> ConfiguredSnapshot:
        """Pair a snapshot with its configuration: the nearest at or above the folder `start`.

        `start` defaults to the folder that mnemo runs in. A command's `overrides` are applied.
        """
        if start is None:
            start = self.start
        config = read_config(self.features, snapshot, start)
        for group, values in self.overrides.items():
            config = config.with_group(config.inputs.of(group).replace(**values))
        return with_config(self.loader, snapshot, config)

    def with_earlier_config(
        self, snapshot: Snapshot, fallback: Config, start: str | None = None
    ) -> ConfiguredSnapshot:
        """Pair a parent's snapshot with its configuration, or `fallback` if that is invalid.

        Otherwise the repair of a broken configuration could never be committed.
        """
        try:
            return self.with_its_config(snapshot, start)
        except ConfigError:
            return with_config(self.loader, snapshot, fallback._replace(is_stand_in=True))

    def workspace(self, side: ConfiguredSnapshot) -> Workspace:
        """Index a snapshot under its configuration, so that names can be looked up in it."""
        return self.states.of(side.snapshot, side.scope).workspace

    def read(self, look_up: Callable[[Workspace], T]) -> T:
        """Call `look_up` with the workspace of the working tree, and give its answer."""
        side = self.with_its_config(self.working_tree())
        return self.retry_without_cache(lambda: look_up(self.workspace(side)))

    # Requests for checks, which `report` then runs.

    def staged(self, *, everything: bool = False) -> Question:
        """Return a request to check git's index against HEAD and any commits being merged.

        With `everything`, the problems that those commits already had are reported too.
        """
        index = self.repo.index(self.repo.snapshot(self.repo.head))
        question = self.question(index, self.parents, everything=everything)
        return question._replace(is_staged=True)

    def uncommitted(self, *, everything: bool = True) -> Question:
        """Return a request to check the files on disk against HEAD, if this is a repository.

        With `everything` all problems are reported, and without it only those of uncommitted edits.
        """
        if self.repository is None:
            self.notices.append("not in a git repository, so the history rules were skipped")
            return self.question(self.working_tree(), [], everything=True)
        return self.question(self.working_tree(), self.parents, everything=everything)

    def question(
        self, after: Snapshot, parents: Sequence[str | None], *, everything: bool = False
    ) -> Question:
        """Return a request to check `after`, by its own configuration, against these commits.

        A parent of None is the empty tree. `everything` reports the parents' problems too.
        """
        side = self.with_its_config(after)
        if not side.config.inputs.configured:
            self._note_unseen_config()
        return self.against(side, parents, everything=everything)

    def against(
        self, side: ConfiguredSnapshot, parents: Sequence[str | None], *, everything: bool
    ) -> Question:
        """Return a request to check a configured snapshot against these parent commits.

        A parent of None is the empty tree. `everything` reports the parents' problems too.
        """
        earlier = [
            self.with_earlier_config(self.repo.snapshot(commit), side.config) for commit in parents
        ]
        if earlier and earlier[0].config.differs_from(side.config):
            # The configuration may differ because the workspace has moved to another folder.
            side, earlier = self.follow_workspace_move(side, earlier)
        fork = self._merge_base_snapshot(parents, side.config)
        # Passing the repository turns on the rules that read git's history.
        repository = self.repository if everything else None
        return Question(side, earlier, fork, everything, repository=repository)

    def _merge_base_snapshot(
        self, parents: Sequence[str | None], fallback: Config
    ) -> ConfiguredSnapshot | None:
        """Give the configured snapshot of a merge's base, or None if there is no merge or base.

        `fallback` is used if the configuration of that commit is invalid.
        """
        commits = [commit for commit in parents if commit]
        if len(commits) < 2:
            return None
        fork = self.repo.merge_base(*commits)
        if not fork:
            return None
        return self.with_earlier_config(self.repo.snapshot(fork), fallback)

    def follow_workspace_move(
        self, after: ConfiguredSnapshot, earlier: list[ConfiguredSnapshot]
    ) -> tuple[ConfiguredSnapshot, list[ConfiguredSnapshot]]:
        """Return `after` and its parents, reconfigured if the change moves the workspace.

        A move shows as one configuration file removed and one added. The parents then use the one
        in the old folder and `after` the one in the new, so that they are still compared.
        """
        if not earlier:
            return after, earlier
        move = moved_config(earlier[0].snapshot, after.snapshot)
        if move is None:
            return after, earlier
        old, new = move
        is_ours = paths.is_within(self.start, old) or paths.is_within(self.start, new)
        if old == new or not is_ours:
            return after, earlier
        self.notices.append(
            f"the workspace has moved to {new or '.'}; run `mnemo install-hooks` there"
        )
        after = self.with_its_config(after.snapshot, new)
        return after, [
            self.with_earlier_config(side.snapshot, after.config, old) for side in earlier
        ]

    def note_if_nothing_is_staged(self, question: Question, flag: str) -> None:
        """Add a notice if the staged change is empty, and name the `flag` that judges the edits.

        A pass on no change says nothing about the edits that the user meant.
        """
        # A merge that keeps only our side is a change all the same.
        if not question.is_staged or len(question.parents) > 1:
            return
        index = question.after.snapshot
        if changed_paths(question.parents[0].snapshot, index):
            return
        notice = "nothing is staged"
        if edited := changed_paths(index, self.working_tree()):
            notice += f"; {flag} judges the {plural(len(edited), 'file')} with uncommitted edits"
        self.notices.append(notice)

    def _note_unseen_config(self) -> None:
        """Add a notice if a configuration is close by, though the tree being checked has none."""
        nearest = configured_folder(os.path.join(self.top, self.start), self.top)
        if has_config(nearest):
            self.notices.append(
                "the configuration on disk is not in the tree being checked, "
                "so only links are checked; `git add` it"
            )
        elif below := self.workspaces_below():
            named = ", ".join(below[:_MAX_NAMED])
            self.notices.append(
                f"only links are checked from here; the workspace in {named} "
                f"needs `--workspace {shlex.quote(below[0])}`"
            )

    # Answers.

    def with_verdict(self, question: Question, use: Callable[[Verdict], T]) -> T:
        """Run the check that `question` describes, and return `use(verdict)`.

        `use` may read the cache too, so both are run again if part of the cache turns out to be
        lost.
        """
        return self.retry_without_cache(lambda: use(judge(self.states, question)))

    def report(self, question: Question) -> Report:
        """Run the check that `question` describes, and give its findings as users see them."""
        report = self.with_verdict(question, lambda verdict: present(verdict, self.notices))
        if question.is_staged and not report.passed:
            report = self._with_commit_hints(question, report)
        return self.with_todays_redactions(report, question.after)

    def _with_commit_hints(self, question: Question, report: Report) -> Report:
        """Give a refused commit's report with better hints, such as to stage a repair on disk.

        The hints are optional, so an error in working them out is ignored.
        """
        from mnemo.core.engine import ways_out

        with contextlib.suppress(MnemoError):
            staged = self.workspace(question.after)
            for feature in staged.scope.features:
                report = feature.advise(self.repo, staged, report)
            on_disk = self.with_its_config(self.working_tree())
            if unstaged := changed_paths(question.after.snapshot, on_disk.snapshot):
                # Check the working tree too: a reject that it lacks only needs `git add`.
                with_unstaged = question._replace(after=on_disk)
                verdict = self.retry_without_cache(lambda: judge(self.states, with_unstaged))
                report = ways_out.with_unstaged_repairs(verdict, unstaged, report)
        return report

    def with_todays_redactions(self, report: Report, judged: ConfiguredSnapshot) -> Report:
        """Give the report with stars for the words that the working tree's store has redacted.

        They may not have been redacted yet in `judged`, the snapshot that the report quotes.
        Redactions apply only to `private_files`: the JSON store and the page rendered from it.
        """
        private_files = {judged.scope.show(path) for path in judged.scope.private_files}
        # Their default paths count too, even if the judged commit does not load the store.
        for row in self.features.rows:
            private_files.update(row.files)
        if not any(finding.path in private_files for finding in report.findings):
            return report
        today = with_config(self.loader, self.working_tree(), judged.config)
        censor = censor_for(self.workspace(judged), self.workspace(today))
        return report._replace(findings=tuple(censor.from_findings(report.findings)))

    def retry_without_cache(self, work: Callable[[], T]) -> T:
        """Return `work()`. If part of the cached index is lost, run it again without that index."""
        try:
            return work()
        except LostShardError:
            self.states.distrust_cache()
            return work()


def has_config(folder: str) -> bool:
    """Tell whether a folder on disk holds a configuration file."""
    return any(os.path.lexists(os.path.join(folder, name)) for name in CONFIG_NAMES)


def configured_folder(start: str, ceiling: str = "") -> str:
    """Give the nearest folder from `start` up to `ceiling` with a configuration, or `start`."""
    folder = os.path.normpath(start)
    while not has_config(folder):
        parent = os.path.dirname(folder)
        if folder in (ceiling, parent):
            return start
        folder = parent
    return folder
