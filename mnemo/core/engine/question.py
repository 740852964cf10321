"""The one question, and its answer."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from mnemo.core.engine.sides import ConfiguredSnapshot
from mnemo.core.engine.state import State
from mnemo.core.index.change import Change
from mnemo.core.model.findings import Problem, Severity
from mnemo.core.snapshot.merges import Merge
from mnemo.core.snapshot.repository import Repository
from mnemo.core.snapshot.tree import Snapshot


class Judged(NamedTuple):
    problem: Problem
    severity: Severity
    # The change from the parent against which it was found.
    change: Change


class Question(NamedTuple):
    """A request for a check: what does the change from `parents` to `after` break?"""

    after: ConfiguredSnapshot
    # One, or several for a merge. With none, `after` has no history to be held to.
    parents: Sequence[ConfiguredSnapshot] = ()
    # For a merge, the commit that its parents forked from.
    fork: ConfiguredSnapshot | None = None
    # List the inherited problems too.
    everything: bool = False
    # Where the change starts, if it is committed already; and whether it is only the index.
    since: str = ""
    is_staged: bool = False
    # The files that moved, where that is known.
    moves: Mapping[str, str] | None = None
    # For the rules that read git's history.
    repository: Repository | None = None
    # What the rules that compare two snapshots find, if the caller has worked that out.
    history: Sequence[Judged] | None = None
    # The merges that were committed between the parents and `after`.
    merges: Sequence[Merge] = ()
    # For a branch that was brought up to date, the files on which it was first written.
    branch_start: Snapshot | None = None
    # It is mnemo's own plan, which is not to spread an old fault by copying it.
    is_draft: bool = False
    # With `everything`, the faults that the baseline lists still count as inherited.
    heeds_baseline: bool = True


class Verdict(NamedTuple):
    """The result of a check, before it is turned into a report."""

    # The problems to report.
    listed: list[Judged]
    notices: list[Problem]
    # How many problems are not listed, because a parent had them or they are waived.
    inherited: int
    waived: int
    # The checked snapshot's index and problems.
    state: State
    # From each parent.
    changes: Sequence[Change]
    # The revision at which the change starts, if it is committed already.
    since: str
    # The problems that it counts as inherited.
    old: Sequence[Problem] = ()
    # With `everything`, the problems that a baseline can list, before they are weighed.
    standing: Sequence[Problem] = ()

    @property
    def change(self) -> Change:
        """The change from the first parent."""
        return self.changes[0]
