"""Repairing the references that a change broke."""

from collections.abc import Callable, Collection
from typing import NamedTuple

from mnemo.core.edit.moves import Moves
from mnemo.core.edit.transaction import Draft, Left
from mnemo.core.engine.question import Judged, Question, Verdict
from mnemo.features.links.moving.moved_inputs import follow_moves
from mnemo.features.links.scope import sites_of
from mnemo.features.links.sites import generator_of
from mnemo.rewriting.rewriter import Rewriter


class Repairs(NamedTuple):
    rewritten: int
    left: Left
    moves: Moves
    # Whether a finding was there all along, hidden by a reference that now resolves again.
    was_hidden: Callable[[Judged], bool]


def repair(draft: Draft, ask: Callable[[], Question]) -> Repairs:
    """`ask` gives the question about the draft as it then stands."""
    gate = draft.gate
    change = gate.with_verdict(ask(), lambda verdict: verdict.change)
    moves = Moves(draft, change)
    # Settings and symlinks come first, since they decide what the other references mean.
    count, left = _follow_in_settings(draft, moves) if moves.all else (0, {})
    count += follow_moves(draft, change)
    sites = sites_of(draft.planned().scope)
    if summaries := {path for site in sites for path in generator_of(site).summaries(site)}:
        count += plan_fixes(draft, ask(), summaries).count
    written = set[tuple[str, str]]()
    # One repair may make another possible, as when a page's includes decide its anchors.
    for _round in range(2):
        rewriter = plan_fixes(draft, ask())
        count, written = count + rewriter.count, written | rewriter.written
        listed = gate.with_verdict(ask(), lambda verdict: verdict.listed)
        if not (rewriter.count and any(each.problem.ref for each in listed)):
            break
    rest = Rewriter(draft)
    for problem, _, _ in listed:
        if problem.ref or problem.within is not None:
            rest.leave(problem.place, f"{problem.message}; no single repair is certain")
    introduced = {judged.problem for judged in listed}

    def was_hidden(judged: Judged) -> bool:
        ref, path = judged.problem.ref, judged.problem.place.path
        return judged.problem not in introduced or bool(ref and (path, ref.text) in written)

    return Repairs(count, left | rest.left | rewriter.left, moves, was_hidden)


def _follow_in_settings(draft: Draft, moves: Moves) -> tuple[int, Left]:
    # Every upkeep command imports this module, and few of them move anything.
    from mnemo.features.links.moving.moved_patterns import follow_in_patterns
    from mnemo.features.links.moving.moved_sites import follow_in_sites
    from mnemo.features.links.moving.moved_symlinks import follow_in_symlinks

    count = follow_in_symlinks(draft, moves) + follow_in_patterns(draft, moves)
    sites = follow_in_sites(draft, moves)
    return count + sites.count, sites.left


def plan_fixes(draft: Draft, question: Question, files: Collection[str] | None = None) -> Rewriter:
    """With `files`, only those are repaired."""
    rewriter = Rewriter(draft)

    def follow_all(verdict: Verdict) -> None:
        for change in verdict.changes:
            rewriter.follow(change, files)

    draft.gate.with_verdict(question, follow_all)
    rewriter.flush()
    # The right style does not depend on the change, so old links get it too.
    restyler, config = Rewriter(draft), draft.base.config
    state = draft.gate.states.of(restyler.workspace.snapshot, restyler.workspace.scope)
    for problem in state.all_problems():
        path = problem.place.path
        is_wanted = problem.repair and config.severity(problem.rule) != "off" and not problem.waived
        if problem.ref and is_wanted and (files is None or path in files):
            restyler.readdress(path, problem.ref, problem.repair)
    restyler.flush()
    rewriter.count += restyler.count
    return rewriter
