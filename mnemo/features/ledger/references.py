"""A comment's citation of a ledger entry, such as `Round 12`."""

import re

from mnemo.core.index.contents import contents_of
from mnemo.core.index.names import UNREADABLE
from mnemo.core.index.workspace import Workspace
from mnemo.core.model.findings import Aside
from mnemo.core.model.refs import Reach, Ref, Resolution, Target
from mnemo.core.model.roles import Role, Roles
from mnemo.core.refs.kind import Cited, Fault, RefKind
from mnemo.features.ledger.names import ENTRY_IDS


class EntryRef(RefKind):
    """Entries are frozen, so none is ever renamed."""

    is_id = True

    def resolve(self, workspace: Workspace, path: str, ref: Ref) -> Resolution:
        """Find the ledger entry that a comment cites, such as `Round 12`.

        The result is GUESSED for a range, which is accepted but has no single target.
        """
        defining_files = workspace.files_defining(ENTRY_IDS, ref.text)
        if defining_files:
            targets = tuple(Target(file.path, ref.text) for file in defining_files)
            return Resolution(Reach.FOUND if len(targets) == 1 else Reach.AMBIGUOUS, targets)
        # `Round 3-5` is an id if there is one, and otherwise a range, whose start must exist.
        start_of_range = re.sub(r"(?<=[0-9])-[0-9]+$", "", ref.text)
        if workspace.is_defined(ENTRY_IDS, start_of_range):
            return Resolution(Reach.GUESSED)
        # The entry may be in a store that failed to parse. Then the store is at fault.
        for store in workspace.scope.record_stores:
            is_unreadable = workspace.is_defined(UNREADABLE, store)
            if is_unreadable:
                return Resolution(Reach.UNREADABLE, searched=(store,))
        return Resolution(Reach.NO_NAME)

    def role(self, roles: Roles) -> str:
        return Role.CODE

    def defined_at(self, workspace: Workspace, target: Target) -> Aside | None:
        """Give a note for a finding that shows where an entry was before it was removed."""
        keys = workspace.definition_in(ENTRY_IDS, target.name, target.path) or ()
        headlines = contents_of(workspace, target.path).entry_headlines(target.name, keys)
        if not headlines:
            return None
        _, place = headlines[0]
        return Aside(place, "the entry was here")

    def fault(self, cited: Cited, sought: Resolution) -> Fault | None:
        hint = "cite an entry that exists, or record it in the same change"
        return Fault(f"no ledger has an entry `{cited.ref.text}`", hint)
