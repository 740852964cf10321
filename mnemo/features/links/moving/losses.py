"""The routes, ids and paths that a change takes from a site, and which of them a literal means."""

import re
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from mnemo.core.index.ignored import is_ignored
from mnemo.core.model import paths
from mnemo.core.model.findings import Place
from mnemo.core.model.refs import LINK, Ref
from mnemo.features.links.moving.literals import Literal
from mnemo.features.links.moving.named_paths import FOLDER_KEY, path_named
from mnemo.features.links.moving.published import readdressed_file
from mnemo.features.links.moving.vacated import SiteChange
from mnemo.features.links.sites import generator_of
from mnemo.features.links.sites.redirects import redirect_of
from mnemo.features.links.sites.routes import (
    PAGE_IDS,
    bare_route,
    id_namespace,
    is_generated,
    routes_of,
    serve,
    site_key,
)
from mnemo.features.links.sites.settings import plain_keys, written_settings
from mnemo.features.links.sites.urls import routes_meant

# The keys under which a lone word names a page.
_PAGE_KEY = r"(?i)slug|doc_?id|page_?ref|link|href|to|url|route|pages?|items|sidebar"
# In such a file, so does an `id`, or any item of a list.
_NAVIGATION_FILE = r"(?i)sidebar|nav|menu"
# `fr`, `pt-BR` or `zh_Hans`.
_LOCALE = r"[a-z]{2}(?:[-_]\w{2,4})?"
# A bundler's name for the site's root or its `src`.
_ALIAS = r"\A(?:@site|[@~])/"
_URL = r"(?:https?:)?//(?:www\.)?([^/]+)(.*)"


class Loss(NamedTuple):
    """An address that a file or a folder had before the change."""

    # "route", "id" or "path".
    noun: str
    old: str
    # Empty if there is none.
    new: str
    # The old path of the file or folder.
    owner: str


class Losses:
    """What a change has taken from one site."""

    def __init__(self, site_change: SiteChange) -> None:
        self._change, self._old, self._new, vacated = site_change
        self._before, self._after = self._change.before, self._change.after
        # The last names to search the text for.
        self.names: set[str] = set()
        self._routes_by_owner: dict[str, Loss] = {}
        self._ids: dict[str, Loss] = {}
        self._paths: dict[str, Loss] = {}
        # The folders among the pages, by their paths below the folder of pages.
        self._page_groups: dict[str, Loss] = {}
        # The settings that name a path which is gone.
        self.in_settings = list(self._stale_settings())
        for path in vacated:
            # A file that git now ignores may be made by the build.
            if self._after.find(path) or not is_ignored(self._after, path):
                self._add_file(path)
        self.names.discard("")

    def _stale_settings(self) -> Iterator[tuple[Place, Loss]]:
        """Yield each value in the site's settings that named a file or a folder, and does not."""
        for file in self._new.files:
            old_file = self._change.old_path(file)
            for setting in written_settings(self._after, file):
                named = path_named(self._before, self._old, old_file, setting)
                if named is None or path_named(self._after, self._new, file, setting):
                    continue
                if loss := self._add_path(named.path):
                    yield Place(file, setting.start, setting.end), loss

    def _add_path(self, path: str) -> Loss | None:
        """Record and return the loss of a file or a folder, if it is gone."""
        if self._after.find(path) or is_ignored(self._after, path):
            return None
        new_path = self._change.moved_to(path)
        shown = self._after.show(new_path) if new_path else ""
        self._paths[path] = Loss("path", self._after.show(path), shown, path)
        self.names.add(paths.name(path))
        return self._paths[path]

    def _add_file(self, old_path: str) -> None:
        """Record the routes, the ids and the path that a page or a static file has lost."""
        self._add_path(old_path)
        self._add_page_groups(old_path)
        path = old_path if self._after.find(old_path) else self._change.moved_to(old_path) or ""
        if path and generator_of(self._new).why_left_out(self._after, self._new, path):
            path = ""
        for lost in readdressed_file(self._before, self._after, old_path, path):
            self.names.add(paths.name(bare_route(lost.old)))
            if not lost.is_id:
                self._routes_by_owner[old_path] = Loss("route", lost.old, lost.new, old_path)
            elif not path or not self._has_id(lost.old):
                self._ids[lost.old] = Loss("id", lost.old, lost.new, old_path)

    def _add_page_groups(self, page: str) -> None:
        """Record the folders that went with a page, as a sidebar may list a whole folder."""
        page_folder = self._old.page_folder_of(page)
        if page_folder is None:
            return
        for folder in paths.ancestors(page):
            group = paths.relative(folder, page_folder.folder)
            if folder == page_folder.folder or group in self._page_groups:
                return
            if self._after.find(paths.child(self._new.page_folders[0].folder, group)):
                return
            if loss := self._add_path(folder):
                self._page_groups[group] = loss

    def _has_id(self, page_id: str) -> bool:
        """Tell whether some page has an id after the change, as another version's may."""
        spellings = [page_id]
        spellings += [id_namespace(folder.folder) + page_id for folder in self._new.page_folders]
        for spelling in spellings:
            for page in self._after.files_defining(PAGE_IDS, site_key(self._new, spelling)):
                if self._is_built(page.path):
                    return True
        return False

    def _is_built(self, path: str) -> bool:
        return not generator_of(self._new).why_left_out(self._after, self._new, path)

    def meant_by(self, literal: Literal) -> Loss | None:
        """Return the loss that a literal stands for: it led there before, and now leads nowhere."""
        if re.fullmatch(FOLDER_KEY, literal.key) and literal.address in self._page_groups:
            return self._page_groups[literal.address]
        if not re.search(r"[/.]", literal.address) and not _names_a_page(literal):
            return None
        if literal.address in self._ids and not self._has_id(literal.address):
            return self._ids[literal.address]
        return self._route_meant_by(literal) or self._path_meant_by(literal)

    def _path_meant_by(self, literal: Literal) -> Loss | None:
        """Return the lost file or folder that a literal names from one of the likely folders."""
        address = re.sub(_ALIAS, "", literal.address)
        root = self._old.root
        bases = [paths.parent(self._change.old_path(literal.place.path)), root]
        new_bases = [paths.parent(literal.place.path), self._new.root]
        if address != literal.address:
            bases = [root, paths.child(root, "src")]
            new_bases = [self._new.root, paths.child(self._new.root, "src")]
        elif not address.startswith("../"):
            bases += [self._old.page_folders[0].folder, ""]
            new_bases += [self._new.page_folders[0].folder, ""]
        if address.startswith("/") or not re.search(r"[/.]", address):
            return None
        for base in new_bases:
            path = paths.join(base, address)
            if path is not None and self._after.find(path):
                return None
        for base in bases:
            if loss := self._paths.get(paths.join(base, address) or ""):
                return loss
        return None

    def _route_meant_by(self, literal: Literal) -> Loss | None:
        """Return the lost route that a literal spells, unless the site still answers there."""
        routes = self._possible_routes(literal)
        for route in routes:
            served = serve(self._before, self._old, route)
            loss = self._routes_by_owner.get(served.file or "") if served else None
            if loss is None:
                continue
            if any(map(self._still_answers, [*routes, *_translations(literal.place.path, route)])):
                return None
            # `/guide/` may be the prefix of the pages that the folder still has.
            if self._has_pages_below(loss.owner) and not _names_a_page(literal):
                return None
            return loss
        return None

    def _possible_routes(self, literal: Literal) -> list[str]:
        """Return the site's routes that a literal may stand for."""
        # Some generators take a link to a page's source for one to the page.
        address = re.sub(r"\.mdx?\Z", "", literal.address)
        base = self._old.base or "/"
        if url := re.fullmatch(_URL, address):
            host, path = url.groups()
            if host in self._hosts and path.startswith(base):
                return ["/" + path.removeprefix(base)]
            return []
        if address.startswith("/"):
            return ["/" + address.removeprefix(base).lstrip("/"), address]
        file = self._change.old_path(literal.place.path)
        if not address.startswith("."):
            if address != literal.address:
                return []
            # A slug has no prefix for the default language, though its route may.
            default_locale = [f"/{locale}" for locale in self._old.locales[:1] if locale]
            return [f"{prefix}/{address}" for prefix in ("", *default_locale)]
        if routes_of(self._before, self._old, file) and _names_a_page(literal):
            ref = Ref(LINK, address, literal.place.start, literal.place.end)
            return routes_meant(self._before, self._old, file, ref, address).routes
        return []

    @cached_property
    def _hosts(self) -> set[str]:
        """The hosts at which the settings say that the site is published."""
        hosts = set()
        for file in self._old.files[:1]:
            for setting in written_settings(self._before, file):
                url = re.fullmatch(_URL, setting.value)
                # A URL that lies deeper in the settings is a link, as in a menu.
                is_near_top = len(plain_keys(setting)) <= 2
                if url and is_near_top and url[2].strip("/") in ("", self._old.base.strip("/")):
                    hosts.add(url[1])
        return hosts

    def _still_answers(self, route: str) -> bool:
        """Tell whether a page, a file or a redirect has a route after the change, or may have."""
        served = serve(self._after, self._new, route)
        if served and (served.file is None or self._is_built(served.file)):
            return True
        # A redirect that leads nowhere is reported at its destination.
        if redirect_of(self._after, self._new, route):
            return True
        was_generated = is_generated(self._before, self._old, route)
        return is_generated(self._after, self._new, route) and not was_generated

    def _has_pages_below(self, page: str) -> bool:
        """Tell whether a page stood for a folder, as `guide/index.md` does, that is still there."""
        is_index = paths.stem(page).lower() in ("index", "_index", "readme")
        folder = paths.parent(page) if is_index else page.rpartition(".")[0]
        return bool(self._after.snapshot.children(folder))


def _names_a_page(literal: Literal) -> bool:
    """Tell whether a literal stands where a page is expected, as after `slug:` or `href=`."""
    if re.fullmatch(_PAGE_KEY, literal.key) or literal.before.endswith("]("):
        return True
    if not re.search(_NAVIGATION_FILE, paths.name(literal.place.path)):
        return False
    opener = literal.before.rstrip("\"' \t")
    is_item = not opener or opener.endswith(("[", ",", "-"))
    is_key = bool(re.match(r"""["']? *:""", literal.after))
    return literal.key == "id" or (is_item and not is_key)


def _translations(file: str, route: str) -> list[str]:
    """Return a route in each language that a file's path names: `/fr/setup` for `nav/fr.ts`."""
    words = re.split(r"[/.]", file)[:-1]
    return [f"/{word}{route}" for word in words if re.fullmatch(_LOCALE, word)]
