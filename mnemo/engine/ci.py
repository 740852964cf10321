"""The range that a CI event asks about."""

import json
import os
import re
import shlex
from typing import Any

from mnemo.engine.ranges import Range, beyond, first_existing, since_fork
from mnemo.model.errors import MnemoError
from mnemo.snapshot.repository import FETCH_ADVICE, Repository

_FETCH_DEPTHS = ("--depth=64", "--depth=1024", "--unshallow")
_GITLAB_BASE = "CI_MERGE_REQUEST_DIFF_BASE_SHA"


def event_range(repository: Repository, *, fetch: bool = False) -> Range:
    history = _History(repository, fetch)
    if event := os.environ.get("GITHUB_EVENT_NAME"):
        return _github(history, event, _payload())
    if any(os.environ.get(key) for key in ("GITLAB_CI", "CI_COMMIT_BEFORE_SHA", _GITLAB_BASE)):
        return _gitlab(history)
    raise MnemoError(
        "--ci found no GitHub Actions or GitLab CI event",
        "name the base yourself: `mnemo check --base origin/main`",
    )


class _History:
    """The commits that an event names, fetched if that is allowed."""

    def __init__(self, repository: Repository, fetch: bool) -> None:
        self.repository = repository
        self.head = repository.require("HEAD")
        self.parents = repository.commit(self.head).parents
        self._may_fetch = fetch

    def find(self, commit: str) -> str | None:
        if not re.fullmatch(r"[0-9a-f]{7,64}", commit):
            raise MnemoError(f"the CI event names `{commit}`, which is not a commit id")
        if self.repository.find(commit) is None:
            self._fetch("--depth=1", commit)
        return self.repository.find(commit)

    def require(self, commit: str) -> str:
        found = self.find(commit)
        if found is None:
            advice = f"run `git fetch origin {shlex.quote(commit)}`, or add `--fetch`"
            raise MnemoError(
                f"the base commit {commit[:12]} is not in this clone",
                f"{FETCH_ADVICE}; or add `--fetch`" if self.repository.is_shallow else advice,
            )
        return found

    def fork_point(self, branch: str, head: str, fallback: str = "") -> str | None:
        """Where `head` left `branch`, or None if it never did."""
        tracking = f"refs/remotes/origin/{branch}"
        names = [tracking, f"refs/heads/{branch}", *filter(None, [fallback])]
        for depth in _FETCH_DEPTHS:
            base = first_existing(self.repository, names)
            if base and (fork := self.repository.merge_base(base, head)):
                return fork
            if not self._fetch(depth, f"+refs/heads/{branch}:{tracking}", head):
                break
        base = first_existing(self.repository, names)
        if base and self.repository.git.ask("rev-parse", "--is-shallow-repository") != "true":
            return self.repository.merge_base(base, head)
        if base is None and not self.repository.is_shallow:
            if self.repository.git.ask("remote", "get-url", "origin") is None:
                return None
            refspec = f"{branch}:{tracking}"
            hint = f"run `git fetch origin {shlex.quote(refspec)}`, or add `--fetch`"
            raise MnemoError(f"the branch `{branch}` is not in this clone", hint)
        return since_fork(self.repository, base or f"origin/{branch}", head).base

    def _fetch(self, depth: str, *wanted: str) -> bool:
        if not self._may_fetch:
            return False
        git = self.repository.git
        # A depth would cut a complete clone short.
        limit = [depth] if git.ask("rev-parse", "--is-shallow-repository") == "true" else []
        options = ("--quiet", "--no-tags", "--no-recurse-submodules", *limit)
        return git.ask("fetch", *options, "--end-of-options", "origin", *wanted) is not None


def _payload() -> dict[str, Any]:
    path = os.environ.get("GITHUB_EVENT_PATH", "")
    try:
        with open(path, encoding="utf-8-sig") as file:
            payload = json.load(file)
    except (OSError, ValueError, RecursionError) as error:
        raise MnemoError(f"cannot read the event in GITHUB_EVENT_PATH ({path}): {error}") from None
    if not isinstance(payload, dict):
        raise MnemoError(f"{path} is not a GitHub event")
    return payload


def _field(payload: Any, *keys: str) -> str:
    for key in keys:
        payload = payload.get(key) if isinstance(payload, dict) else None
    return payload if isinstance(payload, str) else ""


def _github(history: _History, event: str, payload: dict[str, Any]) -> Range:
    if event.startswith("pull_request"):
        return _pull_request(history, payload.get("pull_request"))
    if event == "merge_group":
        return Range(history.require(_field(payload, "merge_group", "base_sha")), history.head)
    if event != "push":
        return Range(None, history.head)
    if payload.get("deleted"):
        # The run is on the default branch, which this push did not touch.
        return Range(history.head, history.head)
    default = _field(payload, "repository", "default_branch")
    ref = _field(payload, "ref") or os.environ.get("GITHUB_REF", "")
    ref = ref or history.repository.git.ask("symbolic-ref", "--quiet", "HEAD") or ""
    on_default = ref == f"refs/heads/{default}"
    return _push(
        history, _field(payload, "before"), default, on_default, bool(payload.get("forced"))
    )


def _pull_request(history: _History, request: Any) -> Range:
    tip, head = _field(request, "head", "sha"), history.head
    # The payload's `base.sha` can be stale; the merge commit's own parent cannot.
    is_merge = len(history.parents) == 2 and head != tip
    on_merge_ref = os.environ.get("GITHUB_SHA") == head and os.environ.get(
        "GITHUB_REF", ""
    ).endswith("/merge")
    if is_merge and (tip in ("", history.parents[1]) or on_merge_ref):
        return Range(history.require(history.parents[0]), head)
    if tip and tip != head and history.repository.merge_base(history.require(tip), head) != tip:
        # `pull_request_target` checks out the base, which says nothing about the request.
        head = tip
    branch = _field(request, "base", "ref") or os.environ.get("GITHUB_BASE_REF", "")
    fork = history.fork_point(branch, head, _field(request, "base", "sha"))
    if fork is None:
        raise MnemoError(
            f"the base branch `{branch}` is not in this clone, or is unrelated to the request",
            f"run `git fetch origin {shlex.quote(branch)}`, or add `--fetch`",
        )
    return Range(fork, head)


def _push(
    history: _History, before: str, default: str, on_default: bool, forced: bool | None
) -> Range:
    """`forced` is None where the event does not say."""
    repository, head = history.repository, history.head
    if before.strip("0"):
        # On the default branch even a force push is held to what it overwrote.
        if on_default:
            return Range(history.require(before), head)
        if forced is False and repository.is_shallow:
            return _own_commits(history, history.require(before), default)
        if not forced and history.find(before) and repository.merge_base(before, head) == before:
            return _own_commits(history, before, default)
    return Range(None if on_default or not default else history.fork_point(default, head), head)


def _own_commits(history: _History, before: str, default: str) -> Range:
    """A push may bring in the default branch, by a merge or by a fast-forward."""
    commits = Range(before, history.head)
    try:
        fork = history.fork_point(default, history.head) if default else None
    except MnemoError:
        # That can only blame too much, never too little.
        return commits
    return beyond(history.repository, commits, fork)


def _gitlab(history: _History) -> Range:
    get, head, parents = os.environ.get, history.head, history.parents
    if get("CI_MERGE_REQUEST_EVENT_TYPE") in ("merged_result", "merge_train"):
        target, source = (get(f"CI_MERGE_REQUEST_{e}_BRANCH_SHA") for e in ("TARGET", "SOURCE"))
        if parents[1:] and (not target or source == parents[1]):
            return Range(history.require(parents[0]), head)
        # A fast-forward train has no merge commit.
        if target:
            return Range(history.require(target), head)
    if base := get(_GITLAB_BASE):
        return Range(history.require(base), head)
    default, branch = get("CI_DEFAULT_BRANCH", ""), get("CI_COMMIT_BRANCH", "")
    before = get("CI_COMMIT_BEFORE_SHA", "")
    if not default:
        return Range(history.require(before) if before.strip("0") else None, head)
    return _push(history, before, default, branch == default, forced=None)
