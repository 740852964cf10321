"""Judging a reference that leads to nothing in its site: it is broken, or there is no telling."""

import re
from typing import NamedTuple
from urllib.parse import unquote

from mnemo.core.index.ignored import MAY_BE_BUILT, is_ignored
from mnemo.core.index.workspace import Workspace
from mnemo.core.model import paths
from mnemo.core.model.refs import LINK, LOOSE, Reach, Ref, Resolution, Target
from mnemo.features.links.addresses import (
    decoded_path,
    is_route,
    is_route_or_rooted,
    on_github,
    spelled_path,
    split_link,
)
from mnemo.features.links.sites import generator_of
from mnemo.features.links.sites.routes import is_generated, why_it_may_be_served
from mnemo.features.links.sites.site import Site, Unknown
from mnemo.features.links.sites.urls import MeantRoutes
from mnemo.formats import doc_format

# A bundler's alias, such as `~/a.png` or `@assets/a.png`. mnemo follows `@/` and `@site/` itself.
_BUNDLER_ALIAS = r"[~@](?!/|site/)|~/"


class Miss(NamedTuple):
    """A reference, and where it was sought in vain."""

    # The file that holds the reference.
    source: str
    ref: Ref
    # The paths and the routes that were tried.
    files: list[str]
    meant: MeantRoutes


def judge_miss(workspace: Workspace, site: Site, miss: Miss) -> Resolution:
    """Decide what to say of a reference for which the site has neither a file nor a route.

    It is fine if it works on GitHub and the site is read there too, `UNKNOWN` if a build may yet
    supply it, and otherwise `NO_FILE`, with the path that it most likely meant.
    """
    as_on_github = Resolution(Reach.NO_FILE)
    if miss.ref.kind == LINK:
        as_on_github = on_github(workspace, miss.source, miss.ref.text)
    if generator_of(site).is_read_on_github and _may_work_on_github(miss, as_on_github):
        return as_on_github
    if sign := _sign_that_it_is_built(workspace, site, miss):
        return Resolution(Reach.UNKNOWN, as_on_github.found, cause=sign, is_built=True)
    if doubt := _why_it_may_work(workspace, site, miss):
        return Resolution(Reach.UNKNOWN, as_on_github.found, cause=doubt)

    written, fragment = split_link(miss.ref.text)
    if as_on_github.file:
        path = as_on_github.file
    elif sought := _sought_paths(site, miss):
        path = sought[0]
    else:
        path = unquote(written)
    cause = _why_it_is_broken(workspace, site, miss, as_on_github)
    return Resolution(Reach.NO_FILE, (Target(path, fragment),), cause=cause)


def _may_work_on_github(miss: Miss, as_on_github: Resolution) -> bool:
    """Return whether a link works on GitHub, or leads to a page there, as `../issues` does."""
    if as_on_github.dangles:
        return False
    address, _ = split_link(miss.ref.text)
    leaves_repository = spelled_path(miss.source, address).startswith("../")
    return not leaves_repository or is_route(address) or not miss.meant.routes


def _sought_paths(site: Site, miss: Miss) -> list[str]:
    """Return the repository paths at which a missing link's target was expected.

    If only routes were tried, they are mapped into the main folder of pages: `/a/` to `docs/a`.
    """
    if miss.files:
        return miss.files
    pages = site.page_folders[0].folder
    return [paths.child(pages, route.strip("/")) for route in miss.meant.routes]


def _sign_that_it_is_built(workspace: Workspace, site: Site, miss: Miss) -> str:
    """Return what shows that something else supplies this very target, or "" if nothing does."""
    address, _ = split_link(miss.ref.text)
    # A `LOOSE` value, such as a menu entry, need not be an address at all.
    if miss.ref.notation == LOOSE or re.match(_BUNDLER_ALIAS, address):
        return "the site may give it a meaning of its own"
    ignored = _ignored_file(workspace, site, miss)
    if ignored and not _is_among_committed_output(workspace, ignored):
        return MAY_BE_BUILT
    climbs_out = address.startswith("../") and not miss.meant.routes and not miss.meant.stays_inside
    if climbs_out and not doc_format(address):
        return "it leads out of the site"
    if is_route_or_rooted(address) and any(
        is_generated(site, route) for route in miss.meant.routes
    ):
        return "the build makes pages there"
    return ""


def _ignored_file(workspace: Workspace, site: Site, miss: Miss) -> str:
    """Return a file that would serve a missing link, and that git ignores, or ""."""
    for path in _sought_paths(site, miss):
        for file in [f"{path}.md", f"{path}/index.md"] if is_route(path) else [path]:
            if is_ignored(workspace, file):
                return file
    return ""


def _is_among_committed_output(workspace: Workspace, ignored: str) -> bool:
    """Return whether a file's folder is ignored whole, and yet has been committed."""
    folder = paths.parent(ignored)
    return bool(workspace.find(folder)) and is_ignored(workspace, f"{folder}/")


def _why_it_may_work(workspace: Workspace, site: Site, miss: Miss) -> str:
    """Return why a reference that was not found may work all the same, or "" if it cannot."""
    address, _ = split_link(miss.ref.text)
    subject = Unknown.PAGES if is_route_or_rooted(address) else Unknown.FILES
    if _ignored_file(workspace, site, miss):
        return MAY_BE_BUILT
    if doubt := site.doubt_about(subject):
        return doubt
    for route in miss.meant.routes if is_route_or_rooted(address) else ():
        if cause := why_it_may_be_served(workspace, site, route):
            return cause
    if not miss.meant.stays_inside and not doc_format(address):
        return "it may lead out of the site"
    return ""


def _why_it_is_broken(
    workspace: Workspace, site: Site, miss: Miss, as_on_github: Resolution
) -> str:
    """Return the message for a site's broken link, or "" if "FILE does not exist" will do.

    `as_on_github` is where the same link leads when it is read as a plain path in the repository.
    """
    title = generator_of(site).title
    if as_on_github.found:
        shown = workspace.show(as_on_github.targets[0].path)
        return f"`{shown}` exists, but this is not its address in the {title} site"
    address = decoded_path(miss.ref.text)
    # An address such as `setup.md` was sought as a file, so naming the missing file says it all.
    if miss.files and not is_route(address):
        return ""
    # Show the likeliest URL that was tried, which for `../setup/` may be `/guide/setup/`.
    if routes_tried := miss.meant.routes:
        address = routes_tried[0]
    if miss.ref.kind != LINK and not miss.meant.routes:
        return f"the {title} site has no page named `{address}`"
    if is_route(address):
        return f"the {title} site has no page at the route `{address}`"
    return f"the {title} site serves no file at `{address}`"
