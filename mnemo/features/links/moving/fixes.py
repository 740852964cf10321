"""Repairing the references that a change broke."""

from collections.abc import Callable, Collection
from functools import partial
from typing import NamedTuple

from mnemo.core.edit.moves import Moves
from mnemo.core.edit.transaction import Draft, Left
from mnemo.core.engine.question import Judged, Question, Verdict
from mnemo.core.model.findings import Problem
from mnemo.features.links.moving.moved_inputs import follow_in_config
from mnemo.features.links.scope import sites_of
from mnemo.features.links.sites import generator_of
from mnemo.rewriting.rewriter import Rewriter

# One repair may make another possible, as when a page's includes decide its anchors.
_MAX_ROUNDS = 2


class Repairs(NamedTuple):
    # How many references were rewritten, and the places that could not be.
    rewritten: int
    left: Left
    moves: Moves
    # Whether a finding was there all along, hidden by a reference that now resolves again.
    was_hidden: Callable[[Judged], bool]


def repair(draft: Draft, ask: Callable[[], Question]) -> Repairs:
    """Rewrite, in the draft, every reference that a change broke and that has one right repair.

    `ask` gives the question about that change, with the draft as it then stands.
    """
    gate = draft.gate
    change = gate.with_verdict(ask(), lambda verdict: verdict.change)
    moves = Moves(draft, change)
    # Settings, symlinks and summaries come first, since they decide what other references mean.
    count, left_in_settings = _follow_in_settings(draft, moves)
    count += follow_in_config(draft, change)
    if summaries := _site_summaries(draft):
        count += plan_fixes(draft, ask(), summaries).count

    # The path and the new text of each reference that was rewritten.
    written = set[tuple[str, str]]()
    for _round in range(_MAX_ROUNDS):
        rewriter = plan_fixes(draft, ask())
        count += rewriter.count
        written |= rewriter.written
        findings = gate.with_verdict(ask(), lambda verdict: verdict.listed)
        has_broken_refs = any(judged.problem.ref for judged in findings)
        if not rewriter.count or not has_broken_refs:
            break

    remaining = [judged.problem for judged in findings]
    left = left_in_settings | _list_broken_references(draft, remaining) | rewriter.left
    return Repairs(count, left, moves, partial(_was_hidden, set(remaining), written))


def _follow_in_settings(draft: Draft, moves: Moves) -> tuple[int, Left]:
    """Rewrite the moved paths in symlinks, patterns and sites' settings.

    Return how many were rewritten, and the places that could not be.
    """
    if not moves.all:
        return 0, {}
    # Every upkeep command imports this module, and few of them move anything.
    from mnemo.features.links.moving.moved_patterns import follow_in_patterns
    from mnemo.features.links.moving.moved_sites import follow_in_sites
    from mnemo.features.links.moving.moved_symlinks import follow_in_symlinks

    count = follow_in_symlinks(draft, moves) + follow_in_patterns(draft, moves)
    in_sites = follow_in_sites(draft, moves)
    return count + in_sites.count, in_sites.left


def _site_summaries(draft: Draft) -> set[str]:
    """Return the docs whose links decide which pages a site has, such as mdBook's SUMMARY.md."""
    summaries = set[str]()
    for site in sites_of(draft.planned().scope):
        summaries.update(generator_of(site).summaries(site))
    return summaries


def _list_broken_references(draft: Draft, problems: list[Problem]) -> Left:
    """Return a line for the user on each of the problems that is about a reference."""
    lister = Rewriter(draft)
    for problem in problems:
        if problem.ref or problem.within is not None:
            lister.note_unrepaired(problem.place, f"{problem.message}; no single repair is certain")
    return lister.left


def _was_hidden(remaining: set[Problem], written: set[tuple[str, str]], judged: Judged) -> bool:
    """Return whether a finding only came to light because a reference resolves again.

    That is so if it is not among the change's `remaining` problems, or if it is about a
    reference that the repair itself has `written`, which is given by its path and its text.
    """
    problem = judged.problem
    if problem not in remaining:
        return True
    return problem.ref is not None and (problem.place.path, problem.ref.text) in written


def plan_fixes(draft: Draft, question: Question, files: Collection[str] | None = None) -> Rewriter:
    """Make one round of repairs in the draft, and return the rewriter that made them.

    With `files`, only those are repaired.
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
    """Rewrite each link whose problem says how to write it, and return how many there were.

    The right style does not depend on the change, so old links get it too.
    """
    rewriter = Rewriter(draft)
    state = draft.gate.states.of(rewriter.workspace.snapshot, rewriter.workspace.scope)
    for problem in state.all_problems():
        if not problem.ref or not problem.repair:
            continue
        if problem.waived or draft.base.config.severity(problem.rule) == "off":
            continue
        if files is None or problem.place.path in files:
            rewriter.readdress(problem.place.path, problem.ref, problem.repair)
    rewriter.flush()
    return rewriter.count
