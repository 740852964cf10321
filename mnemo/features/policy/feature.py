"""What this folder adds to mnemo."""

from __future__ import annotations

from typing import TYPE_CHECKING

from mnemo.core.feature import Feature

if TYPE_CHECKING:
    from collections.abc import Iterable
    from types import ModuleType

    from mnemo.core.index.scope import Scope


class PolicyFeature(Feature):
    def rules(self, scope: Scope) -> Iterable[ModuleType]:
        from mnemo.features.policy import coverage_rules, input_rules, weakening_rules

        return [coverage_rules, input_rules, weakening_rules]
