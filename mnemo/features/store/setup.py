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
        """Return the tables that `init` is about to write, with `[code_refs]` suited to the store.

        If no section lists its source files yet, the check of those lists is turned off.
        """
        revised = []
        for table in tables:
            if table.header == CODE_REFS and _lists_no_implementations(survey.text(DEFAULT_STORE)):
                revised.append(table._replace(lines=[*table.lines, _BINDINGS_OFF]))
            else:
                revised.append(table)
        return revised

    def protected(self, workspace: Workspace) -> Iterator[Line]:
        """Yield the store's line in the list that `init` and `doctor` print of what is guarded."""
        if has_store(workspace.scope):
            yield Line("the store's entries and references", rank=50)

    def merge_driver(self, scope: Scope) -> MergeDriver:
        """Describe the git merge driver that `install-hooks` sets up for the store and its page.

        With no store it has no files, but is still returned so that it can be uninstalled.
        """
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


def _lists_no_implementations(store: bytes) -> bool:
    """Tell whether a store has sections, and none of them lists an implementation."""
    return bool(_FIRST_SECTION.search(store)) and not _FIRST_BINDING.search(store)
