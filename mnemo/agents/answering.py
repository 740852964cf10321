"""What an agent is told when it is about to stop, and just after it has edited a file."""

import contextlib
import os
from collections.abc import Iterable

from mnemo.agents.events import Event, Reply
from mnemo.agents.own_work import OwnWork, fingerprint, own_work, without
from mnemo.agents.session import Session
from mnemo.core.config.schema import CONFIG_NAMES
from mnemo.core.engine.gate import Gate
from mnemo.core.model import paths
from mnemo.core.model.findings import Finding, Report, gravest_first
from mnemo.core.model.wording import plural, shorten
from mnemo.core.snapshot.tree import FILE, Node, Overlay, changed_paths, node_size
from mnemo.frontend.for_agents import FROZEN_RULES, hint_for_agent
from mnemo.frontend.rendering.escape import printable

# An edited file that is larger than this is not read ahead.
_MAX_HELD_BYTES = 20_000_000
_MAX_LISTED = 8
_MESSAGE_CHARACTERS = 200
_HINT_CHARACTERS = 240


def at_start(gate: Gate, session: Session) -> Reply:
    """Note what is wrong in uncommitted edits already, so that the agent is not blamed for it."""
    # A session that is resumed, or compacted, starts again under the same id.
    if not session.is_new:
        return Reply()
    working_tree = gate.working_tree()
    if changed_paths(gate.repo.snapshot(gate.repo.head), working_tree):
        report = gate.report(gate.question(working_tree, gate.parents))
        session.known = [fingerprint(finding) for finding in report.findings]
        session.save()
    return Reply()


def at_stop(gate: Gate, session: Session, event: Event) -> Reply:
    """Judge the session's work as the agent ends a turn, and send it back at most once a turn."""
    work = own_work(gate, session)
    told = set(session.told)
    for_agent, for_review = _to_raise(work, told)

    may_send_back = session.may_send_back(event.is_continued)
    if not may_send_back:
        for_agent = []
    session.told = sorted(told.union(map(fingerprint, (*for_agent, *for_review))))
    session.note_stop(event.is_continued, is_sent_back=bool(for_agent))
    if not session.save() and event.is_continued is not False:
        # With no record of this stop, the agent could be sent back for ever.
        may_send_back, for_agent = False, []

    command = "mnemo check --worktree"
    if work.since:
        command += f" --base {work.since}"
    for_user = [_listing("mnemo: please review.", for_review, command)]
    if not may_send_back:
        rejects = [finding for finding in work.findings if finding.severity == "reject"]
        lead = f"mnemo: the agent has left {plural(len(rejects), 'reject')}."
        for_user.append(_listing(lead, rejects, command))
    lead = "mnemo: the edits of this session break the following. Repair what you caused."
    return Reply(_listing(lead, for_agent, command), "\n".join(filter(None, for_user)))


def _to_raise(work: OwnWork, told: set[str]) -> tuple[list[Finding], list[Finding]]:
    """Return the findings for the agent to repair, and those for the user to consent to.

    A reject that would stop the next commit is raised in every turn. Anything else is raised once
    in a session, so only if its fingerprint is not among those `told`.
    """
    uncommitted = set(work.uncommitted)
    for_agent, for_review = [], []
    for finding in work.findings:
        is_news = fingerprint(finding) not in told
        if finding.needs_review and is_news:
            for_review.append(finding)
        if finding.severity == "reject":
            is_to_repair = is_news or finding in uncommitted
        else:
            is_to_repair = is_news and finding.severity == "warn" and not finding.needs_review
        if is_to_repair:
            for_agent.append(finding)
    return for_agent, for_review


def after_edit(gate: Gate, session: Session, event: Event) -> Reply:
    """Tell a coding agent at once if it changed frozen text, such as a released changelog entry.

    Other findings wait until it stops, since the next edit may mend them.
    """
    files = None
    if event.files:
        places = (gate.path_from_top(os.path.realpath(file)) for file in event.files)
        files = {path for path in places if path}
        # Looking at the whole disk takes longer than the check, and most edits need no more.
        if not files or not _frozen_in(_report_on_only(gate, files), files):
            return Reply()
    report = gate.report(gate.uncommitted(everything=False))
    findings = without(_frozen_in(report, files), session.known)
    lead = "mnemo: this edit changed text that is frozen."
    return Reply(_listing(lead, findings, "mnemo check --worktree"))


def _report_on_only(gate: Gate, files: set[str]) -> Report:
    """Judge the edits of these files, as if only they and the configuration had any."""
    folders = (gate.start, *paths.ancestors(gate.start))
    configs = [paths.child(folder, name) for folder in folders for name in CONFIG_NAMES]
    head = gate.repo.snapshot(gate.repo.head)
    edited = gate.repo.working_tree(head, only=[*files, *configs])
    # Facts are cached only for bytes in memory, since a file on disk may change as it is read.
    # The next check, of the commit or after it, then need not parse these files again.
    nodes = {path: edited.node(path) for path in changed_paths(head, edited)}
    for path, node in nodes.items():
        with contextlib.suppress(OSError):
            if node and node.kind == FILE and node_size(node, head.objects) <= _MAX_HELD_BYTES:
                nodes[path] = Node(FILE, content=edited.read(path))
    return gate.report(gate.question(Overlay(head, nodes), gate.parents))


def _frozen_in(report: Report, files: set[str] | None) -> list[Finding]:
    """Return the findings about frozen text in these files or, with None, in any file."""
    findings = []
    for finding in report.findings:
        is_in_files = files is None or report.repository_path(finding.path) in files
        if finding.rule in FROZEN_RULES and is_in_files:
            findings.append(finding)
    return findings


def _listing(lead: str, findings: Iterable[Finding], command: str) -> str:
    """Return `lead` and a short line for each of the gravest findings, or "" if there are none.

    `command` is what lists them all.
    """
    ordered = gravest_first(findings)
    if not ordered:
        return ""
    lines = [lead]
    for finding in ordered[:_MAX_LISTED]:
        where = f"{finding.path}:{finding.line}"
        message = shorten(finding.message, _MESSAGE_CHARACTERS)
        notes = [related.message for related in finding.related]
        hint = shorten(hint_for_agent(finding.rule, finding.hint, notes), _HINT_CHARACTERS)
        lines.append(printable(f"- {where}: {finding.severity}[{finding.rule}] {message}; {hint}"))
    if len(ordered) > _MAX_LISTED:
        lines.append(f"- and {len(ordered) - _MAX_LISTED} more: run `{command}`")
    return "\n".join(lines)
