"""The files that an address in a Hugo page may name, once all folders are mounted."""

from collections.abc import Iterator

from mnemo.core.model import paths
from mnemo.features.links.addresses import is_route
from mnemo.features.links.sites.generator import paths_beside, paths_from, with_endings
from mnemo.features.links.sites.hugo_routes import DEFAULT_LANGUAGE, PREFIXED_LANGUAGES
from mnemo.features.links.sites.options import option_list, option_table
from mnemo.features.links.sites.site import PageFolder, Site
from mnemo.formats import doc_format

# A table of the folders of static files, by their routes.
STATIC_MOUNTS = "static"


def is_asset(address: str) -> bool:
    """Return whether an address names a file that is no page, such as an image."""
    return not is_route(address) and not doc_format(address)


def asset_files(site: Site, source: str, address: str, roots: list[str]) -> list[str]:
    """Return the paths at which an asset that `source` links to, such as an image, may be.

    First come the static folders that are served at a route which the address starts with. Then
    `/a.png` is tried in each of `roots`, the folders of pages, and `a.png` beside `source`.
    """
    files = []
    for route, folder in option_table(site, STATIC_MOUNTS):
        if address.startswith(route):
            files += paths_from([folder], address.removeprefix(route))
    if address.startswith("/"):
        return files + paths_from(roots, address)
    return files + paths_beside(source, address)


def own_folder_first(site: Site, source: str) -> list[PageFolder]:
    return [site.page_folder_of(source) or site.page_folders[0], *site.page_folders]


def _mount_point(site: Site, page_folder: PageFolder) -> str:
    """Return `docs` for a folder that is mounted at `content/docs`, in whatever language."""
    route = page_folder.route.strip("/")
    language, _, rest = route.partition("/")
    if language in (*option_list(site, PREFIXED_LANGUAGES), site.option(DEFAULT_LANGUAGE)):
        return rest
    return route


def _mounted_paths(site: Site, source: str, content_path: str) -> Iterator[str]:
    """Yield where a path below `content` may lie, in each folder that is mounted above it."""
    for page_folder in own_folder_first(site, source):
        mount_point = _mount_point(site, page_folder)
        if paths.is_within(content_path, mount_point):
            inner_path = content_path.removeprefix(mount_point)
            yield from paths_from([page_folder.folder], inner_path or ".")


def page_files(site: Site, source: str, address: str) -> list[str]:
    """Return the files that Hugo's `ref` shortcode in `source` tries for an address, in order.

    It looks beside `source` and from the top of the content. In each place, a file in the language
    of `source`, such as `setup.fr.md`, comes first.
    """
    name = address.removesuffix(".md")
    stems = []
    # These are folders below `content`, as Hugo sees it once all is mounted.
    starts = []
    own_folder = site.page_folder_of(source)
    if own_folder and not address.startswith("/"):
        stems += paths_beside(source, name)
        inner_path = paths.relative(source, own_folder.folder)
        starts.append(paths.parent(paths.child(_mount_point(site, own_folder), inner_path)))
        if paths.stem(source) == "index":
            # A bundle is one page, so its neighbours lie beside its folder.
            starts.append(paths.parent(starts[0]))
    if not address.startswith(("./", "../")):
        starts.append("")
    for start in starts:
        content_path = paths.join(start, name.lstrip("/"))
        if content_path is not None:
            stems += _mounted_paths(site, source, content_path)

    endings = [".md", "/_index.md", "/index.md"]
    if language := paths.stem(source).partition(".")[2]:
        endings = [f".{language}.md", f"/_index.{language}.md", f"/index.{language}.md", *endings]
    return with_endings(dict.fromkeys(stems), endings)
