"""Reaching a snapshot's state from the nearest one that is already known."""

import json
from collections import Counter

from mnemo.core.engine.state import State, advance, with_names
from mnemo.core.index.cache import Cache, code_version, digest
from mnemo.core.index.codec import encode, rebuild
from mnemo.core.index.loader import Loader
from mnemo.core.index.scope import Scope
from mnemo.core.index.table import Index
from mnemo.core.index.workspace import Workspace
from mnemo.core.model.errors import MnemoError
from mnemo.core.model.findings import Problem
from mnemo.core.snapshot.tree import Overlay, Snapshot, TreeSnapshot, underlying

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
        """Return the state of `snapshot`, advanced from the nearest known one if it is new."""
        known = [state for state in self._recent if state.workspace.scope.key == scope.key]
        for state in known:
            if _same(state.workspace.snapshot, snapshot):
                # The base of many drafts must outlast them, so it becomes the most recent.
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
        """Return a tree's state from the cache, or work it out and keep it for `record`."""
        base = self._recorded(snapshot, scope) or self._empty(scope)
        if _same(base.workspace.snapshot, snapshot):
            return base
        state = advance(base, snapshot)
        if state is not base:
            self._unrecorded[scope.key] = state
        return state

    def workspace_for_resolving(self, snapshot: Snapshot, scope: Scope) -> Workspace:
        """Return a workspace in which references can be resolved, as cheaply as it can be had.

        Where no state is known to start from, only names are indexed and the rules are left out.
        """
        is_known = any(state.workspace.scope.key == scope.key for state in self._recent)
        if is_known or self._recorded(underlying(snapshot), scope):
            return self.of(snapshot, scope).workspace
        return with_names(self._empty(scope).workspace, snapshot)

    def forget_drafts(self) -> None:
        """Drop the states of uncommitted edits, which read files on disk that may have changed."""
        self._recent = [state for state in self._recent if not _is_draft(state)]

    def distrust_cache(self) -> None:
        """Forget every state and take none from the cache again, as when it has lost a shard."""
        self._trust_cache = False
        self._recent, self._unrecorded = [], {}

    def record(self) -> None:
        """Queue for the cache the first tree that was worked out under each scope."""
        if self._cache.enabled:
            for state in self._unrecorded.values():
                workspace = state.workspace
                assert isinstance(workspace.snapshot, TreeSnapshot)
                tree = workspace.snapshot.tree
                shards, new = workspace.table.serialise()
                value = encode([tree, shards, state.problems, state.census])
                self._cache.add_state(_scope_id(workspace.scope), tree, value, shards.values(), new)
        self._unrecorded = {}

    def _empty(self, scope: Scope) -> State:
        """Return the state of a tree with no files, from which any other can be reached."""
        workspace = Workspace(TreeSnapshot(None), scope, self._loader, Index(self._cache))
        return State(workspace, {}, Counter())

    def _recorded(self, near: Snapshot, scope: Scope) -> State | None:
        """Return the cache's state for the tree `near`, or else its latest one for this scope."""
        if not self._trust_cache or not self._cache.enabled:
            return None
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
            # Git has collected the recorded tree since.
            return None
        problems = {unit: rebuild(tuple[Problem, ...], rows) for unit, rows in stored.items()}
        workspace = Workspace(snapshot, scope, self._loader, Index(self._cache, shards))
        return State(workspace, problems, Counter(census))


def _scope_id(scope: Scope) -> str:
    """Return the cache's name for the states that this code works out under `scope`."""
    return digest((code_version() + scope.key).encode(errors="surrogatepass"))


def _is_draft(state: State) -> bool:
    return isinstance(state.workspace.snapshot, Overlay)


def _same(first: Snapshot, second: Snapshot) -> bool:
    """Return whether two snapshots are the same git tree, or else the very same object."""
    if isinstance(first, TreeSnapshot) and isinstance(second, TreeSnapshot):
        return first.tree == second.tree
    return first is second
