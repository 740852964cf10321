"""The addresses of a site that a change takes away."""

from collections.abc import Iterator
from typing import NamedTuple

from mnemo.core.edit.moves import Moves
from mnemo.core.index.workspace import Workspace
from mnemo.core.model import paths
from mnemo.core.refs.kind import Cited
from mnemo.core.snapshot.tree import changed_paths
from mnemo.features.links.moving.vacated import asset_folders
from mnemo.features.links.scope import site_of, sites_of
from mnemo.features.links.sites.routes import ids_of, routes_of, serve
from mnemo.features.links.sites.site import Site
from mnemo.formats import doc_format


class Readdressed(NamedTuple):
    """A page or a static file whose route has changed, or a page whose id has."""

    site: Site
    # The route or the id before the change.
    old: str
    # Empty if it has none any more.
    new: str
    # Nothing answers at the old route any more, not even a redirect.
    is_lost: bool
    is_id: bool = False


def readdressed(moves: Moves, after: Workspace) -> Iterator[Readdressed]:
    """Yield each route and page id of a site that a change alters, ordered by the old paths.

    The caller warns of routes that need a redirect, and searches the text for the old ones.
    """
    for old_path in sorted({*_changed_files(moves, after), *_moved_generated_pages(moves)}):
        yield from readdressed_file(moves.before, after, old_path, moves.path_after_move(old_path))


def readdressed_file(
    before: Workspace, after: Workspace, old_path: str, path: str
) -> Iterator[Readdressed]:
    """Yield the route and the ids that one file loses. Its new `path` is "" if it is removed."""
    old_site = site_of(before.scope, old_path)
    if old_site and routes_of(before, old_site, old_path):
        yield from _readdressed_page(before, after, old_site, old_path, path)
    else:
        yield from _readdressed_static_file(after, old_path, path)


def _readdressed_page(
    before: Workspace, after: Workspace, old_site: Site, old_path: str, path: str
) -> Iterator[Readdressed]:
    """Yield a page's route if it has changed, and each id that the page no longer has."""
    new_site = site_of(after.scope, path)
    site = new_site or old_site

    old_route = routes_of(before, old_site, old_path)[0]
    new_routes = routes_of(after, new_site, path) if new_site else []
    new_route = new_routes[0] if new_routes else ""
    if old_route != new_route:
        yield Readdressed(site, old_route, new_route, is_lost=serve(after, site, old_route) is None)

    new_ids = _doc_ids(after, site, path)
    new_id = new_ids[0] if new_ids else ""
    for old_id in set(_doc_ids(before, old_site, old_path)) - set(new_ids):
        # An id is not a published URL, so it needs no redirect.
        yield Readdressed(site, old_id, new_id, is_lost=False, is_id=True)


def _doc_ids(workspace: Workspace, site: Site, path: str) -> list[str]:
    """Return the ids by which a site's references can name a doc. Other files have none."""
    if not doc_format(path):
        return []
    return ids_of(workspace, site, path)


def _readdressed_static_file(after: Workspace, old_path: str, path: str) -> Iterator[Readdressed]:
    """Yield the old and new route of a file moved within, or out of, a folder such as `public/`.

    The new route is "" if it has left.
    """
    if path == old_path:
        return
    for site in sites_of(after.scope):
        for folder in asset_folders(site):
            if not paths.is_within(old_path, folder):
                continue
            old_route = "/" + paths.relative(old_path, folder)
            new_route = ""
            if paths.is_within(path, folder):
                new_route = "/" + paths.relative(path, folder)
            is_lost = serve(after, site, old_route) is None
            yield Readdressed(site, old_route, new_route, is_lost)


def _changed_files(moves: Moves, after: Workspace) -> Iterator[str]:
    """Yield the old path of each file that was moved or edited, but not deleted.

    An edit counts, since front matter may give a page another route.
    """
    for path in changed_paths(moves.before.snapshot, after.snapshot):
        if moves.before.snapshot.is_file(path) and after.snapshot.is_file(
            moves.path_after_move(path)
        ):
            yield path


def _moved_generated_pages(moves: Moves) -> Iterator[str]:
    """Yield the old paths of generated pages whose folder has moved, as their routes change too.

    Git does not track them, so they are only known from the site's navigation, which names them.
    """
    before = moves.before
    for site in sites_of(before.scope):
        for file in site.files:
            for ref in before.refs(file):
                page = before.kind_of(ref).intended_path(Cited(before, file, ref))
                if page and moves.path_after_move(page) != page and not before.find(page):
                    yield page
