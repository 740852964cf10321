"""The findings for a derived page that is missing or leaves a note out."""

from mnemo.core.index.workspace import Workspace
from mnemo.core.model.findings import Place, Problem

REFRESH = "run `mnemo vault refresh --apply`"


def missing_page(page: str, why: str) -> Problem:
    """Return the finding that a page which `refresh` would write does not exist."""
    return Problem("derived-stale", Place(page), "page", f"this page is missing, {why}", REFRESH)


def omission(workspace: Workspace, page: str, note: str) -> Problem:
    """Return the finding that `page`, such as an index, should list `note` and does not."""
    shown = workspace.show(note)
    return Problem("derived-stale", Place(page), shown, f"this page omits {shown}", REFRESH)
