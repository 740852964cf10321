"""Writing a link to a site's page in the form that it had."""

import re
from collections.abc import Iterator

from mnemo.core.index.workspace import Workspace
from mnemo.core.model import paths
from mnemo.features.links.addresses import is_route
from mnemo.features.links.sites.generic import page_route
from mnemo.features.links.sites.routes import (
    bare_route,
    browser_route,
    ids_of,
    routes_of,
    without_suffix,
)
from mnemo.features.links.sites.site import Site
from mnemo.formats import doc_format

# How many of a link's first segments are tried as a prefix, and how many of a name's are dropped.
_MAX_PREFIXES = 6
_MAX_SKIPPED_SEGMENTS = 3
# How a route ends: with `/index.html`, `.html`, `/index`, a slash or nothing.
_ENDING = r"(?:/index)?\.html\Z|/index\Z|/?\Z"


def site_spellings(
    workspace: Workspace, site: Site, source: str, written: str, was: str, target: str
) -> Iterator[str]:
    """Yield candidate addresses for repairing a link in the page `source`, best match first.

    The link says `written`, led to the file `was`, and must now lead to `target`. Most candidates
    do not: the caller takes the first that does. Neither they nor `written` are percent-encoded.
    """
    is_page = bool(routes_of(workspace, site, target) or doc_format(target))
    # Some generators take `page.md/` for the file.
    as_route = is_page and is_route(written.rstrip("/"))
    old_names = _names_from_a_root(workspace, site, was, as_route)
    new_names = _names_from_a_root(workspace, site, target, as_route)
    if as_route and _is_tidied(written, old_names):
        old_names, new_names = _with_tidied_first(old_names), _with_tidied_first(new_names)
    rooted = _rooted_addresses(site, written, old_names, new_names)
    relative = _relative_addresses(workspace, site, source, target, as_route)
    addresses = _in_written_style(written, was, rooted, relative)

    is_static = any(paths.is_within(target, folder) for folder in site.static)
    if is_static and site.page_folder_of(was) and not site.page_folder_of(target):
        # It has gone to a folder of static files, which is served from the site's root.
        addresses = ["/" + new_names[0], site.base + new_names[0], *addresses]

    if written.endswith(".*"):
        # The generator picks the suffix, and must go on doing so.
        addresses = [without_suffix(address) + ".*" for address in addresses]

    for ending in _endings(workspace, site, written, target, as_route):
        for address in dict.fromkeys(addresses):
            if spelling := address.rstrip("/") + ending:
                yield spelling
            else:
                # The root page must not become an empty link.
                yield address or "./"


def _is_tidied(written: str, names: list[str]) -> bool:
    """Return whether a link lacks sorting numbers that its page's likeliest route has.

    Where routes are guessed, that shows which guess is right.
    """
    address = re.sub(_ENDING, "", written)
    if not names or address.endswith(names[0]):
        return False
    tidied = _with_tidied_first(names)[0]
    return bool(tidied) and address.endswith(tidied)


def _with_tidied_first(names: list[str]) -> list[str]:
    return [*(page_route(name).strip("/") for name in names[:1]), *names]


def _in_written_style(written: str, was: str, rooted: list[str], relative: list[str]) -> list[str]:
    """Choose and order a link's candidate addresses so that its repair keeps its style.

    A link `written` with `./` or `../` stays relative, and one with `/` or `@` stays rooted. A bare
    `guide/a.md` may be either, and is likelier rooted if its old target's path, `was`, ends so.
    """
    first_segment = written.partition("/")[0]
    if first_segment == ".":
        return [_with_leading_dot(address) for address in relative]
    if first_segment == "..":
        return relative
    if written.startswith(("/", "@")):
        return [address for address in rooted if address.startswith(written[0])]
    if "/" in written and was.endswith(written):
        return rooted + relative
    return relative + rooted


def _with_leading_dot(address: str) -> str:
    if address.startswith("../"):
        return address
    return f"./{address}"


def _names_from_a_root(workspace: Workspace, site: Site, path: str, as_route: bool) -> list[str]:
    """Return the ways to name a file from a root: its path below each folder that may be one.

    `docs/a/b.md` may give `a/b.md` and `docs/a/b.md`. With `as_route` the paths lose their suffix,
    and the page's route and ids come before them.
    """
    page_folders = [page_folder.folder for page_folder in site.page_folders]
    roots = (*page_folders, *site.static, site.root, "")
    names = [paths.relative(path, root) for root in roots if paths.is_within(path, root)]
    if as_route:
        route = _own_bare_route(workspace, site, path)
        names = [*route, *ids_of(workspace, site, path), *map(without_suffix, names)]
    else:
        names += _route_as_doc(workspace, site, path)
    return list(dict.fromkeys(names))


def _rooted_addresses(
    site: Site, written: str, old_names: list[str], new_names: list[str]
) -> list[str]:
    """Return candidate addresses from a root for a moved file, keeping the old link's prefix.

    `old_names` and `new_names` are its paths before and after the move. A prefix is a base, a
    language or an alias: if `a` becomes `b`, the link `written` as `/v2/fr/a` gives `/v2/fr/b`.
    """
    prefixes = [""]
    for segment in written.split("/")[:_MAX_PREFIXES][:-1]:
        prefixes.append(f"{prefixes[-1]}{segment}/")
    old_address = re.sub(_ENDING, "", written)

    def likeliest_first(prefix: str) -> tuple[bool, bool]:
        # Surest is the prefix that stood before the old name, and then the site's base.
        return old_address.removeprefix(prefix) not in old_names, prefix != site.base

    addresses = []
    for prefix in sorted(prefixes, key=likeliest_first):
        addresses += [prefix + name for name in new_names]
    if new_names:
        # A sidebar's links may be relative to a subfolder, so also try without the first folders.
        for skipped in range(1, _MAX_SKIPPED_SEGMENTS + 1):
            addresses.append(new_names[0].split("/", skipped)[-1])
    return addresses


def _relative_addresses(
    workspace: Workspace, site: Site, source: str, target: str, as_route: bool
) -> list[str]:
    """Return candidate relative addresses for a link from the page `source` to `target`.

    A generator resolves one against the page's file, and a browser against the page's URL, so both
    are offered. With `as_route` they are routes, without a file's suffix.
    """
    from_file = paths.relative(target, paths.parent(source))
    browser_folder = paths.parent(browser_route(workspace, site, source)[1:])
    if as_route:
        routes = _own_bare_route(workspace, site, target)
        from_browser = [paths.relative(route, browser_folder) for route in routes]
        return [*from_browser, without_suffix(from_file)]

    addresses = [from_file]
    if routes_of(workspace, site, target):
        # A generator may map this to the page's route, as it does any other.
        addresses.append(f"{without_suffix(from_file)}.md")
    served_folders = [(page_folder.folder, page_folder.route) for page_folder in site.page_folders]
    served_folders += [(folder, "/") for folder in site.static]
    for folder, route in served_folders:
        if paths.is_within(target, folder):
            served_at = route[1:] + paths.relative(target, folder)
            addresses.append(paths.relative(served_at, browser_folder))
    as_docs = []
    for name in _route_as_doc(workspace, site, target):
        as_docs.append(paths.relative(name, browser_folder))
    if paths.join(browser_folder, from_file) is None:
        # A browser forgives a URL that climbs above the root, but a build may not.
        return as_docs + addresses
    return addresses + as_docs


def _route_as_doc(workspace: Workspace, site: Site, path: str) -> list[str]:
    """Return `a/index.md` for a page served at `/a/index.html`, in a list that may be empty.

    A generator that only turns `.md` into `.html` needs that where a route is not its file's path.
    """
    routes = routes_of(workspace, site, path)
    if routes and routes[0].endswith(".html"):
        return [without_suffix(routes[0][1:]) + ".md"]
    return []


def _endings(
    workspace: Workspace, site: Site, written: str, target: str, as_route: bool
) -> list[str]:
    """Return the endings to try on a repaired link, such as `/` or `.html`, the best first.

    That is usually the ending of the old link, `written`. Unless the link is a route (`as_route`),
    it only keeps its trailing slash, if it has one.
    """
    if not as_route:
        ending = "/" if written.endswith("/") else ""
        return [ending]
    match = re.search(_ENDING, written)
    assert match is not None
    endings = [match[0]]
    if ".html" in written:
        endings += [".html", "/index.html"]
    elif not match[0]:
        routes = routes_of(workspace, site, target)
        if routes and routes[0].endswith("/index.html"):
            # Where other pages are files, a folder's own page needs its slash.
            endings.insert(0, "/")
    return list(dict.fromkeys((*endings, "/", "")))


def _own_bare_route(workspace: Workspace, site: Site, path: str) -> list[str]:
    """Return a page's own route without an ending, in a list that is empty for other files."""
    if routes := routes_of(workspace, site, path):
        return [bare_route(routes[0])]
    return []
