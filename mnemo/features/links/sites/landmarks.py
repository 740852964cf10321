"""Finding the few files of a tree that may configure a site, at the cost of what has changed."""

import json
import re

from mnemo.core.index.cache import Cache, code_version
from mnemo.core.index.codec import encode
from mnemo.core.model.errors import MnemoError
from mnemo.core.snapshot.tree import Overlay, Snapshot, TreeSnapshot, changed_paths

_SCRIPT = r"[cm]?[jt]s"
_DATA = r"(?:toml|ya?ml|json)"
# By generator: its settings, and then the files that go with them. What stands before is its root.
LANDMARKS = {
    "vitepress": (
        rf"\.vitepress/config(?:/index)?\.{_SCRIPT}",
        rf"\.vitepress/(?!theme/|cache/|dist/).*\.(?:{_SCRIPT}|json)",
    ),
    "docusaurus": (
        rf"docusaurus\.config\.{_SCRIPT}",
        rf"(?:[^/]*[sS]idebars?[^/]*/)?[^/]*[sS]idebars?[^/]*\.(?:{_SCRIPT}|json)|[^/]*versions\.json",
    ),
    "starlight": (rf"astro\.config\.{_SCRIPT}", rf"[^/]*sidebar[^/]*\.(?:{_SCRIPT}|json)"),
    "mintlify": (r"(?:docs|mint)\.json", "(?!)"),
    "mkdocs": (r"\.?mkdocs\.ya?ml|properdocs\.ya?ml|zensical\.toml", r"mkdocs[^/]*\.ya?ml"),
    "sphinx": (r"conf\.py", "(?!)"),
    "hugo": (rf"(?:config/_default/)?(?:hugo|config)\.{_DATA}", rf"config/_default/[^/]*\.{_DATA}"),
    "mdbook": (r"book\.toml", "(?!)"),
    "jekyll": (r"_config\.(?:ya?ml|toml)", "(?!)"),
}
HOST_REDIRECTS = ("_redirects", "netlify.toml", "vercel.json")
# Quicker to try than those, and wider.
_MAY_BE = re.compile(
    r"(?:conf(?:ig)?[./]|mkdocs|properdocs|zensical|hugo\.|book\.toml|(?:docs|mint|versions|vercel)\.json"
    r"|[sS]idebar|\.vitepress/|_redirects|netlify\.toml)"
)
_SUFFIXES = ("js", "ts", ".json", ".yml", ".yaml", ".toml", "conf.py", "_redirects")


class Landmarks:
    def __init__(self, cache: Cache) -> None:
        self._cache, self._key = cache, f"landmarks {code_version()}"
        self._known: tuple[Snapshot, frozenset[str]] | None = None

    def of(self, snapshot: Snapshot) -> frozenset[str]:
        if isinstance(snapshot, Overlay):
            return _advanced(snapshot.base, self.of(snapshot.base), snapshot)
        assert isinstance(snapshot, TreeSnapshot)
        if not snapshot.tree:
            return frozenset()
        try:
            found = _advanced(*(self._known or self._recorded(snapshot)), snapshot)
        except MnemoError:
            # Git has collected the recorded tree since.
            found = _advanced(TreeSnapshot(None), frozenset(), snapshot)
        if self._known is None and self._recorded(snapshot)[0] is not snapshot:
            self._cache.add_fact(self._key, encode([snapshot.tree, sorted(found)]))
        self._known = snapshot, found
        return found

    def _recorded(self, near: TreeSnapshot) -> tuple[Snapshot, frozenset[str]]:
        data = dict(self._cache.facts([self._key])).get(self._key)
        tree, found = json.loads(data) if data else ("", ())
        return near if tree == near.tree else TreeSnapshot(near.objects, tree), frozenset(found)


def _advanced(base: Snapshot, known: frozenset[str], snapshot: Snapshot) -> frozenset[str]:
    changed = changed_paths(base, snapshot)
    likely = {path for path in changed if path.endswith(_SUFFIXES) and _MAY_BE.search(path)}
    return (known - likely).union(filter(snapshot.is_file, likely))
