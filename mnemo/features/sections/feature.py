"""What this folder adds to mnemo."""

from __future__ import annotations

from typing import TYPE_CHECKING

from mnemo.core.feature import Feature
from mnemo.core.model import refs
from mnemo.features.sections.parts.scanners import SCANNERS
from mnemo.features.sections.settings import Sections

if TYPE_CHECKING:
    from collections.abc import Iterable, Mapping, Sequence
    from types import ModuleType
    from typing import Any

    from mnemo.core.config.schema import Config
    from mnemo.core.feature import Definer, Tool
    from mnemo.core.index.change import Change
    from mnemo.core.index.scope import Scope, ScopePart
    from mnemo.core.index.workspace import LocalKind, Workspace
    from mnemo.core.lookup import Lookup
    from mnemo.core.refs.kind import RefKind
    from mnemo.core.setup import Setup
    from mnemo.core.snapshot.tree import Snapshot


class SectionsFeature(Feature):
    settings = (Sections,)
    scanners = SCANNERS

    def scope_part(self, scope: Scope, snapshot: Snapshot) -> ScopePart:
        from mnemo.features.sections.scope import SectionsPart

        return SectionsPart(scope)

    def kinds(self) -> Mapping[str, RefKind]:
        from mnemo.features.sections.parts.kind import PartRef
        from mnemo.features.sections.references import SectionRef

        return {refs.SECTION: SectionRef(), refs.PART: PartRef()}

    def definers(self, scope: Scope) -> Iterable[Definer]:
        from mnemo.features.sections.names import doc_stems, section_names

        return [section_names, doc_stems]

    def local_kinds(self) -> Iterable[LocalKind[Any]]:
        from mnemo.core.index.contents import SECTIONS

        return [SECTIONS]

    def shifted_names(self, change: Change, path: str) -> Iterable[str]:
        from mnemo.features.sections.gone import keys_to_recheck
        from mnemo.features.sections.moves import shifted_ids

        return [*shifted_ids(change, path), *keys_to_recheck(change, path)]

    def rules(self, scope: Scope) -> Iterable[ModuleType]:
        from mnemo.features.sections import rules
        from mnemo.features.sections.parts import rules as part_rules

        return [rules, part_rules]

    def uncited_kinds(self, sides: Sequence[tuple[Workspace, Config]]) -> Iterable[str]:
        """Leave a bare § in comments unchecked, unless there is a store or default doc to cite."""
        for workspace, _ in sides:
            if workspace.scope.record_stores or workspace.inputs.files.default_doc:
                return []
        return [refs.SECTION]

    def offers_tools(self, scope: Scope) -> bool:
        """Offer the MCP tools for sections only if a store or some docs with sections are set."""
        files = scope.inputs.files
        has_records = bool(scope.record_stores) or scope.inputs.has_table("atomic")
        return has_records or files.docs is not None or files.default_doc is not None

    def tools(self) -> Iterable[Tool]:
        from mnemo.features.sections import tools
        from mnemo.frontend.tools import tools_defined_in

        return tools_defined_in(tools)

    def setup(self) -> Setup:
        from mnemo.features.sections.setup import SectionsSetup

        return SectionsSetup()

    def lookup(self) -> Lookup:
        from mnemo.features.sections.lookup import SectionsLookup

        return SectionsLookup()
