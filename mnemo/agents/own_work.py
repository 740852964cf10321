"""The findings that are an agent's doing: in its session's commits, and in its edits since."""

from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

from mnemo.agents.session import Session
from mnemo.core.engine.gate import Gate
from mnemo.core.engine.ranges import Range, range_question
from mnemo.core.index.cache import digest
from mnemo.core.model.findings import Finding
from mnemo.core.snapshot.merges import merges_between
from mnemo.core.snapshot.repository import Repository
from mnemo.frontend.for_agents import FROZEN_RULES


class OwnWork(NamedTuple):
    # The findings that would stop or mark the next commit, and those that only commits brought.
    uncommitted: list[Finding]
    committed: list[Finding]
    # The commit that the session's own commits start from, or "" if it has made none.
    since: str = ""


def fingerprint(finding: Finding) -> str:
    """Hash a finding, to know it again. The line number is left out, so that edits keep it."""
    parts = [finding.rule, finding.path, finding.subject]
    if finding.needs_review or finding.rule in FROZEN_RULES:
        # Here one more loss is a new fault, under the same subject.
        parts += [finding.message, *(related.message for related in finding.related)]
    return digest(ascii(parts).encode())


def without(findings: Iterable[Finding], fingerprints: Iterable[str]) -> list[Finding]:
    """Return the findings, less one for each of the fingerprints."""
    to_drop = Counter(fingerprints)
    kept = []
    for finding in findings:
        key = fingerprint(finding)
        to_drop[key] -= 1
        if to_drop[key] < 0:
            kept.append(finding)
    return kept


def uncommitted_findings(gate: Gate) -> list[Finding]:
    return list(gate.report(gate.question(gate.working_tree(), gate.parents)).findings)


def own_work(gate: Gate, session: Session) -> OwnWork:
    """Judge all that has been done in this checkout since the session started."""
    repository = gate.repo
    uncommitted = uncommitted_findings(gate)
    own_uncommitted = without(uncommitted, session.known)
    starts = _starts_of_own_commits(repository, session)
    if starts is None:
        return OwnWork(own_uncommitted, [])

    assert repository.head is not None
    parents: list[str | None] = [*starts] or [None]
    question = gate.question(gate.working_tree(), [*parents, *repository.merge_heads()])
    if starts:
        merges = tuple(merges_between(repository, starts, repository.head))
        question = question._replace(since=starts[0][:12], merges=merges)
    others = [*map(fingerprint, uncommitted), *session.known, *_in_rewritten_commits(gate, session)]
    committed = without(gate.report(question).findings, others)
    return OwnWork(own_uncommitted, committed, question.since)


def _starts_of_own_commits(repository: Repository, session: Session) -> list[str] | None:
    """List the commits on which the session's own were built, or give None if it has made none.

    A commit that was there before, or that a pull brought in, is not the session's. So switching
    branches blames nobody. The list is empty if the session made the repository's first commit.
    """
    head = repository.head
    if head is None or head == session.base:
        return None
    parents_of = _own_commits(repository, session, head)
    if head not in parents_of:
        return None
    starts, pending, seen = [], [head], set()
    while pending:
        commit = pending.pop()
        if commit in seen:
            continue
        seen.add(commit)
        if commit in parents_of:
            pending += reversed(parents_of[commit])
        else:
            starts.append(commit)
    if len(starts) < 2:
        return starts
    latest = repository.git.run("merge-base", "--independent", *starts).split()
    return [commit for commit in starts if commit in latest]


def _own_commits(repository: Repository, session: Session, head: str) -> dict[str, list[str]]:
    """Map each commit that is new since the session's start, and was made here, to its parents."""
    git = repository.git
    earlier = "".join(f"^{commit}\n" for commit in (session.base, *session.tips) if commit)
    options = ("--format=%H %P%x09%ce", "--ignore-missing", "--stdin")
    new_commits = git.run("log", *options, head, "--", given=earlier).split("\n")[:-1]
    # An agent may commit under a name of its own, and a rebase leaves no `commit` in the reflog.
    reflog = git.ask("log", "--walk-reflogs", "--grep-reflog=^commit", "--format=%H", "HEAD", "--")
    committed_here = set((reflog or "").split())
    user = git.ask("var", "GIT_COMMITTER_IDENT") or ""
    parents_of = {}
    for line in new_commits:
        ids, _, committer = line.partition("\t")
        commit, *parents = ids.split()
        if commit in committed_here or f"<{committer}>" in user:
            parents_of[commit] = parents
    return parents_of


def _in_rewritten_commits(gate: Gate, session: Session) -> list[str]:
    """Give the fingerprints of what earlier commits had, if the session amended or rebased them."""
    repository = gate.repo
    if session.base is None or repository.head is None:
        return []
    fork = repository.merge_base(session.base, repository.head)
    if fork is None or fork == session.base:
        return []
    report = gate.report(range_question(gate, Range(fork, session.base)))
    return [fingerprint(finding) for finding in report.findings]
