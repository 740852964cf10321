"""The records of the store's inventory."""

from mnemo.core.index.names import INVENTORY_IDS
from mnemo.core.index.workspace import Workspace
from mnemo.core.lookup import Query, View
from mnemo.core.model.refs import Target
from mnemo.core.model.wording import did_you_mean
from mnemo.core.query import citation_views
from mnemo.core.refs.graph import citing
from mnemo.features.citations.inventory import INVENTORY_ID
from mnemo.features.store.loading import INVENTORY, SECTION_REF, Json, status_of
from mnemo.features.store.reading.source import UnknownIdError, readable_store


def list_inventory(workspace: Workspace) -> list[View]:
    records = readable_store(workspace).get(INVENTORY, {})
    return [_view(key, records[key]) for key in sorted(records)]


def inventory_entry(workspace: Workspace, inventory_id: str) -> View:
    """Describe one id of the inventory. Raise `UnknownIdError` if it is not there."""
    records = readable_store(workspace).get(INVENTORY, {})
    if inventory_id not in records:
        hint = did_you_mean(inventory_id, records)
        raise UnknownIdError(f"the inventory has no `{inventory_id}`", hint)
    return _view(inventory_id, records[inventory_id])


def find_in_inventory(query: Query) -> View | None:
    """Describe the id of the inventory that `mnemo query` names, with the code that cites it."""
    workspace = query.workspace
    for path, _ in workspace.files_defining(INVENTORY_IDS, query.name):
        citers = citing(workspace, Target(path, query.name), INVENTORY_ID)
        return {
            "inventory_entry": inventory_entry(workspace, query.name),
            "outbound_refs": [],
            "inbound_refs": [],
            "citations": citation_views(workspace, citers),
        }
    return None


def _view(key: str, record: Json) -> View:
    view: View = {"id": key, "status": status_of(record, "status")}
    for field in (SECTION_REF, "source", "reason"):
        view[field] = record.get(field)
    return view
