"""The places in the repository that a mentioned path may mean."""

import re

from mnemo.core.index.listing import files_by_name
from mnemo.core.index.workspace import Workspace
from mnemo.core.model import paths
from mnemo.core.model.refs import (
    IN_IMPORT,
    IN_LINK,
    IN_SETTINGS,
    IN_URL,
    Reach,
    Ref,
    Resolution,
    Target,
)

# A folder with one of these is a package, and the files in it may give paths from there.
_MANIFESTS = frozenset(
    ("package.json", "pyproject.toml", "setup.py", "Cargo.toml", "go.mod", "pom.xml", "SKILL.md")
)
_SETTINGS_FOLDER = r"(?:\A|/)(?:\.[\w-]+(?:/.*)?|hooks)\Z"
_WORKING_FOLDER = rb"""working-directory: *["']?(?:\./)?(\w[\w./-]*)"""


def candidate_paths(workspace: Workspace, source: str, ref: Ref) -> list[str]:
    """List the paths that a mention in `source` may mean, the likeliest first."""
    # An absolute path is outside the repository.
    if ref.text.startswith("/"):
        return []
    bases = base_folders(workspace, source, ref)
    candidates = []
    for base in _entered_folders(workspace, bases, ref):
        if candidate := paths.join(base, ref.text):
            candidates.append(candidate)
    return candidates


def _entered_folders(workspace: Workspace, bases: list[str], ref: Ref) -> list[str]:
    """Give the folders that a path counts from, after any `cd` or the branches of its tree.

    The first step may be the name of this repository's clone, as in `cd kiln`, and is then dropped.
    """
    if not ref.folder:
        return bases
    from mnemo.features.mentions.origin import is_own_name

    first_step, _, inside_clone = ref.folder.partition("/")
    folders = [ref.folder, inside_clone] if is_own_name(workspace, first_step) else [ref.folder]
    for folder in folders:
        entered = [path for base in bases if (path := paths.join(base, folder)) is not None]
        if existing := [path for path in entered if workspace.find(path)]:
            return existing
    return []


def folders_entered(workspace: Workspace, source: str, ref: Ref) -> list[str]:
    """List the folders that a command after a `cd` may run in: none if it has left the project."""
    return _entered_folders(workspace, base_folders(workspace, source, ref), ref)


def in_a_deep_folder(workspace: Workspace, source: str, ref: Ref) -> Resolution | None:
    """Find a path whose tree starts, or whose `cd` ends, at a folder deep in the repository."""
    if not ref.folder:
        return None
    matches = paths_ending_in(workspace, source, f"{ref.folder}/{ref.text}")
    return Resolution(Reach.UNKNOWN, tuple(map(Target, matches))) if matches else None


def base_folders(workspace: Workspace, source: str, ref: Ref) -> list[str]:
    """List the folders that a mentioned path may be relative to, nearest to `source` first.

    In prose those are its own folder, each package above it, and the root. "" is the repository.
    """
    own_folder = paths.parent(source)
    if ref.surrounding == IN_URL:
        return [""]
    if ref.surrounding == IN_LINK:
        return [own_folder]
    if ref.surrounding == IN_SETTINGS:
        # Settings that lie in a folder such as `.github/workflows` count from the one above that.
        project = re.sub(_SETTINGS_FOLDER, "", own_folder)
        working = re.findall(_WORKING_FOLDER, workspace.text(source))
        return [project, *(paths.child(project, folder.decode()) for folder in working)]
    # In a Cursor rule, `@path` may also be relative to the project's root.
    if ref.surrounding == IN_IMPORT and not source.endswith(".mdc"):
        return [own_folder]
    folders = [own_folder]
    for folder in paths.ancestors(source):
        is_package = not _MANIFESTS.isdisjoint(workspace.snapshot.children(folder))
        if is_package:
            folders.append(folder)
    folders += [workspace.inputs.root, ""]
    return list(dict.fromkeys(folders))


def paths_ending_in(workspace: Workspace, source: str, written: str) -> list[str]:
    """List the paths that end with `written`, as `src/loom/reed.py` does with `loom/reed.py`.

    If the file `source` also gives the whole path of some of them, only those are listed.
    """
    tail = "/" + written.removeprefix("./").strip("/")
    with_same_name = workspace.once_per_file(files_by_name, "").get(paths.name(tail), ())
    matches = [path for path in with_same_name if f"/{path}".endswith(tail)]
    spelled_out = [path for path in matches if has_full_path(workspace, source, path)]
    return sorted(spelled_out or matches)


def has_full_path(workspace: Workspace, source: str, target: str) -> bool:
    """Tell whether `source` gives the whole path of `target`, folders and all, anywhere."""
    return "/" in target and target.encode() in workspace.text(source)
