"""Telling quickly whether a change takes an address away from a site. Few changes do."""

from collections.abc import Iterator
from typing import NamedTuple

from mnemo.core.index.change import Change
from mnemo.core.model import paths
from mnemo.features.links.scope import site_of, sites_of
from mnemo.features.links.sites import generator_of
from mnemo.features.links.sites.routes import ids_of, routes_of
from mnemo.features.links.sites.site import Site, Unknown


class SiteChange(NamedTuple):
    """One site, before and after a change."""

    change: Change
    old: Site
    new: Site
    # The old paths of the pages and static files that may have lost a route or an id.
    vacated: list[str]


def site_changes(change: Change) -> Iterator[SiteChange]:
    """Yield each site that may have lost a route, an id, or a path that its settings name."""
    gone = {path for path in change.paths if not change.after.snapshot.node(path)}
    for old in sites_of(change.before.scope):
        new = _site_after(change, old)
        if new is None:
            continue
        vacated = _vacated_pages(change, old, new, gone)
        for folder in asset_folders(old):
            vacated += sorted(path for path in gone if paths.is_within(path, folder))
        if vacated or _may_name_any(change, old, gone):
            yield SiteChange(change, old, new, vacated)


def asset_folders(site: Site) -> list[str]:
    """Return the folders, such as `public/`, that hold only static files.

    Static files among the pages are too many to report.
    """
    shared = {page_folder.folder for page_folder in site.page_folders} | {site.root}
    return [folder for folder in site.static if folder not in shared]


def _site_after(change: Change, old: Site) -> Site | None:
    """Return what a site has become, or None if it is gone or its routes can no longer be read."""
    for site in sites_of(change.after.scope):
        has_moved = bool(old.files) and change.new_path(old.files[0]) in site.files[:1]
        if site.kind == old.kind and (site.root == old.root or has_moved):
            is_newly_unread = site.unknown & ~old.unknown & Unknown.ROUTES
            return None if is_newly_unread else site
    return None


def _vacated_pages(change: Change, old: Site, new: Site, gone: set[str]) -> list[str]:
    """Return the pages that are gone, are no longer built, or have lost a route or an id."""
    before, after = change.before, change.after
    candidates = set(change.paths)
    if old != new:
        # A setting may change the route of any page.
        for page_folder in old.page_folders:
            candidates.update(before.snapshot.walk(page_folder.folder))

    generator = generator_of(old)
    pages = []
    for path in sorted(candidates):
        if site_of(before.scope, path) is not old or not before.snapshot.is_file(path):
            continue
        routes = routes_of(before, old, path)
        if not routes:
            continue
        keeps_its_addresses = (
            path not in gone
            and set(routes) <= set(routes_of(after, new, path))
            and ids_of(before, old, path) == ids_of(after, new, path)
            and not generator.why_left_out(after, new, path)
        )
        if not keeps_its_addresses and not generator.why_left_out(before, old, path):
            pages.append(path)
    return pages


def _may_name_any(change: Change, site: Site, gone: set[str]) -> bool:
    """Tell whether a site's settings hold the name of a file that is gone, or of its folder."""
    if not gone:
        return False
    names = set(map(paths.name, gone))
    for folder in {folder for path in gone for folder in paths.ancestors(path)}:
        if not change.after.snapshot.node(folder):
            names.add(paths.name(folder))
    settings = b"\n".join(map(change.before.text, site.files)).decode()
    return any(name in settings for name in names)
