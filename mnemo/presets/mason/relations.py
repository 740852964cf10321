"""The links between concepts, and from a concept to its maps."""

from collections import Counter, defaultdict

from mnemo.index.vault import links
from mnemo.index.workspace import Workspace
from mnemo.presets.mason import wiki
from mnemo.presets.mason.additions import LINK
from mnemo.presets.mason.callouts import RELATED
from mnemo.presets.mason.filing import Filing
from mnemo.presets.mason.wiki import CONCEPT, MOC
from mnemo.presets.upkeep.plan import Plan

_SHARED_TAGS, _MAX_RELATED = 2, 5


def relate(plan: Plan, filing: Filing, named: dict[str, list[str]]) -> None:
    """Link each page to the concepts named for it, those with tags in common, and its maps.

    Each of those concepts links back.
    """
    workspace, answers = plan.workspace, defaultdict[str, dict[str, str]](dict)
    for path, others in named.items():
        additions = filing.additions(path)
        reasons = dict.fromkeys(additions.first_given(LINK, others), "")
        for other, why in _suggestions(workspace, path, others).items():
            if other not in others and additions.may_suggest(LINK, other):
                reasons[other] = why
        reasons.pop(path, None)
        _add_related(plan, workspace, path, reasons)
        for other, why in reasons.items():
            is_concept = wiki.page_kind(plan.layout, other) == CONCEPT
            if is_concept and filing.additions(other).may_suggest(LINK, path):
                answers[other][path] = why
    workspace = plan.workspace
    for other, reasons in answers.items():
        _add_related(plan, workspace, other, reasons)


def _suggestions(workspace: Workspace, path: str, named: list[str]) -> dict[str, str]:
    tags, linked = wiki.tags_of(workspace.front(path)), links.linked_files(workspace, path)
    shared = Counter(other for tag in tags for other in wiki.tagged(workspace, tag))
    alike = [other for other, number in shared.most_common() if number >= _SHARED_TAGS]
    reasons: dict[str, str] = {}
    for other in (each for each in alike if each != path and each not in linked):
        if len({*linked, *named, *reasons}) < _MAX_RELATED:
            common = [tag for tag in tags if tag in wiki.tags_of(workspace.front(other))]
            reasons[other] = f" - Shares the tags {', '.join(common)}"
    for tag in tags:
        if len(wiki.tagged(workspace, tag)) >= wiki.MAP_CONCEPTS:
            reasons[wiki.page_path(workspace, MOC, tag)] = " - Topic map"
    return reasons


def _add_related(plan: Plan, workspace: Workspace, path: str, reasons: dict[str, str]) -> None:
    linked = links.linked_files(workspace, path)
    if note := plan.open(path):
        note.append(
            RELATED, [f"- {plan.link(p)}{why}" for p, why in reasons.items() if p not in linked]
        )
        plan.save(path, note, plan.today)
