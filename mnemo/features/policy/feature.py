"""What this folder adds to mnemo."""

from __future__ import annotations

from typing import TYPE_CHECKING

from mnemo.core.feature import Feature

if TYPE_CHECKING:
    from collections.abc import Iterable
    from types import ModuleType

    from mnemo.core.index.scope import Scope
    from mnemo.core.setup import Setup


class PolicyFeature(Feature):
    def rules(self, scope: Scope) -> Iterable[ModuleType]:
        from mnemo.features.policy import (
            arrival_rules,
            coverage_rules,
            input_rules,
            unread_rules,
            weakening_rules,
        )

        return [arrival_rules, coverage_rules, input_rules, unread_rules, weakening_rules]

    def setup(self) -> Setup:
        from mnemo.features.policy.setup import PolicySetup

        return PolicySetup()
