"""Searching all text for what a move made stale, wherever no reference is read."""

import re
from collections import defaultdict
from collections.abc import Iterator

from mnemo.core.edit.moves import Moves
from mnemo.core.index.listing import files_by_name
from mnemo.core.index.workspace import Workspace
from mnemo.core.model import paths
from mnemo.core.model.findings import Place
from mnemo.core.model.wording import shorten
from mnemo.features.links.addresses import spelled_path
from mnemo.features.links.moving.name_search import NameMatch, find_names
from mnemo.features.links.moving.published import Readdressed
from mnemo.features.links.sites.routes import bare_route, serve
from mnemo.formats import doc_format
from mnemo.formats.source.languages import is_code, language_of

# The start of a URL that shows a repository's file, as in `https://github.com/a/b/blob/main/`.
_FORGE_URL = r"(?:/(?:blob|tree|raw|edit|branch)|raw\.githubusercontent\.com/[^/]+/[^/]+)/.+/\Z"
# Any run of `/`, `./` and `../` at the start of a path.
_LEADING_DOTS = r"\A(?:\.{0,2}/)+"
# What may follow a route that still means the same page: `/index.html`, `.md`, a full stop.
_ROUTE_ENDING = r"(?:/index)?(?:\.html|\.mdx?)?/?\.*"
_PAGE_ENDINGS = (".md", ".mdx", "/index.md")


class Leftovers:
    """Finds the text that still spells an old path, or a site's old route, after a move."""

    def __init__(self, moves: Moves, after: Workspace, routes: list[Readdressed]) -> None:
        """Index the moved paths and the changed routes by the word to search the text for."""
        self._moves = moves
        self._after = after
        # Both are keyed by the name to search for: `setup` for `docs/setup.md` or `/docs/setup/`.
        self._old_paths: defaultdict[str, list[str]] = defaultdict(list)
        self._old_routes: defaultdict[str, list[Readdressed]] = defaultdict(list)
        for old in moves.outermost:
            was_folder = bool(moves.before.snapshot.children(old))
            name = paths.name(old) if was_folder else paths.stem(old)
            self._old_paths[name].append(old)
        for route in routes:
            if name := paths.name(bare_route(route.old)):
                self._old_routes[name].append(route)

    def find(self) -> Iterator[tuple[Place, str]]:
        """Yield each place that still spells an old path or route, with a message about it."""
        names = {*self._old_paths, *self._old_routes}
        for found in find_names(self._after, names):
            if self._is_stale(found):
                written = shorten(found.lead + found.name + found.rest.rstrip("."))
                yield Place(found.file, found.start), f"still says `{written}`"

    def _is_stale(self, found: NameMatch) -> bool:
        """Return whether a name found in a text refers to a moved path or a changed route."""
        old_paths = self._old_paths.get(found.name, ())
        if any(self._means_path(found, old) for old in old_paths):
            return True
        old_routes = self._old_routes.get(found.name, ())
        return any(self._means_route(found, route) for route in old_routes)

    def _means_path(self, found: NameMatch, old: str) -> bool:
        """Return whether a name found in a text refers to the moved path `old`, and no other file.

        In `docs/setup.md`, the match's `lead` is `docs/`, its `name` is `setup` and its `rest` is
        `.md`.
        """
        suffix = paths.name(old).removeprefix(found.name)
        has_suffix = bool(suffix) and _starts_with_whole_suffix(found.rest, suffix)
        omits_suffix = bool(suffix) and not has_suffix
        if not has_suffix and re.match(r"\.\w", found.rest):
            # It has a suffix that the old path did not have.
            return False
        if omits_suffix and re.match(r"/\w", found.rest):
            # It names a folder, and the old path was a file.
            return False
        if omits_suffix and self._after.find(old.removesuffix(suffix)):
            # `setup.md` has become `setup/index.md`.
            return False
        if not (found.lead or has_suffix or found.rest.startswith("/")):
            # `working-directory: docs` names a folder. In prose or a program it is just a word.
            return old == found.name and not found.is_key and _holds_commands(found.file)

        address = found.lead + paths.name(old)
        if not address.startswith("/"):
            # Read from the folder of the file that holds it, the address may settle the matter.
            nearby = spelled_path(found.file, address)
            if nearby == old:
                return True
            if self._after.find(nearby):
                return False
        if omits_suffix and "/" not in address.lstrip("./"):
            # A stem without a folder's name, such as `../setup`, says too little.
            return False
        return self._fits_only_old_path(found, address, old)

    def _fits_only_old_path(self, found: NameMatch, address: str, old: str) -> bool:
        """Return whether a path found in a text matches the moved path `old`, and no existing file.

        For `docs/a.md`, the `address` may be longer, as `$ROOT/docs/a.md` is, or shorter, as
        `../a.md` is.
        """
        same_name = self._after.once_per_file(files_by_name, "").get(paths.name(old), ())
        if _ends_with(address, old):
            # Another site's URL may well end with the same bare name, unless it shows a
            # repository's file.
            is_foreign_url = "://" in address and not re.search(_FORGE_URL, found.lead)
            if is_foreign_url and "/" not in old:
                return False
            return not any(_ends_with(address, path) and path.endswith(old) for path in same_name)
        tail = re.sub(_LEADING_DOTS, "", address)
        return _ends_with(old, tail) and not any(_ends_with(path, tail) for path in same_name)

    def _means_route(self, found: NameMatch, route: Readdressed) -> bool:
        """Return whether a name found in a text refers to a page's route from before the move.

        In `/docs/setup.html`, the match's `lead` is `/docs/`, its `name` `setup` and its `rest`
        `.html`.
        """
        old = bare_route(route.old)
        address = found.lead + found.name
        if not re.fullmatch(_ROUTE_ENDING, found.rest) or not _ends_with(address, old):
            return False
        if self._is_page_nearby(found.file, address):
            # A translation, say, has a page of that name of its own.
            return False

        before_route = address.removesuffix(old)
        is_url = "://" in before_route
        # Without the scheme and the host.
        prefix = re.sub(r"\A.*://[^/]*", "", before_route)
        if prefix.strip("./") and serve(self._after, route.site, prefix + old):
            # With the segments before it, it is the route of another page.
            return False
        if _ends_with(address, bare_route(route.new)) and len(route.new) > len(route.old):
            # It is the new route, which ends with the old one.
            return False
        # A route of several segments is evidence enough, and so is a URL or a leading `/` or `../`.
        if "/" in old or is_url or re.fullmatch(r"[./]+", prefix):
            return True
        if prefix:
            return prefix == route.site.base
        # A lone word counts only as a quoted value in the site's own code, as in a sidebar.
        if not paths.is_within(found.file, route.site.root) or doc_format(found.file):
            return False
        return found.is_quoted and not found.is_key

    def _is_page_nearby(self, file: str, address: str) -> bool:
        """Tell whether a relative address without a suffix leads from `file` to a page."""
        if address.startswith("/"):
            return False
        nearby = spelled_path(file, address)
        return any(self._after.find(nearby + ending) for ending in _PAGE_ENDINGS)


def _starts_with_whole_suffix(text: str, suffix: str) -> bool:
    """Tell whether a text starts with a suffix such as `.md`, and not `.mdx` or `.md.bak`."""
    return bool(re.match(rf"{re.escape(suffix)}(?![\w-]|\.\w)", text))


def _ends_with(path: str, tail: str) -> bool:
    """Return whether `path` ends with the whole segments `tail`: `a/bc` with `bc`, but not `c`."""
    return f"/{path}".endswith(f"/{tail}")


def _holds_commands(file: str) -> bool:
    """Tell whether a file is a script or holds settings, where a lone word may name a folder."""
    if language_of(file) in ("bash", "make", "dockerfile"):
        return True
    return not (doc_format(file) or is_code(file) or file.endswith((".html", ".css", ".txt")))
