"""`fix` and `mv` as a whole: plan it on a draft, and check the result."""

from collections.abc import Sequence
from typing import NamedTuple

from mnemo.core.edit.transaction import Draft, UnrepairedByPlace, messages_by_place
from mnemo.core.engine.question import Judged, Question
from mnemo.core.engine.ranges import since_fork, start_of
from mnemo.core.model.errors import RefusedError
from mnemo.features.links.moving import fixes, planning
from mnemo.features.links.moving.leftovers import Leftovers
from mnemo.features.links.moving.moved_ignored import (
    exposed_files,
    ignored_files,
    repair_ignored_docs,
)
from mnemo.features.links.moving.published import readdressed
from mnemo.features.links.moving.unread_paths import stale_relative_paths
from mnemo.rewriting.rewriter import Rewriter

_FORCE_HINT = "`--force` moves it all the same, and lists what is left to mend"


class Repaired(NamedTuple):
    """What to tell the user after a repair."""

    # How many references were rewritten.
    rewritten: int
    # A line for each place that is stale, or may be, and was not rewritten.
    unrepaired: list[str]
    # The old and the new route of each page that has no redirect. The new one may be empty.
    unredirected: Sequence[tuple[str, str]] = ()


def fix(draft: Draft, base: str | None = None) -> Repaired:
    """Repair, in the draft, the references that the working tree broke.

    It is compared with HEAD or, given `base`, with the commit where the branch left that.
    """
    gate = draft.gate
    parents, start = gate.parents, None
    if base is not None:
        commits = since_fork(gate.repo, base)
        parents, start = [commits.base], start_of(gate.repo, commits)

    def question() -> Question:
        return gate.question(draft.snapshot(), parents)._replace(branch_start=start)

    repairs = fixes.repair(draft, question)
    draft.update_derived_files()
    # Refuse a repair that breaks something, but not one that only uncovers an old finding.
    draft.verify(repairs.was_hidden)
    return _summarize(draft, repairs)


def move(draft: Draft, moves: dict[str, str], *, force: bool = False) -> Repaired:
    """Move files in the draft, old path to new, and repair the references to them and from them.

    Without `force`, refuse a move that breaks a link, or after which git would no longer ignore a
    file. Stale mentions in prose and comments are only listed.
    """
    repairs = planning.plan_moves(draft, moves)
    draft.update_derived_files()
    ignored = ignored_files(draft)
    exposed = [draft.base.scope.show(path) for path in exposed_files(draft, ignored)]
    if not force:
        if exposed:
            hint = f"add a pattern for the new place to .gitignore first; {_FORCE_HINT}"
            raise RefusedError(f"git would no longer ignore {', '.join(exposed)}", hint=hint)
        draft.verify(
            tolerated=is_mention_or_comment,
            left=list(repairs.unrepaired.values()),
            way_forward=_FORCE_HINT,
        )

    repaired = _summarize(draft, repairs)
    for path in exposed:
        repaired.unrepaired.append(f"{path}: git no longer ignores it")
    rewritten_in_ignored = repair_ignored_docs(draft, ignored)
    return repaired._replace(rewritten=repaired.rewritten + rewritten_in_ignored)


def is_mention_or_comment(judged: Judged) -> bool:
    """Return whether a finding is about a mention in prose or a comment, and not about a link.

    Such a finding breaks no page, so it does not stop a move. It is listed, and the commit hook
    still reports it.
    """
    ref = judged.problem.ref
    if ref is None:
        return False
    is_in_comment = ref.comment >= 0
    return is_in_comment or judged.change.after.kind_of(ref).is_mention


def _summarize(draft: Draft, repairs: fixes.Repairs) -> Repaired:
    """Return the summary of a repair for the user: the count, and what is still to do by hand.

    To the references that could not be rewritten, it adds other text that still has an old path,
    and the routes that now need a redirect.
    """
    # The rewriter makes no edits here. It only formats the messages.
    rewriter = Rewriter(draft)
    routes = list(readdressed(repairs.moves, rewriter.workspace))
    old_names = Leftovers(repairs.moves, rewriter.workspace, routes).find()
    stale_paths = stale_relative_paths(repairs.moves, rewriter.workspace)
    for place, reason in (*old_names, *stale_paths):
        rewriter.note_unrepaired(place, reason)
    unrepaired = _add_unlisted_lines(repairs.unrepaired, rewriter.unrepaired)
    unredirected = [(route.old, route.new) for route in routes if route.is_lost]
    return Repaired(repairs.rewritten, messages_by_place(unrepaired), unredirected)


def _add_unlisted_lines(
    unrepaired: UnrepairedByPlace, text_matches: UnrepairedByPlace
) -> UnrepairedByPlace:
    """Merge two sets of messages, each keyed by file, line and column, without repeating a line.

    All of `unrepaired` are kept, since they say more. `text_matches` adds its first message for
    each line that has none yet.
    """
    merged = dict(unrepaired)
    listed_lines = {(path, line) for path, line, _ in unrepaired}
    for (path, line, column), message in sorted(text_matches.items()):
        if (path, line) not in listed_lines:
            merged[path, line, column] = message
            listed_lines.add((path, line))
    return merged
