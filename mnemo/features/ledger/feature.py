"""What this folder adds to mnemo."""

from __future__ import annotations

from typing import TYPE_CHECKING

from mnemo.core.feature import Command, Feature, Task
from mnemo.core.model import refs
from mnemo.features.ledger.settings import Amendments, Ledgers

if TYPE_CHECKING:
    from collections.abc import Iterable, Mapping, Sequence
    from types import ModuleType

    import click

    from mnemo.core.config.schema import Config
    from mnemo.core.feature import Definer
    from mnemo.core.index.frozen import Located
    from mnemo.core.index.scope import Scope, ScopePart
    from mnemo.core.index.workspace import Workspace
    from mnemo.core.lookup import Lookup
    from mnemo.core.model.findings import Problem, Report
    from mnemo.core.refs.kind import RefKind
    from mnemo.core.setup import Setup
    from mnemo.core.snapshot.repository import Repository
    from mnemo.core.snapshot.tree import Snapshot


class LedgerFeature(Feature):
    settings = (Ledgers, Amendments)

    def scope_part(self, scope: Scope, snapshot: Snapshot) -> ScopePart:
        from mnemo.features.ledger.scope import LedgerPart

        return LedgerPart(scope)

    def kinds(self) -> Mapping[str, RefKind]:
        from mnemo.features.ledger.references import EntryRef

        return {refs.ENTRY: EntryRef()}

    def definers(self, scope: Scope) -> Iterable[Definer]:
        from mnemo.features.ledger.names import entry_names

        return [entry_names]

    def frozen_text(
        self, workspace: Workspace, path: str, *, with_drafts: bool
    ) -> Iterable[Located]:
        from mnemo.features.ledger.names import frozen_entries

        return frozen_entries(workspace, path, with_drafts=with_drafts)

    def rules(self, scope: Scope) -> Iterable[ModuleType]:
        from mnemo.features.ledger import rules

        return [rules]

    def uncited_kinds(self, sides: Sequence[tuple[Workspace, Config]]) -> Iterable[str]:
        """Leave `Round 12` in comments unchecked, unless there is a ledger or a set prefix."""
        from mnemo.features.ledger.names import LEDGERS

        for workspace, config in sides:
            if config.has_setting(Ledgers.entry_prefix) or workspace.is_defined(LEDGERS, ""):
                return []
        return [refs.ENTRY]

    def is_excused_by(self, problem: Problem, other_parent: Workspace) -> bool:
        """Excuse an out-of-order entry in a merge if it came from the other branch.

        It was in order there.
        """
        from mnemo.features.ledger.names import ENTRY_IDS

        return problem.rule == "ledger-order" and other_parent.is_defined(
            ENTRY_IDS, problem.subject
        )

    def advise(self, repository: Repository, staged: Workspace, report: Report) -> Report:
        from mnemo.features.ledger.unpushed import with_unpushed_entries

        return with_unpushed_entries(repository, staged, report)

    commands = (Command("amend", Task.REPAIR, is_common=True),)

    def command_group(self) -> click.Group:
        from mnemo.features.ledger.commands import commands

        return commands

    def setup(self) -> Setup:
        from mnemo.features.ledger.setup import LedgerSetup

        return LedgerSetup()

    def lookup(self) -> Lookup:
        from mnemo.features.ledger.lookup import LedgerLookup

        return LedgerLookup()
