"""Guessing which file or anchor a broken link meant, for its hint."""

from collections import defaultdict

from mnemo.core.index.workspace import Workspace
from mnemo.core.model import paths
from mnemo.core.model.similarity import MISSPELT_FILE_NAME, MISSPELT_HEADING
from mnemo.core.refs.kind import Closest
from mnemo.features.links.addresses import is_route
from mnemo.features.links.names import ANCHORS
from mnemo.formats import doc_format


def suggest_anchor(workspace: Workspace, page: str, fragment: str, closest: Closest) -> str | None:
    """Return the page's anchor that is most like `fragment`, with its `#`."""
    if not doc_format(page):
        return None
    if anchor := closest(fragment, workspace.names_in_doc(ANCHORS, page), MISSPELT_HEADING):
        return f"#{anchor}"
    return None


def likely_file(workspace: Workspace, missing: str, closest: Closest) -> str | None:
    """Return the file that a missing path may have meant.

    That is the same path in another case, the only file of that name, or a similar one beside it.
    """
    same_name = _files_named(workspace, paths.name(missing))
    for file in same_name:
        if file.casefold() == missing.casefold():
            return file
    if len(same_name) == 1:
        return same_name[0]
    return _similar_sibling(workspace, missing, closest)


def likely_page(workspace: Workspace, missing: str, closest: Closest) -> str | None:
    """Return the file that a site's missing path or route may have meant.

    That is the only file of that name in its folder or anywhere, or a similar one beside it.
    """
    name = paths.name(missing)
    same_name = _files_named(workspace, name)
    if is_route(name):
        for suffix in (".md", ".mdx", ".rst"):
            same_name += _files_named(workspace, paths.stem(name) + suffix)
    in_same_folder = [file for file in same_name if paths.parent(file) == paths.parent(missing)]
    candidates = in_same_folder or same_name
    if len(candidates) == 1:
        return candidates[0]
    return _similar_sibling(workspace, missing, closest)


def _similar_sibling(workspace: Workspace, missing: str, closest: Closest) -> str | None:
    """Return the entry of a missing path's folder whose name is most like its own, if any is."""
    folder = paths.parent(missing)
    if name := closest(
        paths.name(missing), workspace.snapshot.children(folder), MISSPELT_FILE_NAME
    ):
        return paths.child(folder, name)
    return None


def _files_named(workspace: Workspace, name: str) -> list[str]:
    """Return a fresh list of the files that have this name in any folder, whatever its case."""
    return list(workspace.once_per_file(_files_by_name, "").get(name.casefold(), ()))


def _files_by_name(workspace: Workspace, top: str) -> dict[str, list[str]]:
    """Group the files below the folder `top` by their case-folded name."""
    by_name = defaultdict(list)
    for path in workspace.snapshot.walk(top):
        by_name[paths.name(path).casefold()].append(path)
    return by_name
