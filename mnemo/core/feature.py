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

    from mnemo.core.config.schema import Config, Inputs
    from mnemo.core.config.settings import Settings
    from mnemo.core.config.table import Table
    from mnemo.core.edit.transaction import Draft, UnrepairedByPlace
    from mnemo.core.engine.censor import Censor
    from mnemo.core.engine.state import State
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
    # It writes, but takes nothing away, so a client need not ask as it does for the others.
    only_adds: bool = False
    # It is listed only where its feature is in use, though the feature offers others elsewhere.
    is_specialised: bool = False


class Feature:
    """All that one feature adds to mnemo. Each default adds nothing.

    A subclass imports its modules inside the methods, so a run loads only what it asks for.
    """

    # What it reads from the configuration, and from files.

    settings: ClassVar[tuple[type[Settings], ...]] = ()
    scanners: ClassVar[tuple[Scanner, ...]] = ()

    def read_settings(self, config: Config, top: Table) -> Config:
        """Return `config` with this feature's groups of settings, read from the TOML `top`.

        A group is read only if the file has one of its tables, or if it needs none.
        """
        for group in self.settings:
            if not group.tables or any(table in top for table in group.tables):
                config = config.with_group(group.read(top))
        return config

    def scope_part(self, scope: Scope, snapshot: Snapshot) -> ScopePart | None:
        """Give the object that chooses the feature's files and says how they are read."""
        return None

    # References and the names that they lead to.

    def kinds(self) -> Mapping[str, RefKind]:
        """Give the classes that resolve and repair its references, as in `{"link": Link()}`."""
        return {}

    def refs_in(self, workspace: Workspace, path: str) -> tuple[Ref, ...]:
        """Give the references in a file that is neither doc nor code, such as `mkdocs.yml`."""
        return ()

    def definers(self, scope: Scope) -> Iterable[Definer]:
        """Give the functions that index the names which a file defines, such as `Round 7`."""
        return ()

    def local_kinds(self) -> Iterable[LocalKind[Any]]:
        """Give the kinds of name that are looked up inside one doc, such as its anchors."""
        return ()

    def shifted_names(self, change: Change, path: str) -> Iterable[str]:
        """Give the index keys of a doc's names that still exist, but may have a new meaning.

        After sections are renumbered, `§2` may be another section, so its citers need rechecking.
        """
        return ()

    # Frozen text.

    def frozen_text(
        self, workspace: Workspace, path: str, *, with_drafts: bool
    ) -> Iterable[Located]:
        """Give the entries of a doc that may not be edited, such as shipped releases.

        `with_drafts` adds those that are not frozen yet, such as a proposed decision.
        """
        return ()

    def with_allowed_edits(
        self, change: Change, old: list[Located], new: list[Located]
    ) -> list[Located]:
        """Return the `old` frozen entries, updated with the edits that this feature allows.

        A wikilink may be repaired in a log, for example. Comparing the result with the `new`
        entries then shows only the forbidden edits.
        """
        return old

    # Rules and verdicts.

    def rules(self, scope: Scope) -> Iterable[ModuleType]:
        """Give the modules whose rules are to run."""
        return ()

    def uncited_kinds(self, sides: Sequence[tuple[Workspace, Config]]) -> Iterable[str]:
        """Give the kinds of id that none of these versions of the workspace uses.

        Text in a comment that looks like such an id is then not reported as a broken citation.
        """
        return ()

    def waive_known_problems(
        self, workspace: Workspace, config: Config, problems: list[Problem]
    ) -> list[Problem]:
        """Return `problems`, with `waived` set on those that the configuration lists as known.

        An override may add problems too, such as one for a listed exception that matches nothing.
        """
        return problems

    def weigh(
        self, changes: Sequence[Change], earlier: State, problems: list[Problem], is_audit: bool
    ) -> list[Problem]:
        """Return the `problems` that are to be listed, as the evidence in the repository has them.

        `changes` has one change from each parent, and `earlier` is the first parent.
        """
        return problems

    def is_excused_by(self, problem: Problem, other_parent: Workspace) -> bool:
        """Tell whether a merge is not to blame for `problem`, given its other parent's files.

        A ledger entry that is out of order, for example, may have been in order on that branch.
        """
        return False

    def advise(self, repository: Repository, staged: Workspace, report: Report) -> Report:
        """Give a refused commit's report with better hints, where git's state shows a way out."""
        return report

    def censor(self, workspaces: Sequence[Workspace]) -> Censor | None:
        """Give a filter that hides these workspaces' redacted words in output, if needed."""
        return None

    # Repairs.

    def on_move(
        self, draft: Draft, moves: Mapping[str, str]
    ) -> Callable[[], UnrepairedByPlace] | None:
        """Edit the files that `mnemo mv` moves, before their references are repaired.

        It may return a function, which is called after the repairs. That lists the places that are
        still stale, so that the user can be told of them.
        """
        return None

    def after_repair(self, draft: Draft) -> None:
        """After references are rewritten, update generated files, such as the store's page."""

    # What users see.

    commands: ClassVar[tuple[Command, ...]] = ()

    def command_group(self) -> click.Group:
        """Give the group that holds a command for each name in `commands`."""
        raise NotImplementedError

    def is_in_use(self, scope: Scope) -> bool:
        """Tell whether `--help` shows its common commands in this workspace."""
        return True

    def is_in_use_from(self, folder: str) -> bool:
        """Tell whether it has files to work on outside the workspace, if run in `folder`.

        Its common commands and its tools are then shown, whatever the workspace holds.
        """
        return False

    def tools(self) -> Iterable[Tool]:
        return ()

    def offers_tools(self, scope: Scope) -> bool:
        """Tell whether the MCP server lists its tools in this workspace."""
        return True

    def setup(self) -> Setup | None:
        """Give the object through which `init` and `doctor` ask this feature, if it has one."""
        return None

    def lookup(self) -> Lookup | None:
        """Give the object through which `query`, `graph` and the editor ask this feature."""
        return None


class FeatureEntry(NamedTuple):
    """A feature in the table. One with neither `tables` nor `files` is always loaded."""

    load: Callable[[], Feature]
    # It is loaded where the configuration has one of these tables,
    tables: tuple[str, ...] = ()
    # or where a configured workspace has one of these files.
    files: tuple[str, ...] = ()


class Features:
    """The table of features, each after those that it builds on."""

    def __init__(self, readers: Readers, rows: Sequence[FeatureEntry]) -> None:
        self.readers = readers
        self.rows = rows
        self._load = cache(lambda row: row.load())
        self._kinds: dict[str, RefKind] = {}

    def __iter__(self) -> Iterator[Feature]:
        """Load the features one by one."""
        return (self._load(row) for row in self.rows)

    def configured_by(self, top: Table) -> list[Feature]:
        """Load the features that should read their settings from the configuration `top`.

        Those are the ones that it has a TOML table for, and the ones that need no table.
        """
        features = []
        for row in self.rows:
            # Asking for a table also tells the parser that its name is a known one.
            present = [table for table in row.tables if table in top]
            if present or not row.tables:
                features.append(self._load(row))
        return features

    def needed_for(self, inputs: Inputs, snapshot: Snapshot) -> tuple[Feature, ...]:
        """Load only the features that these settings, or the snapshot's files, turn on."""
        return tuple(self._load(row) for row in self.rows if _is_needed(row, inputs, snapshot))

    def kind(self, name: str, likely: Sequence[Feature] = ()) -> RefKind:
        """Give the kind of reference of this name. The `likely` features are asked first."""
        if name not in self._kinds:
            self._kinds[name] = self._find_kind(name, likely)
        return self._kinds[name]

    def _find_kind(self, name: str, likely: Sequence[Feature]) -> RefKind:
        """Return the handler for references of the kind `name`, from the feature that has it.

        The `likely` features are loaded already. Iterating over `self` imports all the others.
        """
        for features in (likely, self):
            for feature in features:
                if kind := feature.kinds().get(name):
                    return kind
        raise LookupError(f"no feature declares the kind of reference `{name}`")


def _is_needed(row: FeatureEntry, inputs: Inputs, snapshot: Snapshot) -> bool:
    """Tell whether the feature that `row` describes must be loaded for this workspace.

    It must if it has no conditions, if one of its configuration tables is on, or if the workspace
    has a configuration and one of the feature's files, such as the store.
    """
    if not row.tables and not row.files:
        return True
    if any(inputs.has_table(table) for table in row.tables):
        return True
    files = (paths.child(inputs.root, file) for file in row.files)
    return inputs.configured and any(snapshot.resolve(file) for file in files)
