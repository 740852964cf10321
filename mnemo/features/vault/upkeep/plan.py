"""What an upkeep command means to write, and what came of it."""

import os
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from typing import Any

from mnemo.core.edit.diff import diff_lines
from mnemo.core.edit.textfile import rewritten, text_of
from mnemo.core.edit.transaction import Draft, transaction
from mnemo.core.engine.gate import Gate
from mnemo.core.engine.question import Question
from mnemo.core.engine.sides import ConfiguredSnapshot
from mnemo.core.index.workspace import Workspace
from mnemo.core.model import paths
from mnemo.core.model.errors import MnemoError
from mnemo.core.model.findings import Outcome, Report
from mnemo.features.links.moving.fixes import plan_fixes
from mnemo.features.vault import links
from mnemo.features.vault.layout import Layout
from mnemo.features.vault.scope import vault_of
from mnemo.features.vault.upkeep.history import History
from mnemo.features.vault.upkeep.notefile import NoteFile

# What a plan does to a file.
CREATE, UPDATE, MOVE = "create", "update", "move"


class Plan:
    """The writes that a command has drafted, all inside one folder.

    Paths are relative to the repository's top. Reading a file gives what is planned for it.
    """

    def __init__(self, draft: Draft, folder: str) -> None:
        """Start an empty plan that may write only inside `folder`, and fix its time and date."""
        self.draft = draft
        self.folder = folder
        self.history = History(draft, folder)
        # Messages for the user, which the outcome carries.
        self.remarks: list[str] = []
        now = datetime.now(UTC)
        self.now = f"{now:%Y-%m-%dT%H:%M:%SZ}"
        self.today = now.astimezone().date().isoformat()
        self._workspace: Workspace | None = None

    @property
    def layout(self) -> Layout:
        return vault_of(self.draft.base.scope)

    @property
    def workspace(self) -> Workspace:
        """The vault as it would be with the planned writes. Each write forces a costly rebuild."""
        if self._workspace is None:
            self._workspace = self.draft.planned_workspace()
        return self._workspace

    def show(self, path: str) -> str:
        """Return a path as messages show it."""
        return self.draft.base.scope.show(path)

    def listing(self, folder: str) -> list[str]:
        """List the names in a folder on disk, even those that git ignores. [] if it is missing."""
        try:
            return sorted(os.listdir(os.path.join(self.draft.gate.top, folder)))
        except (FileNotFoundError, NotADirectoryError):
            return []
        except OSError as error:
            raise MnemoError(f"cannot read {self.show(folder)}: {error.strerror}") from None

    def text(self, path: str) -> str | None:
        """Return a file's text as planned so far, or None if there is no such file."""
        data = self.draft.read(path)
        if data is None:
            return None
        return text_of(data, self.show(path)).decode()

    def open(self, path: str) -> NoteFile | None:
        """Return a note to edit and then `save`, or None if there is no such file."""
        text = self.text(path)
        if text is None:
            return None
        return NoteFile(self.show(path), text)

    def free_path(self, stem: str) -> str:
        """Return the first of `stem.md`, `stem-2.md`, `stem-3.md` and so on that no file has."""
        path = f"{stem}.md"
        number = 1
        while self.text(path) is not None:
            number += 1
            path = f"{stem}-{number}.md"
        return path

    def write(self, path: str, text: str) -> None:
        """Plan to give a file this text. The bytes around what differs stay as they are."""
        if text != self.text(path):
            self._prepare_to_change(path)
            self.draft.write(path, rewritten(self.draft.read(path), text, path))

    def save(self, path: str, note: NoteFile, date: str = "") -> None:
        """Plan to write the note if it has changed, and advance its `updated` field to `date`.

        The field is never added or moved back, so the default of "" leaves it alone.
        """
        if note.text != self.text(path):
            front = note.front_matter
            if front.field("updated") and front.text("updated") < date:
                note.set("updated", date)
            self.write(path, note.text)

    def move(self, old: str, new: str) -> None:
        self._prepare_to_change(old, new)
        self.draft.move(old, new)

    def repair_links(
        self, files: Collection[str] | None = None, since: ConfiguredSnapshot | None = None
    ) -> None:
        """Plan the repairs that `mnemo fix` would make to links that the planned writes break.

        With `since`, repair what has broken since that snapshot. `files` limits which are edited.
        """
        draft = self.draft
        planned = draft.gate.with_its_config(draft.snapshot())
        plan_fixes(draft, Question(planned, [since or draft.base]), files)
        self.drop_cached_workspace()

    def drop_cached_workspace(self) -> None:
        """Drop the cached `workspace`. Call this after writing to the draft directly."""
        self._workspace = None

    def link(self, target: str, words: str = "") -> str:
        """Return a wikilink to `target`, with `words` as its label if there are any.

        It gives the full path, which no later note of the same name can make ambiguous.
        """
        address = links.full_address(self.layout, target)
        if words:
            return f"[[{address}|{words}]]"
        return f"[[{address}]]"

    def _prepare_to_change(self, *changing: str) -> None:
        """Drop the cached `workspace`, and refuse any path outside the plan's folder."""
        self.drop_cached_workspace()
        for path in changing:
            if not paths.is_within(path, self.folder):
                raise MnemoError(f"{self.show(path)} is outside {self.show(self.folder)}")

    def changes(self) -> dict[str, str]:
        """Return, in order of path, whether each file is created, updated or moved away."""
        actions = {}
        for path, write in sorted(self.draft.writes.items()):
            # A plan never deletes, so a file without content has been moved away.
            if write.content is None:
                actions[path] = MOVE
            elif self.draft.original(path) is None:
                actions[path] = CREATE
            else:
                actions[path] = UPDATE
        return actions

    def finish(
        self, summary: str, apply: bool, data: dict[str, Any] | None = None, *, checked: bool = True
    ) -> Outcome:
        """Check the plan, then write it if `apply` or else make its diff, and return the outcome.

        The check refuses a plan that breaks a rule, and `checked=False` skips it. `summary` is the
        line for the user, and `data` is extra output for JSON.
        """
        report = self.draft.verify() if checked else Report(())
        changes = tuple((self.show(path), action) for path, action in self.changes().items())
        diff: tuple[str, ...] = ()
        if apply:
            self.draft.apply()
        else:
            diff = tuple(diff_lines(self.draft))
        findings = tuple(finding for finding in report.findings if finding.severity != "info")
        return Outcome(
            summary,
            data=data,
            changes=changes,
            diff=diff,
            applied=apply,
            findings=findings,
            remarks=tuple(self.remarks),
        )


@contextmanager
def planning(gate: Gate, *presets: str) -> Iterator[Plan]:
    """Yield an empty plan for the vault, whose preset must be among `presets` if any are given."""
    with transaction(gate) as draft:
        layout = vault_of(draft.base.scope)
        if presets and layout.preset not in presets:
            raise MnemoError(
                f"this vault's preset is `{layout.preset}`",
                f"this command is for `{'` or `'.join(presets)}`",
            )
        yield Plan(draft, layout.root)
