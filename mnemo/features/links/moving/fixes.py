"""Repairing the references that a change broke."""

from collections.abc import Callable, Collection
from functools import partial
from typing import NamedTuple

from mnemo.core.edit.moves import Moves
from mnemo.core.edit.transaction import Draft, UnrepairedByPlace
from mnemo.core.engine.question import Judged, Question, Verdict
from mnemo.core.model.findings import Problem
from mnemo.features.links.moving.moved_inputs import update_paths_in_config
from mnemo.features.links.scope import sites_of
from mnemo.features.links.sites import generator_of
from mnemo.rewriting.rewriter import Rewriter

# One repair may make another possible, as when a page's includes decide its anchors.
_MAX_ROUNDS = 2


class Repairs(NamedTuple):
    # How many references were rewritten, and the places that could not be.
    rewritten: int
    unrepaired: UnrepairedByPlace
    # The moves that the repair followed.
    moves: Moves
    # Whether a finding was there all along, hidden by a reference that now resolves again.
    was_hidden: Callable[[Judged], bool]


def repair(draft: Draft, make_question: Callable[[], Question]) -> Repairs:
    """Rewrite, in the draft, every reference that a change broke and that has one right repair.

    `make_question` returns the snapshots to compare. It is called anew after each edit of the
    draft, since one repair may make another possible.
    """
    gate = draft.gate
    change = gate.with_verdict(make_question(), lambda verdict: verdict.change)
    moves = Moves(draft, change)
    # Settings, symlinks and mdBook's SUMMARY.md come first: they decide what other links mean.
    count, unrepaired_in_settings = _update_paths_in_settings(draft, moves)
    count += update_paths_in_config(draft, change)
    if summaries := _site_summaries(draft):
        count += plan_fixes(draft, make_question(), summaries).count
    if moves.all:
        count += _repair_includes(draft, make_question)

    # The path and the new text of each reference that was rewritten.
    written = set[tuple[str, str]]()
    for _round in range(_MAX_ROUNDS):
        rewriter = plan_fixes(draft, make_question())
        count += rewriter.count
        written |= rewriter.written
        findings = gate.with_verdict(make_question(), lambda verdict: verdict.listed)
        has_broken_refs = any(judged.problem.ref for judged in findings)
        if not rewriter.count or not has_broken_refs:
            break

    remaining = [judged.problem for judged in findings]
    unrepaired = (
        unrepaired_in_settings | _list_broken_references(draft, remaining) | rewriter.unrepaired
    )
    return Repairs(count, unrepaired, moves, partial(_was_hidden, set(remaining), written))


def _update_paths_in_settings(draft: Draft, moves: Moves) -> tuple[int, UnrepairedByPlace]:
    """Rewrite the moved paths in symlinks, patterns and sites' settings.

    Return how many were rewritten, and the places that could not be.
    """
    if not moves.all:
        return 0, {}
    # Every upkeep command imports this module, and few of them move anything.
    from mnemo.features.links.moving.moved_patterns import update_git_patterns
    from mnemo.features.links.moving.moved_sites import update_site_settings
    from mnemo.features.links.moving.moved_symlinks import update_symlinks

    count = update_symlinks(draft, moves) + update_git_patterns(draft, moves)
    in_sites = update_site_settings(draft, moves)
    return count + in_sites.count, in_sites.unrepaired


def _repair_includes(draft: Draft, make_question: Callable[[], Question]) -> int:
    """Rewrite the includes of moved files, and return how many there were."""
    count = 0
    for _round in range(_MAX_ROUNDS):
        rewriter = Rewriter(draft)
        draft.gate.with_verdict(make_question(), rewriter.follow_includes)
        rewriter.flush()
        count += rewriter.count
        if not rewriter.count:
            break
    return count


def _site_summaries(draft: Draft) -> set[str]:
    """Return the docs whose links decide which pages a site has, such as mdBook's SUMMARY.md."""
    summaries = set[str]()
    for site in sites_of(draft.planned_workspace().scope):
        summaries.update(generator_of(site).summaries(site))
    return summaries


def _list_broken_references(draft: Draft, problems: list[Problem]) -> UnrepairedByPlace:
    """Return a message, by file, line and column, for each problem about a broken reference."""
    rewriter = Rewriter(draft)
    for problem in problems:
        # `within` is the name sought in the target, or "" for a whole file. Only what dangles sets
        # it, including what has no `ref`, such as a section id in a store's record.
        if problem.ref or problem.within is not None:
            rewriter.note_unrepaired(
                problem.place, f"{problem.message}; no single repair is certain"
            )
    return rewriter.unrepaired


def _was_hidden(
    new_since_commit: set[Problem], written: set[tuple[str, str]], judged: Judged
) -> bool:
    """Return whether a finding that a repair seems to cause was only hidden by a broken link.

    `judged` is new compared with the unrepaired working tree: a link to `a.md#typo` finds its file
    again, and now the anchor fails. It is excused if it is not new compared with the base commit,
    or is about a reference that the repair has `written` (path and new text).
    """
    problem = judged.problem
    was_in_commit_too = problem not in new_since_commit
    if was_in_commit_too:
        return True
    return problem.ref is not None and (problem.place.path, problem.ref.text) in written


def plan_fixes(draft: Draft, question: Question, files: Collection[str] | None = None) -> Rewriter:
    """Repair, in the draft, the references broken by the change that `question` describes.

    Links that break a rule of style and have a known replacement are rewritten too. With `files`,
    only those files are edited. One repair may enable another, so a caller may call this again.
    Return the rewriter, which has the count of edits and what it could not repair.
    """
    rewriter = Rewriter(draft)

    def follow_all(verdict: Verdict) -> None:
        for change in verdict.changes:
            rewriter.follow(change, files)

    draft.gate.with_verdict(question, follow_all)
    rewriter.flush()
    rewriter.count += _restyle_links(draft, files)
    return rewriter


def _restyle_links(draft: Draft, files: Collection[str] | None) -> int:
    """Rewrite each link whose problem comes with a replacement, and return how many there were.

    These are problems of style, which do not depend on the change, so old links are rewritten too.
    With `files`, only those files are.
    """
    rewriter = Rewriter(draft)
    state = draft.gate.states.of(rewriter.workspace.snapshot, rewriter.workspace.scope)
    for problem in state.all_problems():
        if not problem.ref or not problem.repair:
            continue
        if problem.waived or draft.base.config.severity_for(problem) == "off":
            continue
        if files is None or problem.place.path in files:
            rewriter.readdress(problem.place.path, problem.ref, problem.repair)
    rewriter.flush()
    return rewriter.count
