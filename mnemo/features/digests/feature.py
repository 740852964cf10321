"""What this folder adds to mnemo."""

from __future__ import annotations

from typing import TYPE_CHECKING

from mnemo.core.feature import Feature
from mnemo.features.digests.settings import Digests

if TYPE_CHECKING:
    from collections.abc import Iterable
    from types import ModuleType

    from mnemo.core.feature import Definer
    from mnemo.core.index.scope import Scope, ScopePart
    from mnemo.core.setup import Setup
    from mnemo.core.snapshot.tree import Snapshot


class DigestsFeature(Feature):
    settings = (Digests,)

    def scope_part(self, scope: Scope, snapshot: Snapshot) -> ScopePart:
        from mnemo.features.digests.scope import DigestsPart

        return DigestsPart(scope)

    def definers(self, scope: Scope) -> Iterable[Definer]:
        from mnemo.features.digests.names import session_names

        return [session_names]

    def rules(self, scope: Scope) -> Iterable[ModuleType]:
        from mnemo.features.digests import rules

        return [rules]

    def setup(self) -> Setup:
        from mnemo.features.digests.setup import DigestsSetup

        return DigestsSetup()
