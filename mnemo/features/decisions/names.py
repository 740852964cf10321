"""What a decision's file defines: its number, its status and, once accepted, its frozen text."""

from collections.abc import Iterator

from mnemo.core.index.frozen import Located
from mnemo.core.index.workspace import Definition, NameKind, Workspace
from mnemo.core.model.facts import Ledger
from mnemo.core.model.roles import Role
from mnemo.features.decisions.scope import decision_key, decision_label
from mnemo.features.decisions.standing import IdStatus
from mnemo.prose.entries import FROZEN_DECISION
from mnemo.prose.readers import FROZEN_TEXT
from mnemo.prose.status_words import was_accepted

DECISIONS = NameKind("decision", IdStatus)


def decision_names(workspace: Workspace, path: str) -> Iterator[Definition]:
    """Give the index a decision's number with its status, if the file is a decision."""
    if Role.DECISION not in workspace.roles(path):
        return
    doc = workspace.doc(path)
    if doc.status and doc.record:
        id_status = IdStatus.of(doc.status)._replace(
            is_stub=doc.record.is_stub, is_blank=doc.record.is_blank
        )
        yield DECISIONS, decision_key(workspace.scope, path), id_status


def frozen_record(workspace: Workspace, path: str, *, with_drafts: bool) -> Iterator[Located]:
    """Give an accepted decision's whole text as a frozen entry, so that a rewrite is reported.

    `with_drafts` gives one that is only proposed too. That is for the text after a change, which
    may have set an accepted decision back to proposed.
    """
    scope = workspace.scope
    if Role.DECISION not in workspace.roles(path):
        return
    # The setting `decisions.freeze` turns this on.
    if not scope.doc_options(path).ledger.is_frozen_whole:
        return
    if not with_drafts and not was_accepted(workspace.doc(path).status):
        return
    # The file may hold other frozen text besides, such as a list.
    ledger = workspace.facts(FROZEN_TEXT, path) or Ledger()
    for entry in ledger.entries:
        if entry.kind == FROZEN_DECISION:
            yield Located(path, entry._replace(id=decision_label(scope, path)))
