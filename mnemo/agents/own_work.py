"""The findings that are an agent's doing: in its session's commits, and in its edits since."""

from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

from mnemo.agents.own_commits import has_rewritten_a_shared_commit, starts_of_own_commits
from mnemo.agents.session import Session
from mnemo.core.engine.gate import Gate
from mnemo.core.engine.ranges import Range, range_question, with_history
from mnemo.core.index.cache import digest
from mnemo.core.model.findings import Finding
from mnemo.frontend.for_agents import FROZEN_RULES


class OwnWork(NamedTuple):
    # The findings that would stop or mark the next commit, and those that only commits brought.
    uncommitted: list[Finding]
    committed: list[Finding]
    # The commit that the session's own commits start from, or "" if it has made none.
    since: str = ""

    @property
    def findings(self) -> list[Finding]:
        return [*self.uncommitted, *self.committed]


def fingerprint(finding: Finding) -> str:
    """Return `FAULT.FILE`, two hashes by which a finding is known again, whatever its line."""
    fault = [finding.rule, finding.subject]
    if finding.needs_review or finding.rule in FROZEN_RULES:
        # Here one more loss is a new fault, under the same subject.
        fault += [finding.message, *(related.message for related in finding.related)]
    return f"{digest(ascii(fault).encode())}.{digest(ascii(finding.path).encode())}"


def without(findings: Iterable[Finding], fingerprints: Iterable[str]) -> list[Finding]:
    """Return the findings, less one for each fingerprint: in its file, or else moved to another."""
    in_own_file = Counter(fingerprints)
    unmatched = []
    for finding in findings:
        key = fingerprint(finding)
        in_own_file[key] -= 1
        if in_own_file[key] < 0:
            unmatched.append(finding)
    in_any_file = Counter(key.partition(".")[0] for key in in_own_file.elements())
    kept = []
    for finding in unmatched:
        fault = fingerprint(finding).partition(".")[0]
        in_any_file[fault] -= 1
        if in_any_file[fault] < 0:
            kept.append(finding)
    return kept


def own_work(gate: Gate, session: Session) -> OwnWork:
    """Judge all that has been done in this checkout since the session started."""
    repository = gate.repo
    earlier = [*session.known, *_in_commits_left_behind(gate, session)]
    edits = gate.uncommitted(everything=False)
    working_tree = edits.after.snapshot
    uncommitted = without(gate.report(edits).findings, earlier)
    starts = starts_of_own_commits(repository, session)
    if starts is None:
        return OwnWork(uncommitted, [])

    assert repository.head is not None
    parents: list[str | None] = [*starts] or [None]
    question = gate.question(working_tree, [*parents, *repository.merge_heads()])
    if starts:
        merged = starts[1] if len(starts) > 1 else None
        question = with_history(gate, question, Range(starts[0], repository.head, merged=merged))
    findings = list(gate.report(question).findings)
    if has_rewritten_a_shared_commit(repository, session):
        # What that commit froze is in none of the commits that the session's own now follow.
        from_base = gate.question(working_tree, [session.base, *starts])
        report = gate.report(from_base._replace(since=question.since))
        frozen = [finding for finding in report.findings if finding.rule in FROZEN_RULES]
        findings += without(frozen, map(fingerprint, findings))
    committed = without(findings, [*map(fingerprint, uncommitted), *earlier])
    return OwnWork(uncommitted, committed, question.since)


def _in_commits_left_behind(gate: Gate, session: Session) -> list[str]:
    """Give the fingerprints of what the commits had that HEAD held at the start, and lacks now.

    An amend, a reset or a rebase brings their faults back as if they were new.
    """
    repository = gate.repo
    if session.base is None or repository.head in (None, session.base):
        return []
    fork = repository.merge_base(session.base, "HEAD")
    if fork is None or fork == session.base:
        return []
    report = gate.report(range_question(gate, Range(fork, session.base)))
    return [fingerprint(finding) for finding in report.findings]
