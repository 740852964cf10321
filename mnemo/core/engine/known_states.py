"""Reaching a snapshot's state from the nearest one that is already known."""

import json
from collections import Counter

from mnemo.core.engine.state import State, advance, index_names_only
from mnemo.core.index.cache import Cache, code_version, digest
from mnemo.core.index.codec import encode, rebuild
from mnemo.core.index.loader import Loader
from mnemo.core.index.scope import Scope
from mnemo.core.index.table import Index
from mnemo.core.index.workspace import Workspace
from mnemo.core.model.errors import MnemoError
from mnemo.core.model.findings import Problem
from mnemo.core.snapshot.tree import Overlay, Snapshot, TreeSnapshot, underlying_tree

_REMEMBERED = 8


class KnownStates:
    """Remembers the states that this run has worked out, and finds earlier ones in the cache."""

    def __init__(self, loader: Loader, cache: Cache) -> None:
        self._loader = loader
        self._cache = cache
        self._recent: list[State] = []
        self._unrecorded: dict[str, State] = {}
        self._trust_cache = True

    def of(self, snapshot: Snapshot, scope: Scope) -> State:
        """Return the index and the problems of `snapshot`, under the configuration `scope`.

        The last few results are remembered, and a new one is derived from another by checking only
        the files that differ. A draft (uncommitted edits laid over a tree) is derived from its own
        tree. A git tree is derived from the tree used last, or from a draft if there is no other.
        """
        known = [state for state in self._recent if state.workspace.scope.key == scope.key]
        for state in known:
            if _same(state.workspace.snapshot, snapshot):
                # Mark it as the most recently used, so that drafts do not evict their base.
                self._recent = [recent for recent in self._recent if recent is not state]
                self._recent.append(state)
                return state
        if isinstance(snapshot, Overlay):
            state = advance(self.of(snapshot.base, scope), snapshot)
        elif known:
            committed = [state for state in known if not _is_draft(state)]
            latest = committed[-1] if committed else known[-1]
            state = advance(latest, snapshot)
        else:
            state = self._first_in_scope(snapshot, scope)
        self._recent.append(state)
        self._recent = self._recent[-_REMEMBERED:]
        return state

    def _first_in_scope(self, snapshot: Snapshot, scope: Scope) -> State:
        """Return a tree's index and problems when none under `scope` are in memory yet.

        They are derived from the cache's nearest tree, or else from the empty one. A result that
        the cache lacks is kept for `record` to save.
        """
        base = self._recorded(snapshot, scope) or self._empty(scope)
        if _same(base.workspace.snapshot, snapshot):
            return base
        state = advance(base, snapshot)
        if state is not base:
            self._unrecorded[scope.key] = state
        return state

    def workspace_for_resolving(self, snapshot: Snapshot, scope: Scope) -> Workspace:
        """Return a workspace in which references can be resolved, as cheaply as it can be had.

        If an earlier check's index is in memory or in the cache on disk, it is updated for the
        files that differ. Otherwise, to avoid a full check, names are indexed and no rule is run.
        """
        is_in_memory = any(state.workspace.scope.key == scope.key for state in self._recent)
        if is_in_memory or self._recorded(underlying_tree(snapshot), scope):
            return self.of(snapshot, scope).workspace
        return index_names_only(self._empty(scope).workspace, snapshot)

    def forget_drafts(self) -> None:
        """Drop the results for uncommitted edits, since the files on disk may have changed."""
        self._recent = [state for state in self._recent if not _is_draft(state)]

    def distrust_cache(self) -> None:
        """Forget all results, and read none from the cache again, once part of it is lost."""
        self._trust_cache = False
        self._recent, self._unrecorded = [], {}

    def record(self) -> None:
        """Queue for the cache the results of the first git tree checked under each configuration.

        The next run then has to check only the files that differ from that tree. This run derived
        its other results from that one too, so one starting point is enough.
        """
        if self._cache.enabled:
            for state in self._unrecorded.values():
                workspace = state.workspace
                assert isinstance(workspace.snapshot, TreeSnapshot)
                tree = workspace.snapshot.tree
                # The index of names is stored in shards, and only the edited ones are written.
                shards, new_shards = workspace.table.serialise()
                # The census is the number of files in each role, for the report's summary.
                value = encode([tree, shards, state.problems, state.census])
                self._cache.add_state(
                    _scope_id(workspace.scope), tree, value, shards.values(), new_shards
                )
        self._unrecorded = {}

    def _empty(self, scope: Scope) -> State:
        """Return the index and problems of a tree with no files, where a full check starts."""
        workspace = Workspace(TreeSnapshot(None), scope, self._loader, Index(self._cache))
        return State(workspace, {}, Counter())

    def _recorded(self, near: Snapshot, scope: Scope) -> State | None:
        """Load the cached index and problems of the tree `near`, or else of the latest tree.

        Only results under the same `scope` count. Return None if there are none that can be used.
        """
        if not self._trust_cache or not self._cache.enabled:
            return None
        # Outside git nothing is cached, and an empty tree needs no starting point.
        if not near.objects or not near.children(""):
            return None
        assert isinstance(near, TreeSnapshot)
        data = self._cache.nearest_state(_scope_id(scope), near.tree)
        if data is None:
            return None
        tree, shards, stored, census = json.loads(data)
        snapshot = near if tree == near.tree else TreeSnapshot(near.objects, tree)
        try:
            snapshot.children("")
        except MnemoError:
            # Git has garbage-collected the recorded tree since.
            return None
        problems = {unit: rebuild(tuple[Problem, ...], rows) for unit, rows in stored.items()}
        workspace = Workspace(snapshot, scope, self._loader, Index(self._cache, shards))
        return State(workspace, problems, Counter(census))


def _scope_id(scope: Scope) -> str:
    """Return the cache key for results under this configuration and this version of mnemo."""
    return digest((code_version() + scope.key).encode(errors="surrogatepass"))


def _is_draft(state: State) -> bool:
    """Tell whether these are the results for edits laid over a tree, and not for a git tree."""
    return isinstance(state.workspace.snapshot, Overlay)


def _same(first: Snapshot, second: Snapshot) -> bool:
    """Return whether two snapshots are the same git tree, or else the very same object."""
    if isinstance(first, TreeSnapshot) and isinstance(second, TreeSnapshot):
        return first.tree == second.tree
    return first is second
