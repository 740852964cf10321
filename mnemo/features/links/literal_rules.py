"""Old routes and paths that still stand in a site's files, where no reference is read."""

from collections.abc import Iterator

from mnemo.core.index.change import Change
from mnemo.core.model.findings import Problem
from mnemo.core.rules import on_change
from mnemo.features.links.moving.vacated import site_changes


@on_change
def stale_literals(change: Change) -> Iterator[Problem]:
    """Warn where a site's files still spell a route, an id or a path that the change took away."""
    for site_change in site_changes(change):
        from mnemo.features.links.moving.literal_problems import literal_problems

        yield from literal_problems(site_change)
