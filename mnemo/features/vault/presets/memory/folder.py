"""A memory folder: each memory's age, and its way into and out of the archive."""

import os
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import date
from pathlib import Path
from typing import NamedTuple

from mnemo.core.edit.transaction import transaction
from mnemo.core.engine.gate import Gate
from mnemo.core.model import paths
from mnemo.core.model.errors import MnemoError, RefusedError
from mnemo.core.model.times import is_date
from mnemo.core.model.wording import did_you_mean
from mnemo.features.vault.presets.memory.index import ARCHIVE, INDEX, MemoryIndex
from mnemo.features.vault.presets.memory.relinking import relinked_index_line, relinked_memory
from mnemo.features.vault.upkeep.agent_folders import claude_home, project_folder
from mnemo.features.vault.upkeep.naming import slug
from mnemo.features.vault.upkeep.notefile import NoteFile
from mnemo.features.vault.upkeep.plan import Plan
from mnemo.formats.obsidian.wikilinks import WIKILINK_PATTERN

# The values of a memory's `tier`. Only an active memory decays.
EVERGREEN = "evergreen"
ACTIVE = "active"
ARCHIVED = "archive"

_BASE_WINDOW_DAYS = 14
_MAX_WINDOW_DAYS = 120
_CODEX_HOMES = ("~/.codex", "~/.Codex")

# Who the user is and what they have corrected stays true, however seldom it is used.
_LASTING_KINDS = {"user", "feedback"}
# So does a prohibition. A plain "never" is too common to be one.
_PROHIBITION = re.compile(r"(?i:hard[ -]ban|must never|\bforbidden\b)|NEVER")
# `[[target]]` or `[words](address)`.
_ANY_LINK = re.compile(rf"{WIKILINK_PATTERN}|\[[^\]]*\]\([^)]*\)")


class Memory(NamedTuple):
    """One Markdown file in which an agent keeps something to remember, live or archived."""

    name: str
    path: str
    note: NoteFile
    is_archived: bool

    @property
    def tier(self) -> str:
        """Whether the file is kept forever (evergreen), archived once unused (active), or archived.

        Without a valid `tier` in its front matter, that is guessed from its content.
        """
        if self.is_archived:
            return ARCHIVED
        written = self.note.front_matter.text("tier")
        if written in (EVERGREEN, ACTIVE):
            return written
        if self._seems_evergreen():
            return EVERGREEN
        return ACTIVE

    def _seems_evergreen(self) -> bool:
        """Guess whether this file is about the user, is their feedback, or forbids something.

        Such a file is never archived for disuse. The guess errs toward yes, which loses nothing.
        """
        front = self.note.front_matter
        name_prefix = re.split("[_-]", self.name)[0]
        # The kind may be in `type`, under `metadata`, or start the name, as in `user_role.md`.
        kinds = {front.text("type"), *front.values("metadata"), name_prefix}
        if kinds & _LASTING_KINDS:
            return True
        # A link to a rule is not a rule.
        own_words = _ANY_LINK.sub("", self.note.text)
        return bool(_PROHIBITION.search(own_words))

    @property
    def hits(self) -> int:
        """How often the memory has been used. A `hits` that is no plausible count gives 0."""
        written = self.note.front_matter.text("hits")
        if re.fullmatch(r"[0-9]{1,9}", written):
            return int(written)
        return 0

    @property
    def window_days(self) -> int:
        """How many days the file may go unused before it is archived. Uses raise it, to a limit."""
        return min(_BASE_WINDOW_DAYS * (1 + self.hits), _MAX_WINDOW_DAYS)

    def idle_days(self, today: str) -> int | None:
        """Return the days since the memory was last used, or None if it has no such date."""
        last_used = self.note.front_matter.text("last_used")
        if not is_date(last_used):
            return None
        return (date.fromisoformat(today) - date.fromisoformat(last_used[:10])).days

    def is_stale(self, today: str) -> bool:
        """Tell whether the file is due for archiving: it is `active`, and unused for too long."""
        if self.tier != ACTIVE:
            return False
        idle_days = self.idle_days(today)
        return idle_days is not None and idle_days > self.window_days


class Folder:
    """The memories beside a `MEMORY.md`. Changes are queued until `plan_changes` is called."""

    def __init__(self, plan: Plan) -> None:
        """Read the Markdown files in an agent's memory folder and in its `archive/`."""
        self.plan = plan
        self._index = MemoryIndex(plan)
        # The queued moves and front matter edits, both keyed by the path that a file has now.
        self._moves: dict[str, str] = {}
        self._new_fields: dict[str, dict[str, str | int]] = {}
        live = list(self._read(plan.folder, is_archived=False))
        archived = list(self._read(paths.child(plan.folder, ARCHIVE), is_archived=True))
        self.memories = live + archived
        self._name_counts = Counter(memory.name for memory in self.memories)
        self._live_names = {memory.name for memory in live}

    def _read(self, folder: str, *, is_archived: bool) -> Iterator[Memory]:
        """Yield the memories in a folder. One with malformed front matter only gets a remark."""
        for name in self.plan.listing(folder):
            if not name.endswith(".md") or name in (INDEX, "README.md"):
                continue
            path = paths.child(folder, name)
            note = self.plan.open(path)
            if note is None:
                continue
            if error := note.front_matter.error:
                cause = f"its front matter is malformed: {error.text}"
                self.plan.remarks.append(f"Left {note.name} alone: {cause}")
            else:
                yield Memory(paths.stem(name), path, note, is_archived)

    def named(self, written: str) -> Memory:
        """Return the memory file that a user names: by file name, or else by its `name` field.

        A live file wins over an archived one. Raise if there is none.
        """
        _folder, _, file_name = written.removesuffix(".md").rpartition("/")
        if wanted := slug(file_name):
            for memory in self.memories:
                if slug(memory.name) == wanted:
                    return memory
            for memory in self.memories:
                if slug(memory.note.front_matter.text("name")) == wanted:
                    return memory
        hint = did_you_mean(written, [memory.name for memory in self.memories])
        raise MnemoError(
            f"there is no memory `{written}`", hint or "`mnemo vault gc report` lists them"
        )

    def set_fields(self, memory: Memory, **fields: str | int) -> None:
        """Queue new values for fields of a memory's front matter."""
        self._new_fields.setdefault(memory.path, {}).update(fields)

    def is_both_live_and_archived(self, memory: Memory) -> bool:
        """Tell whether a live memory and an archived one both have this memory's name."""
        return self._name_counts[memory.name] > 1

    def archive(self, memory: Memory) -> None:
        """Queue a memory file's move into `archive/`, and take its entry out of `MEMORY.md`."""
        if self.is_both_live_and_archived(memory):
            raise RefusedError(
                f"{ARCHIVE}/{memory.name}.md already exists", hint="rename one of the two"
            )
        # Kept so that restoring the file gives it this tier again.
        self._index.tiers[memory.name] = memory.tier
        self._index.shelve(memory.name, self._live_names)
        self.set_fields(memory, tier=ARCHIVED)
        self._moves[memory.path] = paths.child(self.plan.folder, f"{ARCHIVE}/{memory.name}.md")

    def restore(self, memory: Memory) -> None:
        """Queue a memory file's move out of `archive/`, and put its entry back in `MEMORY.md`.

        Its `tier` field goes back to `evergreen` (never archived for disuse) if it was that.
        Otherwise it becomes `active`, the only other tier that a live file can have.
        """
        former_tier = self._index.tiers.pop(memory.name, ACTIVE)
        tier = EVERGREEN if former_tier == EVERGREEN else ACTIVE
        self._index.restore(memory.name)
        # It counts as used today, or the next run would archive it again.
        self.set_fields(memory, tier=tier, last_used=self.plan.today)
        self._moves[memory.path] = paths.child(self.plan.folder, f"{memory.name}.md")

    @property
    def is_ignored(self) -> bool:
        """Whether git ignores the folder, in which case no rule applies to it."""
        return self.plan.draft.base.snapshot.node(self._index.path) is None

    def plan_changes(self) -> None:
        """Put the queued moves and fields into the plan.

        Files move before their fields change, so that the repair of links can follow them.
        """
        if self._moves:
            self._plan_moves()
        for old_path, fields in self._new_fields.items():
            path = self._moves.get(old_path, old_path)
            note = self.plan.open(path)
            assert note is not None
            for key, value in fields.items():
                note.set(key, value)
            self.plan.save(path, note)

    def _plan_moves(self) -> None:
        """Move the queued files, and repair links in memories, `MEMORY.md` and all other files."""
        plan = self.plan
        for old_path, new_path in self._moves.items():
            plan.move(old_path, new_path)
        # By each memory's path after the moves, its path before them.
        old_paths = {}
        for memory in self.memories:
            old_paths[self._moves.get(memory.path, memory.path)] = memory.path
        for path, old_path in old_paths.items():
            plan.write(path, relinked_memory(plan.text(path) or "", old_path, path, self._moves))
        self._index.save(lambda line: relinked_index_line(line, plan.folder, old_paths))
        other_files = set(plan.draft.base.snapshot.walk()) - {*old_paths, self._index.path}
        plan.repair_links(other_files)


@contextmanager
def open_folder(gate: Gate, written: str | None, *, confined: bool) -> Iterator[Folder]:
    """Open for editing the folder of an agent's `MEMORY.md`: `written`, or else the default one.

    With `confined`, as for an MCP client, a folder that is given must be inside the workspace.
    """
    current_folder = os.path.join(gate.top, gate.start)
    if written:
        folder = os.path.realpath(os.path.join(current_folder, written))
    else:
        folder = os.path.realpath(_default_folder(gate, current_folder))
    config = gate.with_its_config(gate.working_tree()).config
    workspace_root = os.path.realpath(os.path.join(gate.top, config.inputs.root))
    if confined and written and not Path(folder).is_relative_to(workspace_root):
        raise MnemoError(f"{written} is outside this workspace")
    if not os.path.isfile(os.path.join(folder, INDEX)):
        raise MnemoError(f"{written or folder} has no {INDEX}")
    # The folder may be outside this repository, as under `~/.claude`, so it gets its own gate.
    with Gate(gate.features, folder) as folder_gate, transaction(folder_gate) as draft:
        yield Folder(Plan(draft, folder_gate.start))


def _default_folder(gate: Gate, current_folder: str) -> str:
    """Return the first folder that has a `MEMORY.md`, for a user who named none. Raise if none has.

    It tries the current folder, its `memory/`, and this project's in an agent's home.
    """
    candidates = [current_folder, os.path.join(current_folder, "memory")]
    projects = [current_folder]
    if gate.repository:
        # All worktrees share the memory of the main checkout, which git lists first.
        listed = gate.repo.git.run("worktree", "list", "--porcelain")
        projects.append(listed.partition("\n")[0].removeprefix("worktree "))
    for project in projects:
        for home in (claude_home(), *_CODEX_HOMES):
            candidates.append(os.path.join(project_folder(home, project), "memory"))
    for folder in candidates:
        if os.path.isfile(os.path.join(folder, INDEX)):
            return folder
    raise MnemoError(
        f"there is no {INDEX} here, in memory/, or in an agent's folder for this project",
        "name the folder with --memory-dir",
    )
