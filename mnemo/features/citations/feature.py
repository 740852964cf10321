"""What this folder adds to mnemo."""

from __future__ import annotations

from typing import TYPE_CHECKING

from mnemo.core.feature import Command, Feature, Task
from mnemo.core.model import refs
from mnemo.features.citations.settings import CodeRefs, read_rule_groups

if TYPE_CHECKING:
    from collections.abc import Iterable, Mapping
    from types import ModuleType

    import click

    from mnemo.core.config.schema import Config
    from mnemo.core.config.table import Table
    from mnemo.core.feature import Definer
    from mnemo.core.index.scope import Scope, ScopePart
    from mnemo.core.refs.kind import RefKind
    from mnemo.core.setup import Setup
    from mnemo.core.snapshot.tree import Snapshot


class CitationsFeature(Feature):
    settings = (CodeRefs,)

    def read_settings(self, config: Config, top: Table) -> Config:
        """Read `[code_refs]`, with its keys that set the severity of a whole group of rules."""
        config = super().read_settings(config, top)
        return config._replace(rule_groups=read_rule_groups(top))

    def scope_part(self, scope: Scope, snapshot: Snapshot) -> ScopePart:
        from mnemo.features.citations.scope import CitationsPart

        return CitationsPart(scope)

    def kinds(self) -> Mapping[str, RefKind]:
        from mnemo.features.citations.bound_files import BoundFile
        from mnemo.features.citations.inventory import INVENTORY_ID, InventoryRef

        return {refs.BINDING: BoundFile(), INVENTORY_ID: InventoryRef()}

    def definers(self, scope: Scope) -> Iterable[Definer]:
        from mnemo.features.citations.names import bound_names

        return [bound_names]

    def rules(self, scope: Scope) -> Iterable[ModuleType]:
        from mnemo.features.citations import binding_rules, change_rules, rules, spec_rules

        yield from (binding_rules, change_rules, rules, spec_rules)
        if scope.inputs.has_table("decisions") or scope.inputs.has_table("series"):
            from mnemo.features.citations import series_rules

            yield series_rules
        if scope.inputs.of(CodeRefs).cites_inventory:
            from mnemo.features.citations import inventory_rules

            yield inventory_rules

    commands = (Command("validate-code-refs", Task.CHECK_PART),)

    def command_group(self) -> click.Group:
        from mnemo.features.citations.commands import commands

        return commands

    def setup(self) -> Setup:
        from mnemo.features.citations.setup import CitationsSetup

        return CitationsSetup()
