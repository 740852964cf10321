"""What a site generator's module says, and how a link resolves from that."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import product
from urllib.parse import unquote

from mnemo.core.index.workspace import Definition, Workspace
from mnemo.core.model import paths
from mnemo.core.model.facts import FrontMatter
from mnemo.core.model.refs import FOREIGN, INCLUDE, LINK, Notation, Reach, Ref, Resolution, Target
from mnemo.core.snapshot.tree import FILE, FOLDER
from mnemo.features.links.addresses import is_route, spelled_path, split_link
from mnemo.features.links.sites.misses import Miss, judge_miss
from mnemo.features.links.sites.routes import PAGE_IDS, serve, site_key
from mnemo.features.links.sites.settings import Settings, is_index, plain_keys
from mnemo.features.links.sites.site import Mount, Site
from mnemo.features.links.sites.urls import MeantRoutes, routes_meant
from mnemo.formats import doc_format
from mnemo.formats.facts import Setting

# Every route starts with this, so a site that has it in `generated` may add any route.
ANY_ROUTE = "/"


class Generator:
    """The rules of one site generator. A subclass overrides `site`, and whatever else differs."""

    title = ""
    # Of the files that may be pages.
    suffixes: tuple[str, ...] = (".md",)
    # It puts the site's base before a link that starts with a slash.
    adds_base = False
    # Its pages are commonly read on GitHub too, so a link that works there is good.
    is_read_on_github = False

    def __init__(
        self, definers: Sequence[Callable[[Workspace, str], Iterable[Definition]]] = ()
    ) -> None:
        # The functions that list the names which only this generator looks up.
        self.definers = definers

    def is_root(self, workspace: Workspace, root: str, file: str) -> bool:
        """Return whether `root` may hold a site, without reading its settings file.

        This is a quick test for a file whose name other tools use too.
        """
        return True

    def merge_settings(
        self, root: str, files: Mapping[str, Sequence[Setting]]
    ) -> Iterator[Setting]:
        """Yield the settings of a site's files as one list. The main file is first in `files`."""
        for settings in files.values():
            yield from settings

    def site(self, workspace: Workspace, root: str, settings: Settings) -> Site | None:
        """Return the site that the settings describe, or None if they are another tool's."""
        raise NotImplementedError

    def summaries(self, site: Site) -> list[str]:
        """Return the docs whose links decide which pages are built."""
        return []

    def pages_setting(self, file: str) -> tuple[str, ...]:
        """Return the keys that name the folder of pages, if mnemo can add them to `file`."""
        return ()

    def routes(self, site: Site, mount: Mount, stem: str, front: FrontMatter) -> list[str]:
        """Return a page's route, then its aliases.

        `stem` is the page's path in the mount, without its suffix.
        """
        return [f"{mount.route}{stem}.html"]

    def implied_routes(self, site: Site, path: str) -> list[str]:
        """Return the other routes that exist because the page does, such as its folder's."""
        return []

    def ids(self, site: Site, path: str, front: FrontMatter) -> list[str]:
        """Return what the generator's own notation can call the page, besides its path."""
        return []

    def navigation(self, site: Site, path: str, settings: Settings) -> Iterable[Ref]:
        """Return the references to pages in the settings file at `path`."""
        return ()

    def redirects(self, site: Site, settings: Settings) -> Iterator[tuple[str, str]]:
        """Yield the old and the new route of each redirect in a settings file.

        Most hosts have rows with a `from` and a `to`, or a `source` and a `destination`.
        """
        for row in _redirect_rows(settings):
            if row["status"] != ["404"]:
                yield from product(row["from"] + row["source"], row["to"] + row["destination"])

    def candidate_files(self, site: Site, source: str, ref: Ref, address: str) -> list[str]:
        """Return the files that a reference may name directly, in the order that they are tried.

        `address` is the reference's decoded path, without a query or a fragment.
        """
        if is_route(address) or address.startswith("/"):
            return []
        return paths_beside(source, address)

    def built_url(self, site: Site, ref: Ref, address: str) -> str | None:
        """Return the reference as the built page has it, or None if it can only name a file."""
        if ref.kind == LINK:
            return address
        return None

    def anchor_elsewhere(self, workspace: Workspace, site: Site, name: str) -> Resolution | None:
        """Return what `#name` means in a page that has no such anchor, if anything."""
        return None

    def locate(self, workspace: Workspace, site: Site, source: str, ref: Ref) -> Resolution:
        """Return the file that a reference in `source` leads to. Its fragment is not looked up.

        The address is tried as a file's path, then as a page's id, and then as a URL.
        """
        written, fragment = split_link(ref.text)
        address = unquote(written)
        files = self.candidate_files(site, source, ref, address)
        if file := _first_existing_file(workspace, files):
            return _with_name(file, fragment)
        if page := _page_with_id(workspace, site, ref):
            return _with_name(page, fragment)

        meant = MeantRoutes([], stays_inside=True)
        url = self.built_url(site, ref, address)
        if url is not None:
            meant = routes_meant(workspace, site, source, ref, url)
        for route in meant.routes:
            if served := serve(workspace, site, route):
                return _with_name(served, fragment)
        return judge_miss(workspace, site, Miss(source, ref, files, meant))

    def intended_path(self, workspace: Workspace, site: Site, source: str, ref: Ref) -> str | None:
        """Return the path that a reference asks for, whether or not anything is there.

        A route asks for that path among the pages. An alias such as `@images/` asks for none.
        """
        address = unquote(split_link(ref.text)[0])
        as_spelled = spelled_path(source, address)
        files = self.candidate_files(site, source, ref, address)
        if as_spelled in files:
            return as_spelled
        if files:
            return files[0]
        if address.startswith(("@", "~")):
            return None

        is_relative_link = ref.kind == LINK and not address.startswith("/")
        names_file = doc_format(address) or (ref.is_plain_link and not is_route(address))
        if is_relative_link and names_file:
            return as_spelled
        url = self.built_url(site, ref, address)
        if url is None:
            return None
        routes = routes_meant(workspace, site, source, ref, url).routes
        mount = _mount_serving(site, routes[0]) if routes else None
        if mount:
            return paths.join(mount.folder, routes[0].removeprefix(mount.route) or ".")
        if is_relative_link:
            return as_spelled
        return None


def _redirect_rows(settings: Settings) -> Iterable[defaultdict[str, list[str]]]:
    """Return each row of a `redirects` or `rewrites` list, as its values by their keys."""
    rows: dict[tuple[str, ...], defaultdict[str, list[str]]] = {}
    for setting in settings.all:
        keys = plain_keys(setting)
        if "redirects" not in keys and "rewrites" not in keys:
            continue
        if is_index(keys[-1]) and keys[-2] == "from":
            # `from` may be a list of routes.
            keys = keys[:-1]
        row = rows.setdefault(keys[:-1], defaultdict(list))
        row[keys[-1]].append(setting.value)
    return rows.values()


def _first_existing_file(workspace: Workspace, candidates: list[str]) -> Resolution | None:
    """Return the first candidate that exists and is no folder. Only a plain file is a target."""
    for path in candidates:
        file = workspace.find(path)
        if file is None or file.kind == FOLDER:
            continue
        if file.kind != FILE:
            return FOREIGN
        return Resolution(Reach.FOUND, (Target(file.path),))
    return None


def _page_with_id(workspace: Workspace, site: Site, ref: Ref) -> Resolution | None:
    """Return the page that a reference in the generator's own notation names by its id."""
    if ref.kind in (LINK, INCLUDE):
        return None
    written, _ = split_link(ref.text)
    holders = workspace.files_defining(PAGE_IDS, site_key(site, ref.qualifier + written))
    return found_or_ambiguous([Target(holder.path) for holder in holders])


def found_or_ambiguous(targets: list[Target]) -> Resolution | None:
    """Return the resolution for a name that these targets have, or None if there are none."""
    if not targets:
        return None
    if len(targets) > 1:
        return Resolution(Reach.AMBIGUOUS, tuple(targets))
    return Resolution(Reach.FOUND, tuple(targets))


def _with_name(resolution: Resolution, fragment: str) -> Resolution:
    """Return the resolution with the link's fragment as the name in each target."""
    targets = tuple(Target(target.path, fragment) for target in resolution.targets)
    return resolution._replace(targets=targets)


def _mount_serving(site: Site, route: str) -> Mount | None:
    """Return the folder of pages whose own route is the longest prefix of `route`."""
    mounts = [mount for mount in site.mounts if route.startswith(mount.route)]
    return max(mounts, key=lambda mount: len(mount.route), default=None)


def paths_from(folders: Iterable[str], address: str) -> list[str]:
    """Return the path that an address names from each folder, unless it leaves the repository."""
    joined = []
    for folder in folders:
        path = paths.join(folder, address.lstrip("/"))
        if path and path not in joined:
            joined.append(path)
    return joined


def paths_beside(source: str, address: str) -> list[str]:
    """Return the path that an address names from the folder of `source`, as a list of 0 or 1."""
    return paths_from([paths.parent(source)], address)


def paths_rooted_or_beside(root: str, source: str, address: str) -> list[str]:
    """Return the path from `root` if the address starts with a slash, or else from `source`."""
    if address.startswith("/"):
        return paths_from([root], address)
    return paths_beside(source, address)


def folders_named(root: str, names: Iterable[str]) -> list[str]:
    """Return the folders that a list in the settings names from the site's root."""
    folders = []
    for name in names:
        folders += paths_from([root], name)
    return folders


def with_endings(stems: Iterable[str], endings: Iterable[str]) -> list[str]:
    """Return the first stem with each ending, then the second, and so on."""
    return [stem + ending for stem, ending in product(stems, endings)]


def ref_at(setting: Setting, kind: str, notation: Notation = "", qualifier: str = "") -> Ref:
    """Return a setting's value as a reference, at the value's place in its file."""
    return Ref(kind, setting.value, setting.start, setting.end, qualifier, notation=notation)
