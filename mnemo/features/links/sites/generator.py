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
from mnemo.features.links.addresses import decoded_path, is_route, spelled_path, split_link
from mnemo.features.links.sites.guessed_includes import is_guessed_include, start_folders
from mnemo.features.links.sites.misses import Miss, judge_miss
from mnemo.features.links.sites.routes import PAGE_IDS, serve, site_key
from mnemo.features.links.sites.settings import Settings, is_index, plain_keys
from mnemo.features.links.sites.site import PageFolder, Site
from mnemo.features.links.sites.unbuilt import without_unbuilt_page
from mnemo.features.links.sites.urls import MeantRoutes, routes_meant
from mnemo.formats import doc_format
from mnemo.formats.facts import Setting


class Generator:
    """The rules of one site generator. A subclass overrides `site`, and whatever else differs."""

    title = ""
    # The suffixes of the files that may be pages.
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
        """Return the site that the settings describe, or None if they are another tool's.

        `root` is the folder that the paths in the settings are relative to.
        """
        raise NotImplementedError

    def summaries(self, site: Site) -> list[str]:
        """Return the docs whose links decide which pages are built, such as mdBook's SUMMARY.md."""
        return []

    def pages_setting(self, file: str) -> tuple[str, ...]:
        """Return the keys of the setting that names the folder of pages, such as `("docs_dir",)`.

        A move of that folder writes the setting into `file`. By default there is none to write.
        """
        return ()

    def routes(
        self, site: Site, page_folder: PageFolder, stem: str, front: FrontMatter
    ) -> list[str]:
        """Return the URL paths at which a page is served, with its main route first.

        `stem` is its path below `page_folder` without the suffix. This default serves `guide/setup`
        only at `/guide/setup.html`. Subclasses also read `site` and the front matter `front`, which
        may change the route or add aliases.
        """
        return [f"{page_folder.route}{stem}.html"]

    def implied_routes(self, site: Site, path: str) -> list[str]:
        """Return the other routes that exist because the page does, such as its folder's."""
        return []

    def ids(self, site: Site, path: str, front: FrontMatter) -> list[str]:
        """Return the names, besides its path, by which a reference can find the page.

        Docusaurus' sidebars name a page by a doc id, for example. By default there are none.
        """
        return []

    def navigation(self, site: Site, path: str, settings: Settings) -> Iterable[Ref]:
        """Return the references to pages in the settings file at `path`."""
        return ()

    def redirects(self, site: Site, settings: Settings) -> Iterator[tuple[str, str]]:
        """Yield the old and the new route of each redirect in a settings file.

        This reads the entries of most hosts: `{from, to}` or `{source, destination}`.
        """
        for rule in _redirect_rules(settings):
            # A rule that answers with 404 shows an error page, so its old route is still broken.
            if rule["status"] != ["404"]:
                yield from product(rule["from"] + rule["source"], rule["to"] + rule["destination"])

    def why_left_out(self, workspace: Workspace, site: Site, path: str) -> str:
        """Return why the build leaves a file of the site out, or "" if it does not.

        The words follow the file's name: "is a draft". A link to such a page is broken.
        """
        return ""

    def files_named(self, site: Site, source: str, ref: Ref, address: str) -> list[str]:
        """Return `candidate_files`, unless the reference is in no syntax of this generator's."""
        if is_guessed_include(ref):
            return paths_from(start_folders(site, source), address)
        return self.candidate_files(site, source, ref, address)

    def candidate_files(self, site: Site, source: str, ref: Ref, address: str) -> list[str]:
        """Return the files that a reference may name directly, in the order that they are tried.

        `address` is the reference's decoded path, without a query or a fragment.
        """
        # `guide/` and `/logo.png` are URLs, which the caller looks up among the site's routes.
        if is_route(address) or address.startswith("/"):
            return []
        return paths_beside(source, address)

    def built_url(self, site: Site, ref: Ref, address: str) -> str | None:
        """Return a reference's URL in the built page, or None if it can only name a file.

        By default a link keeps its decoded `address`, and other kinds, such as includes, have no
        URL.
        """
        if ref.kind == LINK:
            return address
        return None

    def anchor_elsewhere(self, workspace: Workspace, site: Site, name: str) -> Resolution | None:
        """Return where a link to `#name` leads when its own page has no such anchor.

        By default it leads nowhere, which is None. Sphinx looks for a label in the other pages.
        """
        return None

    def redirects_fragment(self, workspace: Workspace, site: Site, page: str, name: str) -> bool:
        """Return whether the site's settings send a reader on from a page's missing `#name`."""
        return False

    def own_addresses(self, workspace: Workspace, site: Site, ref: Ref, target: str) -> list[str]:
        """Return addresses of `target` for a reference that starts from no page or root."""
        return []

    def locate(self, workspace: Workspace, site: Site, source: str, ref: Ref) -> Resolution:
        """Return the file that a reference in `source` leads to. Its fragment is not looked up.

        A page that the build leaves out counts as missing.
        """
        located = self.look_up(workspace, site, source, ref)
        return without_unbuilt_page(workspace, site, source, ref, located)

    def look_up(self, workspace: Workspace, site: Site, source: str, ref: Ref) -> Resolution:
        """Try an address as a file's path, then as a page's id, and then as a URL."""
        written, fragment = split_link(ref.text)
        address = unquote(written)
        files = self.files_named(site, source, ref, address)
        if file := _first_existing_file(workspace, files):
            return _with_fragment(file, fragment)
        if page := _page_with_id(workspace, site, ref):
            return _with_fragment(page, fragment)

        candidates = MeantRoutes([], stays_inside=True)
        url = self.built_url(site, ref, address)
        if url is not None:
            candidates = routes_meant(workspace, site, source, ref, url)
        for route in candidates.routes:
            if served := serve(workspace, site, route):
                return _with_fragment(served, fragment)
        return judge_miss(workspace, site, Miss(source, ref, files, candidates))

    def intended_path(self, workspace: Workspace, site: Site, source: str, ref: Ref) -> str | None:
        """Return the repository path that a reference points at, even if nothing is there.

        This lets a move keep track of an unresolved link. The route `/setup` gives `docs/setup` if
        the pages are in `docs`. Return None if it cannot be told, as for the alias `@images/a.png`.
        """
        address = decoded_path(ref.text)
        literal_path = spelled_path(source, address)
        candidates = self.files_named(site, source, ref, address)
        if literal_path in candidates:
            return literal_path
        if candidates:
            return candidates[0]
        if address.startswith(("@", "~")):
            return None

        is_relative_link = ref.kind == LINK and not address.startswith("/")
        names_file = doc_format(address) or (ref.is_plain_link and not is_route(address))
        if is_relative_link and names_file:
            return literal_path
        # Otherwise it is a URL, and its route is mapped back to the folder that serves it.
        url = self.built_url(site, ref, address)
        if url is None:
            return None
        routes = routes_meant(workspace, site, source, ref, url).routes
        page_folder = _page_folder_serving(site, routes[0]) if routes else None
        if page_folder:
            return paths.join(page_folder.folder, routes[0].removeprefix(page_folder.route) or ".")
        if is_relative_link:
            return literal_path
        return None


def _redirect_rules(settings: Settings) -> Iterable[defaultdict[str, list[str]]]:
    """Group the settings of a `redirects` or `rewrites` list into one dict for each rule.

    An example is `{"from": ["/old", "/older"], "to": ["/new"]}`. A missing key gives `[]`.
    """
    rules: dict[tuple[str, ...], defaultdict[str, list[str]]] = {}
    for setting in settings.all:
        keys = plain_keys(setting)
        if "redirects" not in keys and "rewrites" not in keys:
            continue
        if is_index(keys[-1]) and keys[-2] == "from":
            # `from` may be a list of routes.
            keys = keys[:-1]
        rule = rules.setdefault(keys[:-1], defaultdict(list))
        rule[keys[-1]].append(setting.value)
    return rules.values()


def _first_existing_file(workspace: Workspace, candidates: list[str]) -> Resolution | None:
    """Resolve to the first candidate path that exists and is not a folder, or return None.

    A symlink or a submodule resolves to `FOREIGN`, which means that it is not checked.
    """
    for path in candidates:
        file = workspace.find(path)
        if file is None or file.kind == FOLDER:
            continue
        if file.kind != FILE:
            return FOREIGN
        return Resolution(Reach.FOUND, (Target(file.path),))
    return None


def _page_with_id(workspace: Workspace, site: Site, ref: Ref) -> Resolution | None:
    """Return the page that a reference names by its id, as a Docusaurus sidebar entry does.

    Return None if no page has that id. Plain links and includes never name a page by id.
    """
    if ref.kind in (LINK, INCLUDE):
        return None
    written, _ = split_link(ref.text)
    # The qualifier is a prefix that limits the search to one folder of pages.
    pages = workspace.files_defining(PAGE_IDS, site_key(site, ref.qualifier + written))
    return found_or_ambiguous([Target(page.path) for page in pages])


def found_or_ambiguous(targets: list[Target]) -> Resolution | None:
    """Turn the matches for a name into a result: found if one, ambiguous if more, None if none."""
    if not targets:
        return None
    if len(targets) > 1:
        return Resolution(Reach.AMBIGUOUS, tuple(targets))
    return Resolution(Reach.FOUND, tuple(targets))


def _with_fragment(resolution: Resolution, fragment: str) -> Resolution:
    """Return the resolution with the link's fragment as the name in each target."""
    targets = tuple(Target(target.path, fragment) for target in resolution.targets)
    return resolution._replace(targets=targets)


def _page_folder_serving(site: Site, route: str) -> PageFolder | None:
    """Return the folder of pages whose own route is the longest prefix of `route`."""
    page_folders = [
        page_folder for page_folder in site.page_folders if route.startswith(page_folder.route)
    ]
    return max(page_folders, key=lambda page_folder: len(page_folder.route), default=None)


def paths_from(folders: Iterable[str], address: str) -> list[str]:
    """Join an address to each folder, and return the distinct repository paths that result.

    A leading slash is ignored. The repository's root, and any path outside it, is left out.
    """
    joined = []
    for folder in folders:
        path = paths.join(folder, address.lstrip("/"))
        if path and path not in joined:
            joined.append(path)
    return joined


def paths_beside(source: str, address: str) -> list[str]:
    """Join an address to the folder of the file `source`, and return the path in a list.

    The list is empty if the address leads to the repository's root or outside it.
    """
    return paths_from([paths.parent(source)], address)


def paths_rooted_or_beside(root: str, source: str, address: str) -> list[str]:
    """Resolve `/a.png` against the folder `root`, and `a.png` against the folder of `source`.

    The repository path comes in a list, which is empty if the address leaves the repository.
    """
    if address.startswith("/"):
        return paths_from([root], address)
    return paths_beside(source, address)


def folders_named(root: str, names: Iterable[str]) -> list[str]:
    """Return the repository paths of folders that a site's settings name relative to `root`."""
    folders = []
    for name in names:
        folders += paths_from([root], name)
    return folders


def with_endings(stems: Iterable[str], endings: Iterable[str]) -> list[str]:
    """Return each stem with each ending, in order: `a.md`, `a/index.md`, `b.md`, `b/index.md`."""
    return [stem + ending for stem, ending in product(stems, endings)]


def ref_at(setting: Setting, kind: str, notation: Notation = "", qualifier: str = "") -> Ref:
    """Return a setting's value, such as a sidebar's link, as a reference to check and repair.

    `notation` says how the address is written. `qualifier` is a prefix that it is looked up under,
    such as a sidebar group's base.
    """
    return Ref(kind, setting.value, setting.start, setting.end, qualifier, notation=notation)
