"""What a feature declares, and the table through which the core reaches the features."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from enum import Enum
from functools import cache
from types import ModuleType
from typing import TYPE_CHECKING, Any, ClassVar, NamedTuple

from mnemo.core.model import paths

if TYPE_CHECKING:
    import click

    from mnemo.core.config.loosening import Weakening
    from mnemo.core.config.schema import Config, Inputs
    from mnemo.core.config.settings import Settings
    from mnemo.core.config.table import Table
    from mnemo.core.edit.transaction import Draft, Left
    from mnemo.core.engine.censor import Censor
    from mnemo.core.index.change import Change
    from mnemo.core.index.extraction import Readers
    from mnemo.core.index.frozen import Located
    from mnemo.core.index.scope import Scope, ScopePart
    from mnemo.core.index.workspace import Definition, LocalKind, Workspace
    from mnemo.core.lookup import Lookup
    from mnemo.core.model.facts import Scanner
    from mnemo.core.model.findings import Problem, Report
    from mnemo.core.model.refs import Ref
    from mnemo.core.refs.kind import RefKind
    from mnemo.core.setup import Setup
    from mnemo.core.snapshot.repository import Repository
    from mnemo.core.snapshot.tree import Snapshot

    # Takes the path of a file, and gives the names that it defines.
    Definer = Callable[[Workspace, str], Iterable[Definition]]


class Task(Enum):
    """The headings of `mnemo --help`, in order."""

    CHECK = "Check"
    SET_UP = "Set up"
    REPAIR = "Repair"
    LOOK_UP = "Look up"
    SERVE = "Serve agents and editors"
    VAULT = "Keep a vault"
    STORE = "Write to the store"
    CHECK_PART = "Check a part"
    PLUMBING = "Older spellings, and plumbing"


class Command(NamedTuple):
    name: str
    task: Task
    # `--help` shows it where its feature is in use. The others are only in `--help-all`.
    is_common: bool = False


class Tool(NamedTuple):
    """An MCP tool. Its function takes the open workspace, and then the agent's arguments."""

    function: Callable[..., dict[str, Any]]
    is_read_only: bool


class Feature:
    """All that one feature adds to mnemo. Each default adds nothing.

    A subclass imports its modules inside the methods, so a run loads only what it asks for.
    """

    # What it reads from the configuration, and from files.

    settings: ClassVar[tuple[type[Settings], ...]] = ()
    scanners: ClassVar[tuple[Scanner, ...]] = ()

    def read_settings(self, config: Config, top: Table) -> Config:
        """Give `config` with those of the feature's groups that the file turns on."""
        for group in self.settings:
            if not group.tables or any(table in top for table in group.tables):
                config = config.with_group(group.read(top))
        return config

    def scope_part(self, scope: Scope, snapshot: Snapshot) -> ScopePart | None:
        """Give the object that chooses the feature's files and says how they are read."""
        return None

    # References and the names that they lead to.

    def kinds(self) -> Mapping[str, RefKind]:
        """Give its kinds of reference, by the name that a `Ref` has as its `kind`."""
        return {}

    def refs_in(self, workspace: Workspace, path: str) -> tuple[Ref, ...]:
        """Give the references in a file that is no doc, other than those of its comments."""
        return ()

    def definers(self, scope: Scope) -> Iterable[Definer]:
        """Give the functions that list the names which a file defines for the whole workspace."""
        return ()

    def local_kinds(self) -> Iterable[LocalKind[Any]]:
        """Give the sorts of name that are looked up inside one doc."""
        return ()

    def shifted_names(self, change: Change, path: str) -> Iterable[str]:
        """Give the keys of a doc's names that remain, but may now name another part of it."""
        return ()

    # Frozen text.

    def frozen_text(self, workspace: Workspace, path: str, *, committed: bool) -> Iterable[Located]:
        """Give the entries of a doc that may not change. See `frozen_in`."""
        return ()

    def with_allowed_edits(
        self, change: Change, old: list[Located], new: list[Located]
    ) -> list[Located]:
        """Give the old frozen entries with the edits made that this feature allows in them."""
        return old

    # Rules and verdicts.

    def rules(self, scope: Scope) -> Iterable[ModuleType]:
        """Give the modules whose rules are to run."""
        return ()

    def weakenings(self, old: Config, new: Config) -> Iterable[Weakening]:
        """Give the ways in which `new` checks less, beyond those that one setting shows."""
        return ()

    def guards(self, inputs: Inputs) -> Mapping[str, tuple[str, str]]:
        """Give each role of its own with the key that assigns it and what it does to a file."""
        return {}

    def uncited_kinds(self, sides: Sequence[tuple[Workspace, Config]]) -> Iterable[str]:
        """Give the kinds of id that no side has a use for, so comments are not taken to cite."""
        return ()

    def carry(self, workspace: Workspace, config: Config, problems: list[Problem]) -> list[Problem]:
        """Give the problems with those waived that the configuration carries on purpose."""
        return problems

    def is_excused_by(self, problem: Problem, other_parent: Workspace) -> bool:
        """Tell whether a merge's problem is answered by what its other parent holds."""
        return False

    def advise(self, repository: Repository, staged: Workspace, report: Report) -> Report:
        """Give a refused commit's report with better hints, where git's state shows a way out."""
        return report

    def censor(self, workspaces: Sequence[Workspace]) -> Censor | None:
        """Give what keeps private words out of the lines that are quoted from these trees."""
        return None

    # Repairs.

    def on_move(self, draft: Draft, moves: Mapping[str, str]) -> Callable[[], Left] | None:
        """Edit the files that `mnemo mv` moves, before their references are repaired.

        The function that it gives is called afterwards, for the places that are still stale.
        """
        return None

    def after_repair(self, draft: Draft) -> None:
        """Bring the files that the feature derives from others up to date in the draft."""

    # What users see.

    commands: ClassVar[tuple[Command, ...]] = ()

    def command_group(self) -> click.Group:
        """Give the group that holds a command for each name in `commands`."""
        raise NotImplementedError

    def is_in_use(self, scope: Scope) -> bool:
        """Tell whether `--help` shows its common commands in this workspace."""
        return True

    def is_in_use_from(self, folder: str) -> bool:
        """Tell whether, run in this folder on disk, it works on files outside the workspace.

        Its common commands and its tools are then shown, whatever the workspace holds.
        """
        return False

    def tools(self) -> Iterable[Tool]:
        return ()

    def offers_tools(self, scope: Scope) -> bool:
        """Tell whether the MCP server lists its tools in this workspace."""
        return True

    def setup(self) -> Setup | None:
        """Give what `init` and `doctor` say of it."""
        return None

    def lookup(self) -> Lookup | None:
        """Give what `query`, `graph` and the editor say of it."""
        return None


class Row(NamedTuple):
    """A feature in the table. One with neither `tables` nor `files` is always loaded."""

    load: Callable[[], Feature]
    # It is loaded where the configuration has one of these tables,
    tables: tuple[str, ...] = ()
    # or where a configured workspace has one of these files.
    files: tuple[str, ...] = ()


class Features:
    """The table of features, each after those that it builds on."""

    def __init__(self, readers: Readers, rows: Sequence[Row]) -> None:
        self.readers = readers
        self.rows = rows
        self._load = cache(lambda row: row.load())
        self._kinds: dict[str, RefKind] = {}

    def __iter__(self) -> Iterator[Feature]:
        """Load the features one by one."""
        return (self._load(row) for row in self.rows)

    def configured_by(self, top: Table) -> list[Feature]:
        """Give the features that have settings in a configuration with these tables."""
        features = []
        for row in self.rows:
            # Asking for a table also tells the parser that its name is a known one.
            present = [table for table in row.tables if table in top]
            if present or not row.tables:
                features.append(self._load(row))
        return features

    def needed_for(self, inputs: Inputs, snapshot: Snapshot) -> tuple[Feature, ...]:
        return tuple(self._load(row) for row in self.rows if _is_needed(row, inputs, snapshot))

    def kind(self, name: str, likely: Sequence[Feature] = ()) -> RefKind:
        """Give the kind of reference of this name. The `likely` features are asked first."""
        if name not in self._kinds:
            self._kinds[name] = self._find_kind(name, likely)
        return self._kinds[name]

    def _find_kind(self, name: str, likely: Sequence[Feature]) -> RefKind:
        for features in (likely, self):
            for feature in features:
                if kind := feature.kinds().get(name):
                    return kind
        raise LookupError(f"no feature declares the kind of reference `{name}`")


def _is_needed(row: Row, inputs: Inputs, snapshot: Snapshot) -> bool:
    if not row.tables and not row.files:
        return True
    if any(inputs.has_table(table) for table in row.tables):
        return True
    files = (paths.child(inputs.root, file) for file in row.files)
    return inputs.configured and any(snapshot.resolve(file) for file in files)
