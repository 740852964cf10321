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

# The reflog's words for a step that makes a commit, and does not just move to one.
_MAKES_A_COMMIT = (
    r"^(commit|cherry-pick|revert|am)[ :]|\((pick|reword|edit|squash|fixup|continue)\):|Merge made"
)


class OwnWork(NamedTuple):
    # The findings that would stop or mark the next commit, and those that only commits brought.
    uncommitted: list[Finding]
    committed: list[Finding]
    # The commit that the session's own commits start from, or "" if it has made none.
    since: str = ""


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


def uncommitted_findings(gate: Gate) -> list[Finding]:
    return list(gate.report(gate.question(gate.working_tree(), gate.parents)).findings)


def own_work(gate: Gate, session: Session) -> OwnWork:
    """Judge all that has been done in this checkout since the session started."""
    repository = gate.repo
    earlier = [*session.known, *_in_commits_left_behind(gate, session)]
    uncommitted = without(uncommitted_findings(gate), earlier)
    starts = _starts_of_own_commits(repository, session)
    if starts is None:
        return OwnWork(uncommitted, [])

    assert repository.head is not None
    parents: list[str | None] = [*starts] or [None]
    question = gate.question(gate.working_tree(), [*parents, *repository.merge_heads()])
    if starts:
        merges = tuple(merges_between(repository, starts, repository.head))
        question = question._replace(since=starts[0][:12], merges=merges)
    findings = list(gate.report(question).findings)
    if _has_rewritten_a_shared_commit(repository, session):
        # What that commit froze is in none of the commits that the session's own now follow.
        from_base = gate.question(gate.working_tree(), [session.base, *starts])
        report = gate.report(from_base._replace(since=question.since))
        frozen = [finding for finding in report.findings if finding.rule in FROZEN_RULES]
        findings += without(frozen, map(fingerprint, findings))
    committed = without(findings, [*map(fingerprint, uncommitted), *earlier])
    return OwnWork(uncommitted, committed, question.since)


def _has_rewritten_a_shared_commit(repository: Repository, session: Session) -> bool:
    """Tell whether the session's branch has lost its first commit, which was pushed or tagged."""
    git = repository.git
    if not session.base or git.ask("symbolic-ref", "--quiet", "HEAD") != session.branch:
        return False
    if repository.merge_base(session.base, "HEAD") == session.base:
        return False
    sharing = ("--count=1", f"--contains={session.base}", "refs/remotes", "refs/tags")
    return bool(git.ask("for-each-ref", *sharing))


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
    options = ("--ignore-missing", "--stdin", head)
    new_commits = git.run("log", "--format=%H %P%x09%ce", *options, given=earlier).split("\n")[:-1]
    reflog = ("--walk-reflogs", "--extended-regexp", f"--grep-reflog={_MAKES_A_COMMIT}")
    made_here = set((git.ask("log", *reflog, "--format=%H", "HEAD", "--") or "").split())
    # The reflog lacks what was made in another worktree. That is the user's, and was not pulled.
    unpushed = set(git.run("rev-list", *options, "--not", "--remotes", given=earlier).split())
    user = git.ask("var", "GIT_COMMITTER_IDENT") or ""
    parents_of = {}
    for line in new_commits:
        ids, _, committer = line.partition("\t")
        commit, *parents = ids.split()
        if commit in made_here or (commit in unpushed and f"<{committer}>" in user):
            parents_of[commit] = parents
    return parents_of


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
