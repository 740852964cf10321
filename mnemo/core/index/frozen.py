"""The frozen text of a workspace, and where it stands."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from mnemo.core.index import extraction
from mnemo.core.index.scope import Role
from mnemo.core.index.workspace import Workspace
from mnemo.core.model.facts import Entry
from mnemo.core.model.findings import Place
from mnemo.features.store.loading import ENTRIES
from mnemo.prose.ledger import FROZEN_DECISION, RECORD
from mnemo.prose.references import entry_id
from mnemo.prose.status_words import was_accepted


class Located(NamedTuple):
    path: str
    entry: Entry

    def place(self, item: int | None = None) -> Place:
        entry = self.entry
        if entry.kind == RECORD:
            step = () if item is None else tuple(entry.items[item].split(": ", 1))
            return Place(self.path, pointer=(ENTRIES, entry.key, *step))
        if item is None:
            return Place(self.path, entry.start, entry.end)
        return Place(self.path, entry.offsets[item], entry.offsets[item])


def records_in(workspace: Workspace, keys: Iterable[str]) -> Iterator[Located]:
    """The store's entries as they may be shown."""
    return _located(workspace, workspace.records(keys, extraction.RECORDS))


def frozen_records_in(workspace: Workspace, keys: Iterable[str]) -> Iterator[Located]:
    """The store's entries with what has been redacted since."""
    return _located(workspace, workspace.records(keys, extraction.FROZEN_RECORDS))


def _located(workspace: Workspace, records: Iterable[Entry]) -> Iterator[Located]:
    for entry in records:
        name = entry_id(entry.key, workspace.inputs.entry_prefix)
        yield Located(workspace.inputs.store, entry._replace(id=name))


def frozen_in(workspace: Workspace, path: str, *, committed: bool) -> Iterator[Located]:
    """The frozen text of a doc."""
    roles, scope = workspace.roles(path), workspace.scope
    if Role.STORE not in roles and roles & {Role.LEDGER, Role.RELEASES, Role.DECISION, Role.LOG}:
        doc = workspace.doc(path)
        whole = scope.doc_options(path).ledger.decision and (
            not committed or was_accepted(doc.status)
        )
        ledger = (
            workspace.facts(extraction.FROZEN_TEXT, path) if whole or doc.has_frozen_text else None
        )
        if ledger:
            for entry in ledger.entries:
                if entry.kind != FROZEN_DECISION:
                    yield Located(path, entry)
                elif whole:
                    name = f"{scope.code_syntax.decision_prefix}-{scope.decision_number(path)}"
                    yield Located(path, entry._replace(id=name))
