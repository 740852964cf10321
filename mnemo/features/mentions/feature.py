"""What this folder adds to mnemo."""

from __future__ import annotations

from typing import TYPE_CHECKING

from mnemo.core.feature import Command, Feature, Task
from mnemo.features.mentions.settings import MentionPaths

if TYPE_CHECKING:
    from collections.abc import Iterable, Mapping
    from types import ModuleType

    import click

    from mnemo.core.feature import Definer, Tool
    from mnemo.core.index.scope import Scope, ScopePart
    from mnemo.core.lookup import Lookup
    from mnemo.core.refs.kind import RefKind
    from mnemo.core.setup import Setup
    from mnemo.core.snapshot.tree import Snapshot


class MentionsFeature(Feature):
    settings = (MentionPaths,)

    def scope_part(self, scope: Scope, snapshot: Snapshot) -> ScopePart:
        from mnemo.features.mentions.scope import MentionsPart

        return MentionsPart(scope)

    def kinds(self) -> Mapping[str, RefKind]:
        from mnemo.features.mentions.kinds import KINDS

        return {kind.name: kind for kind in KINDS}

    def definers(self, scope: Scope) -> Iterable[Definer]:
        from mnemo.features.mentions.names import mentioned_words

        return [mentioned_words]

    def rules(self, scope: Scope) -> Iterable[ModuleType]:
        from mnemo.features.mentions import rules
        from mnemo.features.mentions.lists import rules as list_rules

        return [rules, list_rules]

    commands = (Command("affected", Task.LOOK_UP, is_common=True),)

    def command_group(self) -> click.Group:
        from mnemo.features.mentions.commands import commands

        return commands

    def is_in_use(self, scope: Scope) -> bool:
        return scope.inputs.has(MentionPaths)

    def offers_tools(self, scope: Scope) -> bool:
        return self.is_in_use(scope)

    def tools(self) -> Iterable[Tool]:
        from mnemo.features.mentions import tools
        from mnemo.frontend.tools import tools_defined_in

        return tools_defined_in(tools)

    def setup(self) -> Setup:
        from mnemo.features.mentions.setup import MentionsSetup

        return MentionsSetup()

    def lookup(self) -> Lookup:
        from mnemo.features.mentions.lookup import MentionsLookup

        return MentionsLookup()
