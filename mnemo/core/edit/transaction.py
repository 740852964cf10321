"""The one way to write: take the lock, plan on a copy, check the result, then all or nothing."""

import os
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import cached_property

from mnemo.core.edit import disk
from mnemo.core.edit.journal import Journal, Write
from mnemo.core.edit.journal_files import is_unfinished
from mnemo.core.engine.gate import Gate
from mnemo.core.engine.present import present
from mnemo.core.engine.question import Judged, Question, Verdict
from mnemo.core.engine.sides import ConfiguredSnapshot
from mnemo.core.index.change import Change
from mnemo.core.index.workspace import Workspace
from mnemo.core.model import paths
from mnemo.core.model.errors import MnemoError, RefusedError
from mnemo.core.model.findings import Report
from mnemo.core.model.refs import Target
from mnemo.core.snapshot.tree import FILE, FOLDER, SYMLINK, Node, Overlay, Snapshot

_LOCK_WAIT_SECONDS = 120
_LOCK_POLL_SECONDS = 0.02
_NEW_FILE_MODE = 0o644
_EXECUTE_BITS = 0o111

# By file, line and column, the message for each reference that the user must repair by hand.
UnrepairedByPlace = dict[tuple[str, int, int], str]


def messages_by_place(unrepaired: UnrepairedByPlace) -> list[str]:
    """List the messages about references that need a repair by hand, by file, line and column."""
    return [unrepaired[place] for place in sorted(unrepaired)]


class Draft:
    """Planned changes to the working tree. Paths are relative to the repository's top."""

    def __init__(
        self,
        gate: Gate,
        base: ConfiguredSnapshot | None = None,
        unsaved: Mapping[str, bytes] | None = None,
    ) -> None:
        """Start an empty plan of changes to the files on disk.

        The language server passes its own view of the files as `base`, and the text of each open
        file, by path, as `unsaved`.
        """
        self.gate = gate
        self.base: ConfiguredSnapshot = base or gate.with_its_config(gate.working_tree())
        self.writes: dict[str, Write] = {}
        # By absolute path, the writes to files that are no part of the workspace, such as hooks.
        self.writes_outside_workspace: dict[str, Write] = {}
        # The new path of each file that is to move, by its old path.
        self.moves: dict[str, str] = {}
        # The new id of each section that is to be renamed.
        self.section_ids: dict[Target, str] = {}
        # The files and folders that `git mv` is to move before anything is written.
        self.git_moves: dict[str, str] = {}
        # The same, from the new path to the old.
        self._origins: dict[str, str] = {}
        # What `original` has read.
        self._originals: dict[str, bytes | None] = dict(unsaved or {})
        # What `snapshot` gives, or None if the plan has changed since it was built.
        self._snapshot: Snapshot | None = self.base.snapshot

    @property
    def workspace(self) -> Workspace:
        """The working tree as it was when the draft began."""
        return self.gate.workspace(self.base)

    @cached_property
    def unstaged(self) -> set[str]:
        """The files that are untracked, or that differ from git's index."""
        if self.gate.repository is None:
            return set()
        options = ("--modified", "--others", "--exclude-standard")
        return set(self.gate.repo.git.records("ls-files", "-z", *options))

    def original(self, path: str) -> bytes | None:
        """Give a file's bytes as they were first read from disk, or None if there was no file.

        They may have other line ends than git's copy.
        """
        if path not in self._originals:
            self._originals[path] = self._read_disk(path)
        return self._originals[path]

    def location(self, path: str) -> str:
        """Give the absolute place of a path on disk."""
        return os.path.normpath(os.path.join(self.gate.top, path))

    def path_before_move(self, path: str) -> str:
        """Give where a file is on disk now, given its path after the planned `git mv`."""
        return paths.moved(path, self._origins)

    def planned_at(self, location: str) -> Write | None:
        """Give the write that is planned for an absolute place on disk, if any."""
        path = paths.from_folder(location, self.gate.top).replace(os.sep, "/")
        return self.writes.get(path) or self.writes_outside_workspace.get(location)

    def read(self, path: str) -> bytes | None:
        """Give a file's bytes as the plan leaves them, or None if there will be no such file."""
        planned = self.writes.get(path) or self.writes_outside_workspace.get(self.location(path))
        if planned is None:
            return self.original(path)
        return planned.content

    def write(self, path: str, content: bytes | None) -> None:
        """Plan to write a file or, with None, to delete it.

        If the file on disk has that content already, no write stays planned.
        """
        # An earlier write of the file keeps its other fields, such as its mode.
        earlier = self.writes.get(path, Write(None))
        self.writes[path] = earlier._replace(content=content)
        if content == self.original(path):
            del self.writes[path]
        self._snapshot = None

    def make_executable(self, path: str) -> None:
        """Plan to give a file the permission to run, unless it has that already."""
        location = self.location(path)
        mode = disk.mode_of(location)
        if mode is None or not os.access(location, os.X_OK):
            self.writes[path] = Write(self.read(path), (mode or _NEW_FILE_MODE) | _EXECUTE_BITS)

    def relink(self, path: str, target: str) -> None:
        """Plan to point the symlink at `path` to `target`."""
        # Without `core.symlinks`, as on Windows, a link is a plain file that holds its target.
        is_link = os.path.islink(self.location(self.path_before_move(path)))
        self._originals[path] = self._read_disk(path, is_link=is_link)
        self.writes[path] = Write(os.fsencode(target), is_link=is_link)
        self._snapshot = None

    def move(self, old: str, new: str) -> None:
        """Plan to move a file by writing `new` and deleting `old`, leaving git's index alone."""
        if self.read(new) is not None:
            raise MnemoError(f"{self.base.scope.show(new)} already exists")
        self.writes[new] = Write(self.read(old), disk.mode_of(self.location(old)))
        self.write(old, None)
        self.moves[old] = new

    def relocate(self, old: str, new: str) -> None:
        """Plan to move a file or a folder with `git mv`.

        The writes that are planned for its files, and their cached originals, go to the new paths.
        """
        # Only a folder has anything to walk.
        files = list(self.base.snapshot.walk(old)) or [old]
        for path in files:
            self.moves[path] = new + path[len(old) :]
        self.git_moves[old] = new
        self._origins[new] = old
        for path, content in list(self._originals.items()):
            if path in self.moves:
                self._originals[self.moves[path]] = content
        self.writes = {paths.moved(path, {old: new}): write for path, write in self.writes.items()}
        self._snapshot = None

    def snapshot(self) -> Snapshot:
        """Give the files as they would be with what is planned so far."""
        if self._snapshot is None:
            # Each moved file leaves its old path, which another move or a write may fill again.
            changes: dict[str, Node | None] = dict.fromkeys(self.moves)
            for old, new in self.moves.items():
                changes[new] = self.base.snapshot.node(old)
            for path, write in self.writes.items():
                changes[path] = self._node_after(path, write)
            self._snapshot = Overlay(self.base.snapshot, changes)
        return self._snapshot

    def _node_after(self, path: str, write: Write) -> Node | None:
        """Give what is at `path` after a write, or None after a deletion. A symlink stays one."""
        if write.content is None:
            return None
        old_node = self.base.snapshot.node(self.path_before_move(path))
        if old_node and old_node.kind == SYMLINK:
            return Node(SYMLINK, content=write.content)
        return Node(FILE, content=write.content)

    def planned_workspace(self) -> Workspace:
        """Give the workspace as it would be with what is planned so far."""
        return self.gate.workspace(self.gate.with_its_config(self.snapshot()))

    def update_derived_files(self) -> None:
        """Let each feature add writes for its generated files, such as the store's page."""
        for feature in self.base.scope.features:
            feature.after_repair(self)

    def change(self) -> Change:
        """Pair the workspace before and after the plan, so that references can be repaired."""
        planned = self.gate.with_its_config(self.snapshot())
        before = self.workspace
        after = self.gate.workspace(planned)
        return Change(before, after, self.base.config, planned.config, self.moves, self.section_ids)

    def question(self) -> Question:
        """Give the input for a check of the planned files against the working tree as it is."""
        planned = self.gate.with_its_config(self.snapshot())
        return Question(planned, [self.base], moves=self.moves, is_draft=True)

    def verify(
        self,
        tolerated: Callable[[Judged], bool] = lambda _: False,
        left: Sequence[str] = (),
        way_forward: str = "",
    ) -> Report:
        """Check the planned files and report the new findings. Raise `RefusedError` on a reject.

        A reject for which `tolerated` is true does not block. The error's hint is the likely cause,
        picked from `left`, the messages about unrepaired references, and then `way_forward`.
        """

        def report_or_refuse(verdict: Verdict) -> Report:
            blocking = []
            for judged in verdict.listed:
                if judged.severity == "reject" and not tolerated(judged):
                    blocking.append(judged)
            if not blocking:
                return present(verdict)
            report = present(verdict._replace(listed=blocking))
            hint = "; ".join(filter(None, (_likely_cause(report, left), way_forward)))
            raise RefusedError("this would break the workspace", report, hint)

        return self.gate.with_verdict(self.question(), report_or_refuse)

    def apply(self, to_stage: Sequence[str] = ()) -> None:
        """Make all the planned moves and writes, or none of them, and stage the files named."""
        for path, write in self.writes.items():
            self._require_writable(path, write)
        # A moving file with unstaged edits is written again unchanged. That puts a copy in the
        # journal, from which those edits can be recovered after a crash.
        writes = self._backups_of_moving_files()
        # Writes outside the workspace, such as hooks, go by absolute path. `writes` wins a tie.
        superseded = set(map(self.location, self.writes))
        for location, write in self.writes_outside_workspace.items():
            if location not in superseded:
                writes[location] = write
        writes.update(self.writes)
        journal_of(self.gate).run(writes, self.git_moves, to_stage)

    def _require_writable(self, path: str, write: Write) -> None:
        """Raise if a file has changed since the draft read it, or is read-only."""
        if self._read_disk(path, is_link=write.is_link) != self.original(path):
            raise MnemoError(
                f"{path} changed while mnemo was working", "nothing was changed; try again"
            )
        if not write.is_link and disk.is_read_only(self.location(self.path_before_move(path))):
            raise MnemoError(f"cannot write {path}: it is read-only", "nothing was changed")

    def _backups_of_moving_files(self) -> dict[str, Write]:
        """Give a write of its unchanged content for each moving file that has unstaged edits.

        That puts a copy in the journal, in case of a crash. Git has no copy of those edits, and
        the files are untracked while it moves them, so `git clean` could delete them.
        """
        if not self.git_moves:
            return {}
        writes = {}
        for old in self.gate.repo.git.records("ls-files", "-z", "--modified"):
            new = self.moves.get(old)
            if new is not None and self.snapshot().is_file(new):
                writes[new] = Write(self.original(new))
        return writes

    def _read_disk(self, path: str, *, is_link: bool = False) -> bytes | None:
        """Read a file from disk or, with `is_link`, a symlink's target. Give None if there is none.

        The file is about to be written, so this raises for any path that mnemo must not write to.
        """
        path = self.path_before_move(path)
        location = os.path.join(self.gate.top, path)
        if not _is_in_working_tree(path):
            raise MnemoError(f"{path} is not a path in the working tree")
        must_be_real = os.path.dirname(location) if is_link else location
        # On Windows, `realpath` also corrects the case of letters.
        real = os.path.normcase(os.path.realpath(must_be_real))
        if real != os.path.normcase(os.path.normpath(must_be_real)):
            raise MnemoError(f"{path} is reached through a symlink, and mnemo writes through none")
        try:
            if is_link:
                return os.fsencode(os.readlink(location))
            with open(location, "rb") as file:
                return file.read()
        except (FileNotFoundError, NotADirectoryError):
            node = self.base.snapshot.node(path)
            is_only_in_git = node is not None and node.kind != FOLDER and node.oid
            if is_only_in_git:
                raise MnemoError(
                    f"{path} is outside the sparse checkout",
                    "widen it with `git sparse-checkout add`",
                ) from None
            return None
        except OSError as error:
            raise MnemoError(f"cannot read {path}: {error.strerror}") from None


def _is_in_working_tree(path: str) -> bool:
    """Tell whether a path is normalised, stays below the top, and enters no `.git` folder."""
    # On Windows, a drive or a backslash could lead elsewhere.
    if os.name == "nt" and (":" in path or "\\" in path):
        return False
    return paths.join("", path) == path and ".git" not in path.lower().split("/")


def _likely_cause(report: Report, unrepaired: Sequence[str]) -> str:
    """Pick which unrepaired reference to name as the cause of a refused write, or "" if none.

    Each message starts with `path:`. One about a file with a finding in `report` is preferred.
    """
    prefixes = tuple(f"{finding.path}:" for finding in report.findings)
    for message in unrepaired:
        if message.startswith(prefixes):
            return message
    if unrepaired:
        return unrepaired[0]
    return ""


@contextmanager
def transaction(gate: Gate) -> Iterator[Draft]:
    """Take the write lock, and yield a draft. Nothing is written unless the block calls `apply`."""
    with locked(gate):
        yield Draft(gate)


def journal_of(gate: Gate) -> Journal:
    """Make the `Journal` that writes this workspace's files all or nothing, even across a crash."""
    git = gate.repository.git if gate.repository else None
    return Journal(gate.state_folder, gate.top, git)


def finish_interrupted(gate: Gate) -> None:
    """Recover from a write that was interrupted, if there is one."""
    if is_unfinished(gate.state_folder):
        # Taking the lock does the work.
        with locked(gate):
            pass


@contextmanager
def locked(gate: Gate) -> Iterator[None]:
    """Hold the write lock. Any interrupted write is recovered from before the block runs."""
    from filelock import FileLock, Timeout

    lock = FileLock(os.path.join(gate.state_folder, "write.lock"))
    try:
        lock.acquire(timeout=_LOCK_WAIT_SECONDS, poll_interval=_LOCK_POLL_SECONDS)
    except Timeout:
        raise MnemoError(
            "another mnemo command is still writing here", "wait for it to end"
        ) from None
    except OSError as error:
        raise MnemoError(f"cannot lock {lock.lock_file}: {error.strerror}") from None
    try:
        gate.notices += journal_of(gate).recover()
        yield
    finally:
        lock.release()
