"""What a ledger defines: the ids of its entries, and their frozen text."""

from collections.abc import Iterator

from mnemo.core.index.contents import contents_of
from mnemo.core.index.frozen import Located
from mnemo.core.index.names import can_define, grouped
from mnemo.core.index.workspace import Definition, NameKind, Workspace
from mnemo.core.model.facts import Ledger
from mnemo.core.model.roles import DOC_ROLES, Role
from mnemo.prose.entries import DATED, FROZEN_DECISION
from mnemo.prose.readers import FROZEN_TEXT

# Under an entry's id, the keys that its file keeps it under: one for each time that it occurs.
ENTRY_IDS = NameKind("entry", tuple[str, ...])
# Under the empty name, each ledger's highest entry id.
LEDGERS = NameKind("ledger", str)

ROLES_WITH_ENTRIES = {Role.LEDGER, Role.RELEASES, Role.DECISION, Role.LOG}


def entry_names(workspace: Workspace, path: str) -> Iterator[Definition]:
    """Give the index the ids of a file's changelog entries, such as `Round 12`, and the highest.

    The highest serves to report a new entry that is numbered below it. It is listed under the empty
    name, so that one lookup finds it for every changelog.
    """
    if not can_define(workspace, path):
        return
    contents = contents_of(workspace, path)
    highest_id = contents.last_entry()
    if highest_id is not None:
        yield LEDGERS, "", highest_id
        yield from grouped(ENTRY_IDS, contents.entry_keys())


def frozen_entries(workspace: Workspace, path: str, *, with_drafts: bool) -> Iterator[Located]:
    """Give the parts of a doc that may not change once they are committed.

    They are changelog or log entries such as `Round 12`, releases, and lists marked as frozen. A
    decision's text is left out: the decisions feature gives that, with its id, and knows whether
    the decision is accepted yet. `with_drafts` adds the dated changelog of one that is not.
    """
    roles = workspace.roles(path)
    if not (roles & DOC_ROLES and roles & ROLES_WITH_ENTRIES):
        return
    if not workspace.doc(path).has_frozen_text:
        return
    left_out = {FROZEN_DECISION}
    if Role.DECISION in roles and not with_drafts:
        from mnemo.prose.status_words import was_accepted

        if not was_accepted(workspace.doc(path).status):
            left_out.add(DATED)
    for entry in (workspace.facts(FROZEN_TEXT, path) or Ledger()).entries:
        if entry.kind not in left_out:
            yield Located(path, entry)
