"""Wording the one problem that covers all the stale mentions of one thing."""

from collections.abc import Iterable, Sequence

from mnemo.core.index.workspace import Workspace
from mnemo.core.model.findings import Aside, Place, Problem, Severity
from mnemo.core.model.refs import Target
from mnemo.core.model.wording import FIX_COMMAND, first_and_others, plural
from mnemo.core.refs.kind import Drift
from mnemo.features.mentions.drift import Mention, Obstacle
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
        where = plural(len({drift.path for drift in others}), "file")
        message += f", as {verb} {plural(len(others), 'other')} in {where}"
    return Problem(
        kind.rule,
        _place(first),
        gone.name or workspace.show(gone.path),
        message,
        _hint(ordered),
        asides(workspace, kind, others),
        ref=first.ref,
        parts=tuple(files),
        at_most=_severest_verdict(first),
        also_at=tuple(map(_place, others)),
    )


def unverified_problem(
    workspace: Workspace, file: str, obstacle: Obstacle, drifts: Sequence[Drift]
) -> Problem:
    """Give the remark for names that a file may have lost, though it cannot be read to tell."""
    first = min(drifts, key=_most_pressing_first)
    names = sorted({drift.was.name for drift in drifts})
    return Problem(
        "unverified-ref",
        _place(first),
        names[0],
        f"{first_and_others([f'`{name}`' for name in names], 'name')} cannot be checked, "
        f"because {workspace.show(file)} {obstacle.fault}",
        obstacle.hint,
        at_most="info",
    )


def _severest_verdict(drift: Drift) -> Severity:
    if drift.is_remark:
        return "info"
    return "reject" if drift.is_sure else "warn"


def _most_pressing_first(drift: Drift) -> tuple[bool, bool, bool, str, int]:
    """Give a sort key for stale mentions: the certain first, then those in agents' files."""
    is_for_people = not is_agent_file(drift.path)
    return drift.is_remark, not drift.is_sure, is_for_people, drift.path, drift.ref.start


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


def asides(workspace: Workspace, kind: Mention, drifts: Sequence[Drift]) -> tuple[Aside, ...]:
    """Point to each of these mentions. Past a limit, one last aside counts the rest."""
    listed, unlisted = drifts[:_MAX_LISTED], drifts[_MAX_LISTED:]
    notes = []
    for drift in listed:
        notes.append(Aside(_place(drift), kind.subject(workspace, drift.ref) or "also here"))
    if unlisted:
        notes.append(Aside(_place(unlisted[0]), f"and {len(unlisted)} more"))
    return tuple(notes)


def _place(drift: Drift) -> Place:
    return Place(drift.path, drift.ref.start, drift.ref.end)
