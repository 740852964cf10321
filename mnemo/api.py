"""The functions behind the public API."""

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any

from mnemo.core.config.schema import Inputs
from mnemo.core.edit.transaction import finish_interrupted
from mnemo.core.engine.gate import Gate, configured_folder, has_config
from mnemo.core.engine.ranges import range_question, since_fork, worktree_question
from mnemo.core.engine.sides import read_config
from mnemo.core.index.scope import Scope
from mnemo.core.model.errors import MnemoError
from mnemo.core.model.findings import Receipt, Report
from mnemo.core.model.wording import did_you_mean
from mnemo.core.snapshot.tree import TreeSnapshot
from mnemo.features import FEATURES

Folder = str | os.PathLike[str]


@contextmanager
def opened(workspace: Folder, *, cache: bool = True) -> Iterator[Gate]:
    """Yield a gate on the workspace, once any interrupted write there is recovered from."""
    with Gate(FEATURES, workspace, cache=cache) as gate:
        finish_interrupted(gate)
        yield gate


def current_scope(workspace: Folder) -> Scope:
    """Give the scope of the files on disk, only to choose which commands and tools to show.

    It writes nothing. Where there is no telling, as with a broken configuration, it gives the
    scope of no configuration.
    """
    with suppress(MnemoError, OSError):
        # Listing the files could take minutes in a folder that is no workspace, such as a home.
        if has_config(configured_folder(os.path.realpath(workspace))):
            with Gate(FEATURES, workspace, cache=False) as gate:
                snapshot = gate.working_tree()
                config = read_config(FEATURES, snapshot, gate.start)
                return Scope(FEATURES, config.inputs, snapshot)
    return Scope(FEATURES, Inputs(), TreeSnapshot(None))


def check(
    workspace: Folder = ".",
    *,
    base: str | None = None,
    head: str = "HEAD",
    worktree: bool = False,
    all_findings: bool = False,
    cache: bool = True,
) -> Report:
    """Judge the staged change or, with `base`, what `head` did since it left `base`.

    With `worktree`, the files on disk take the place of the index or of `head`.
    """
    with opened(workspace, cache=cache) as gate:
        if worktree:
            return gate.report(worktree_question(gate, base, everything=all_findings))
        if base is None:
            return gate.report(gate.staged(everything=all_findings))
        commits = since_fork(gate.repo, base, head)
        return gate.report(range_question(gate, commits, everything=all_findings))


def validate_workspace(workspace: Folder = ".", *, cache: bool = True) -> Report:
    """Report every finding in the working tree."""
    with opened(workspace, cache=cache) as gate:
        return gate.report(gate.uncommitted())


def apply_mutation(name: str, workspace: Folder = ".", /, **arguments: Any) -> Receipt:
    """Run a mutation, such as `set_section_intent`. A refusal raises `RefusedError`."""
    from mnemo.features.store.mutations.registry import MUTATIONS
    from mnemo.features.store.mutations.run import run_mutation

    if name not in MUTATIONS:
        raise MnemoError(f"unknown mutation `{name}`", did_you_mean(name, MUTATIONS))
    with opened(workspace) as gate:
        return run_mutation(gate, MUTATIONS[name], arguments)
