"""Which two commits a branch, a push or a hook framework's run is judged between."""

import os
from collections.abc import Iterable
from typing import NamedTuple

from mnemo.core.engine.gate import Gate
from mnemo.core.engine.question import Question
from mnemo.core.model.errors import MnemoError
from mnemo.core.snapshot.merges import merges_between
from mnemo.core.snapshot.repository import FETCH_ADVICE, Repository
from mnemo.core.snapshot.tree import Snapshot, changed_paths


class Range(NamedTuple):
    # None when there is nothing to compare with.
    base: str | None
    head: str
    # The base as the user named it.
    name: str = ""
    # A commit of the default branch that the range took in. What it had is not the range's doing.
    merged: str | None = None


def without_default_branch(repository: Repository, commits: Range, fork: str | None) -> Range:
    """Narrow a range so that it is not blamed for commits it took from the default branch.

    `fork` is the merge base of the range's head and that branch.
    """
    if not commits.base or not fork:
        return commits
    common = repository.merge_base(commits.base, fork)
    if not common or common == fork:
        # The range took in nothing that its base did not have.
        return commits
    if common == commits.base:
        # The base is itself on the default branch, so the range's own commits start at the fork.
        return Range(fork, commits.head)
    # The base and the fork have diverged, as when a topic branch merges `main` in. The head is then
    # compared with both, and a problem that either had counts as inherited.
    return commits._replace(merged=fork)


def since_fork(repository: Repository, base: str, head: str = "HEAD") -> Range:
    """Return the range from where `head` left `base` to `head`, like git's `base...head`."""
    tip = repository.require(head)
    fork = repository.merge_base(repository.require(base), tip)
    if fork is None:
        hint = "name a base that this branch started from"
        if repository.is_shallow:
            hint = FETCH_ADVICE
        raise MnemoError(f"`{base}` and `{head}` have no commit in common here", hint)
    return Range(fork, tip, base)


def first_existing(repository: Repository, revisions: Iterable[str]) -> str | None:
    """Return the first of `revisions` that names a commit in this clone, if any does."""
    for revision in revisions:
        if repository.find(revision):
            return revision
    return None


def default_branch(
    repository: Repository, remote: str = "origin", other_than: str = ""
) -> str | None:
    """Return the ref of the default branch: that of `remote`, of `origin`, or a local one.

    The ref `other_than` is passed over, so that a branch is not compared with itself.
    """
    refs = []
    for name in dict.fromkeys((remote, "origin")):
        refs += [f"refs/remotes/{name}/{branch}" for branch in ("HEAD", "main", "master")]
    refs += ["refs/heads/main", "refs/heads/master"]
    return first_existing(repository, [ref for ref in refs if ref != other_than])


def range_question(gate: Gate, commits: Range, *, everything: bool = False) -> Question:
    """Return a request to check a range's head against its base, and any branch that it merged.

    With `everything`, or if there is no base, problems from before the range are reported too.
    """
    head = gate.repo.snapshot(commits.head)
    if commits.base is None:
        gate.notices.append("there is no base to compare with, so everything was audited")
        return gate.question(head, [], everything=True)
    parents = [commits.base]
    if commits.merged:
        parents.append(commits.merged)
    question = gate.question(head, parents, everything=everything)
    return with_history(gate, question, commits)


def with_history(gate: Gate, question: Question, commits: Range) -> Question:
    """Add to a request what happened between the range's ends: merges, and a rebase."""
    assert commits.base is not None
    bases = [commit for commit in (commits.base, commits.merged) if commit]
    merges = tuple(merges_between(gate.repo, bases, commits.head))
    return question._replace(
        since=commits.name or commits.base[:12],
        merges=merges,
        branch_start=start_of(gate.repo, commits),
    )


def start_of(repository: Repository, commits: Range) -> Snapshot | None:
    """Return the files that a range was first written on, if its base has moved on since."""
    # A range that took in the default branch shows what that did by itself.
    if commits.base is None or commits.merged:
        return None
    from mnemo.core.snapshot.branch_start import branch_start

    start = branch_start(repository, commits.base, commits.head)
    if start is None:
        return None
    return repository.snapshot(start)


def worktree_question(gate: Gate, base: str | None = None, *, everything: bool = False) -> Question:
    """Return a request to check the files on disk against HEAD, or against the branch `base`.

    With `base`, they are compared with the commit where HEAD left it. `everything` reports older
    problems too.
    """
    if base is None:
        return gate.uncommitted(everything=everything)
    commits = since_fork(gate.repo, base)
    question = gate.question(gate.working_tree(), [commits.base], everything=everything)
    return with_history(gate, question, commits)


def hook_question(gate: Gate, *, everything: bool = False) -> Question:
    """Return the check that a bare `mnemo check` runs: normally, that of the staged change.

    The hook runners pre-commit and prek show their stage in environment variables. For a push, the
    pushed commits are checked. For a run by hand with nothing staged, all files are.
    """
    start, end = os.environ.get("PRE_COMMIT_FROM_REF"), os.environ.get("PRE_COMMIT_TO_REF")
    if start and end:
        return range_question(gate, _pushed(gate.repo, start, end), everything=everything)
    if end or os.environ.get("PRE_COMMIT_REMOTE_NAME"):
        # A push with no starting commit is that of a new branch.
        return range_question(gate, _first_push(gate.repo, end), everything=everything)
    question = gate.staged(everything=everything)
    # Git names the index to every commit hook, so without it this is `pre-commit run`.
    by_hand = os.environ.get("PRE_COMMIT") and not os.environ.get("GIT_INDEX_FILE")
    if by_hand and not changed_paths(question.parents[0].snapshot, question.after.snapshot):
        gate.notices.append("nothing is staged, so the whole workspace was audited")
        return gate.uncommitted()
    if not os.environ.get("GIT_INDEX_FILE"):
        gate.note_if_nothing_is_staged(question, "`mnemo check --worktree`")
    return question


def _pushed(repository: Repository, start: str, end: str) -> Range:
    """Return the range for pre-commit's `--from-ref` and `--to-ref`, from a push or by hand.

    The range leaves out what the branch took from the remote's default branch.
    """
    # Only a real push names a remote.
    remote = os.environ.get("PRE_COMMIT_REMOTE_NAME")
    head = repository.require(end)
    first = repository.require(start)
    if remote and not repository.is_shallow and not repository.merge_base(first, head):
        # The push replaces the branch with unrelated history, so there is no base.
        return Range(None, head)
    commits = since_fork(repository, start, end)
    default = default_branch(repository, remote or "origin")
    # A local default branch may hold faults that nothing has judged yet.
    if default is None or not default.startswith("refs/remotes/"):
        return commits
    if not remote and repository.merge_base(first, default) == first:
        # A part of the default branch's own history was asked for by hand.
        return commits
    return without_default_branch(repository, commits, repository.merge_base(default, head))


def _first_push(repository: Repository, pushed: str | None) -> Range:
    """Return the range of a branch that is new to the remote: all since the default branch."""
    branch = os.environ.get("PRE_COMMIT_LOCAL_BRANCH") or "HEAD"
    remote = os.environ.get("PRE_COMMIT_REMOTE_NAME") or "origin"
    head = repository.require(pushed or branch)
    own_ref = repository.git.ask("rev-parse", "--symbolic-full-name", branch) or ""
    default = default_branch(repository, remote, other_than=own_ref)
    if default is None:
        return Range(None, head)
    return Range(repository.merge_base(default, head), head)
