"""What this folder adds to mnemo."""

from __future__ import annotations

from typing import TYPE_CHECKING

from mnemo.core.feature import Command, Feature, Task
from mnemo.features.style.settings import Style

if TYPE_CHECKING:
    from collections.abc import Iterable
    from types import ModuleType

    import click

    from mnemo.core.feature import Tool
    from mnemo.core.index.scope import Scope, ScopePart
    from mnemo.core.snapshot.tree import Snapshot


class StyleFeature(Feature):
    settings = (Style,)

    def scope_part(self, scope: Scope, snapshot: Snapshot) -> ScopePart:
        from mnemo.features.style.scope import StylePart

        return StylePart()

    def rules(self, scope: Scope) -> Iterable[ModuleType]:
        from mnemo.features.style import rules

        return [rules]

    commands = (Command("style-check", Task.CHECK_PART),)

    def command_group(self) -> click.Group:
        from mnemo.features.style.commands import commands

        return commands

    def tools(self) -> Iterable[Tool]:
        from mnemo.features.style import tools
        from mnemo.frontend.tools import tools_defined_in

        return tools_defined_in(tools)
