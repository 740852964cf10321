"""vault-sync: its folders, and which derived page must list which note."""

import re
from collections.abc import Iterator

from mnemo.core.index.workspace import Definition, NameKind, Workspace
from mnemo.core.model import paths
from mnemo.features.vault.layout import Layout, casefold_nfc
from mnemo.features.vault.links import as_stored, is_safe_in_wikilink
from mnemo.features.vault.presets.sync import VAULT_SYNC
from mnemo.features.vault.scope import vault_of

PROJECTS = "20 - Projects"
SESSIONS = "90 - Meta/Sessions"
ROLLUPS = "90 - Meta/Monthly Rollups"
MEMORY_MAP = "90 - Meta/Agent Memory Map.md"
BRIEF = "AGENT_BRIEF.md"
THIS_WEEK = "60 - Tasks/This Week/This Week.md"
DERIVED_TYPE = "index"
_INDEX_ENDING = " Index.md"
# The `.md` of a name whose last word is `index`, in any case.
_EXTENSION_AFTER_INDEX = r"(?i)(?<= index)\.md\Z"
_UNDER_WAY = ("in_progress", "blocked")

# By folder, its `… Index.md`.
INDEXES = NameKind("folder index", bool)
# By the path of a derived page that there must be, the notes that call for it.
WANTED = NameKind("wanted page", bool)


def project_of(layout: Layout, path: str) -> str:
    """Return the name of the project whose folder holds the path, or "" if none does."""
    top_folder, *rest = layout.relative(path).split("/")
    if top_folder == PROJECTS and len(rest) > 1:
        return rest[0]
    return ""


def brief_path(layout: Layout, project: str) -> str:
    return layout.path(f"{PROJECTS}/{project}/{BRIEF}")


def _is_index(workspace: Workspace, path: str) -> bool:
    """Tell whether the note is an index page that lists its folder's notes.

    `Tasks Index.md` is one, and the task `Rebuild search index.md` is not.
    """
    if not path.lower().endswith(_INDEX_ENDING.lower()):
        return False
    note_type = workspace.front_matter(path).text("type")
    has_default_name = casefold_nfc(path) == casefold_nfc(new_index_path(paths.parent(path)))
    # A `moc` is a map of content, which is Obsidian's term for an index.
    if has_default_name or note_type in ("index", "moc"):
        return True
    # A note of another known type, such as a task, is no index whatever its name.
    for known_type in vault_of(workspace.scope).settings.types:
        if note_type == known_type.name or note_type in known_type.other_names:
            return False
    # Without a known type, only a capitalised `Index` counts.
    return path.endswith(_INDEX_ENDING)


def is_derived(workspace: Workspace, path: str) -> bool:
    """Tell whether the note has the type that mnemo gives to the pages that it generates."""
    return workspace.front_matter(path).text("type") == DERIVED_TYPE


def is_overview(layout: Layout, path: str) -> bool:
    """Tell whether the vault's settings make the note an entry point, as a README or a brief is.

    A name that merely ends in ` index.md` does not count, since `Rebuild search index.md` may be a
    task.
    """
    # As `… index_.md`, it escapes the pattern for indexes but still matches any other.
    disguised = re.sub(_EXTENSION_AFTER_INDEX, "_.md", path)
    return layout.is_entry_point(disguised)


def is_listed(workspace: Workspace, path: str) -> bool:
    """Tell whether this is an ordinary note, which its folder's index must link to.

    Index and overview pages are not, and nor is a path that no wikilink can express.
    """
    if is_overview(vault_of(workspace.scope), path) or _is_index(workspace, path):
        return False
    return is_safe_in_wikilink(path)


def project_names(workspace: Workspace, path: str) -> Iterator[Definition]:
    """Yield a note's entries for the workspace's name tables, by which rules find missing pages.

    An index page is registered under its folder. An ordinary note of a project registers the pages
    that must exist because of it: the project's brief, and the index of its subfolder.
    """
    if VAULT_SYNC not in workspace.roles(path):
        return
    layout = vault_of(workspace.scope)
    folder = paths.parent(path)
    if _is_index(workspace, path):
        yield INDEXES, folder, True
        return
    project = project_of(layout, path)
    if project and is_listed(workspace, path):
        yield WANTED, brief_path(layout, project), True
        # Such as `20 - Projects/Kiln/Tasks`.
        is_project_subfolder = layout.relative(folder).count("/") == 2
        if is_project_subfolder:
            yield WANTED, new_index_path(folder), True


def new_index_path(folder: str) -> str:
    """Return the path for a folder's new index: `60 - Tasks` gets `60 - Tasks/Tasks Index.md`."""
    _number, _, name = paths.name(folder).rpartition(" - ")
    return paths.child(folder, name + _INDEX_ENDING)


def indexes_of(workspace: Workspace, folder: str) -> list[str]:
    """Return the paths of the index pages that a folder has."""
    return [path for path, _ in workspace.files_defining(INDEXES, folder)]


def is_missing(workspace: Workspace, page: str) -> bool:
    """Tell whether a generated listing should exist at the path `page`, but does not.

    It is either a project's summary for agents, `Kiln/AGENT_BRIEF.md`, or the index of one of its
    subfolders, `Kiln/Tasks/Tasks Index.md`. An index of any name in that folder will do.
    """
    # Each note of a project registers, as `WANTED`, the paths of the listings that it calls for.
    has_notes_to_list = workspace.is_defined(WANTED, page)
    if not has_notes_to_list:
        return False
    if paths.name(page) == BRIEF:
        # `as_stored` also finds a file whose path differs only in case or Unicode form.
        return workspace.find(as_stored(workspace, page)) is None
    return not indexes_of(workspace, paths.parent(page))


def belongs_in_brief(workspace: Workspace, path: str) -> bool:
    """Tell whether the note is a task under way, which its project's brief must list.

    A brief may leave out what is done or not begun.
    """
    front = workspace.front_matter(path)
    return front.text("type") == "task" and front.text("status") in _UNDER_WAY
