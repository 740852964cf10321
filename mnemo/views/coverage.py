"""The report's table of what code can cite, each with its status and the code that cites it."""

from typing import Any

from mnemo.core.index.workspace import Workspace
from mnemo.core.lookup import Citable, lookups_of
from mnemo.core.model.ordering import natural_order

# The bits of a file's state in a row, as the page's script reads them.
_CITES, _IS_BOUND = 1, 2


def coverage(workspace: Workspace) -> list[dict[str, Any]]:
    """Return the HTML report's table of the sections and decisions that code can cite.

    Each row names the files that cite or implement one. Rows are sorted by doc, then by name.
    """
    citables: list[Citable] = []
    for lookup in lookups_of(workspace):
        citables += lookup.citables(workspace)
    citables.sort(key=lambda citable: natural_order(f"{citable.path} {citable.name}"))
    return [_row(workspace, citable) for citable in citables]


def _row(workspace: Workspace, citable: Citable) -> dict[str, Any]:
    """Return the HTML report's row for a section or decision, with the code that relates to it.

    Each file has bit flags: it cites the section, the section lists it as its implementation
    (`_IS_BOUND`), or both.
    """
    files = dict.fromkeys(citable.cited_by, _CITES)
    for file in citable.bound_to:
        files[file] = files.get(file, 0) | _IS_BOUND
    return {
        "name": citable.name,
        "doc": workspace.show(citable.path),
        "files": files,
        "title": citable.title,
        "status": citable.status,
        "successors": list(citable.successors),
    }
