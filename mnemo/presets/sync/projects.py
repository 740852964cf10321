"""vault-sync: its folders, and which derived page must list which note."""

import re
from collections.abc import Iterator

from mnemo.index.layout import Layout, fold
from mnemo.index.names import Definition, defines
from mnemo.index.vault.links import as_stored, can_name
from mnemo.index.workspace import Kind, Workspace
from mnemo.model import paths
from mnemo.presets.sync import VAULT_SYNC

PROJECTS, SESSIONS, ROLLUPS = "20 - Projects", "90 - Meta/Sessions", "90 - Meta/Monthly Rollups"
MEMORY_MAP, BRIEF = "90 - Meta/Agent Memory Map.md", "AGENT_BRIEF.md"
THIS_WEEK = "60 - Tasks/This Week/This Week.md"
DERIVED_TYPE = "index"
_INDEX_ENDING = " Index.md"
_UNDER_WAY = ("in_progress", "blocked")

# By folder, its `… Index.md`.
INDEXES = Kind("folder index", bool)
# By the path of a derived page that there must be, the notes that call for it.
WANTED = Kind("wanted page", bool)


def project_of(layout: Layout, path: str) -> str:
    top, *rest = layout.relative(path).split("/")
    return rest[0] if top == PROJECTS and len(rest) > 1 else ""


def brief_path(layout: Layout, project: str) -> str:
    return layout.path(f"{PROJECTS}/{project}/{BRIEF}")


def _is_index(workspace: Workspace, path: str) -> bool:
    """`Tasks Index.md` is one, and the task `Rebuild search index.md` is not."""
    if not path.lower().endswith(_INDEX_ENDING.lower()):
        return False
    kind, types = workspace.front(path).text("type"), workspace.scope.vault.settings.types
    if fold(path) == fold(new_index_path(paths.parent(path))) or kind in ("index", "moc"):
        return True
    is_typed = any(kind in (each.name, *each.other_names) for each in types)
    return path.endswith(_INDEX_ENDING) and not is_typed


def is_derived(workspace: Workspace, path: str) -> bool:
    return workspace.front(path).text("type") == DERIVED_TYPE


def is_overview(layout: Layout, path: str) -> bool:
    """Whether the note is an entry point for another reason than a last word of `index`."""
    return layout.is_entry_point(re.sub(r"(?i)(?<= index)\.md\Z", "_.md", path))


def is_listed(workspace: Workspace, path: str) -> bool:
    """Whether an index beside the note should list it."""
    is_page = is_overview(workspace.scope.vault, path) or _is_index(workspace, path)
    return not is_page and can_name(path)


@defines
def definitions(workspace: Workspace, path: str) -> Iterator[Definition]:
    if VAULT_SYNC not in workspace.roles(path):
        return
    layout, folder = workspace.scope.vault, paths.parent(path)
    if _is_index(workspace, path):
        yield INDEXES, folder, True
    elif is_listed(workspace, path) and (project := project_of(layout, path)):
        yield WANTED, brief_path(layout, project), True
        if layout.relative(folder).count("/") == 2:
            yield WANTED, new_index_path(folder), True


def new_index_path(folder: str) -> str:
    return paths.child(folder, f"{paths.name(folder).rpartition(' - ')[2]} Index.md")


def indexes_of(workspace: Workspace, folder: str) -> list[str]:
    return [path for path, _ in workspace.holders(INDEXES, folder)]


def is_missing(workspace: Workspace, wanted: str) -> bool:
    if not workspace.is_defined(WANTED, wanted):
        return False
    if paths.name(wanted) == BRIEF:
        return workspace.find(as_stored(workspace, wanted)) is None
    return not indexes_of(workspace, paths.parent(wanted))


def belongs_in_brief(workspace: Workspace, path: str) -> bool:
    """A brief may leave out what is done or not begun, but not what is under way."""
    front = workspace.front(path)
    return front.text("type") == "task" and front.text("status") in _UNDER_WAY
