"""Writing a link to a site's page in the form that it had."""

import re
from collections.abc import Iterator

from mnemo.extract.formats import doc_format
from mnemo.index.sites import Site
from mnemo.index.workspace import Workspace
from mnemo.model import paths
from mnemo.refs.addresses import is_route
from mnemo.refs.sites.routes import bare_route, browser_route, ids_of, routes_of

_MAX_STEPS = 6
_ENDING = r"(?:/index)?\.html\Z|/index\Z|/?\Z"


def site_spellings(
    workspace: Workspace, site: Site, source: str, written: str, was: str, target: str
) -> Iterator[str]:
    """Neither `written` nor these are percent-encoded.

    Most do not lead to `target`. The caller takes the first that does.
    """
    is_page = bool(routes_of(workspace, site, target) or doc_format(target))
    # Some generators take `page.md/` for the file.
    as_route = is_page and is_route(written.rstrip("/"))
    old_names = _names_from_a_root(workspace, site, was, as_route)
    names = _names_from_a_root(workspace, site, target, as_route)
    rooted = _rooted(site, written, old_names, names)
    relative = _relative(workspace, site, source, target, as_route)
    first_step = written.partition("/")[0]
    if first_step == ".":
        bodies = [each if each.startswith("../") else f"./{each}" for each in relative]
    elif first_step == "..":
        bodies = relative
    elif written[0] in "/@":
        bodies = [each for each in rooted if each[:1] == written[0]]
    elif "/" in written and was.endswith(written):
        bodies = rooted + relative
    else:
        bodies = relative + rooted
    is_static = any(paths.is_within(target, folder) for folder in site.static)
    if is_static and site.mount_of(was) and not site.mount_of(target):
        # It has gone to a folder of static files, which is served from the site's root.
        bodies[:0] = (head + names[0] for head in ("/", site.base))
    for ending in _endings(workspace, site, written, target, as_route):
        for body in dict.fromkeys(bodies):
            yield body.rstrip("/") + ending or body or "./"


def _names_from_a_root(workspace: Workspace, site: Site, path: str, as_route: bool) -> list[str]:
    """A file's path from each folder that may be a root. A page has a route and ids too."""
    roots = (*(mount.folder for mount in site.mounts), *site.static, site.root, "")
    files = [paths.relative(path, root) for root in roots if paths.is_within(path, root)]
    if not as_route:
        return list(dict.fromkeys(files))
    names = [*_served(workspace, site, path), *ids_of(workspace, site, path)]
    return list(dict.fromkeys((*names, *map(_stem, files))))


def _rooted(site: Site, written: str, old_names: list[str], names: list[str]) -> list[str]:
    """A base, a language or an alias such as `@site/` stays in front of the name."""
    steps = written.split("/")[:_MAX_STEPS]
    heads = ["".join(f"{step}/" for step in steps[:count]) for count in range(len(steps))]
    address = re.sub(_ENDING, "", written)
    # Surest is the head that stood before the old name, and then the site's base.
    heads.sort(key=lambda head: (address.removeprefix(head) not in old_names, head != site.base))
    # Navigation may count from a folder of its own.
    shortened = [name.split("/", skip)[-1] for name in names[:1] for skip in (1, 2, 3)]
    return [head + name for head in heads for name in names] + shortened


def _relative(
    workspace: Workspace, site: Site, source: str, target: str, as_route: bool
) -> list[str]:
    """The generator counts from the page's file, and the browser from the page's address."""
    from_file = paths.relative(target, paths.parent(source))
    folder = paths.parent(browser_route(workspace, site, source)[1:])
    if as_route:
        served = _served(workspace, site, target)
        return [*(paths.relative(each, folder) for each in served), _stem(from_file)]
    found = [from_file]
    if routes_of(workspace, site, target):
        # A generator may map this to the page's route, as it does any other.
        found.append(f"{_stem(from_file)}.md")
    places = [(mount.folder, mount.route) for mount in site.mounts]
    for root, route in (*places, *((each, "/") for each in site.static)):
        if paths.is_within(target, root):
            found.append(paths.relative(route[1:] + paths.relative(target, root), folder))
    return found


def _endings(
    workspace: Workspace, site: Site, written: str, target: str, as_route: bool
) -> list[str]:
    if not as_route:
        return ["/" if written.endswith("/") else ""]
    own = re.search(_ENDING, written)
    endings = [own[0] if own else ""]
    if ".html" in written:
        endings += [".html", "/index.html"]
    elif any(each.endswith("/index.html") for each in routes_of(workspace, site, target)[:1]):
        # Where other pages are files, a folder's own page needs its slash.
        endings.insert(0, endings[0] or "/")
    return list(dict.fromkeys((*endings, "/", "")))


def _served(workspace: Workspace, site: Site, path: str) -> list[str]:
    """Its own route, if it is a page, without an ending."""
    return [bare_route(route) for route in routes_of(workspace, site, path)[:1]]


def _stem(path: str) -> str:
    return path.rpartition(".")[0]
