"""The routes, ids and paths that a change takes from a site, and which of them a literal means."""

import re
from collections.abc import Iterator
from enum import StrEnum
from typing import NamedTuple

from mnemo.core.index.ignored import is_ignored
from mnemo.core.model import paths
from mnemo.core.model.findings import Place
from mnemo.features.links.moving.literal_targets import (
    possible_paths,
    possible_routes,
    translated_routes,
)
from mnemo.features.links.moving.literals import Literal, is_prefix, stands_for_a_page
from mnemo.features.links.moving.named_paths import FOLDER_KEY, path_named
from mnemo.features.links.moving.published import readdressed_file
from mnemo.features.links.moving.vacated import SiteChange
from mnemo.features.links.sites import generator_of
from mnemo.features.links.sites.redirects import redirect_of
from mnemo.features.links.sites.routes import (
    PAGE_IDS,
    bare_route,
    id_namespace,
    may_be_built,
    serve,
    site_key,
)
from mnemo.features.links.sites.settings import written_settings


class Address(StrEnum):
    """A kind of address, as messages call it."""

    ROUTE = "route"
    ID = "id"
    PATH = "path"


class Loss(NamedTuple):
    """An address that a file or a folder had before the change."""

    kind: Address
    old: str
    # Empty if there is none.
    new: str
    # The old path of the file or folder.
    owner: str


class Losses:
    """What a change has taken from one site."""

    def __init__(self, site_change: SiteChange) -> None:
        """Work out the losses, and the names to search the site's text for."""
        self._change, self._old, self._new, vacated = site_change
        self._before, self._after = self._change.before, self._change.after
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
        self._paths[path] = Loss(Address.PATH, self._after.show(path), shown, path)
        self.names.add(paths.name(path))
        return self._paths[path]

    def _add_file(self, old_path: str) -> None:
        """Record the routes, the ids and the path that a page or a static file has lost."""
        self._add_path(old_path)
        self._add_page_groups(old_path)
        for lost in readdressed_file(self._before, self._after, old_path, self._built_at(old_path)):
            self.names.add(paths.name(bare_route(lost.old)))
            if not lost.is_id:
                self._routes_by_owner[old_path] = Loss(Address.ROUTE, lost.old, lost.new, old_path)
            else:
                self._ids[lost.old] = Loss(Address.ID, lost.old, lost.new, old_path)

    def _built_at(self, old_path: str) -> str:
        """Return a file's path after the change, or "" if it is gone or the build leaves it out."""
        path = old_path if self._after.find(old_path) else self._change.moved_to(old_path)
        if path and self._is_built(path):
            return path
        return ""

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
        if not self._new.page_folder_of(path):
            return True
        return not generator_of(self._new).why_left_out(self._after, self._new, path)

    def meant_by(self, literal: Literal) -> Loss | None:
        """Return the loss that a literal stands for: it led there before, and now leads nowhere."""
        if re.fullmatch(FOLDER_KEY, literal.key) and literal.address in self._page_groups:
            return self._page_groups[literal.address]
        is_lone_word = not re.search("[/.]", literal.address)
        if is_lone_word and not stands_for_a_page(literal):
            return None
        if literal.address in self._ids and not self._has_id(literal.address):
            return self._ids[literal.address]
        return self._route_meant_by(literal) or self._path_meant_by(literal)

    def _path_meant_by(self, literal: Literal) -> Loss | None:
        """Return the lost file or folder that a literal names, unless it may name another now."""
        file = literal.place.path
        if any(map(self._after.find, possible_paths(self._new, file, literal.address))):
            return None
        for path in possible_paths(self._old, self._change.old_path(file), literal.address):
            if path in self._paths:
                return self._paths[path]
        return None

    def _route_meant_by(self, literal: Literal) -> Loss | None:
        """Return the lost route that a literal spells, unless the site still answers there."""
        file = literal.place.path
        routes = possible_routes(self._before, self._old, self._change.old_path(file), literal)
        for route in routes:
            served = serve(self._before, self._old, route)
            if served is None or served.file not in self._routes_by_owner:
                continue
            loss = self._routes_by_owner[served.file]
            if any(map(self._still_answers, [*routes, *translated_routes(file, route)])):
                return None
            if is_prefix(literal) and self._has_pages_below(loss.owner):
                return None
            return loss
        return None

    def _still_answers(self, route: str) -> bool:
        """Tell whether a page, a file or a redirect has a route after the change, or may have."""
        served = serve(self._after, self._new, route)
        if served and (served.file is None or self._is_built(served.file)):
            return True
        # A redirect that leads nowhere is reported at its destination.
        if redirect_of(self._after, self._new, route):
            return True
        was_generated = may_be_built(self._before, self._old, route)
        return may_be_built(self._after, self._new, route) and not was_generated

    def _has_pages_below(self, page: str) -> bool:
        """Tell whether a page stood for a folder, as `guide/index.md` does, that is still there."""
        is_index = paths.stem(page).lower() in ("index", "_index", "readme")
        folder = paths.parent(page) if is_index else page.rpartition(".")[0]
        return bool(self._after.snapshot.children(folder))
