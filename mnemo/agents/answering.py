"""What an agent is told when it is about to stop, and just after it has edited a file."""

import contextlib
import os
from collections.abc import Sequence
from typing import Any

from mnemo.engine.gate import Gate
from mnemo.index.cache import digest
from mnemo.model.findings import SEVERITIES, Finding
from mnemo.model.wording import plural, shorten
from mnemo.report.escape import printable

Answer = dict[str, Any]
# The rules that guard what is recorded. Only the user may approve a change to that.
_FROZEN = ("frozen-ledger", "frozen-list", "protected-deletion", "raw-changed")
_RESTORE = "restore it, and append a correction if one is needed; only the user may amend it"
_MAX_LISTED = 8


def at_stop(gate: Gate, session: str, *, is_retry: bool) -> Answer:
    """A reject sends the agent back once a turn, and a warning once a session."""
    findings = _new_findings(gate)
    rejects = [each for each in findings if each.severity == "reject"]
    if is_retry:
        lead = f"mnemo: {plural(len(rejects), 'reject')} would still stop the commit."
        return {"systemMessage": _listed(lead, rejects)} if rejects else {}
    warnings = _not_told_yet(gate, session, [each for each in findings if each.severity == "warn"])
    # These ask for a reviewer's consent, which the agent cannot give.
    weakenings = [each for each in warnings if each.rule == "policy-weakened"]
    answer = {"systemMessage": _listed("mnemo: please review.", weakenings)} if weakenings else {}
    if due := rejects + [each for each in warnings if each not in weakenings]:
        lead = "mnemo: the uncommitted edits break the following. Repair what you caused."
        answer |= {"decision": "block", "reason": _listed(lead, due)}
    return answer


def after_edit(gate: Gate, event: str, file: str, *, may_block: bool) -> Answer:
    """Other findings wait for the stop, since the next edit may well mend them."""
    found = [each for each in _new_findings(gate) if each.rule in _FROZEN]
    if file:
        root = os.path.join(gate.top, gate.side(gate.working_tree()).config.inputs.root)
        edited = os.path.realpath(file)
        found = [
            each for each in found if os.path.normpath(os.path.join(root, each.path)) == edited
        ]
    if not found:
        return {}
    text = _listed("mnemo: this edit changed text that is frozen.", found)
    if may_block:
        return {"decision": "block", "reason": text}
    return {"hookSpecificOutput": {"hookEventName": event, "additionalContext": text}}


def _new_findings(gate: Gate) -> list[Finding]:
    report = gate.report(gate.question(gate.working_tree(), gate.parents))
    return sorted(report.findings, key=lambda each: SEVERITIES.index(each.severity))


def _not_told_yet(gate: Gate, session: str, warnings: list[Finding]) -> list[Finding]:
    def mark(each: Finding) -> str:
        return digest(ascii((session, each.rule, each.path, each.subject)).encode())

    record, told = os.path.join(gate.state_folder, "told"), list[str]()
    with contextlib.suppress(OSError), open(record, encoding="ascii", errors="replace") as file:
        told = file.read().split()
    fresh = [each for each in warnings if mark(each) not in told]
    if fresh:
        with (
            contextlib.suppress(OSError),
            open(record, "w", encoding="ascii", errors="replace") as file,
        ):
            file.write(" ".join([*told[-1000:], *map(mark, fresh)]))
    return fresh


def _listed(lead: str, findings: Sequence[Finding]) -> str:
    lines = [lead]
    for each in findings[:_MAX_LISTED]:
        lost = [related.message for related in each.related if related.message.startswith("lost:")]
        hint = "; ".join([*lost[:1], _RESTORE]) if each.rule in _FROZEN else each.hint
        what = f"{shorten(each.message, 200)}; {shorten(hint, 240)}"
        lines.append(printable(f"- {each.path}:{each.line}: {each.severity}[{each.rule}] {what}"))
    if len(findings) > _MAX_LISTED:
        lines.append(f"- and {len(findings) - _MAX_LISTED} more: run `mnemo check --worktree`")
    return "\n".join(lines)
