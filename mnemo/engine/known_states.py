"""Reaching a snapshot's state from the nearest one that is already known."""

import json
from collections import Counter

from mnemo.engine.state import State, advance, with_names
from mnemo.index.cache import Cache, code_version, digest
from mnemo.index.codec import encode, rebuild
from mnemo.index.loader import Loader
from mnemo.index.scope import Scope
from mnemo.index.table import Index
from mnemo.index.workspace import Workspace
from mnemo.model.errors import MnemoError
from mnemo.model.findings import Problem
from mnemo.snapshot.tree import Overlay, Snapshot, TreeSnapshot, underlying

_REMEMBERED = 8


class KnownStates:
    def __init__(self, loader: Loader, cache: Cache) -> None:
        self._loader = loader
        self._cache = cache
        self._recent: list[State] = []
        self._unrecorded: dict[str, State] = {}
        self._trust_cache = True

    def of(self, snapshot: Snapshot, scope: Scope) -> State:
        known = [state for state in self._recent if state.workspace.scope.key == scope.key]
        for state in known:
            if _same(state.workspace.snapshot, snapshot):
                # The base of many drafts must outlast them.
                self._recent = [*(each for each in self._recent if each is not state), state]
                return state
        if isinstance(snapshot, Overlay):
            state = advance(self.of(snapshot.base, scope), snapshot)
        else:
            trees = [each for each in known if not isinstance(each.workspace.snapshot, Overlay)]
            base = (
                (trees or known)[-1]
                if known
                else self._recorded(snapshot, scope) or self._empty(scope)
            )
            state = base if _same(base.workspace.snapshot, snapshot) else advance(base, snapshot)
            if not known and state is not base:
                self._unrecorded[scope.key] = state
        self._recent = [*self._recent[1 - _REMEMBERED :], state]
        return state

    def for_resolving(self, snapshot: Snapshot, scope: Scope) -> Workspace:
        """Where no state is known to start from, the rules are left out."""
        is_known = any(state.workspace.scope.key == scope.key for state in self._recent)
        if is_known or self._recorded(underlying(snapshot), scope):
            return self.of(snapshot, scope).workspace
        return with_names(self._empty(scope).workspace, snapshot)

    def forget_drafts(self) -> None:
        """They read files on disk when they are asked, so those must not have changed."""
        self._recent = [s for s in self._recent if not isinstance(s.workspace.snapshot, Overlay)]

    def distrust_cache(self) -> None:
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
        workspace = Workspace(TreeSnapshot(None), scope, self._loader, Index(self._cache))
        return State(workspace, {}, Counter())

    def _recorded(self, near: Snapshot, scope: Scope) -> State | None:
        if not (self._trust_cache and self._cache.enabled and near.objects and near.children("")):
            return None
        assert isinstance(near, TreeSnapshot)
        data = self._cache.nearest_state(_scope_id(scope), near.tree)
        if data is None:
            return None
        tree, shards, plain, census = json.loads(data)
        snapshot = near if tree == near.tree else TreeSnapshot(near.objects, tree)
        try:
            snapshot.children("")
        except MnemoError:
            # Git has collected the recorded tree since.
            return None
        problems = {unit: rebuild(tuple[Problem, ...], found) for unit, found in plain.items()}
        workspace = Workspace(snapshot, scope, self._loader, Index(self._cache, shards))
        return State(workspace, problems, Counter(census))


def _scope_id(scope: Scope) -> str:
    return digest((code_version() + scope.key).encode(errors="surrogatepass"))


def _same(one: Snapshot, other: Snapshot) -> bool:
    if isinstance(one, TreeSnapshot) and isinstance(other, TreeSnapshot):
        return one.tree == other.tree
    return one is other
