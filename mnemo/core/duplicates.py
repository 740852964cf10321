"""Reporting an id that is defined twice."""

from collections.abc import Iterator, Sequence

from mnemo.core.model.findings import Aside, Place, Problem

# The `duplicate_group` of an id that must be unique among all files.
WORKSPACE = "workspace"
_MAX_OTHERS_SHOWN = 4


def duplicate_group(
    rule: str,
    definitions: Sequence[Place],
    subject: str,
    message: str,
    hint: str,
    scope: str = WORKSPACE,
) -> Iterator[Problem]:
    """Yield a problem at each place that defines the same id, if there are two or more.

    Each problem points at a few of the other places. The engine later drops that of the oldest
    definition. `scope` says where the id must be unique: by default, among all files.
    """
    if len(definitions) < 2:
        return
    for place in definitions:
        others = [other for other in definitions[: _MAX_OTHERS_SHOWN + 1] if other != place]
        notes = tuple(Aside(other, "also here") for other in others[:_MAX_OTHERS_SHOWN])
        yield Problem(rule, place, subject, message, hint, notes, duplicate_group=scope)
