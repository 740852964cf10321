"""The one way to write: take the lock, plan on a copy, check the result, then all or nothing."""

import os
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager

from mnemo.edit import journal
from mnemo.edit.journal import Write
from mnemo.engine.gate import Gate
from mnemo.engine.judge import Judged, Question, Verdict
from mnemo.engine.present import present
from mnemo.engine.sides import Side
from mnemo.index.change import Change
from mnemo.index.workspace import Workspace
from mnemo.model import paths
from mnemo.model.errors import MnemoError, RefusedError
from mnemo.model.findings import Report
from mnemo.model.refs import Target
from mnemo.snapshot.tree import FILE, FOLDER, Node, Overlay, Snapshot

_LOCK_WAIT_SECONDS = 120


class Draft:
    """Planned changes to the working tree. Paths are relative to the repository's top."""

    def __init__(
        self, gate: Gate, base: Side | None = None, unsaved: Mapping[str, bytes] | None = None
    ) -> None:
        """An editor gives its own view of the working tree, with its unsaved texts."""
        self.gate = gate
        self.base: Side = base or gate.side(gate.working_tree())
        self.writes: dict[str, Write] = {}
        # Set by a command that knows what it moves or renames.
        self.moves: dict[str, str] = {}
        self.section_ids: dict[Target, str] = {}
        self._snapshot: Snapshot | None = self.base.snapshot
        # The files and folders that `git mv` is to move before anything is written.
        self._relocations: dict[str, str] = {}
        self._originals: dict[str, bytes | None] = dict(unsaved or {})

    @property
    def workspace(self) -> Workspace:
        """The working tree as it was when the draft began."""
        return self.gate.workspace(self.base)

    def original(self, path: str) -> bytes | None:
        """The bytes on disk, which may have other line ends than git's copy."""
        if path not in self._originals:
            self._originals[path] = self._read_disk(path)
        return self._originals[path]

    def read(self, path: str) -> bytes | None:
        return self.writes[path].content if path in self.writes else self.original(path)

    def write(self, path: str, content: bytes | None, mode_from: str = "") -> None:
        mode_from = mode_from or (self.writes[path].mode_from if path in self.writes else "")
        self.writes[path] = Write(content, mode_from)
        if content == self.original(path):
            del self.writes[path]
        self._snapshot = None

    def move(self, old: str, new: str) -> None:
        if self.read(new) is not None:
            raise MnemoError(f"{self.base.scope.show(new)} already exists")
        self.write(new, self.read(old), mode_from=old)
        self.write(old, None)
        self.moves[old] = new

    def relocate(self, old: str, new: str) -> None:
        files = list(self.base.snapshot.walk(old)) or [old]
        self.moves |= {path: new + path[len(old) :] for path in files}
        self._relocations[old], self._snapshot = new, None
        self._originals |= {self.moves[p]: t for p, t in self._originals.items() if p in self.moves}

    def snapshot(self) -> Snapshot:
        if self._snapshot is not None:
            return self._snapshot
        nodes = {
            path: None if write.content is None else Node(FILE, content=write.content)
            for path, write in self.writes.items()
        }
        moved = {new: self.base.snapshot.node(old) for old, new in self.moves.items()}
        self._snapshot = Overlay(self.base.snapshot, dict.fromkeys(self.moves) | moved | nodes)
        return self._snapshot

    def planned(self) -> Workspace:
        """The working tree with what is planned so far."""
        return self.gate.workspace(self.gate.side(self.snapshot()))

    def change(self) -> Change:
        after = self.gate.side(self.snapshot())
        workspaces = self.workspace, self.gate.workspace(after)
        return Change(*workspaces, self.base.config, after.config, self.moves, self.section_ids)

    def verify(
        self, tolerated: Callable[[Judged], bool] = lambda _: False, left: Sequence[str] = ()
    ) -> Report:
        """Refuse the draft if it introduces a reject. What it may introduce is reported.

        `left` tells of the references that could not be rewritten, which may be the cause.
        """

        def decide(verdict: Verdict) -> Report:
            blocking = [j for j in verdict.listed if j.severity == "reject" and not tolerated(j)]
            if blocking:
                report = present(verdict._replace(listed=blocking))
                hint = "; ".join(f"left: {line}" for line in left[:10])
                raise RefusedError("this would break the workspace", report, hint)
            return present(verdict)

        return self.gate.with_verdict(
            Question(self.gate.side(self.snapshot()), [self.base], moves=self.moves), decide
        )

    def apply(self) -> None:
        for path in self.writes:
            if self._read_disk(path) != self._originals[path]:
                raise MnemoError(
                    f"{path} changed while mnemo was working", "nothing was changed; try again"
                )
        for old, new in self._relocations.items():
            try:
                os.makedirs(os.path.join(self.gate.top, paths.parent(new)), exist_ok=True)
            except OSError as error:
                raise MnemoError(f"cannot make {paths.parent(new)}: {error.strerror}") from None
            self.gate.git.git.run("mv", "--", old, new)
        if self.writes:
            journal.replace_all(self.gate.state_folder, self.gate.top, self.writes)

    def _read_disk(self, path: str) -> bytes | None:
        for old, new in self._relocations.items():
            if paths.is_within(path, new):
                path = old + path[len(new) :]
                break
        location = os.path.join(self.gate.top, path)
        # On Windows, a drive or a backslash in `path` could lead elsewhere.
        is_foreign = os.name == "nt" and (":" in path or "\\" in path)
        if is_foreign or paths.join("", path) != path or ".git" in path.lower().split("/"):
            raise MnemoError(f"{path} is not a path in the working tree")
        if os.path.realpath(location) != os.path.normpath(location):
            raise MnemoError(f"{path} is reached through a symlink, and mnemo writes through none")
        try:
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
    with _locked(gate):
        yield Draft(gate)


def finish_interrupted(gate: Gate) -> None:
    if journal.is_unfinished(gate.state_folder):
        with _locked(gate):
            pass


@contextmanager
def _locked(gate: Gate) -> Iterator[None]:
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
        gate.notices += journal.recover(gate.state_folder, gate.top)
        yield
    finally:
        lock.release()
