"""Full addresses of the pages of the repository's own site."""

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from mnemo.core.index.change import Change
from mnemo.core.index.ignored import is_ignored
from mnemo.core.index.workspace import Workspace
from mnemo.core.model import paths
from mnemo.core.model.refs import Ref, Splice, Target
from mnemo.core.model.roles import Role
from mnemo.core.refs.kind import Drift
from mnemo.core.snapshot.search import files_containing
from mnemo.features.links.scope import site_of
from mnemo.features.mentions.drift import Mention
from mnemo.features.mentions.edits import edit_of
from mnemo.features.mentions.facts import ADDRESS
from mnemo.features.mentions.risks import ROUTE_FIELD
from mnemo.formats import doc_format

if TYPE_CHECKING:
    from mnemo.features.links.sites.site import Site

# A line of a site's settings that gives its own address.
_OWN_ADDRESS = r"""(?i)\b(?:site_?url|base_?url|url|site|hostname|html_baseurl)\W+https?://\S+"""
# What a host puts before every route: Read the Docs' `/en/latest`, or mike's `/dev`.
_CURRENT_VERSION = r"(?:/[a-z]{2})?/(?:latest|stable|dev|main)"
_PAGE_ENDING = r"(?:/index)?(?:\.html|\.md)?/?"


class AddressMention(Mention):
    """Its text is the path of a URL, and its qualifier the host."""

    name = ADDRESS
    rule = "stale-path"
    complaint = "this address still leads there"

    def subject(self, workspace: Workspace, ref: Ref) -> str:
        return ref.qualifier + ref.text

    def find_drift(self, change: Change) -> Iterator[Drift]:
        """Yield the addresses of the pages that the change moved or removed with no redirect."""
        for page in _pages_at_risk(change):
            if lost := _lost_route(change, page):
                site, old_route, new_route = lost
                for path, ref, span in self.addresses_of(change.after, site, old_route):
                    if change.ref_before(path, ref):
                        yield _drift(path, ref, Target(page, old_route), span, new_route)

    def addresses_of(
        self, workspace: Workspace, site: "Site", route: str
    ) -> Iterator[tuple[str, Ref, tuple[int, int]]]:
        """Yield each full address of a route, with its file and the route's span in its text."""
        from mnemo.features.links.sites.routes import bare_route

        bare = bare_route(route)
        pattern = re.compile(rf"(?P<prefix>.*)/(?P<route>{re.escape(bare)}){_PAGE_ENDING}")
        for path in files_containing(workspace.snapshot, [f"/{bare}"]) if bare else ():
            if Role.MENTIONS not in workspace.roles(path):
                continue
            for ref in self.checked_mentions(workspace, path, lambda ref: bare in ref.text):
                match = pattern.fullmatch(ref.text)
                if match and _is_site_s_own(workspace, site, ref.qualifier, match["prefix"]):
                    yield path, ref, match.span("route")

    def fate(self, change: Change, gone: Target, drift: Drift) -> str:
        if drift.now:
            return f"the page at `{gone.name}` is now at `{drift.now.name}`, with no redirect"
        return f"the page at `{gone.name}` is gone"


def _pages_at_risk(change: Change) -> Iterator[str]:
    """Yield the pages of a site that are gone, or whose front matter may give another route."""
    for path in change.paths:
        if (
            doc_format(path)
            and change.before.snapshot.is_file(path)
            and site_of(change.before.scope, path)
        ):
            edit = edit_of(change, path)
            if not change.after.find(path) or re.search(ROUTE_FIELD, b"\n".join(edit)):
                yield path


def _lost_route(change: Change, page: str) -> tuple["Site", str, str] | None:
    """Give a page's site, its old route and any new one, if the site surely lacks the old now."""
    from mnemo.features.links.sites.routes import routes_of, serve
    from mnemo.features.links.sites.site import Unknown

    after = change.after
    old_site, site = site_of(change.before.scope, page), site_of(after.scope, page)
    if old_site is None or site is None or site.doubt_about(Unknown.PAGES):
        return None
    old_routes = routes_of(change.before, old_site, page)
    if not old_routes or serve(after, site, old_routes[0]) or is_ignored(after, page):
        return None
    new_page = page if after.find(page) else change.moved_to(page)
    is_in_site = new_page and site_of(after.scope, new_page) == site
    new_routes = routes_of(after, site, new_page) if new_page and is_in_site else []
    return site, old_routes[0], next(iter(new_routes), "")


def _is_site_s_own(workspace: Workspace, site: "Site", host: str, prefix: str) -> bool:
    """Tell whether the project says that its site is at a host, and `prefix` is its root there."""
    from mnemo.features.mentions.origin import address_lines

    stated = [address_lines(workspace)]
    for file in site.files:
        stated += re.findall(_OWN_ADDRESS, workspace.text(file).decode())
    for folder in ("", site.root, *site.static, *(each.folder for each in site.page_folders)):
        stated.append("://" + workspace.text(paths.child(folder, "CNAME")).decode())
    own_paths = re.findall(rf"://{re.escape(host)}(?![\w.-])([\w./-]*)", "\n".join(stated))
    if not own_paths:
        return False
    roots = {re.sub(rf"{_CURRENT_VERSION}\Z", "", root.rstrip("/")) for root in own_paths}
    # A host that many projects share is this one's only below its own path.
    if "" in roots:
        roots.add(site.base.rstrip("/"))
    return re.sub(rf"{_CURRENT_VERSION}\Z", "", prefix) in roots


def _drift(path: str, ref: Ref, was: Target, span: tuple[int, int], new_route: str) -> Drift:
    """Give the record of a stale address. It only warns, since only a build can confirm it."""
    from mnemo.features.links.sites.routes import bare_route

    drift = Drift(path, ref, was, is_sure=False)
    if not re.fullmatch(r"[\w./~-]+", bare_route(new_route)):
        return drift
    text = ref.text[: span[0]] + bare_route(new_route) + ref.text[span[1] :]
    splices = [Splice(ref.start, ref.end, text)]
    return drift._replace(
        now=was._replace(name=new_route), repair=ref._replace(text=text), splices=splices
    )
