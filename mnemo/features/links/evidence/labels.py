"""Undefined link labels that name code, which a generator of API references may define."""

import re

from mnemo.core.engine.state import State
from mnemo.core.model.findings import Problem
from mnemo.core.refs.kind import Fault
from mnemo.features.links.evidence.herds import AS_CONFIGURED, merged
from mnemo.features.links.evidence.peers import ENOUGH_PEERS

# `mill.Loom.beat` or `mill::Loom`.
_NAME_IN_CODE = re.compile(r"[^\W\d]\w*(?:(?:\.|::)[^\W\d]\w*)+")


def with_label_herd(earlier: State, problems: list[Problem], is_audit: bool) -> list[Problem]:
    """Give the problems with such labels as one, if many like them are committed already."""
    members = [problem for problem in problems if _names_code(problem)]
    committed = sum(map(_names_code, earlier.all_problems())) if members else 0
    if committed < ENOUGH_PEERS:
        return problems
    noun = "labels that name code"
    message = f"{committed:,} committed {noun}, as `{members[0].subject}` does, have no definition"
    fault = Fault(f"{message}: a site's generator may define them", "check one in the built site")
    herd = merged(members, noun, fault, AS_CONFIGURED if is_audit else "info")
    return [*(problem for problem in problems if not _names_code(problem)), herd]


def _names_code(problem: Problem) -> bool:
    return problem.rule == "undefined-label" and bool(_NAME_IN_CODE.match(problem.subject))
