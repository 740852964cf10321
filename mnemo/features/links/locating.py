"""The file that a link names, on GitHub or in the site that its doc belongs to."""

from collections.abc import Iterator
from urllib.parse import unquote

from mnemo import formats
from mnemo.core.index.workspace import Workspace
from mnemo.core.model import paths
from mnemo.core.model.refs import FOREIGN, INCLUDE, LINK, LOOSE, PAGE, Reach, Ref, Resolution
from mnemo.features.links.addresses import (
    decoded_path,
    is_route,
    on_github,
    plain_address,
    spelled_path,
    split_link,
)
from mnemo.features.links.names import INCLUDED
from mnemo.features.links.scope import site_of, sites_of
from mnemo.features.links.sites import generator_of, stand_ins

# Includes may loop, and a file may be included by any number of pages.
MAX_INCLUDES = 50


def locate(workspace: Workspace, source: str, link: str) -> Resolution:
    """Return the file that a link's destination leads to. Its fragment is not looked up."""
    return locate_ref(workspace, source, Ref(LINK, link, 0, 0))


def locate_ref(workspace: Workspace, source: str, ref: Ref) -> Resolution:
    """Return the file that a reference in `source` leads to. Its fragment is not looked up.

    In a site the generator's rules apply, and elsewhere GitHub's. `FOREIGN` means that it is not
    checked, as with a generator's notation outside any site, or a template's placeholder.
    """
    written, _ = split_link(ref.text)
    site = site_of(workspace.scope, source)
    if site and written:
        located = generator_of(site).locate(workspace, site, source, ref)
    elif ref.kind == LINK or (ref.kind == INCLUDE and _is_relative(written)):
        located = on_github(workspace, source, ref.text)
    else:
        return FOREIGN
    if located.reach != Reach.NO_FILE:
        return located

    if stand_ins.is_placeholder(workspace, source, written):
        return FOREIGN
    may_be_route = is_route(written) or written.startswith("/") or ref.notation == LOOSE
    if site is None and may_be_route and _is_in_unknown_site(source):
        return _guess_page(workspace, source, ref.text)
    return located


def _is_relative(written: str) -> bool:
    """Return whether an address is relative to its own file, unlike `/a.md`, `@/a.md` or ""."""
    return bool(written) and not written.startswith(("/", "@"))


def _is_in_unknown_site(source: str) -> bool:
    """Return whether a doc in no known site is likely shown by a tool with its own routes."""
    return formats.doc_format(source) in (formats.MDX, formats.RST, formats.QUARTO)


def _guess_page(workspace: Workspace, source: str, link: str) -> Resolution:
    """Resolve a route such as `setup/`, in a doc whose site is not known, to `setup.md` or `.mdx`.

    If neither file exists, the link is `UNKNOWN` instead of broken.
    """
    route, _, fragment = link.partition("#")
    stem = route.rstrip("/").removesuffix(".html")
    for suffix in (".md", ".mdx"):
        page = on_github(workspace, source, f"{stem}{suffix}#{fragment}")
        if page.reach == Reach.FOUND:
            return page
    return Resolution(Reach.UNKNOWN, cause="the site that shows this doc is not known")


def spellings(workspace: Workspace, source: str, ref: Ref, was: str, target: str) -> Iterator[str]:
    """Yield candidate addresses for repairing a reference in `source`, those in its style first.

    It led to the file `was`, and must now lead to `target`. The caller takes the first that does.
    """
    # A bare `#heading` that has moved to another doc has no path, so it is styled as `page.md`.
    written = decoded_path(ref.text) or paths.name(source)
    site = site_of(workspace.scope, source)
    is_in_repository = paths.join("", target) is not None
    if site and is_in_repository:
        from mnemo.features.links.sites.spelling import site_spellings

        yield from generator_of(site).own_addresses(workspace, site, ref, target)
        yield from site_spellings(workspace, site, source, written, was, target)
        if ref.text.startswith("#"):
            # In some sites only a route from the root reaches another page.
            yield from site_spellings(workspace, site, source, "/", was, target)
    elif is_route(written) and formats.doc_format(target) and not formats.doc_format(written):
        # Outside a known site, a link that was written as a route stays one.
        route = target.rpartition(".")[0]
        if written.endswith(".html"):
            route += ".html"
        yield plain_address(source, written, route)
    yield plain_address(source, written, target)


def intended_path_of(workspace: Workspace, source: str, ref: Ref) -> str | None:
    """Return the repository path that a reference in `source` points at, even if nothing is there.

    Return None if that cannot be told: for a bare `#fragment`, a value that need not be an address
    (`LOOSE`), a template's placeholder, or a generator's notation outside any site.
    """
    written, _ = split_link(ref.text)
    if not written or ref.notation == LOOSE or stand_ins.is_placeholder(workspace, source, written):
        return None
    if site := site_of(workspace.scope, source):
        return generator_of(site).intended_path(workspace, site, source, ref)
    if ref.kind == PAGE or written.startswith("@"):
        return None
    return spelled_path(source, unquote(written))


def including_pages(workspace: Workspace, path: str) -> list[str]:
    """Return the pages that include this file's text, directly or through other includes."""
    if not sites_of(workspace.scope):
        return []
    files = [path]
    # The list grows while it is read.
    for file in files:
        for includer in workspace.files_defining(INCLUDED, file):
            if len(files) < MAX_INCLUDES and includer.path not in files:
                files.append(includer.path)
    return files[1:]
