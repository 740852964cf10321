"""The routes and the paths that a literal in one of a site's files may stand for."""

import re

from mnemo.core.index.workspace import Workspace
from mnemo.core.model import paths
from mnemo.core.model.refs import LINK, Ref
from mnemo.features.links.moving.literals import Literal, stands_for_a_page
from mnemo.features.links.scope import site_of
from mnemo.features.links.sites.routes import routes_of
from mnemo.features.links.sites.settings import plain_keys, written_settings
from mnemo.features.links.sites.site import Site
from mnemo.features.links.sites.urls import routes_meant

# `fr`, `pt-BR` or `zh_Hans`.
_LOCALE = r"[a-z]{2}(?:[-_]\w{2,4})?"
# A bundler's name for the site's root or its `src`.
_ALIAS = r"(?:@site|[@~])/"
_URL = r"(?:https?:)?//(?:www\.)?(?P<host>[^/]+)(?P<path>.*)"


def possible_paths(site: Site, file: str, address: str) -> list[str]:
    """Return the repository paths that an address in `file` may name, the likeliest first."""
    if address.startswith("/") or not re.search("[/.]", address):
        return []
    if alias := re.match(_ALIAS, address):
        address = address[alias.end() :]
        bases = [site.root, paths.child(site.root, "src")]
    elif address.startswith("../"):
        bases = [paths.parent(file), site.root]
    else:
        bases = [paths.parent(file), site.root, site.page_folders[0].folder, ""]
    return [path for base in bases if (path := paths.join(base, address))]


def possible_routes(workspace: Workspace, site: Site, file: str, literal: Literal) -> list[str]:
    """Return the site's routes that a literal in `file` may stand for."""
    # Some generators take a link to a page's source for one to the page.
    address = re.sub(r"\.mdx?\Z", "", literal.address)
    base = site.base or "/"
    if url := re.fullmatch(_URL, address):
        hosts = workspace.once_per_file(_hosts_in, site.files[0]) if site.files else set()
        if url["host"] in hosts and url["path"].startswith(base):
            return ["/" + url["path"].removeprefix(base)]
        return []
    if address.startswith("/"):
        return ["/" + address.removeprefix(base).lstrip("/"), address]
    if address != literal.address:
        return []
    if not address.startswith("."):
        routes = [f"/{address}"]
        if site.locales and site.locales[0]:
            # A slug lacks the prefix of the default language.
            routes.append(f"/{site.locales[0]}/{address}")
        return routes
    # Only a page has a URL of its own for `../setup/` to start from.
    if routes_of(workspace, site, file) and stands_for_a_page(literal):
        ref = Ref(LINK, address, literal.place.start, literal.place.end)
        return routes_meant(workspace, site, file, ref, address).routes
    return []


def translated_routes(file: str, route: str) -> list[str]:
    """Return a route in each language that a file's path names: `/fr/setup` for `nav/fr.ts`."""
    words = re.split(r"[/.]", file)[:-1]
    return [f"/{word}{route}" for word in words if re.fullmatch(_LOCALE, word)]


def _hosts_in(workspace: Workspace, settings_file: str) -> set[str]:
    """Return the hosts at which a site's settings say that it is published."""
    site = site_of(workspace.scope, settings_file)
    if site is None:
        return set()
    hosts = set()
    for setting in written_settings(workspace, settings_file):
        url = re.fullmatch(_URL, setting.value)
        # A URL that lies deeper in the settings is a link, as in a menu.
        is_near_top = len(plain_keys(setting)) <= 2
        if url and is_near_top and url["path"].strip("/") in ("", site.base.strip("/")):
            hosts.add(url["host"])
    return hosts
