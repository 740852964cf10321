"""Records that a change deletes, empties or overwrites."""

from collections.abc import Iterator

from mnemo.core.index.change import Change
from mnemo.core.model import paths
from mnemo.core.model.findings import Aside, Place, Problem
from mnemo.core.model.roles import Role
from mnemo.core.rules import on_change
from mnemo.features.decisions.naming import is_template
from mnemo.features.decisions.scope import decision_key, decision_label
from mnemo.features.decisions.settings import Decisions
from mnemo.prose.status_words import is_understood, was_accepted


@on_change
def decision_lost(change: Change) -> Iterator[Problem]:
    """Report a record that is or was in force, and whose text the change deletes."""
    for path in change.paths:
        if not _is_worth_keeping(change, path) or not _may_have_lost_its_text(change, path):
            continue
        from mnemo.features.decisions.survival import lives_on

        if lives_on(change, path):
            continue
        label = decision_label(change.before.scope, path)
        how = "emptied or overwritten" if change.after.snapshot.is_file(path) else "deleted"
        yield Problem(
            "decision-deleted",
            Place(path),
            label,
            f"{label} is {how}, so what was decided, and why, is lost",
            "restore it; if it no longer holds, mark it `Superseded by` another, or `Retired`",
            (Aside(Place(path), "the record as it was", before=True),),
        )


def _is_worth_keeping(change: Change, path: str) -> bool:
    """Tell whether a file recorded a decision that was taken, and that no stricter rule guards."""
    before = change.before
    if Role.DECISION not in before.roles(path):
        return False
    # Some projects count their real records from 0.
    if is_template(decision_key(before.scope, path)) and "template" in paths.name(path).lower():
        return False
    doc = before.doc(path)
    if doc.record is None or doc.record.is_stub:
        return False
    if was_accepted(doc.status):
        # `frozen-ledger` rejects its loss, and `mnemo amend` approves it.
        return not before.inputs.of(Decisions).freeze
    # A record with no known status counts as in force.
    return not is_understood(doc.status)


def _may_have_lost_its_text(change: Change, path: str) -> bool:
    """Tell cheaply whether a record is gone, retitled or much shorter, to spare most a parse."""
    before, after = change.before, change.after
    if not after.snapshot.is_file(path):
        return True
    was, now = before.doc(path).record, after.doc(path).record
    # It is unreadable or no longer checked, and other rules report that.
    if was is None or now is None:
        return False
    if now.is_stub or (was.has_text and not now.has_text):
        return True
    # The first anchor is the title's.
    if before.doc(path).anchors[:1] != after.doc(path).anchors[:1]:
        return True
    return len(after.text(path)) < len(before.text(path)) // 2
