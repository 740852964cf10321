"""Which two commits a branch, a push or a hook framework's run is judged between."""

import os
from collections.abc import Iterable
from typing import NamedTuple

from mnemo.engine.gate import Gate
from mnemo.engine.judge import Question
from mnemo.model.errors import MnemoError
from mnemo.snapshot.repository import FETCH_ADVICE, Repository
from mnemo.snapshot.tree import changed_paths


class Range(NamedTuple):
    # None when there is nothing to compare with.
    base: str | None
    head: str
    # The base as the user named it.
    name: str = ""


def since_fork(repository: Repository, base: str, head: str = "HEAD") -> Range:
    tip = repository.require(head)
    fork = repository.merge_base(repository.require(base), tip)
    if fork is None:
        advice = "name a base that this branch started from"
        raise MnemoError(
            f"`{base}` and `{head}` have no commit in common here",
            FETCH_ADVICE if repository.is_shallow else advice,
        )
    return Range(fork, tip, base)


def first_existing(repository: Repository, revisions: Iterable[str]) -> str | None:
    return next((revision for revision in revisions if repository.find(revision)), None)


def default_branch(
    repository: Repository, remote: str = "origin", other_than: str = ""
) -> str | None:
    remotes = dict.fromkeys((remote, "origin"))
    names = [f"refs/remotes/{r}/{branch}" for r in remotes for branch in ("HEAD", "main", "master")]
    names += ["refs/heads/main", "refs/heads/master"]
    return first_existing(repository, (name for name in names if name != other_than))


def range_question(gate: Gate, commits: Range, *, everything: bool = False) -> Question:
    head = gate.git.snapshot(commits.head)
    if commits.base is None:
        gate.notices.append("there is no base to compare with, so everything was audited")
        return gate.question(head, [], everything=True)
    question = gate.question(head, [commits.base], everything=everything)
    return question._replace(since=commits.name or commits.base[:12])


def hook_question(gate: Gate, *, everything: bool = False) -> Question:
    """What a bare `mnemo check` means, which under pre-commit or prek depends on the stage."""
    start, end = os.environ.get("PRE_COMMIT_FROM_REF"), os.environ.get("PRE_COMMIT_TO_REF")
    if start and end:
        return range_question(gate, since_fork(gate.git, start, end), everything=everything)
    if end or os.environ.get("PRE_COMMIT_REMOTE_NAME"):
        return range_question(gate, _first_push(gate.git, end), everything=everything)
    question = gate.staged(everything=everything)
    # Git names the index to every commit hook, so without it this is `pre-commit run`.
    by_hand = os.environ.get("PRE_COMMIT") and not os.environ.get("GIT_INDEX_FILE")
    if by_hand and not changed_paths(question.parents[0].snapshot, question.after.snapshot):
        gate.notices.append("nothing is staged, so the whole workspace was audited")
        return gate.uncommitted()
    return question


def _first_push(repository: Repository, pushed: str | None) -> Range:
    branch = os.environ.get("PRE_COMMIT_LOCAL_BRANCH") or "HEAD"
    head = repository.require(pushed or branch)
    own = repository.git.ask("rev-parse", "--symbolic-full-name", branch) or ""
    default = default_branch(repository, os.environ.get("PRE_COMMIT_REMOTE_NAME") or "origin", own)
    return Range(default and repository.merge_base(default, head), head)
