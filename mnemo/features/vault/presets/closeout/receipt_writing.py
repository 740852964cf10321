"""Writing a receipt of what a search gave, and closing it."""

from mnemo.core.engine.gate import Gate
from mnemo.core.model.errors import MnemoError, RefusedError
from mnemo.core.model.findings import Outcome
from mnemo.features.vault.presets.closeout import filing, receipts
from mnemo.features.vault.presets.closeout.arguments import (
    find_note,
    require_type,
    text_to_keep,
    the_one_given,
    wikilink_to,
)
from mnemo.features.vault.presets.closeout.proposals import RECEIPT
from mnemo.features.vault.upkeep import prose, search
from mnemo.features.vault.upkeep.locate import vault_gate
from mnemo.features.vault.upkeep.notefile import NoteFile
from mnemo.features.vault.upkeep.plan import Plan, planning

_READ_HEADING = "Notes read"
_CLOSEOUT_FIELD = "closeout"


def read_with_receipt(
    gate: Gate, query: str, limit: int, into: str | None = None, *, apply: bool
) -> Outcome:
    """Search the vault as `read` does, and record the hits in a receipt.

    Asking again on the same day adds to the same receipt, for as long as that is open.
    """
    # Without its brackets, a query such as `[[Kiln]]` is no link.
    words = prose.title(text_to_keep(query, "query"))
    with vault_gate(gate) as vault, planning(vault) as plan:
        (hits,) = vault.retry_without_cache(
            lambda: search.rank(vault, plan.draft.workspace, [search.Query(query, limit)])
        )
        path = _todays_open_receipt(plan, words)
        path = path or filing.new_note_path(plan, RECEIPT, words, into)
        fields = {"type": RECEIPT, "query": words, "created": plan.today, "updated": plan.today}
        receipt = plan.open(path) or NoteFile.new(plan.show(path), fields, f"## {_READ_HEADING}")
        listed = receipt.body(_READ_HEADING)
        receipt.append(_READ_HEADING, [line for line in _hit_lines(hits) if line not in listed])
        plan.save(path, receipt)

        found = search.describe_hits(query, hits)
        summary = f"{found.summary} The receipt is {plan.show(path)}."
        data = {**(found.data or {}), "receipt": plan.show(path)}
        return plan.finish(summary, apply, data)._replace(lines=found.lines)


def _todays_open_receipt(plan: Plan, query: str) -> str:
    """Return the open receipt that was written today for this query, or "" if there is none."""
    workspace = plan.workspace
    for path in filing.notes_of_type(workspace, RECEIPT):
        front = workspace.front_matter(path)
        is_same_read = front.text("query") == query and front.text("created") == plan.today
        if is_same_read and receipts.is_open(workspace, path):
            return path
    return ""


def _hit_lines(hits: list[search.Hit]) -> list[str]:
    """List hits by their paths. A link would close the receipt as soon as its note was edited."""
    lines = []
    for hit in hits:
        mark = " (historical)" if hit.historical else ""
        lines.append(f"- {prose.code(hit.path)}{mark}")
    return lines or ["No note matched."]


def close_receipt(
    gate: Gate, written: str, with_note: str | None, no_durable_memory: str | None, *, apply: bool
) -> Outcome:
    """Record in a receipt the note that its work led to, or else why there is none."""
    the_one_given({"with": with_note, receipts.REASON_FIELD: no_durable_memory})
    with vault_gate(gate) as vault, planning(vault) as plan:
        path = find_note(vault, plan.workspace, written, "file")
        require_type(plan.workspace, path, RECEIPT)
        receipt = plan.open(path)
        assert receipt
        if with_note is not None:
            _name_closeout(plan, path, receipt, with_note)
        else:
            _give_reason(receipt, no_durable_memory or "")
        plan.save(path, receipt, plan.today)
        state = "closed" if plan.changes() else "already closed"
        return plan.finish(f"{plan.show(path)} is {state}.", apply, {"receipt": plan.show(path)})


def _name_closeout(plan: Plan, path: str, receipt: NoteFile, written: str) -> None:
    """Link the note `written` in the receipt's `closeout` field, after any that it has."""
    workspace = plan.workspace
    note = find_note(plan.draft.gate, workspace, written, "with")
    if not receipts.can_close_receipt(workspace, note):
        raise RefusedError(
            f"`with`: {plan.show(note)} cannot close a receipt",
            hint="name a note whose `type` is a session, a decision, a proposal or the like",
        )
    link = wikilink_to(workspace, path, note, "with")
    if receipt.front_matter.values(_CLOSEOUT_FIELD):
        receipt.extend(_CLOSEOUT_FIELD, [link])
    else:
        receipt.set(_CLOSEOUT_FIELD, link)


def _give_reason(receipt: NoteFile, written: str) -> None:
    """Say in a receipt why its work left nothing to keep. An earlier reason is never replaced."""
    field = receipts.REASON_FIELD
    reason = " ".join(text_to_keep(written, field).split())
    if not receipts.is_reason(reason):
        raise MnemoError(f"`{field}`: `{reason}` is no reason", "say why nothing was worth keeping")
    earlier = receipt.front_matter.text(field)
    if receipts.is_reason(earlier) and earlier != reason:
        raise RefusedError(f"{receipt.name} has another `{field}` already", hint="edit it there")
    receipt.set(field, reason)
