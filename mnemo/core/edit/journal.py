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

from mnemo.core.edit import disk
from mnemo.core.edit.journal_files import COMMITTED, PENDING
from mnemo.core.model import paths
from mnemo.core.model.errors import MnemoError
from mnemo.core.snapshot.git import Git

_JOURNAL_MODE = 0o600
_UNAPPLIED_SUFFIX = ".mnemo-unapplied"
_NOTHING_CHANGED = "nothing was changed"


class Write(NamedTuple):
    """What is to become of one file."""

    # None deletes the file.
    content: bytes | None
    # None keeps the mode that the file has.
    mode: int | None = None
    # The content is where a symlink leads.
    is_link: bool = False
    # What the file must hold while `git mv` runs: a `.gitignore` lists both old and new paths.
    interim: bytes | None = None


class _Step(NamedTuple):
    """The replacement or deletion of one file. The journal stores the fields in this order."""

    # The file's path when the step is taken.
    target: str
    # Where that file is before the moves.
    origin: str
    # The file that holds the new content until it replaces the target. Empty for a deletion.
    temporary: str
    # The fingerprints of what the target may hold, unless somebody has edited it. The first is
    # of what it held at the start.
    expected_fingerprints: list[str]
    mode: int | None
    is_link: bool
    # It writes a `Write.interim` before `git mv` runs. A later step writes the final content.
    is_before_moves: bool
    # The length of the new content.
    size: int

    @property
    def is_deletion(self) -> bool:
        """Whether the step deletes its target, and so has no temporary file with new content."""
        return not self.temporary

    @property
    def original_fingerprint(self) -> str:
        """The hash of what the file held before the write, or "" if it did not exist."""
        return self.expected_fingerprints[0]


class _Plan(NamedTuple):
    """All that a write is to do, which is what its journal holds."""

    steps: list[_Step]
    # The new content of each step, in the same order.
    contents: list[bytes]
    # Old path to new, for `git mv`.
    moves: dict[str, str]
    new_folders: list[str]
    to_stage: list[str]

    def add(self, step: _Step, content: bytes) -> None:
        self.steps.append(step)
        self.contents.append(content)

    def steps_with_contents(self) -> Iterator[tuple[_Step, bytes]]:
        return zip(self.steps, self.contents, strict=True)


class Journal:
    """Makes a set of writes and moves whole or not at all, keeping its journal in `folder`.

    Paths are absolute, or relative to `top`. The caller holds the lock on `folder`.
    """

    def __init__(self, folder: str, top: str, git: Git | None = None) -> None:
        self._top = top
        self._git = git or Git(top)
        self._pending = os.path.join(folder, PENDING)
        self._committed = os.path.join(folder, COMMITTED)

    def run(
        self,
        writes: Mapping[str, Write],
        moves: Mapping[str, str] | None = None,
        to_stage: Sequence[str] = (),
    ) -> None:
        """Make the moves with `git mv`, then the writes, and stage `to_stage`: all or nothing.

        One `git mv` makes all moves, so several must keep their names and go into one folder.
        A file that somebody edits meanwhile is not overwritten, and is named in an error.
        """
        plan = self._make_plan(writes, dict(moves or {}), list(to_stage))
        if not plan.steps and not plan.moves:
            return
        try:
            self._prepare(plan)
            self._move_or_undo(plan)
        except BaseException:
            # Once anything has changed, the journal stays, so that the next command completes it.
            if self._is_untouched(plan):
                self._abandon(plan)
            raise
        with _errors_as_partly_done():
            conflicts = self._finish(plan)
        if conflicts:
            raise MnemoError("; ".join(conflicts), "all else is written")

    def recover(self) -> list[str]:
        """Complete or drop a write that was interrupted, if any. Return notices for the user.

        A write's journal file is renamed from `_pending` to `_committed` once all is prepared. No
        file of the user's changes before that, so a pending write is simply dropped.
        """
        with _errors_as_partly_done():
            plan = _load_plan(self._committed)
            if plan is None:
                self._abandon(_load_plan(self._pending))
                return []
            # Either it had not begun, or git has put everything back since.
            if self._is_untouched(plan):
                self._abandon(plan)
                return ["dropped an interrupted write, since none of it is in place"]
            # `git mv` may have moved files and not yet updated its index. Undo that, to rerun it.
            self._rewind_moves(plan)
            if obstacle := self._obstacle_to_moves(plan):
                self._abandon(plan)
                return [f"an interrupted move was given up, since {obstacle}"]
            # Half-moved files were untracked, so the user's `git clean` may have deleted them.
            self._restore_cleaned_files(plan)
            self._run_git_mv(plan)
            return ["completed a write that had been interrupted", *self._finish(plan)]

    def _absolute(self, path: str) -> str:
        return os.path.join(self._top, path)

    def _make_plan(
        self, writes: Mapping[str, Write], moves: dict[str, str], to_stage: list[str]
    ) -> _Plan:
        """Work out the folders to create and the steps to take, without changing anything."""
        plan = _Plan(steps=[], contents=[], moves=moves, new_folders=[], to_stage=to_stage)
        origins = {new: old for old, new in moves.items()}
        for path in (*origins, *writes):
            arrives_with_its_folder = path not in origins and paths.moved(path, origins) != path
            # A file inside a moved folder needs no new folders: `git mv` brings them along.
            if not arrives_with_its_folder:
                with _errors_as_cannot_write(path):
                    plan.new_folders.extend(disk.missing_folders(self._absolute(path)))
        for path, write in writes.items():
            with _errors_as_cannot_write(path):
                self._plan_write(plan, path, paths.moved(path, origins), write)
        return plan

    def _plan_write(self, plan: _Plan, path: str, origin: str, write: Write) -> None:
        """Add to the plan the step that writes or deletes `path`, which is at `origin` until moved.

        If the file needs other content while `git mv` runs, as a `.gitignore` does, an earlier
        step writes that `write.interim` at `origin`.
        """
        location = self._absolute(origin)
        _require_writable(location)
        # If the file is later found with any other content, somebody else has edited it.
        expected_fingerprints = [disk.fingerprint_at(location)]
        for content in (write.interim, write.content):
            if content is not None:
                expected_fingerprints.append(disk.fingerprint(content))
        mode = write.mode
        if mode is None:
            mode = disk.mode_of(location)
        step = _Step(
            target=path,
            origin=origin,
            temporary="",
            expected_fingerprints=expected_fingerprints,
            mode=mode,
            is_link=write.is_link,
            is_before_moves=False,
            size=0,
        )

        if write.interim is not None:
            interim_step = step._replace(target=origin, is_before_moves=True)
            plan.add(self._with_temporary(interim_step, write.interim), write.interim)
        if write.content is None:
            plan.add(step, b"")
        else:
            plan.add(self._with_temporary(step, write.content), write.content)

    def _with_temporary(self, step: _Step, content: bytes) -> _Step:
        """Return the step with its content's size, and a name for the temporary file to hold that.

        The name is near the target, so that the file can be renamed over it atomically.
        """
        # The nearest folder that exists, since the target's own may only appear with a move.
        folder = os.path.dirname(step.target)
        while not os.path.isdir(self._absolute(folder)):
            folder = os.path.dirname(folder)
        temporary = os.path.join(folder, f".mnemo-{os.urandom(8).hex()}.tmp")
        return step._replace(temporary=temporary, size=len(content))

    def _prepare(self, plan: _Plan) -> None:
        """Write the journal, the new folders and the temporary files, then commit the journal.

        That takes all the disk space that the write needs, before any target changes.
        """
        header = json.dumps([plan.steps, plan.moves, plan.new_folders, plan.to_stage])
        with _errors_as_cannot_write(paths.from_folder(self._pending)):
            disk.create(self._pending, [header.encode(), b"\n", *plan.contents], _JOURNAL_MODE)
        for folder in plan.new_folders:
            with _errors_as_cannot_write(paths.from_folder(folder)):
                os.makedirs(folder, exist_ok=True)
        for step, content in plan.steps_with_contents():
            if not step.is_deletion:
                with _errors_as_cannot_write(step.target):
                    self._create_temporary(step, content)
        with _errors_as_cannot_write(paths.from_folder(self._committed)):
            disk.replace(self._pending, self._committed)

    def _create_temporary(self, step: _Step, content: bytes) -> None:
        """Create the file or symlink that will later be renamed over the step's target."""
        if step.is_link:
            os.symlink(os.fsdecode(content), self._absolute(step.temporary))
        else:
            disk.create(self._absolute(step.temporary), [content], step.mode)

    def _move_or_undo(self, plan: _Plan) -> None:
        """Make the moves, and if that fails put every file back as it was, and raise.

        Git may refuse, as when its index is locked or cannot be written.
        """
        # Some files, such as `.gitignore`, are rewritten before `git mv`. Keep them for the undo.
        originals = []
        for step in plan.steps:
            if step.is_before_moves:
                originals.append((step, _read(self._absolute(step.target))))
        try:
            self._run_git_mv(plan)
        except (OSError, MnemoError) as error:
            with _errors_as_partly_done():
                self._rewind_moves(plan)
                for step, content in originals:
                    self._replace_target(step, content)
            raise MnemoError(str(error), _NOTHING_CHANGED) from None

    def _remaining_moves(self, plan: _Plan) -> dict[str, str]:
        """Return the planned moves that git has yet to make: its index still has the old path."""
        tracked = self._git.tracked_with_folders(plan.moves)
        return {old: new for old, new in plan.moves.items() if old in tracked}

    def _run_git_mv(self, plan: _Plan) -> None:
        """Make, with one `git mv`, the planned moves that are not done yet.

        First write the files that must change beforehand: a `.gitignore` gets both the old and the
        new paths, so that ignored files stay ignored even if mnemo crashes midway.
        """
        moves = self._remaining_moves(plan)
        if not moves:
            return
        for step, content in plan.steps_with_contents():
            if step.is_before_moves and self._is_safe_to_overwrite(step):
                self._replace_target(step, content)
        new_paths = list(moves.values())
        # Several moves all go into the same folder.
        folder = paths.parent(new_paths[0]) or "."
        os.makedirs(self._absolute(folder), exist_ok=True)
        destination = new_paths[0] if len(moves) == 1 else folder
        self._git.run("mv", "--", *moves, destination)

    def _rewind_moves(self, plan: _Plan) -> None:
        """Move back the files that have moved on disk but not in git's index.

        Git moves the files before it writes its index, and may have stopped in between.
        """
        for old, new in self._remaining_moves(plan).items():
            old_location = self._absolute(old)
            new_location = self._absolute(new)
            if os.path.lexists(new_location) and not os.path.lexists(old_location):
                os.makedirs(os.path.dirname(old_location), exist_ok=True)
                os.rename(new_location, old_location)

    def _obstacle_to_moves(self, plan: _Plan) -> str:
        """Return why the interrupted moves can no longer be completed, or "" if they can."""
        remaining = self._remaining_moves(plan)
        arrived = self._git.tracked_with_folders(plan.moves.values())
        for old, new in plan.moves.items():
            if old not in remaining and new not in arrived:
                return f"git no longer tracks {old}"
            if old in remaining and os.path.lexists(self._absolute(new)):
                return f"both {old} and {new} exist now"
        return ""

    def _restore_cleaned_files(self, plan: _Plan) -> None:
        """Check out, from git's index, the files that are yet to move and are gone from disk.

        Files are untracked for a moment while git moves them, and `git clean` deletes such files.
        """
        if lost := self._git.files_under(self._remaining_moves(plan), "--deleted"):
            self._git.run("checkout-index", "-z", "--stdin", given="\0".join(lost))

    def _finish(self, plan: _Plan) -> list[str]:
        """Complete a write after its moves: replace, delete and stage files, and drop the journal.

        A file that somebody has edited meanwhile is left alone. Return a notice for each of those.
        """
        set_aside = self._write_final_contents(plan)
        undeleted = self._make_deletions(plan)
        to_stage = [path for path in plan.to_stage if path not in set_aside]
        if to_stage:
            self._git.run("update-index", "--add", "-z", "--stdin", given="\0".join(to_stage))
        self._discard_temporaries(plan)
        disk.remove(self._committed)

        notices = []
        for target, side_file in set_aside.items():
            notices.append(_edited_notice(target, f"its new text is in {side_file}"))
        for target in undeleted:
            notices.append(_edited_notice(target, "it stays"))
        return notices

    def _write_final_contents(self, plan: _Plan) -> dict[str, str]:
        """Write each planned file. If somebody has edited it meanwhile, write a file beside it.

        Return the edited files, each with that other file, such as `a.md.mnemo-unapplied`.
        """
        set_aside = {}
        for step, content in plan.steps_with_contents():
            # A step before the moves wrote a stopgap text for `git mv`, such as a `.gitignore` with
            # both old and new paths. Another step has that file's final text.
            if step.is_before_moves or step.is_deletion:
                continue
            if self._is_safe_to_overwrite(step):
                self._replace_target(step, content)
            else:
                side_file = self._unused_name(step.target + _UNAPPLIED_SUFFIX)
                self._replace_target(step._replace(target=side_file), content)
                set_aside[step.target] = side_file
        return set_aside

    def _make_deletions(self, plan: _Plan) -> list[str]:
        """Delete the files that are to go, except those that somebody has edited. Return those."""
        undeleted = []
        for step in plan.steps:
            if not step.is_deletion:
                continue
            if self._is_safe_to_overwrite(step):
                disk.remove(self._absolute(step.target))
            else:
                undeleted.append(step.target)
        return undeleted

    def _replace_target(self, step: _Step, content: bytes) -> None:
        """Give the step's target this content, atomically, by renaming the temporary file."""
        temporary = self._absolute(step.temporary)
        target = self._absolute(step.target)
        os.makedirs(os.path.dirname(target), exist_ok=True)
        # After a crash, the temporary file may have been used already, or cleaned away.
        if disk.fingerprint_at(temporary) != disk.fingerprint(content):
            disk.remove(temporary)
            self._create_temporary(step, content)
        disk.replace(temporary, target)

    def _unused_name(self, path: str) -> str:
        """Return `path`, with as many `~` added as it takes for no file to have that name."""
        while os.path.lexists(self._absolute(path)):
            path += "~"
        return path

    def _is_safe_to_overwrite(self, step: _Step) -> bool:
        """Tell whether nobody else has edited the step's target since the write was planned.

        That holds if it is absent, or has its old content or any that this write gives it.
        """
        fingerprint = disk.fingerprint_at(self._absolute(step.target))
        return not fingerprint or fingerprint in step.expected_fingerprints

    def _is_untouched(self, plan: _Plan) -> bool:
        """Tell whether every file is where it was before the write, and as it was."""
        # No file is changed until the journal is committed.
        if not os.path.exists(self._committed):
            return True
        if not all(os.path.lexists(self._absolute(old)) for old in plan.moves):
            return False
        if self._remaining_moves(plan) != plan.moves:
            return False
        for step in plan.steps:
            if disk.fingerprint_at(self._absolute(step.origin)) != step.original_fingerprint:
                return False
        return True

    def _abandon(self, plan: _Plan | None) -> None:
        """Remove the journal, and the temporary files and empty folders made for its plan."""
        if plan is not None:
            self._discard_temporaries(plan)
            # In reverse order, a folder comes before the one that holds it.
            for folder in sorted(plan.new_folders, reverse=True):
                with contextlib.suppress(OSError):
                    os.rmdir(folder)
        disk.remove(self._committed)
        disk.remove(self._pending)

    def _discard_temporaries(self, plan: _Plan) -> None:
        for step in plan.steps:
            if step.temporary:
                disk.remove(self._absolute(step.temporary))


def _require_writable(location: str) -> None:
    """Raise an `OSError` if it is plain already that no file can be put at `location`."""
    if os.path.isdir(location) and not os.path.islink(location):
        raise IsADirectoryError(0, "it is a folder")
    folder = os.path.dirname(location)
    if os.path.isdir(folder) and not os.access(folder, os.W_OK):
        raise PermissionError(0, "its folder is read-only")


@contextlib.contextmanager
def _errors_as_cannot_write(path: str) -> Iterator[None]:
    """Report a failure that comes before the write is committed, when nothing has changed yet."""
    try:
        yield
    except OSError as error:
        raise MnemoError(f"cannot write {path}: {error.strerror}", _NOTHING_CHANGED) from None


@contextlib.contextmanager
def _errors_as_partly_done() -> Iterator[None]:
    """Report a failure that comes after the write is committed, which a later run completes."""
    try:
        yield
    except (OSError, MnemoError) as error:
        raise MnemoError(
            f"a write is only partly done: {error}",
            "remove the cause; the next mnemo command completes the write",
        ) from None


def _edited_notice(path: str, outcome: str) -> str:
    """Word the notice for a file that was not overwritten. `outcome` says what was done instead."""
    return f"{path} was edited before mnemo had finished writing; {outcome}"


def _read(location: str) -> bytes:
    with open(location, "rb") as file:
        return file.read()


def _load_plan(location: str) -> _Plan | None:
    """Read the journal of an interrupted write, or give None if it is absent or half written.

    It holds a line of JSON, and then the new content of each step.
    """
    try:
        with open(location, "rb") as file:
            step_fields, moves, new_folders, to_stage = json.loads(file.readline())
            steps = [_Step(*fields) for fields in step_fields]
            contents = [file.read(step.size) for step in steps]
            return _Plan(steps, contents, moves, new_folders, to_stage)
    except FileNotFoundError:
        return None
    except (ValueError, TypeError):
        # The crash came while the journal itself was being written.
        return None
