"""Applying a configuration to problems: what is on, and what is waived."""

import time
from collections.abc import Sequence
from typing import NamedTuple

from mnemo.core.config.schema import Config
from mnemo.core.engine.state import State
from mnemo.core.index.workspace import Workspace
from mnemo.core.model.findings import NOTICE, Problem
from mnemo.core.model.roles import Role
from mnemo.core.rules import rules_for


class Triaged(NamedTuple):
    open: list[Problem]
    waived: list[Problem]


def uncited_kinds(sides: Sequence[tuple[Workspace, Config]]) -> set[str]:
    """Give the kinds of id that the workspace uses neither before nor after a change.

    Comments are not taken to cite those: `// Round 2 decimals` is harmless in a workspace that has
    no rounds. `sides` has the parents, and last the workspace after the change.
    """
    last_workspace, _ = sides[-1]
    kinds: set[str] = set()
    for feature in last_workspace.scope.features:
        kinds.update(feature.uncited_kinds(sides))
    return kinds


def triage(state: State, config: Config, uncited: set[str]) -> Triaged:
    """Filter a snapshot's problems by `config`, and give the open ones and the waived.

    It drops those that are turned off or not due yet. It also drops a comment's citation of an
    `uncited` kind of id, one that the workspace does not use: `// Round 2 decimals` where there are
    no rounds. It adds the problems of the configuration itself.
    """
    workspace = state.workspace
    today = time.strftime("%Y-%m-%d")
    problems = []
    for problem in state.all_problems():
        is_no_citation = (
            problem.role == Role.CODE and problem.kind in uncited and not problem.target
        )
        # `due` is an ISO date, or empty for a problem that counts at once.
        if problem.due < today and not is_no_citation:
            problems.append(problem)

    for feature in workspace.scope.features:
        # This waives the problems that the configuration lists as known.
        problems = feature.waive_known_problems(workspace, config, problems)
    # Settings from elsewhere, as with `--config`, may rightly name files that this tree lacks.
    if config.is_own:
        for rule in rules_for(workspace.scope).on_config:
            problems += rule.check(workspace, config)

    turned_on = [problem for problem in problems if _is_on(problem, config)]
    still_open = [problem for problem in turned_on if not problem.waived]
    return Triaged(still_open, [problem for problem in turned_on if problem.waived])


def _is_on(problem: Problem, config: Config) -> bool:
    # Its peers may yet show an unverified reference to be broken, which is another rule's finding.
    return problem.rule in (NOTICE, "unverified-ref") or config.severity_for(problem) != "off"
