"""Moving and replacing files so that a crash leaves the old state, or one that can be completed.

The journal lists the steps and holds a copy of each new text, where `git clean` and `git stash`
do not reach. It is written first, and then a temporary file near each target, so a full disk
shows before anything has changed. Renaming the journal commits the write. After that come the
moves, the new texts, the deletions and the staging, in that order, and anyone can finish them.
"""

import contextlib
import json
import os
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from mnemo.edit import disk
from mnemo.model import paths
from mnemo.model.errors import MnemoError
from mnemo.snapshot.git import Git

_PENDING, _COMMITTED = "write.pending", "write.journal"
_UNAPPLIED = ".mnemo-unapplied"
_NOTHING_CHANGED = "nothing was changed"


class Write(NamedTuple):
    # None deletes the file.
    content: bytes | None
    # None keeps the mode that the file has.
    mode: int | None = None
    # The content is where a symlink leads.
    is_link: bool = False
    # What the file must hold while the moves are made.
    interim: bytes | None = None


class _Step(NamedTuple):
    target: str
    # Where that file is before the moves.
    origin: str
    # Empty for a deletion.
    temporary: str
    # The fingerprints of what the target may hold, unless somebody has edited it. The first is
    # of what it held at the start.
    unedited: list[str]
    mode: int | None
    is_link: bool
    is_interim: bool
    size: int


class _Plan(NamedTuple):
    steps: list[_Step]
    contents: list[bytes]
    moves: dict[str, str]
    new_folders: list[str]
    to_stage: list[str]


def is_unfinished(folder: str) -> bool:
    return any(os.path.exists(os.path.join(folder, name)) for name in (_COMMITTED, _PENDING))


class Journal:
    """Paths are absolute, or relative to `top`. The caller holds the lock on `folder`."""

    def __init__(self, folder: str, top: str, git: Git | None = None) -> None:
        self._top, self._git = top, git or Git(top)
        self._pending = os.path.join(folder, _PENDING)
        self._committed = os.path.join(folder, _COMMITTED)

    def run(
        self,
        writes: Mapping[str, Write],
        moves: Mapping[str, str] | None = None,
        to_stage: Sequence[str] = (),
    ) -> None:
        """Make the moves with `git mv`, then the writes, and stage `to_stage`.

        Several moves must keep their names, and go into one folder.
        """
        plan = self._plan(writes, dict(moves or {}), list(to_stage))
        if not (plan.steps or plan.moves):
            return
        try:
            self._prepare(plan)
            self._move_or_undo(plan)
        except BaseException:
            if self._is_untouched(plan):
                self._abandon(plan)
            raise
        with self._finishing():
            conflicts = self._finish(plan)
        if conflicts:
            raise MnemoError("; ".join(conflicts), "all else is written")

    def recover(self) -> list[str]:
        """Deal with a write that was interrupted. Gives notices."""
        with self._finishing():
            plan = _load(self._committed)
            if plan is None:
                self._abandon(_load(self._pending))
                return []
            # Either it had not begun, or git has put everything back since.
            if self._is_untouched(plan):
                self._abandon(plan)
                return ["dropped an interrupted write, since none of it is in place"]
            self._rewind_moves(plan)
            if obstacle := self._obstacle_to_moves(plan):
                self._abandon(plan)
                return [f"an interrupted move was given up, since {obstacle}"]
            self._restore_cleaned(plan)
            self._move(plan)
            return ["completed a write that had been interrupted", *self._finish(plan)]

    def _at(self, path: str) -> str:
        return os.path.join(self._top, path)

    def _plan(
        self, writes: Mapping[str, Write], moves: dict[str, str], to_stage: list[str]
    ) -> _Plan:
        plan = _Plan([], [], moves, [], to_stage)
        origins = {new: old for old, new in moves.items()}
        for path in (*origins, *writes):
            with _writing(path):
                if path in origins or paths.moved(path, origins) == path:
                    plan.new_folders.extend(disk.missing_folders(self._at(path)))
        for path, write in writes.items():
            with _writing(path):
                for step, content in self._steps(path, paths.moved(path, origins), write):
                    plan.steps.append(step)
                    plan.contents.append(content)
        return plan

    def _steps(self, path: str, origin: str, write: Write) -> Iterator[tuple[_Step, bytes]]:
        present, folder = self._at(origin), os.path.dirname(self._at(origin))
        if os.path.isdir(present) and not os.path.islink(present):
            raise IsADirectoryError(0, "it is a folder")
        if os.path.isdir(folder) and not os.access(folder, os.W_OK):
            raise PermissionError(0, "its folder is read-only")
        texts = [each for each in (write.interim, write.content) if each is not None]
        unedited = [disk.fingerprint_at(present), *map(disk.fingerprint, texts)]
        mode = disk.mode_of(present) if write.mode is None else write.mode
        step = _Step(path, origin, "", unedited, mode, write.is_link, is_interim=False, size=0)
        if write.interim is not None:
            interim = step._replace(target=origin, is_interim=True)
            yield self._with_content(interim, write.interim)
        yield (step, b"") if write.content is None else self._with_content(step, write.content)

    def _with_content(self, step: _Step, content: bytes) -> tuple[_Step, bytes]:
        # The nearest folder that exists, since a move may bring the target's own.
        home = os.path.dirname(step.target)
        while not os.path.isdir(self._at(home)):
            home = os.path.dirname(home)
        temporary = os.path.join(home, f".mnemo-{os.urandom(8).hex()}.tmp")
        return step._replace(temporary=temporary, size=len(content)), content

    def _prepare(self, plan: _Plan) -> None:
        """Take all the room that the write needs, and commit it."""
        header = json.dumps([plan.steps, plan.moves, plan.new_folders, plan.to_stage])
        with _writing(paths.from_folder(self._pending)):
            disk.create(self._pending, [header.encode(), b"\n", *plan.contents], 0o600)
        for folder in plan.new_folders:
            with _writing(paths.from_folder(folder)):
                os.makedirs(folder, exist_ok=True)
        for step, content in zip(plan.steps, plan.contents, strict=True):
            if step.temporary:
                with _writing(step.target):
                    self._create_temporary(step, content)
        with _writing(paths.from_folder(self._committed)):
            disk.replace(self._pending, self._committed)

    def _create_temporary(self, step: _Step, content: bytes) -> None:
        if step.is_link:
            os.symlink(os.fsdecode(content), self._at(step.temporary))
        else:
            disk.create(self._at(step.temporary), [content], step.mode)

    def _move_or_undo(self, plan: _Plan) -> None:
        """Git may refuse, as when its index is locked or cannot be written."""
        interim = [step for step in plan.steps if step.is_interim]
        originals = [_read(self._at(step.target)) for step in interim]
        try:
            self._move(plan)
        except (OSError, MnemoError) as error:
            with self._finishing():
                self._rewind_moves(plan)
                for step, content in zip(interim, originals, strict=True):
                    self._put(step, content)
            raise MnemoError(str(error), _NOTHING_CHANGED) from None

    def _unmoved(self, plan: _Plan) -> dict[str, str]:
        """The moves that git's index does not have."""
        indexed = self._git.tracked_with_folders(plan.moves)
        return {old: new for old, new in plan.moves.items() if old in indexed}

    def _move(self, plan: _Plan) -> None:
        moves = self._unmoved(plan)
        if not moves:
            return
        for step, content in zip(plan.steps, plan.contents, strict=True):
            if step.is_interim and self._is_unedited(step):
                self._put(step, content)
        first = next(iter(moves.values()))
        folder = paths.parent(first) or "."
        os.makedirs(self._at(folder), exist_ok=True)
        self._git.run("mv", "--", *moves, first if len(moves) == 1 else folder)

    def _rewind_moves(self, plan: _Plan) -> None:
        """Git moves the files before it writes its index, and may have stopped in between."""
        for old, new in self._unmoved(plan).items():
            if os.path.lexists(self._at(new)) and not os.path.lexists(self._at(old)):
                os.makedirs(os.path.dirname(self._at(old)), exist_ok=True)
                os.rename(self._at(new), self._at(old))

    def _obstacle_to_moves(self, plan: _Plan) -> str:
        unmoved = self._unmoved(plan)
        moved = self._git.tracked_with_folders(plan.moves.values())
        for old, new in plan.moves.items():
            if old not in unmoved and new not in moved:
                return f"git no longer tracks {old}"
            if old in unmoved and os.path.lexists(self._at(new)):
                return f"both {old} and {new} exist now"
        return ""

    def _restore_cleaned(self, plan: _Plan) -> None:
        """Files are untracked for a moment while git moves them, and `git clean` takes such."""
        if lost := self._git.files_under(self._unmoved(plan), "--deleted"):
            self._git.run("checkout-index", "-z", "--stdin", given="\0".join(lost))

    def _finish(self, plan: _Plan) -> list[str]:
        notices, edited = [], set()
        for step, content in zip(plan.steps, plan.contents, strict=True):
            if step.is_interim or not step.temporary:
                continue
            if self._is_unedited(step):
                self._put(step, content)
            else:
                aside = self._free_name(step.target + _UNAPPLIED)
                self._put(step._replace(target=aside), content)
                notices.append(_edited(step, f"its new text is in {aside}"))
                edited.add(step.target)
        for step in plan.steps:
            if not step.temporary and self._is_unedited(step):
                disk.remove(self._at(step.target))
            elif not step.temporary:
                notices.append(_edited(step, "it stays"))
        if files := [path for path in plan.to_stage if path not in edited]:
            self._git.run("update-index", "--add", "-z", "--stdin", given="\0".join(files))
        self._discard_temporaries(plan)
        disk.remove(self._committed)
        return notices

    def _put(self, step: _Step, content: bytes) -> None:
        temporary, target = self._at(step.temporary), self._at(step.target)
        os.makedirs(os.path.dirname(target), exist_ok=True)
        if disk.fingerprint_at(temporary) != disk.fingerprint(content):
            disk.remove(temporary)
            self._create_temporary(step, content)
        disk.replace(temporary, target)

    def _free_name(self, path: str) -> str:
        while os.path.lexists(self._at(path)):
            path += "~"
        return path

    def _is_unedited(self, step: _Step) -> bool:
        return disk.fingerprint_at(self._at(step.target)) in ("", *step.unedited)

    def _is_untouched(self, plan: _Plan) -> bool:
        """Whether every file is where it was, and as it was."""
        if not os.path.exists(self._committed):
            return True
        is_in_place = all(os.path.lexists(self._at(old)) for old in plan.moves)
        if not is_in_place or self._unmoved(plan) != plan.moves:
            return False
        return all(
            disk.fingerprint_at(self._at(step.origin)) == step.unedited[0] for step in plan.steps
        )

    def _abandon(self, plan: _Plan | None) -> None:
        if plan:
            self._discard_temporaries(plan)
            for folder in sorted(plan.new_folders, reverse=True):
                with contextlib.suppress(OSError):
                    os.rmdir(folder)
        disk.remove(self._committed)
        disk.remove(self._pending)

    def _discard_temporaries(self, plan: _Plan) -> None:
        for step in plan.steps:
            if step.temporary:
                disk.remove(self._at(step.temporary))

    @contextlib.contextmanager
    def _finishing(self) -> Iterator[None]:
        try:
            yield
        except (OSError, MnemoError) as error:
            raise MnemoError(
                f"a write is only partly done: {error}",
                "remove the cause; the next mnemo command completes the write",
            ) from None


@contextlib.contextmanager
def _writing(path: str) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise MnemoError(f"cannot write {path}: {error.strerror}", _NOTHING_CHANGED) from None


def _edited(step: _Step, fate: str) -> str:
    return f"{step.target} was edited before mnemo had finished writing; {fate}"


def _read(location: str) -> bytes:
    with open(location, "rb") as file:
        return file.read()


def _load(location: str) -> _Plan | None:
    try:
        with open(location, "rb") as file:
            rows, *rest = json.loads(file.readline())
            steps = [_Step(*row) for row in rows]
            return _Plan(steps, [file.read(step.size) for step in steps], *rest)
    except FileNotFoundError:
        return None
    except (ValueError, TypeError):
        # The crash came while the journal itself was being written.
        return None
