"""Renumbering and superseding as a whole: plan it on a draft, and check the result."""

from mnemo.core.edit.transaction import Draft, messages_by_place
from mnemo.features.decisions import renumbering, superseding
from mnemo.features.links.moving.repairs import Repaired, is_mention_or_comment


def renumber(draft: Draft, path: str, number: str) -> tuple[str, Repaired]:
    """Plan and check a renumbering. Give the decision's new path, and what was rewritten."""
    new_path, rewriter = renumbering.renumber_decision(draft, path, number)
    unrepaired = messages_by_place(rewriter.unrepaired)
    # Refuse if this breaks anything, except for mentions and comments, which are only listed.
    draft.verify(is_mention_or_comment, left=unrepaired)
    return new_path, Repaired(rewriter.count, unrepaired)


def supersede(draft: Draft, old: str, new: str, *, annotate: bool) -> superseding.Superseded:
    """Write in the draft that `new` supersedes `old`, and refuse if that breaks a check.

    Comments that still cite the old decision are tolerated, since the caller lists them.
    """
    done = superseding.supersede(draft, old, new, annotate=annotate)
    draft.verify(lambda judged: judged.problem.rule == "citation-superseded")
    return done
