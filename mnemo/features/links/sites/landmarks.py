"""Finding a tree's landmarks: the few files whose paths suggest that they configure a site."""

import json
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from mnemo.core.index.cache import Cache, code_version
from mnemo.core.index.codec import encode
from mnemo.core.model import paths
from mnemo.core.model.errors import MnemoError
from mnemo.core.snapshot.tree import Overlay, Snapshot, TreeSnapshot, changed_paths
from mnemo.features.links.sites import GENERATORS, GeneratorRow
from mnemo.features.links.sites.signs import Sign

# The files in which a site's host, and not its generator, is told of redirects.
HOST_REDIRECTS = ("_redirects", "netlify.toml", "vercel.json")


class LandmarkFilter:
    """A quick test of paths. It passes every file that a generator's row names, and few others."""

    def __init__(self, generators: Iterable[GeneratorRow]) -> None:
        """Gather the names and patterns of all generators' settings files into a few quick tests.

        A main file is matched by its name, such as `hugo.toml`, and a companion such as a sidebar
        by a regex.
        """
        exact_files = list(HOST_REDIRECTS)
        suffixes = set[str]()
        stems = []
        # By a main file's name, the signs of the generators that use it.
        self._signs: defaultdict[str, list[Sign]] = defaultdict(list)
        # By a name that a sign asks for, the main files that it may stand beside.
        self._files_beside: defaultdict[str, set[str]] = defaultdict(set)
        for generator in generators:
            exact_files += generator.main_files
            for file in generator.main_files:
                self._signs[paths.name(file)].append(generator.sign)
            for neighbour in generator.sign.beside:
                self._files_beside[neighbour].update(generator.main_files)
            for companion in generator.companions:
                suffixes.update(companion.suffixes)
                stems.append(companion.stem)
        self._slash_and_known_names = tuple(f"/{file}" for file in exact_files)
        self._secondary_file_regex = f"/(?:{'|'.join(stems)})"
        # Most files of a tree have none of these few endings, and so cost only one test.
        common_endings = tuple(suffixes)
        rare_endings = [file for file in exact_files if not file.endswith(common_endings)]
        self._possible_endings = (*common_endings, *rare_endings)

    def select(self, files: Iterable[str]) -> set[str]:
        """Return the paths whose names suggest a site's settings.

        A cheap test of the ending, such as `.yml`, drops most paths. The rest must have a known
        name, as `docs/mkdocs.yml` does, or match the pattern of a secondary file, such as
        `sidebars.js`.
        """
        candidates = [path for path in files if path.endswith(self._possible_endings)]
        if not candidates:
            return set()
        secondary_file = re.compile(self._secondary_file_regex)
        selected = set()
        for path in candidates:
            rooted = f"/{path}"
            if rooted.endswith(self._slash_and_known_names) or secondary_file.search(rooted):
                selected.add(path)
        return selected

    def neighbours_of(self, changed: Iterable[str]) -> Iterator[str]:
        """Yield the main files whose sign may have come or gone with these paths.

        Adding `docs/.nojekyll` may make a landmark of `docs/index.html`.
        """
        for path in changed:
            names = path.split("/")
            for depth, name in enumerate(names):
                for file in self._files_beside.get(name, ()):
                    yield "/".join((*names[:depth], file))

    def is_landmark(self, snapshot: Snapshot, path: str) -> bool:
        """Return whether a selected path is a file, and has the sign that its name may need."""
        if not snapshot.is_file(path):
            return False
        signs = self._signs.get(paths.name(path))
        return not signs or any(sign.holds(snapshot, path) for sign in signs)


_FILTER = LandmarkFilter(GENERATORS)


class _Known(NamedTuple):
    """A snapshot whose landmarks are known."""

    snapshot: Snapshot
    landmarks: frozenset[str]


class Landmarks:
    """Finds the landmarks of each snapshot from those of the last, by what has changed.

    The first tree of a run starts from one that an earlier run left in the cache.
    """

    def __init__(self, cache: Cache) -> None:
        """`cache` keeps one tree's list of site settings files between runs of the same code."""
        self._cache = cache
        self._key = f"landmarks {code_version()}"
        self._last: _Known | None = None

    def of(self, snapshot: Snapshot) -> frozenset[str]:
        """Return the snapshot's landmarks: the files, such as `mkdocs.yml`, that may set up a site.

        To avoid walking the whole tree, only the paths that differ from a known snapshot are
        tested. That is an overlay's base, the snapshot of the last call, or the tree in the cache.
        """
        if isinstance(snapshot, Overlay):
            return _landmarks_from(_Known(snapshot.base, self.of(snapshot.base)), snapshot)
        assert isinstance(snapshot, TreeSnapshot)
        if not snapshot.tree:
            return frozenset()

        start = self._last or self._read_cached(snapshot)
        try:
            landmarks = _landmarks_from(start, snapshot)
        except MnemoError:
            # Git has collected the cached tree since.
            landmarks = _landmarks_from(_Known(TreeSnapshot(None), frozenset()), snapshot)
        # Only the first tree of a run is cached, and only if it is not the cached one already.
        if self._last is None and start.snapshot is not snapshot:
            self._cache.add_fact(self._key, encode([snapshot.tree, sorted(landmarks)]))
        self._last = _Known(snapshot, landmarks)
        return landmarks

    def _read_cached(self, current: TreeSnapshot) -> _Known:
        """Return the tree that an earlier run cached, with the site settings files found in it.

        With nothing cached, that is an empty tree. If the cached tree has the id of `current`, that
        very object is returned, which tells the caller that the cache is up to date.
        """
        data = dict(self._cache.facts([self._key])).get(self._key)
        if not data:
            return _Known(TreeSnapshot(current.objects, ""), frozenset())
        tree, landmarks = json.loads(data)
        if tree == current.tree:
            return _Known(current, frozenset(landmarks))
        return _Known(TreeSnapshot(current.objects, tree), frozenset(landmarks))


def _landmarks_from(known: _Known, snapshot: Snapshot) -> frozenset[str]:
    """Return the files in a snapshot that may be a site's settings, such as `mkdocs.yml`.

    The list for the `known` snapshot is updated by the paths that differ, so no tree is walked,
    and a file with a common name is read only when it or a neighbour changes.
    """
    changed = changed_paths(known.snapshot, snapshot)
    in_question = _FILTER.select(changed).union(_FILTER.neighbours_of(changed))
    present = {path for path in in_question if _FILTER.is_landmark(snapshot, path)}
    return (known.landmarks - in_question) | present
