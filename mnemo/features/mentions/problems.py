"""Wording the one problem that covers all the stale mentions of one thing."""

from collections.abc import Iterable, Sequence

from mnemo.core.index.workspace import Workspace
from mnemo.core.model.findings import Aside, Place, Problem
from mnemo.core.model.refs import Target
from mnemo.core.model.wording import FIX_COMMAND, plural
from mnemo.core.refs.kind import Drift
from mnemo.features.mentions.drift import Mention
from mnemo.prose.living import is_agent_file

_MAX_LISTED = 40


def stale_problem(
    workspace: Workspace, kind: Mention, gone: Target, fate: str, drifts: Iterable[Drift]
) -> Problem:
    """Give one problem for all the stale mentions of `gone`, placed at the most pressing.

    `fate` opens the message, as in "`a.py` is gone". If no mention surely means `gone`, the problem
    is at most a warning.
    """
    ordered = sorted(drifts, key=_most_pressing_first)
    first, *others = ordered
    files = sorted({drift.path for drift in ordered})
    message = f"{fate}, but {kind.complaint}"
    if others:
        verb = "does" if len(others) == 1 else "do"
        message += f", as {verb} {plural(len(others), 'other')} in {plural(len(files), 'file')}"
    return Problem(
        kind.rule,
        _place(first),
        gone.name or workspace.show(gone.path),
        message,
        _hint(ordered),
        _asides(workspace, kind, others),
        ref=first.ref,
        parts=tuple(files),
        at_most="reject" if first.is_sure else "warn",
    )


def _most_pressing_first(drift: Drift) -> tuple[bool, bool, str, int]:
    """Give a sort key for stale mentions: the certain first, then those in agents' files."""
    return not drift.is_sure, not is_agent_file(drift.path), drift.path, drift.ref.start


def _hint(drifts: Sequence[Drift]) -> str:
    """Give the hint for these stale mentions, which says how many `mnemo fix` can rewrite."""
    repairable = [drift for drift in drifts if drift.splices]
    if not repairable:
        return "update the text; if it tells of the past, say so, or list it in `mentions.history`"
    if len(drifts) == 1:
        return f"`{FIX_COMMAND}` rewrites it"
    if len(repairable) == len(drifts):
        return f"`{FIX_COMMAND}` rewrites them"
    return f"`{FIX_COMMAND}` rewrites {len(repairable)} of them"


def _asides(workspace: Workspace, kind: Mention, drifts: Sequence[Drift]) -> tuple[Aside, ...]:
    """Point to each of these mentions. Past a limit, one last aside counts the rest."""
    listed, unlisted = drifts[:_MAX_LISTED], drifts[_MAX_LISTED:]
    asides = []
    for drift in listed:
        asides.append(Aside(_place(drift), kind.subject(workspace, drift.ref) or "also here"))
    if unlisted:
        asides.append(Aside(_place(unlisted[0]), f"and {len(unlisted)} more"))
    return tuple(asides)


def _place(drift: Drift) -> Place:
    return Place(drift.path, drift.ref.start, drift.ref.end)
