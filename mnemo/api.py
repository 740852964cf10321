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
    """Open the workspace in a folder for checks and writes, finishing any interrupted write."""
    with Gate(FEATURES, workspace, cache=cache) as gate:
        finish_interrupted(gate)
        yield gate


def current_scope(workspace: Folder) -> Scope:
    """Work out which features a workspace uses, to choose the commands and tools to list.

    It writes nothing. If the configuration is absent or broken, it gives the scope of an empty
    workspace with the default settings.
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
    """Check a change, by default the staged one, and report the findings that it introduces.

    With `base`, it is what `head` did since it forked from `base`. With `worktree`, the files on
    disk replace the index or `head`. `all_findings` also lists, and enforces, the findings that
    were there before the change. `cache=False` neither reads nor writes the cache.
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
    """Run a named edit of a section or entry, such as `set_section_intent`, with `arguments`.

    Return a receipt of what was written. An edit that would break a rule raises `RefusedError`.
    """
    from mnemo.features.store.mutations.registry import MUTATIONS
    from mnemo.features.store.mutations.run import run_mutation

    if name not in MUTATIONS:
        raise MnemoError(f"unknown mutation `{name}`", did_you_mean(name, MUTATIONS))
    with opened(workspace) as gate:
        return run_mutation(gate, MUTATIONS[name], arguments)
