"""A change that brings something which no setting covers says so, once."""

from collections.abc import Iterator

from mnemo.core.config.patterns import Patterns
from mnemo.core.index.change import Change
from mnemo.core.model.findings import Place, Problem
from mnemo.core.model.roles import Role
from mnemo.core.model.wording import first_and_others
from mnemo.core.rules import on_change
from mnemo.features.policy.unguarded import (
    KINDS,
    RELEASE_NOTES,
    Kind,
    unguarded_files,
    written_list,
)

_HINT = "run `mnemo init --update`, or list it in `workspace.exclude`"


@on_change
def unguarded_arrivals(change: Change) -> Iterator[Problem]:
    """Report the first release notes, records, digests or citations that a setting lacks."""
    if not (change.old_config.inputs.configured and change.new_config.inputs.configured):
        return
    added = [path for path in change.paths if not change.before.snapshot.node(path)]
    for kind in KINDS:
        files = change.paths if kind.comes_by_edit else added
        arrivals = []
        for pattern, found in unguarded_files(change.after, kind, files).items():
            if not _is_reported_already(change, kind, pattern, found):
                arrivals += found
        if not arrivals:
            continue
        written = written_list(change.new_config, kind.key)
        if written is None or written[1]:
            who = first_and_others([change.after.show(path) for path in arrivals], "file")
            verb = "holds" if len(arrivals) == 1 else "each hold"
            message = f"{who} {verb} {kind.contents} that `{kind.key}` does not cover"
            yield Problem("unguarded", Place(arrivals[0]), kind.key, message, _HINT)


def _is_reported_already(change: Change, kind: Kind, pattern: str, found: list[str]) -> bool:
    """Tell whether an earlier change brought such files, or another rule reports these."""
    if all(_has_moved_out(change, path) for path in found):
        return True
    if kind is RELEASE_NOTES and _may_archive_releases(change):
        return True
    before = change.before.with_scope(change.after.scope)
    if unguarded_files(before, kind, map(change.old_path, found)):
        return True
    is_peer = Patterns([pattern]).matches
    peers = (path for path in before.snapshot.walk() if is_peer(before.show(path)))
    return bool(unguarded_files(before, kind, peers))


def _has_moved_out(change: Change, path: str) -> bool:
    """Tell whether a file has lost a guard by moving, which `policy-weakened` reports."""
    guards = change.after.scope.guards
    return not set(guards(change.old_path(path))).issubset(guards(path))


def _may_archive_releases(change: Change) -> bool:
    """Tell whether guarded release notes shrink. The ledger's rules then say where they went."""
    for path in change.paths:
        is_guarded = Role.RELEASES in change.before.roles(path)
        if is_guarded and len(change.after.text(path)) < len(change.before.text(path)):
            return True
    return False
