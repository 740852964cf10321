"""What an upkeep command means to write, and what came of it."""

import os
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from typing import Any

from mnemo.edit.diff import diff_lines
from mnemo.edit.fixes import plan_fixes
from mnemo.edit.textfile import rewritten, text_of
from mnemo.edit.transaction import Draft, transaction
from mnemo.engine.gate import Gate
from mnemo.engine.judge import Question
from mnemo.engine.sides import Side
from mnemo.index.layout import Layout
from mnemo.index.vault import links
from mnemo.index.workspace import Workspace
from mnemo.model import paths
from mnemo.model.errors import MnemoError
from mnemo.model.findings import Outcome, Report
from mnemo.presets.upkeep.history import History
from mnemo.presets.upkeep.notefile import NoteFile


class Plan:
    """A draft that is confined to one folder. Paths are relative to the repository's top."""

    def __init__(self, draft: Draft, folder: str) -> None:
        self.draft, self.folder = draft, folder
        self.history = History(draft, folder)
        self.remarks: list[str] = []
        now = datetime.now(UTC)
        self.now, self.today = f"{now:%Y-%m-%dT%H:%M:%SZ}", now.astimezone().date().isoformat()
        self._workspace: Workspace | None = None

    @property
    def layout(self) -> Layout:
        return self.draft.base.scope.vault

    @property
    def workspace(self) -> Workspace:
        """The vault with what is planned so far. Asking again after a write costs a check."""
        if self._workspace is None:
            self._workspace = self.draft.planned()
        return self._workspace

    def show(self, path: str) -> str:
        return self.draft.base.scope.show(path)

    def listing(self, folder: str) -> list[str]:
        """The names on disk, with those that git ignores."""
        try:
            return sorted(os.listdir(os.path.join(self.draft.gate.top, folder)))
        except (FileNotFoundError, NotADirectoryError):
            return []
        except OSError as error:
            raise MnemoError(f"cannot read {self.show(folder)}: {error.strerror}") from None

    def text(self, path: str) -> str | None:
        data = self.draft.read(path)
        return None if data is None else text_of(data, self.show(path)).decode()

    def open(self, path: str) -> NoteFile | None:
        text = self.text(path)
        return None if text is None else NoteFile(self.show(path), text)

    def write(self, path: str, text: str) -> None:
        if text != self.text(path):
            self._touch(path)
            self.draft.write(path, rewritten(self.draft.read(path), text, path))

    def save(self, path: str, note: NoteFile, date: str = "") -> None:
        """Write the note if it has changed, and then bring its `updated` forward to `date`."""
        if note.text != self.text(path):
            front = note.front
            if front.field("updated") and front.text("updated") < date:
                note.set("updated", date)
            self.write(path, note.text)

    def move(self, old: str, new: str) -> None:
        self._touch(old, new)
        self.draft.move(old, new)

    def repair_links(self, files: Collection[str] | None = None, since: Side | None = None) -> None:
        """Run `fix` on what the plan has broken, or on what broke `since`."""
        draft = self.draft
        plan_fixes(draft, Question(draft.gate.side(draft.snapshot()), [since or draft.base]), files)
        self.forget()

    def forget(self) -> None:
        """Call it after writing to the draft directly."""
        self._workspace = None

    def link(self, target: str, words: str = "") -> str:
        """By its path, which no later note can make ambiguous."""
        address = links.full_address(self.layout, target)
        return f"[[{address}|{words}]]" if words else f"[[{address}]]"

    def _touch(self, *touched: str) -> None:
        self._workspace = None
        for path in touched:
            if not paths.is_within(path, self.folder):
                raise MnemoError(f"{self.show(path)} is outside {self.show(self.folder)}")

    def changes(self) -> dict[str, str]:
        draft = self.draft
        return {
            path: "move"
            if write.content is None
            else "update"
            if draft.original(path) is not None
            else "create"
            for path, write in sorted(draft.writes.items())
        }

    def finish(
        self, summary: str, apply: bool, data: dict[str, Any] | None = None, *, checked: bool = True
    ) -> Outcome:
        report = self.draft.verify() if checked else Report(())
        changes = tuple((self.show(path), action) for path, action in self.changes().items())
        diff = () if apply else tuple(diff_lines(self.draft))
        if apply:
            self.draft.apply()
        findings = tuple(each for each in report.findings if each.severity != "info")
        return Outcome(summary, (), data, changes, diff, apply, findings, tuple(self.remarks))


@contextmanager
def planning(gate: Gate, *presets: str) -> Iterator[Plan]:
    with transaction(gate) as draft:
        layout = draft.base.scope.vault
        if presets and layout.preset not in presets:
            raise MnemoError(
                f"this vault's preset is `{layout.preset}`",
                f"this command is for `{'` or `'.join(presets)}`",
            )
        yield Plan(draft, layout.root)
