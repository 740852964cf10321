"""What `init` and `doctor` say of the store, and the merge driver that it needs."""

import re
from collections.abc import Iterator

from mnemo.core.config.rust_mnemosyne import DEFAULT_STORE
from mnemo.core.index.scope import Scope
from mnemo.core.index.workspace import Workspace
from mnemo.core.setup import MergeDriver, Setup
from mnemo.core.setup.lines import Line
from mnemo.core.setup.survey import Survey
from mnemo.core.setup.tables import NewTable
from mnemo.features.citations.setup import CODE_REFS
from mnemo.features.store.scope import has_store, store_files

# In the store's JSON: the first of its sections, and the first file that some section lists.
_FIRST_SECTION = re.compile(rb'"sections":\s*\{\s*"')
_FIRST_BINDING = re.compile(rb'"(?:implementations|bindings)":\s*\[\s*[^\s\]]')
_BINDINGS_OFF = 'severity_binding = "off"  # No section lists its code yet.'


class StoreSetup(Setup):
    def revise(self, survey: Survey, tables: list[NewTable]) -> list[NewTable]:
        """Turn bindings off in a new `[code_refs]` table, if the store does not use them yet."""
        revised = []
        for table in tables:
            if table.header == CODE_REFS and _is_unbound(survey.text(DEFAULT_STORE)):
                revised.append(table._replace(lines=[*table.lines, _BINDINGS_OFF]))
            else:
                revised.append(table)
        return revised

    def protected(self, workspace: Workspace) -> Iterator[Line]:
        if has_store(workspace.scope):
            yield Line("the store's entries and references", rank=50)

    def merge_driver(self, scope: Scope) -> MergeDriver:
        merged_files: tuple[str, ...] = ()
        if has_store(scope):
            files = store_files(scope)
            merged_files = (files.store, files.page)
        return MergeDriver(
            name="mnemo",
            title="the store's merge driver",
            description="mnemo's store, record by record",
            arguments="merge-driver %O %A %B",
            files=merged_files,
        )


def _is_unbound(store: bytes) -> bool:
    """Tell whether a store has sections, and none of them lists an implementation."""
    return bool(_FIRST_SECTION.search(store)) and not _FIRST_BINDING.search(store)
