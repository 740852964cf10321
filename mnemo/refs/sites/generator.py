"""What a site generator's module says, and how a link resolves from that."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from urllib.parse import unquote

from mnemo.extract.facts import FrontMatter, Setting
from mnemo.extract.formats import doc_format
from mnemo.index.ignored import is_ignored
from mnemo.index.sites import Mount, Site
from mnemo.index.workspace import Workspace
from mnemo.model import paths
from mnemo.model.refs import (
    FOREIGN,
    FROM_ROOT,
    INCLUDE,
    LINK,
    LOOSE,
    Reach,
    Ref,
    Resolution,
    Target,
)
from mnemo.refs.addresses import is_route, lexical_aim, on_github, split_link
from mnemo.refs.sites.routes import (
    PAGE_IDS,
    browser_route,
    is_generated,
    routes_of,
    serve,
    site_key,
)
from mnemo.refs.sites.settings import Settings, is_index, plain_keys
from mnemo.snapshot.tree import FILE, FOLDER

# The option of a site whose plug-ins may add source files, so that no missing one is certain.
MAKES_FILES = ("makes files", "true")


class Generator:
    title = ""
    # Of the files that may be pages.
    suffixes: tuple[str, ...] = (".md",)
    # It puts the site's base before a link that starts with a slash.
    adds_base = False
    # Its pages are commonly read on GitHub too, so a link that works there is good.
    is_read_on_github = False

    def is_root(self, workspace: Workspace, root: str, file: str) -> bool:
        """A quick test for a settings file whose name others use too."""
        return True

    def merged(self, root: str, files: Mapping[str, Sequence[Setting]]) -> Iterable[Setting]:
        return (setting for settings in files.values() for setting in settings)

    def site(self, workspace: Workspace, root: str, settings: Settings) -> Site | None:
        raise NotImplementedError

    def summaries(self, site: Site) -> list[str]:
        """The docs whose links decide which pages are built."""
        return []

    def pages_setting(self, file: str) -> tuple[str, ...]:
        """The keys that name the folder of pages, if `file` is data to which they can be added."""
        return ()

    def routes(self, site: Site, mount: Mount, stem: str, front: FrontMatter) -> list[str]:
        """A page's route, then its aliases. `stem` is its path in the mount, less the suffix."""
        return [f"{mount.route}{stem}.html"]

    def implied_routes(self, site: Site, path: str) -> list[str]:
        """The routes that exist because the page does."""
        return []

    def ids(self, site: Site, path: str, front: FrontMatter) -> list[str]:
        """What the generator's own notation can call the page, besides its path."""
        return []

    def navigation(self, site: Site, path: str, settings: Settings) -> Iterable[Ref]:
        return ()

    def redirects(self, site: Site, settings: Settings) -> Iterator[tuple[str, str]]:
        """Rows with a `from` and a `to`, or a `source` and a `destination`, as most hosts have."""
        rows: defaultdict[tuple[str, ...], defaultdict[str, list[str]]] = defaultdict(
            lambda: defaultdict(list)
        )
        for setting in settings.all:
            keys = plain_keys(setting)
            keys = keys[:-1] if keys[-2:-1] == ("from",) and is_index(keys[-1]) else keys
            if {"redirects", "rewrites"} & set(keys):
                rows[keys[:-1]][keys[-1]].append(setting.value)
        for row in rows.values():
            if row["status"] != ["404"]:
                yield from (
                    (old, new)
                    for old in row["from"] + row["source"]
                    for new in row["to"] + row["destination"]
                )

    def files(self, site: Site, source: str, ref: Ref, address: str) -> list[str]:
        """The files that a reference may name directly, in the order that they are tried."""
        return [] if is_route(address) or address.startswith("/") else beside(source, address)

    def url(self, site: Site, ref: Ref, address: str) -> str | None:
        """The reference as the built page has it, or None if it can only name a file."""
        return address if ref.kind == LINK else None

    def anchor_elsewhere(self, workspace: Workspace, site: Site, name: str) -> Resolution | None:
        """What `#name` means in a page that has no such anchor."""
        return None

    def locate(self, workspace: Workspace, site: Site, source: str, ref: Ref) -> Resolution:
        written, fragment = split_link(ref.text)
        address = unquote(written)
        files, urls = self.files(site, source, ref, address), list[str]()
        found = self.named(workspace, site, source, ref, files)
        is_inside = True
        if found is None and (url := self.url(site, ref, address)) is not None:
            urls, is_inside = self._routes_for(workspace, site, source, ref, url)
            found = next(filter(None, (serve(workspace, site, each) for each in urls)), None)
        if found:
            return found._replace(
                targets=tuple(each._replace(name=fragment) for each in found.targets)
            )
        there = (
            on_github(workspace, source, ref.text)
            if ref.kind == LINK
            else Resolution(Reach.NO_FILE)
        )
        if self.is_read_on_github and not there.dangles:
            return there
        sought = files or [paths.child(site.mounts[0].folder, each.strip("/")) for each in urls]
        if cause := self._doubt(workspace, site, ref, sought, urls, is_inside):
            return Resolution(Reach.UNKNOWN, there.found, cause=cause)
        cause = f"the {self.title} site has no page or file at `{(urls or [address])[0]}`"
        if there.found:
            shown = workspace.show(there.targets[0].path)
            cause = f"`{shown}` exists, but this is not its address in the {self.title} site"
        elif files and not is_route(address):
            cause = ""
        path = there.file or next(iter(sought), address)
        return Resolution(Reach.NO_FILE, (Target(path, fragment),), cause=cause)

    def named(
        self, workspace: Workspace, site: Site, source: str, ref: Ref, files: list[str]
    ) -> Resolution | None:
        """The first of `files` that exists, or else the page that has the reference as its id."""
        for file in filter(None, map(workspace.find, files)):
            if file.kind != FOLDER:
                return (
                    Resolution(Reach.FOUND, (Target(file.path),)) if file.kind == FILE else FOREIGN
                )
        if ref.kind in (LINK, INCLUDE):
            return None
        holders = workspace.holders(
            PAGE_IDS, site_key(site, ref.qualifier + split_link(ref.text)[0])
        )
        targets = tuple(Target(each.path) for each in holders)
        return (
            Resolution(Reach.AMBIGUOUS if targets[1:] else Reach.FOUND, targets)
            if targets
            else None
        )

    def _routes_for(
        self, workspace: Workspace, site: Site, source: str, ref: Ref, url: str
    ) -> tuple[list[str], bool]:
        """The routes that a URL may mean, and whether it surely stays within the site."""
        base = site.base or "/?/"
        if ref.tie == FROM_ROOT:
            return [_normal(f"/{url}")], True
        if url.startswith("/"):
            url = _normal(url)
            if f"{url}/".startswith(base):
                return [url[len(base) - 1 :] or "/", *[url] * self.adds_base], True
            # With no base to go by, the first step may be it.
            guesses = [url] if site.base else [url, "/" + url[1:].partition("/")[2]]
            return guesses if self.adds_base or not site.base else [], self.adds_base and bool(
                site.base
            )
        page = browser_route(workspace, site, source)
        url = _normal(base + page[1:].rpartition("/")[0] + "/" + url)
        if not f"{url}/".startswith(base):
            return [], False
        is_page = bool(routes_of(workspace, site, source))
        return [url[len(base) - 1 :] or "/"], is_page or site.mount_of(source) is None

    def aim(self, workspace: Workspace, site: Site, source: str, ref: Ref) -> str | None:
        """The file that a reference asks for. A route asks for one at that path among the pages."""
        address = unquote(split_link(ref.text)[0])
        nearby = lexical_aim(source, address)
        if files := self.files(site, source, ref, address):
            return nearby if nearby in files else files[0]
        names_file = doc_format(address) or not (ref.tie or is_route(address))
        if ref.kind == LINK and names_file and address[0] not in "/@~":
            return nearby
        url = self.url(site, ref, address)
        if url is None or address[0] in "@~":
            return None
        if routes := self._routes_for(workspace, site, source, ref, url)[0]:
            route = routes[0]
            mounts = [each for each in site.mounts if route.startswith(each.route)]
            if mount := max(mounts, key=lambda each: len(each.route), default=None):
                return paths.join(mount.folder, route[len(mount.route) :] or ".")
        return None if address.startswith("/") or ref.kind != LINK else nearby

    def _doubt(
        self,
        workspace: Workspace,
        site: Site,
        ref: Ref,
        sought: list[str],
        urls: list[str],
        is_inside: bool,
    ) -> str:
        """Why a reference that was not found may work all the same."""
        address = split_link(ref.text)[0]
        if site.unread:
            return "the site's settings cannot be read without running them"
        if ref.tie == LOOSE or re.match(r"[~@](?!/|site/)|~/", address):
            return "the site may give it a meaning of its own"
        if any(is_ignored(workspace, each + ".md" * is_route(each)) for each in sought):
            return "git ignores that path, so the build may make it"
        is_file = not urls or (not is_route(address) and not address.startswith("/"))
        if MAKES_FILES in site.options or (
            not is_file and any(is_generated(workspace, site, url) for url in urls)
        ):
            return "the build may add it"
        return "" if is_inside or doc_format(address) else "it may lead out of the site"


def beside(source: str, address: str) -> list[str]:
    return within([paths.parent(source)], address)


def within(folders: Iterable[str], address: str) -> list[str]:
    found = (paths.join(folder, address.lstrip("/")) for folder in folders)
    return [path for path in dict.fromkeys(found) if path]


def ref_at(setting: Setting, kind: str, tie: str = "", qualifier: str = "") -> Ref:
    return Ref(kind, setting.value, setting.start, setting.end, qualifier, tie)


def _normal(url: str) -> str:
    path = posixpath.normpath("/" + url.lstrip("/"))
    return path + "/" if url.endswith(("/", "/.", "/..")) and path != "/" else path
