"""What an agent is told when it is about to stop, and just after it has edited a file."""

import contextlib
import os
from collections.abc import Sequence
from typing import Any

from mnemo.core.engine.gate import Gate
from mnemo.core.index.cache import digest
from mnemo.core.model.findings import SEVERITIES, Finding
from mnemo.core.model.wording import plural, shorten
from mnemo.frontend.rendering.escape import printable

Answer = dict[str, Any]
# The rules that guard what is recorded. Only the user may approve a change to that.
_FROZEN_RULES = ("frozen-ledger", "frozen-list", "protected-deletion", "raw-changed")
_RESTORE = "restore it, and append a correction if one is needed; only the user may amend it"
_MAX_LISTED = 8
_MESSAGE_CHARACTERS = 200
_HINT_CHARACTERS = 240
_REMEMBERED_WARNINGS = 1000


def at_stop(gate: Gate, session: str, *, is_retry: bool) -> Answer:
    """Check a coding agent's edits as it ends its turn. An empty answer lets it stop.

    Rejects, and warnings that are new to `session`, send it back to work. If it was already sent
    back in this turn (`is_retry`), it may stop, and only the user is told of remaining rejects.
    """
    findings = _new_findings(gate)
    rejects = [finding for finding in findings if finding.severity == "reject"]
    if is_retry:
        if not rejects:
            return {}
        lead = f"mnemo: {plural(len(rejects), 'reject')} would still stop the commit."
        return {"systemMessage": _message_listing(lead, rejects)}
    warnings = [finding for finding in findings if finding.severity == "warn"]
    for_agent, for_user = list(rejects), []
    for warning in _take_unreported_warnings(gate, session, warnings):
        if warning.rule == "policy-weakened":
            # This asks for a reviewer's consent, which the agent cannot give.
            for_user.append(warning)
        else:
            for_agent.append(warning)
    answer = {}
    if for_user:
        answer["systemMessage"] = _message_listing("mnemo: please review.", for_user)
    if for_agent:
        lead = "mnemo: the uncommitted edits break the following. Repair what you caused."
        answer |= {"decision": "block", "reason": _message_listing(lead, for_agent)}
    return answer


def after_edit(gate: Gate, event: str, file: str, *, may_block: bool) -> Answer:
    """Tell a coding agent at once if it changed frozen text, such as a released changelog entry.

    Other findings wait until it stops, since the next edit may mend them. An empty `file` means
    any file. With `may_block` the answer blocks, and otherwise it only adds context to `event`.
    """
    findings = [finding for finding in _new_findings(gate) if finding.rule in _FROZEN_RULES]
    if file:
        findings = _in_file(gate, findings, file)
    if not findings:
        return {}
    text = _message_listing("mnemo: this edit changed text that is frozen.", findings)
    if may_block:
        return {"decision": "block", "reason": text}
    return {"hookSpecificOutput": {"hookEventName": event, "additionalContext": text}}


def _new_findings(gate: Gate) -> list[Finding]:
    """Return what the uncommitted edits introduce, in the order of severity."""
    report = gate.report(gate.question(gate.working_tree(), gate.parents))
    return sorted(report.findings, key=lambda finding: SEVERITIES.index(finding.severity))


def _in_file(gate: Gate, findings: list[Finding], file: str) -> list[Finding]:
    """Return the findings that are in `file`, which is a path on disk."""
    root = os.path.join(gate.top, gate.with_its_config(gate.working_tree()).config.inputs.root)
    location = os.path.realpath(file)
    in_file = []
    for finding in findings:
        if os.path.normpath(os.path.join(root, finding.path)) == location:
            in_file.append(finding)
    return in_file


def _take_unreported_warnings(gate: Gate, session: str, warnings: list[Finding]) -> list[Finding]:
    """Return the warnings that this agent session has not been shown, and record them as shown.

    The record is a file of hashes. If it cannot be read or written, a warning is only repeated.
    """
    record = os.path.join(gate.state_folder, "told")
    told = []
    with contextlib.suppress(OSError), open(record, encoding="ascii", errors="replace") as file:
        told = file.read().split()
    fresh = [warning for warning in warnings if _fingerprint(session, warning) not in told]
    if not fresh:
        return []
    told = told[-_REMEMBERED_WARNINGS:] + [_fingerprint(session, warning) for warning in fresh]
    with contextlib.suppress(OSError), open(record, "w", encoding="ascii", errors="replace") as out:
        out.write(" ".join(told))
    return fresh


def _fingerprint(session: str, finding: Finding) -> str:
    """Hash a finding with an agent's session id, to remember that the agent was told of it.

    The line number is left out, so that the hash survives edits.
    """
    return digest(ascii((session, finding.rule, finding.path, finding.subject)).encode())


def _message_listing(lead: str, findings: Sequence[Finding]) -> str:
    """Return `lead` and a line for each of the first findings, short enough for an agent."""
    lines = [lead]
    for finding in findings[:_MAX_LISTED]:
        where = f"{finding.path}:{finding.line}"
        message = shorten(finding.message, _MESSAGE_CHARACTERS)
        hint = shorten(_hint_for_agent(finding), _HINT_CHARACTERS)
        lines.append(printable(f"- {where}: {finding.severity}[{finding.rule}] {message}; {hint}"))
    if len(findings) > _MAX_LISTED:
        lines.append(f"- and {len(findings) - _MAX_LISTED} more: run `mnemo check --worktree`")
    return "\n".join(lines)


def _hint_for_agent(finding: Finding) -> str:
    """Return the hint to show a coding agent for a finding.

    Only the user may amend frozen text, such as a released changelog entry. So there the usual
    hint is replaced by an order to restore the text, with a quote of what was lost if there is one.
    """
    if finding.rule not in _FROZEN_RULES:
        return finding.hint
    for related in finding.related:
        if related.message.startswith("lost:"):
            return f"{related.message}; {_RESTORE}"
    return _RESTORE
