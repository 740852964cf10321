"""A new link with one `../` too many, which works only because a browser stops at `/`."""

from collections.abc import Iterator

from mnemo.core.index.change import Change
from mnemo.core.model import paths
from mnemo.core.model.findings import Place, Problem
from mnemo.core.model.refs import LINK, Reach
from mnemo.core.model.roles import Role
from mnemo.core.refs.kind import resolve
from mnemo.core.rules import on_change
from mnemo.features.links.scope import site_of
from mnemo.features.links.sites.options import URLS_FROM_FILE, is_on


@on_change
def overshooting_links(change: Change) -> Iterator[Problem]:
    """Report a link written from its page's route, in a site whose links count from the file."""
    workspace = change.after
    for path in change.paths:
        site = site_of(workspace.scope, path)
        page_folder = site and is_on(site, URLS_FROM_FILE) and site.page_folder_of(path)
        if not page_folder or Role.LINKS not in workspace.roles(path):
            continue
        folder = paths.parent(paths.relative(path, page_folder.folder))
        for ref in workspace.refs(path):
            climbs_out = ref.text.startswith("../") and paths.join(folder, ref.text) is None
            if ref.kind != LINK or not climbs_out or change.ref_before(path, ref):
                continue
            if resolve(workspace, path, ref).reach == Reach.FOUND:
                message = f"`{ref.text}` climbs above the site, so it is dead below any base path"
                hint = "drop a `../`: here a link counts from its page's file"
                place = Place(path, ref.start, ref.end)
                yield Problem("broken-link", place, ref.text, message, hint, at_most="warn")
