"""The addresses of a site that a change takes away."""

from collections.abc import Iterator
from typing import NamedTuple

from mnemo.edit.moves import Moves
from mnemo.extract.formats import doc_format
from mnemo.index.sites import Site
from mnemo.index.workspace import Workspace
from mnemo.model import paths
from mnemo.refs.kind import Cited, kind_named
from mnemo.refs.sites.routes import ids_of, routes_of, serve
from mnemo.snapshot.tree import changed_paths


class Readdressed(NamedTuple):
    """A page or a static file whose route has changed, or a page whose id has."""

    site: Site
    old: str
    new: str
    # Nothing answers at the old route any more, not even a redirect.
    is_lost: bool


def readdressed(moves: Moves, after: Workspace) -> Iterator[Readdressed]:
    before = moves.before
    for old_path in sorted({*_changed_files(moves, after), *_generated_pages(moves)}):
        path = moves.carry(old_path)
        old_site, site = before.scope.site_of(old_path), after.scope.site_of(path)
        old_routes = routes_of(before, old_site, old_path) if old_site else []
        if old_site is None or not old_routes:
            yield from _static_file(moves, after, old_path)
            continue
        old = old_routes[0]
        new = "".join(routes_of(after, site, path)[:1]) if site else ""
        site = site or old_site
        if old != new:
            yield Readdressed(site, old, new, is_lost=serve(after, site, old) is None)
        for old_id in set(_ids(before, old_site, old_path)) - set(_ids(after, site, path)):
            yield Readdressed(site, old_id, "".join(_ids(after, site, path)[:1]), is_lost=False)


def _ids(workspace: Workspace, site: Site, path: str) -> list[str]:
    return ids_of(workspace, site, path) if doc_format(path) else []


def _static_file(moves: Moves, after: Workspace, old_path: str) -> Iterator[Readdressed]:
    """One in a folder such as `public/`. Those among the pages are too many to tell of."""
    path = moves.carry(old_path)
    for site in after.scope.sites if path != old_path else ():
        pages = {site.root, *(mount.folder for mount in site.mounts)}
        for folder in (each for each in site.static if each not in pages):
            if paths.is_within(old_path, folder):
                old = "/" + paths.relative(old_path, folder)
                new = "/" + paths.relative(path, folder) if paths.is_within(path, folder) else ""
                yield Readdressed(site, old, new, is_lost=serve(after, site, old) is None)


def _changed_files(moves: Moves, after: Workspace) -> Iterator[str]:
    """A page may also get another route from its front matter. One that is deleted gets none."""
    for path in changed_paths(moves.before.snapshot, after.snapshot):
        if moves.before.snapshot.is_file(path) and after.snapshot.is_file(moves.carry(path)):
            yield path


def _generated_pages(moves: Moves) -> Iterator[str]:
    """Those that a site's navigation names in a moved folder, though git does not hold them."""
    before = moves.before
    for file in (file for site in before.scope.sites for file in site.files):
        for ref in before.refs(file):
            aim = kind_named(ref.kind).aim(Cited(before, file, ref))
            if aim and moves.carry(aim) != aim and not before.find(aim):
                yield aim
