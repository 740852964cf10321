"""What this folder adds to mnemo."""

from __future__ import annotations

from typing import TYPE_CHECKING

from mnemo.core.feature import Command, Feature, Task

if TYPE_CHECKING:
    from collections.abc import Iterable, Sequence
    from types import ModuleType

    import click

    from mnemo.core.engine.state import State
    from mnemo.core.index.change import Change
    from mnemo.core.index.scope import Scope
    from mnemo.core.model.findings import Problem
    from mnemo.core.setup import Setup


class PolicyFeature(Feature):
    def rules(self, scope: Scope) -> Iterable[ModuleType]:
        from mnemo.features.policy import (
            arrival_rules,
            baseline_rules,
            coverage_rules,
            input_rules,
            override_rules,
            unread_rules,
            weakening_rules,
        )

        return [
            arrival_rules,
            baseline_rules,
            coverage_rules,
            input_rules,
            override_rules,
            unread_rules,
            weakening_rules,
        ]

    def weigh(
        self, changes: Sequence[Change], earlier: State, problems: list[Problem], is_audit: bool
    ) -> list[Problem]:
        from mnemo.features.policy.input_rules import mild_if_it_guarded_nothing

        return [mild_if_it_guarded_nothing(changes[0], problem) for problem in problems]

    commands = (Command("baseline", Task.SET_UP, is_common=True),)

    def command_group(self) -> click.Group:
        from mnemo.features.policy.commands import commands

        return commands

    def setup(self) -> Setup:
        from mnemo.features.policy.setup import PolicySetup

        return PolicySetup()
