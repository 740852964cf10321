"""The one way to write: take the lock, plan on a copy, check the result, then all or nothing."""

import os
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import cached_property

from mnemo.core.edit import disk
from mnemo.core.edit.journal import Journal, Write, is_unfinished
from mnemo.core.engine.gate import Gate
from mnemo.core.engine.present import present
from mnemo.core.engine.question import Judged, Question, Verdict
from mnemo.core.engine.sides import Side
from mnemo.core.index.change import Change
from mnemo.core.index.workspace import Workspace
from mnemo.core.model import paths
from mnemo.core.model.errors import MnemoError, RefusedError
from mnemo.core.model.findings import Report
from mnemo.core.model.refs import Target
from mnemo.core.snapshot.tree import FILE, FOLDER, SYMLINK, Node, Overlay, Snapshot

_LOCK_WAIT_SECONDS = 120


# By file, line and column, what a repair did not rewrite, as it is told to the user.
Left = dict[tuple[str, int, int], str]


def in_order(left: Left) -> list[str]:
    return [left[place] for place in sorted(left)]


class Draft:
    """Planned changes to the working tree. Paths are relative to the repository's top."""

    def __init__(
        self, gate: Gate, base: Side | None = None, unsaved: Mapping[str, bytes] | None = None
    ) -> None:
        """An editor gives its own view of the working tree, with its unsaved texts."""
        self.gate = gate
        self.base: Side = base or gate.side(gate.working_tree())
        self.writes: dict[str, Write] = {}
        # By absolute path, the writes to files that are no part of the workspace, such as hooks.
        self.elsewhere: dict[str, Write] = {}
        # Set by a command that knows what it moves or renames.
        self.moves: dict[str, str] = {}
        self.section_ids: dict[Target, str] = {}
        self._snapshot: Snapshot | None = self.base.snapshot
        # The files and folders that `git mv` is to move before anything is written.
        self.relocations: dict[str, str] = {}
        self._origins: dict[str, str] = {}
        self._originals: dict[str, bytes | None] = dict(unsaved or {})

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
        return set(self.gate.git.git.records("ls-files", "-z", *options))

    def original(self, path: str) -> bytes | None:
        """The bytes on disk, which may have other line ends than git's copy."""
        if path not in self._originals:
            self._originals[path] = self._read_disk(path)
        return self._originals[path]

    def location(self, path: str) -> str:
        return os.path.normpath(os.path.join(self.gate.top, path))

    def origin(self, path: str) -> str:
        """Where a file is until `git mv` has run."""
        return paths.moved(path, self._origins)

    def planned_at(self, location: str) -> Write | None:
        path = paths.from_folder(location, self.gate.top).replace(os.sep, "/")
        return self.writes.get(path) or self.elsewhere.get(location)

    def read(self, path: str) -> bytes | None:
        planned = self.writes.get(path) or self.elsewhere.get(self.location(path))
        return self.original(path) if planned is None else planned.content

    def write(self, path: str, content: bytes | None) -> None:
        self.writes[path] = self.writes.get(path, Write(None))._replace(content=content)
        if content == self.original(path):
            del self.writes[path]
        self._snapshot = None

    def make_executable(self, path: str) -> None:
        mode = disk.mode_of(self.location(path))
        if mode is None or not os.access(self.location(path), os.X_OK):
            self.writes[path] = Write(self.read(path), (mode or 0o644) | 0o111)

    def relink(self, path: str, target: str) -> None:
        """Without `core.symlinks`, as on Windows, a link is a file that holds its target."""
        location = self.location(self.origin(path))
        is_link = os.path.islink(location)
        self._originals[path] = self._read_disk(path, is_link=is_link)
        self.writes[path] = Write(os.fsencode(target), is_link=is_link)
        self._snapshot = None

    def move(self, old: str, new: str) -> None:
        """Move a file without telling git."""
        if self.read(new) is not None:
            raise MnemoError(f"{self.base.scope.show(new)} already exists")
        self.writes[new] = Write(self.read(old), disk.mode_of(self.location(old)))
        self.write(old, None)
        self.moves[old] = new

    def relocate(self, old: str, new: str) -> None:
        """Move a file or a folder with `git mv`."""
        files = list(self.base.snapshot.walk(old)) or [old]
        self.moves |= {path: new + path[len(old) :] for path in files}
        self.relocations[old], self._origins[new], self._snapshot = new, old, None
        self._originals |= {self.moves[p]: t for p, t in self._originals.items() if p in self.moves}
        self.writes = {paths.moved(path, {old: new}): each for path, each in self.writes.items()}

    def snapshot(self) -> Snapshot:
        if self._snapshot is not None:
            return self._snapshot
        nodes = {path: self._node(path, write) for path, write in self.writes.items()}
        moved = {new: self.base.snapshot.node(old) for old, new in self.moves.items()}
        self._snapshot = Overlay(self.base.snapshot, dict.fromkeys(self.moves) | moved | nodes)
        return self._snapshot

    def _node(self, path: str, write: Write) -> Node | None:
        if write.content is None:
            return None
        was = self.base.snapshot.node(self.origin(path))
        return Node(SYMLINK if was and was.kind == SYMLINK else FILE, content=write.content)

    def planned(self) -> Workspace:
        """The working tree with what is planned so far."""
        return self.gate.workspace(self.gate.side(self.snapshot()))

    def change(self) -> Change:
        after = self.gate.side(self.snapshot())
        workspaces = self.workspace, self.gate.workspace(after)
        return Change(*workspaces, self.base.config, after.config, self.moves, self.section_ids)

    def question(self) -> Question:
        """What does the plan so far break?"""
        return Question(self.gate.side(self.snapshot()), [self.base], moves=self.moves)

    def verify(
        self,
        tolerated: Callable[[Judged], bool] = lambda _: False,
        left: Sequence[str] = (),
        way_forward: str = "",
    ) -> Report:
        """Refuse the draft if it introduces a reject. What it may introduce is reported.

        `left` tells of the references that could not be rewritten, which may be the cause.
        """

        def decide(verdict: Verdict) -> Report:
            blocking = [j for j in verdict.listed if j.severity == "reject" and not tolerated(j)]
            if blocking:
                report = present(verdict._replace(listed=blocking))
                files = tuple(f"{each.path}:" for each in report.findings)
                causes = [line for line in left if line.startswith(files)] or left
                hint = "; ".join(filter(None, (*causes[:1], way_forward)))
                raise RefusedError("this would break the workspace", report, hint)
            return present(verdict)

        return self.gate.with_verdict(self.question(), decide)

    def apply(self, to_stage: Sequence[str] = ()) -> None:
        for path, write in self.writes.items():
            if self._read_disk(path, is_link=write.is_link) != self.original(path):
                raise MnemoError(
                    f"{path} changed while mnemo was working", "nothing was changed; try again"
                )
            if not write.is_link and disk.is_read_only(self.location(self.origin(path))):
                raise MnemoError(f"cannot write {path}: it is read-only", "nothing was changed")
        superseded = set(map(self.location, self.writes))
        writes = {path: each for path, each in self.elsewhere.items() if path not in superseded}
        writes = self._unstaged_and_moving() | writes
        journal_of(self.gate).run(writes | self.writes, self.relocations, to_stage)

    def _unstaged_and_moving(self) -> dict[str, Write]:
        """Git has no copy of their edits, and while it moves them they are untracked."""
        if not self.relocations:
            return {}
        tracked = self.gate.git.git.records("ls-files", "-z", "--modified")
        files = (self.moves[old] for old in tracked if old in self.moves)
        return {path: Write(self.original(path)) for path in files if self.snapshot().is_file(path)}

    def _read_disk(self, path: str, *, is_link: bool = False) -> bytes | None:
        path = self.origin(path)
        location = os.path.join(self.gate.top, path)
        # On Windows, a drive or a backslash in `path` could lead elsewhere.
        is_foreign = os.name == "nt" and (":" in path or "\\" in path)
        if is_foreign or paths.join("", path) != path or ".git" in path.lower().split("/"):
            raise MnemoError(f"{path} is not a path in the working tree")
        passed = os.path.dirname(location) if is_link else location
        if os.path.realpath(passed) != os.path.normpath(passed):
            raise MnemoError(f"{path} is reached through a symlink, and mnemo writes through none")
        try:
            if is_link:
                return os.fsencode(os.readlink(location))
            with open(location, "rb") as file:
                return file.read()
        except (FileNotFoundError, NotADirectoryError):
            node = self.base.snapshot.node(path)
            if node is not None and node.kind != FOLDER and node.oid:
                raise MnemoError(
                    f"{path} is outside the sparse checkout",
                    "widen it with `git sparse-checkout add`",
                ) from None
            return None
        except OSError as error:
            raise MnemoError(f"cannot read {path}: {error.strerror}") from None


@contextmanager
def transaction(gate: Gate) -> Iterator[Draft]:
    """Nothing is written unless the block calls `apply`."""
    with locked(gate):
        yield Draft(gate)


def journal_of(gate: Gate) -> Journal:
    git = gate.repository.git if gate.repository else None
    return Journal(gate.state_folder, gate.top, git)


def finish_interrupted(gate: Gate) -> None:
    if is_unfinished(gate.state_folder):
        with locked(gate):
            pass


@contextmanager
def locked(gate: Gate) -> Iterator[None]:
    """Hold the write lock, with no interrupted write left."""
    from filelock import FileLock, Timeout

    lock = FileLock(os.path.join(gate.state_folder, "write.lock"))
    try:
        lock.acquire(timeout=_LOCK_WAIT_SECONDS, poll_interval=0.02)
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
