"""Reporting an id that is claimed twice."""

from collections.abc import Iterator, Sequence

from mnemo.core.model.findings import Aside, Place, Problem

# The `duplicate_group` of an id that must be unique among all files.
WORKSPACE = "workspace"
_MAX_RIVALS_SHOWN = 4


def duplicate_group(
    rule: str,
    claimants: Sequence[Place],
    subject: str,
    message: str,
    hint: str,
    scope: str = WORKSPACE,
) -> Iterator[Problem]:
    """Give a problem for every claimant, if there are several. The engine spares the oldest."""
    if len(claimants) < 2:
        return
    for place in claimants:
        rivals = [rival for rival in claimants[: _MAX_RIVALS_SHOWN + 1] if rival != place]
        notes = tuple(Aside(rival, "also here") for rival in rivals[:_MAX_RIVALS_SHOWN])
        yield Problem(rule, place, subject, message, hint, notes, duplicate_group=scope)
