"""Docs, agent instructions and comments that a change to the code has made untrue."""

from collections import defaultdict
from collections.abc import Iterator

from mnemo.core.index.change import Change
from mnemo.core.model.findings import Problem
from mnemo.core.rules import on_change
from mnemo.features.mentions.kinds import KINDS
from mnemo.features.mentions.problems import stale_problem


@on_change
def stale_mentions(change: Change) -> Iterator[Problem]:
    """Report each file, command or symbol that the change removed while text still names it.

    All the stale mentions, or drifts, of one thing make one problem.
    """
    for kind in KINDS:
        drifts_of = defaultdict(list)
        for drift in kind.drifted(change):
            drifts_of[kind.what_is_gone(change, drift)].append(drift)
        for gone, drifts in drifts_of.items():
            fate = kind.fate(change, gone, drifts[0])
            yield stale_problem(change.after, kind, gone, fate, drifts)
