"""What this folder adds to mnemo."""

from __future__ import annotations

from typing import TYPE_CHECKING

from mnemo.core.feature import Command, Feature, Task
from mnemo.core.model import refs
from mnemo.core.model.roles import Role
from mnemo.features.store.settings import PublishableOverrides, StoreFiles

if TYPE_CHECKING:
    from collections.abc import Iterable, Mapping, Sequence
    from types import ModuleType

    import click

    from mnemo.core.config.schema import Config
    from mnemo.core.edit.transaction import Draft
    from mnemo.core.engine.censor import Censor
    from mnemo.core.feature import Definer, Tool
    from mnemo.core.index.scope import Scope, ScopePart
    from mnemo.core.index.workspace import Workspace
    from mnemo.core.lookup import Lookup
    from mnemo.core.model.findings import Problem
    from mnemo.core.model.refs import Ref
    from mnemo.core.refs.kind import RefKind
    from mnemo.core.setup import Setup
    from mnemo.core.snapshot.tree import Snapshot


class StoreFeature(Feature):
    settings = (StoreFiles, PublishableOverrides)

    def scope_part(self, scope: Scope, snapshot: Snapshot) -> ScopePart:
        from mnemo.features.store.scope import StorePart

        return StorePart(scope, snapshot)

    def kinds(self) -> Mapping[str, RefKind]:
        """Return the kind of reference that the store adds: a section's id in a record's field."""
        from mnemo.features.store.references import RecordRef

        return {refs.IMPACT: RecordRef()}

    def refs_in(self, workspace: Workspace, path: str) -> tuple[Ref, ...]:
        """Return the references that the file holds if it is the store, and otherwise none."""
        if Role.STORE not in workspace.roles(path):
            return ()
        from mnemo.features.store.extractors import STORE_REFS

        facts = workspace.facts(STORE_REFS, path)
        return facts.refs if facts else ()

    def definers(self, scope: Scope) -> Iterable[Definer]:
        """Return the function that lists the names which the store adds to the index."""
        from mnemo.features.store.names import store_names

        return [store_names]

    def rules(self, scope: Scope) -> Iterable[ModuleType]:
        from mnemo.features.store import rules
        from mnemo.features.store.page import rules as page_rules

        return [rules, page_rules]

    def waive_known_problems(
        self, workspace: Workspace, config: Config, problems: list[Problem]
    ) -> list[Problem]:
        """Waive the reworded entries that override rows record, and go easy on terminology."""
        from mnemo.features.store.waiving import with_milder_terminology, with_overrides_waived

        return with_milder_terminology(workspace, config, with_overrides_waived(config, problems))

    def censor(self, workspaces: Sequence[Workspace]) -> Censor:
        """Return the filter that keeps the store's redacted words out of the lines quoted."""
        from mnemo.features.store.redactions import Redactions

        return Redactions(workspaces)

    def after_repair(self, draft: Draft) -> None:
        """Render the store's page again, if repairing references has changed the store."""
        from mnemo.features.store.storefile import refresh_page

        refresh_page(draft)

    def is_in_use(self, scope: Scope) -> bool:
        """Tell whether `--help` shows the store's commands: if one exists or is configured."""
        from mnemo.features.store.scope import has_store

        return has_store(scope) or scope.inputs.has(StoreFiles)

    def offers_tools(self, scope: Scope) -> bool:
        """Tell whether the MCP server lists the store's tools: with a store, or with any docs.

        The mutations also write to docs, and the first one to need a store creates it.
        """
        return self.is_in_use(scope) or scope.inputs.files.docs is not None

    def tools(self) -> Iterable[Tool]:
        from mnemo.features.store import tools
        from mnemo.features.store.reading import tools as reading_tools
        from mnemo.features.store.redacting import tools as redacting_tools
        from mnemo.frontend.tools import tools_defined_in

        for module in (tools, reading_tools, redacting_tools):
            yield from tools_defined_in(module)
        yield from tools.mutation_tools()

    commands = (
        Command("rename-section", Task.REPAIR),
        Command("renumber-entry", Task.REPAIR),
        Command("add-section", Task.STORE, is_common=True),
        Command("set-section-intent", Task.STORE, is_common=True),
        Command("add-section-implementation", Task.STORE, is_common=True),
        Command("set-section-decision-status", Task.STORE, is_common=True),
        Command("append-changelog-entry", Task.STORE, is_common=True),
        Command("generate-docs", Task.STORE, is_common=True),
        Command("set-section-title", Task.STORE),
        Command("set-section-rationale", Task.STORE),
        Command("set-section-inputs", Task.STORE),
        Command("set-section-outputs", Task.STORE),
        Command("add-section-caveat", Task.STORE),
        Command("set-section-alternatives", Task.STORE),
        Command("set-section-impact-scope", Task.STORE),
        Command("add-section-example", Task.STORE),
        Command("remove-section-implementation", Task.STORE),
        Command("remove-section", Task.STORE),
        Command("add-section-binding", Task.STORE),
        Command("remove-section-binding", Task.STORE),
        Command("set-section-binding-kind", Task.STORE),
        Command("set-section-coverage-expectation", Task.STORE),
        Command("set-section-parent-doc", Task.STORE),
        Command("set-section-parent-section", Task.STORE),
        Command("add-inventory-entry", Task.STORE),
        Command("set-inventory-status", Task.STORE),
        Command("set-inventory-section-ref", Task.STORE),
        Command("remove-inventory-entry", Task.STORE),
        Command("redact-term", Task.STORE),
        Command("set-section-body", Task.STORE),
        Command("add-cross-ref", Task.STORE),
        Command("verify-generated", Task.CHECK_PART),
        Command("append-changelog-entry-v2", Task.PLUMBING),
        Command("set-section-decision-status-atomic", Task.PLUMBING),
        Command("set-changelog-publishable-decision-summary", Task.PLUMBING),
        Command("set-changelog-publishable-changes", Task.PLUMBING),
        Command("set-changelog-publishable-verification", Task.PLUMBING),
        Command("set-changelog-publishable-impact-refs", Task.PLUMBING),
        Command("set-changelog-publishable-carry-forward", Task.PLUMBING),
        Command("emit-publishable-override-ledger-draft", Task.PLUMBING),
        Command("merge-driver", Task.PLUMBING),
    )

    def command_group(self) -> click.Group:
        from mnemo.features.store.commands import commands

        return commands

    def setup(self) -> Setup:
        from mnemo.features.store.setup import StoreSetup

        return StoreSetup()

    def lookup(self) -> Lookup:
        from mnemo.features.store.lookup import StoreLookup

        return StoreLookup()
