"""What `mnemo query` shows of a ledger entry."""

import re

from mnemo.core.index.contents import contents_of
from mnemo.core.index.frozen import Located
from mnemo.core.index.workspace import Workspace
from mnemo.core.lookup import Query, View
from mnemo.core.model.facts import Entry
from mnemo.core.model.refs import ENTRY, Target
from mnemo.core.query import Relation, citation_views, ref_view
from mnemo.core.refs.graph import citing
from mnemo.features.ledger.names import ENTRY_IDS

# The `2.1` of `§2.1.`, or the `auth/token` of `§auth/token`.
_CITED_SECTION = r"§([\w./-]*\w)"


class EntryFinder:
    """Describes the entries of docs. A feature with a record store extends it for its records."""

    def find(self, query: Query) -> View | None:
        """Describe the entry with an id such as `Round 12`, what it cites, and what cites it."""
        workspace, entry_id = query.workspace, query.name
        located = _first_entry(workspace, entry_id)
        if located is None:
            return None
        cited = []
        for section_id in dict.fromkeys(self.cited_sections(located.entry)):
            cited.append(ref_view(workspace, located.path, entry_id, section_id, Relation.IMPACT))
        citers = citing(workspace, Target(located.path, entry_id), ENTRY)
        return {
            "entry": self.entry_view(workspace, located),
            "outbound_refs": cited,
            # Query results list citers in docs here, and citers in code under "citations".
            # Only comments in code can cite an entry.
            "inbound_refs": [],
            "citations": citation_views(workspace, citers),
        }

    def entry_view(self, workspace: Workspace, located: Located) -> View:
        """Describe an entry by its id, its file, its summary and its bullets."""
        summary, *bullets = self.summary_and_bullets(located.entry)
        return {
            "entry_id": located.entry.key or located.entry.id,
            "parent_doc": workspace.show(located.path),
            "decision_summary": summary,
            "sub_bullets": bullets,
        }

    def summary_and_bullets(self, entry: Entry) -> list[str]:
        """Return what an entry says, with its summary first."""
        return list(entry.items)

    def cited_sections(self, entry: Entry) -> list[str]:
        """Return the id of each section that an entry cites, as often as it does so."""
        return re.findall(_CITED_SECTION, " ".join(entry.items))


def _first_entry(workspace: Workspace, entry_id: str) -> Located | None:
    """Return the entry with this id, from the first file that has one."""
    defining_files = workspace.files_defining(ENTRY_IDS, entry_id)
    if not defining_files:
        return None
    path, keys = defining_files[0]
    for located in contents_of(workspace, path).shown_entries(keys):
        if located.entry.id == entry_id:
            return located
    return None
