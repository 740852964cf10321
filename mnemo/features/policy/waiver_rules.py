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


class _WaiverAndLines(NamedTuple):
    """A waiver, with the lines that it covers."""

    waiver: Waiver
    text: bytes


@on_change
def new_waivers(change: Change) -> Iterator[Problem]:
    """Report each `mnemo: ignore RULE` comment that a change adds, so that a reviewer sees it."""
    for path in change.paths:
        for waiver, text in _added_waivers(change, path):
            if _can_be_waived(waiver.rule):
                first_line, _, _ = text.partition(b"\n")
                place = Place(path, waiver.start, waiver.start + len(first_line))
                message = f"a new waiver turns {waiver.rule} off for this line and the next"
                yield Problem("policy-weakened", place, waiver.rule, message, REVIEW)


def _added_waivers(change: Change, path: str) -> Iterator[_WaiverAndLines]:
    """Give the `mnemo: ignore` comments that a change adds to a file.

    They are counted by rule, so one that only moved is not new. If a rule had two and now has
    three, one is given.
    """
    now = _waivers(change.after, path)
    if not now:
        return
    was = _waivers(change.before, change.old_path(path))
    gained = Counter(waiver.rule for waiver, _ in now) - Counter(waiver.rule for waiver, _ in was)
    old_count = Counter((waiver.rule, text) for waiver, text in was)
    # The likeliest to be new are those whose lines were not there before, so they come first.
    for candidate in sorted(now, key=lambda each: old_count[each.waiver.rule, each.text]):
        if gained[candidate.waiver.rule] > 0:
            gained[candidate.waiver.rule] -= 1
            yield candidate


def _can_be_waived(rule: str) -> bool:
    """Tell whether a waiver for `rule` has any effect: it exists, and does not guard history."""
    return rule in catalog.rule_ids() and catalog.rule(rule).family != catalog.HISTORY_FAMILY


def _waivers(workspace: Workspace, path: str) -> list[_WaiverAndLines]:
    """Give a file's `mnemo: ignore` comments in order, each with the text of the lines it covers.

    A file's roles decide which reader finds them: that of docs, of citations or of mentions.
    """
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
    return [_WaiverAndLines(waiver, text[waiver.start : waiver.end]) for waiver in sorted(waivers)]


def _waivers_of_mentions(workspace: Workspace, path: str) -> list[Waiver]:
    """Give the waivers that the reader of mentions finds in a source file.

    Only those for its own rules, such as `stale-path`, are kept.
    """
    from mnemo.features.mentions.extractors import MENTIONS

    mentions = workspace.facts(MENTIONS, path)
    if mentions is None:
        return []
    return [waiver for waiver in mentions.waivers if waiver.rule.startswith("stale-")]
