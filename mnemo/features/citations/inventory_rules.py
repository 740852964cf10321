"""Comments that cite an id which the inventory lacks, or has deprecated."""

from collections.abc import Iterator

from mnemo.core.index.names import INVENTORY_IDS
from mnemo.core.index.workspace import Workspace
from mnemo.core.model.findings import Place, Problem
from mnemo.core.model.refs import Reach
from mnemo.core.model.roles import Role
from mnemo.core.refs.graph import outbound
from mnemo.core.rules import each_file, unverified
from mnemo.features.citations.inventory import DEPRECATED, INVENTORY_ID


@each_file(Role.CODE)
def inventory_citations(workspace: Workspace, path: str) -> Iterator[Problem]:
    """Report each citation in a source file of an id that is missing or deprecated."""
    for _, ref, resolution in outbound(workspace, path, INVENTORY_ID):
        place = Place(path, ref.start, ref.end)
        statuses = [status for _, status in workspace.files_defining(INVENTORY_IDS, ref.text)]
        if resolution.reach == Reach.UNREADABLE:
            yield unverified(workspace, place, ref.text, resolution.searched[0])
        elif not statuses:
            message = f"the inventory has no `{ref.text}`"
            hint = "cite an id that exists, or add it with `mnemo add-inventory-entry`"
            yield Problem("inventory-missing", place, ref.text, message, hint, kind=INVENTORY_ID)
        elif DEPRECATED in statuses:
            message = f"`{ref.text}` is deprecated"
            hint = (
                f"check that the code still holds; `mnemo query --inventory {ref.text}` may say why"
            )
            yield Problem("inventory-deprecated", place, ref.text, message, hint, kind=INVENTORY_ID)
