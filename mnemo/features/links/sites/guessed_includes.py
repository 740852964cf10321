"""Includes in a syntax that mnemo does not know, whose path may start from several folders."""

from mnemo.core.model import paths
from mnemo.core.model.refs import INCLUDE, LOOSE, Ref
from mnemo.features.links.sites.site import Site


def is_guessed_include(ref: Ref) -> bool:
    return ref.kind == INCLUDE and ref.notation == LOOSE


def start_folders(site: Site, source: str) -> list[str]:
    """Return the folders that such a path may start from, the nearest first."""
    return [paths.parent(source), site.page_folders[0].folder, site.root, ""]
