"""What this folder adds to mnemo."""

from __future__ import annotations

from typing import TYPE_CHECKING

from mnemo.core.feature import Command, Feature, Task
from mnemo.core.model import refs
from mnemo.features.decisions.settings import Decisions, SeriesSettings

if TYPE_CHECKING:
    from collections.abc import Iterable, Mapping
    from types import ModuleType

    import click

    from mnemo.core.feature import Definer, Tool
    from mnemo.core.index.frozen import Located
    from mnemo.core.index.scope import Scope, ScopePart
    from mnemo.core.index.workspace import Workspace
    from mnemo.core.lookup import Lookup
    from mnemo.core.refs.kind import RefKind
    from mnemo.core.setup import Setup
    from mnemo.core.snapshot.tree import Snapshot


class DecisionsFeature(Feature):
    settings = (Decisions, SeriesSettings)

    def scope_part(self, scope: Scope, snapshot: Snapshot) -> ScopePart:
        from mnemo.features.decisions.scope import DecisionsPart

        return DecisionsPart(scope)

    def kinds(self) -> Mapping[str, RefKind]:
        from mnemo.features.decisions.points.references import PointRef
        from mnemo.features.decisions.references import DecisionRef, MemberRef

        return {refs.DECISION: DecisionRef(), refs.MEMBER: MemberRef(), refs.POINT: PointRef()}

    def definers(self, scope: Scope) -> Iterable[Definer]:
        from mnemo.features.decisions.members import member_names
        from mnemo.features.decisions.names import decision_names

        return [decision_names, member_names]

    def frozen_text(
        self, workspace: Workspace, path: str, *, with_drafts: bool
    ) -> Iterable[Located]:
        from mnemo.features.decisions.names import frozen_record

        return frozen_record(workspace, path, with_drafts=with_drafts)

    def rules(self, scope: Scope) -> Iterable[ModuleType]:
        from mnemo.features.decisions import (
            decision_rules,
            deletion_rules,
            empty_rules,
            inactive_rules,
            reversal_rules,
            series_rules,
        )
        from mnemo.features.decisions.points import rules as point_rules

        yield from (series_rules, decision_rules, inactive_rules, empty_rules, point_rules)
        yield from (deletion_rules, reversal_rules)

    commands = (
        Command("renumber-decision", Task.REPAIR),
        Command("supersede", Task.REPAIR),
    )

    def command_group(self) -> click.Group:
        from mnemo.features.decisions.commands import commands

        return commands

    def tools(self) -> Iterable[Tool]:
        from mnemo.features.decisions import tools
        from mnemo.frontend.tools import tools_defined_in

        return tools_defined_in(tools)

    def setup(self) -> Setup:
        from mnemo.features.decisions.setup import DecisionsSetup

        return DecisionsSetup()

    def lookup(self) -> Lookup:
        from mnemo.features.decisions.lookup import DecisionsLookup

        return DecisionsLookup()
