"""The addresses of a site that a change takes away."""

from collections.abc import Iterator
from typing import NamedTuple

from mnemo.edit.moves import Moves
from mnemo.index.sites import Site
from mnemo.index.workspace import Workspace
from mnemo.refs.kind import Cited, kind_named
from mnemo.refs.sites.routes import routes_of, serve
from mnemo.snapshot.tree import changed_paths


class Readdressed(NamedTuple):
    """A page whose route has changed."""

    site: Site
    old: str
    new: str
    # A redirect, or another page, still answers at the old one.
    is_served: bool


def readdressed(moves: Moves, after: Workspace) -> Iterator[Readdressed]:
    before = moves.before
    for old_path in sorted({*_changed_files(moves, after), *_generated_pages(moves)}):
        path = moves.carry(old_path)
        old_site, site = before.scope.site_of(old_path), after.scope.site_of(path)
        if old_site is None:
            continue
        old = routes_of(before, old_site, old_path)[:1]
        new = routes_of(after, site, path)[:1] if site else []
        if old and old != new:
            site = site or old_site
            yield Readdressed(site, old[0], "".join(new), serve(after, site, old[0]) is not None)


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
