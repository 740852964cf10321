"""New `mnemo: ignore` comments, which a reviewer should see."""

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from mnemo.core.index.change import Change
from mnemo.core.index.workspace import Workspace
from mnemo.core.model import catalog
from mnemo.core.model.facts import Waiver
from mnemo.core.model.findings import Place, Problem
from mnemo.core.model.roles import DOC_ROLES, Role
from mnemo.core.rules import on_change
from mnemo.features.policy.weakening_rules import REVIEW
from mnemo.prose.waivers import MARKER


class _Covering(NamedTuple):
    """A waiver, with the lines that it covers."""

    waiver: Waiver
    text: bytes


@on_change
def new_waivers(change: Change) -> Iterator[Problem]:
    for path in change.paths:
        for waiver, text in _added(change, path):
            if _can_be_waived(waiver.rule):
                first_line, _, _ = text.partition(b"\n")
                place = Place(path, waiver.start, waiver.start + len(first_line))
                message = f"a new waiver turns {waiver.rule} off for this line and the next"
                yield Problem("policy-weakened", place, waiver.rule, message, REVIEW)


def _added(change: Change, path: str) -> Iterator[_Covering]:
    """Give as many of a file's waivers for each rule as it has gained."""
    now = _waivers(change.after, path)
    if not now:
        return
    was = _waivers(change.before, change.old_path(path))
    gained = Counter(waiver.rule for waiver, _ in now) - Counter(waiver.rule for waiver, _ in was)
    known = Counter((waiver.rule, text) for waiver, text in was)
    # Of several for one rule, those beside new text come first.
    for covering in sorted(now, key=lambda covering: known[covering.waiver.rule, covering.text]):
        if gained[covering.waiver.rule] > 0:
            gained[covering.waiver.rule] -= 1
            yield covering


def _can_be_waived(rule: str) -> bool:
    return rule in catalog.rule_ids() and catalog.rule(rule).family != catalog.HISTORY_FAMILY


def _waivers(workspace: Workspace, path: str) -> list[_Covering]:
    roles = workspace.roles(path)
    waivers: set[Waiver] = set()
    if roles & DOC_ROLES:
        waivers.update(workspace.doc(path).waivers)
    elif roles & {Role.CODE, Role.MENTIONS} and MARKER in workspace.text(path):
        if Role.CODE in roles:
            waivers.update(workspace.source(path).waivers)
        if Role.MENTIONS in roles:
            waivers.update(_waivers_of_mentions(workspace, path))
    if not waivers:
        return []
    text = workspace.text(path)
    return [_Covering(waiver, text[waiver.start : waiver.end]) for waiver in sorted(waivers)]


def _waivers_of_mentions(workspace: Workspace, path: str) -> list[Waiver]:
    from mnemo.features.mentions.extractors import MENTIONS

    mentions = workspace.facts(MENTIONS, path)
    if mentions is None:
        return []
    return [waiver for waiver in mentions.waivers if waiver.rule.startswith("stale-")]
