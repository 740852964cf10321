"""The range that a CI event asks about."""

import json
import os
import re
import shlex
from typing import Any

from mnemo.core.engine.ranges import Range, first_existing, since_fork, without_default_branch
from mnemo.core.model.errors import MnemoError
from mnemo.core.snapshot.repository import FETCH_ADVICE, Repository

# A shallow clone is deepened in these steps, until the point of a fork is in it. None is all.
_FETCH_DEPTHS = (64, 1024, None)
_GITLAB_BASE = "CI_MERGE_REQUEST_DIFF_BASE_SHA"


def event_range(repository: Repository, *, fetch: bool = False) -> Range:
    """Return the commits to judge for the GitHub Actions or GitLab CI event of this run.

    With `fetch`, commits that the clone lacks are fetched from `origin`.
    """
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
        """Return the full id of a commit, fetched if need be, or None if it cannot be had."""
        if not re.fullmatch(r"[0-9a-f]{7,64}", commit):
            raise MnemoError(f"the CI event names `{commit}`, which is not a commit id")
        if self.repository.find(commit) is None:
            # Git cuts the history only behind this commit, which the clone did not reach anyway.
            self._fetch("--depth=1", commit)
        return self.repository.find(commit)

    def require(self, commit: str) -> str:
        """Return the full id of a base commit, or raise an error that says how to fetch it."""
        if full_id := self.find(commit):
            return full_id
        hint = f"run `git fetch origin {shlex.quote(commit)}`, or add `--fetch`"
        if self.repository.is_shallow:
            hint = f"{FETCH_ADVICE}; or add `--fetch`"
        raise MnemoError(f"the base commit {commit[:12]} is not in this clone", hint)

    def fork_point(self, branch: str, head: str, fallback: str = "") -> str | None:
        """Return the merge base of `head` and `branch`, or None if they have none.

        A shallow clone is deepened in steps, if fetching is allowed. The commit `fallback` is used
        if the clone lacks the branch. If too little history is there to tell, this raises.
        """
        tracking = f"refs/remotes/origin/{branch}"
        names = [tracking, f"refs/heads/{branch}"]
        if fallback:
            names.append(fallback)
        for depth in _FETCH_DEPTHS:
            base = first_existing(self.repository, names)
            fork = self.repository.merge_base(base, head) if base else None
            if fork:
                return fork
            if not self._deepen(depth, f"+refs/heads/{branch}:{tracking}", head):
                break
        base = first_existing(self.repository, names)
        if base and not self._is_still_shallow():
            return self.repository.merge_base(base, head)
        if base is None and not self.repository.is_shallow:
            # With no remote, the branch does not exist, so there is nothing to fetch.
            if self.repository.git.ask("remote", "get-url", "origin") is None:
                return None
            refspec = f"{branch}:{tracking}"
            hint = f"run `git fetch origin {shlex.quote(refspec)}`, or add `--fetch`"
            raise MnemoError(f"the branch `{branch}` is not in this clone", hint)
        # The clone is shallow. Unless the last fetch was enough, this raises with advice on that.
        return since_fork(self.repository, base or f"origin/{branch}", head).base

    def _deepen(self, depth: int | None, *wanted: str) -> bool:
        """Fetch `depth` more commits behind `wanted`, or all, and return whether that worked.

        Git cuts the history at the depth that it is given, even where the clone had more.
        """
        if depth is None or not self._may_fetch or not self._is_still_shallow():
            return self._fetch("--unshallow", *wanted)
        git = self.repository.git
        tips = git.run("rev-list", "--no-walk", "--all")
        had = set(git.run("rev-list", "--stdin", given=tips).split())
        if not self._fetch(f"--depth={depth + len(had)}", *wanted):
            return False
        # The cut may still fall within another branch's history.
        if not had.issubset(git.run("rev-list", "--stdin", given=tips).split()):
            return self._fetch("--unshallow", *wanted)
        return True

    def _fetch(self, depth: str, *wanted: str) -> bool:
        """Fetch commits or refspecs from `origin` if allowed, and return whether that worked."""
        if not self._may_fetch:
            return False
        options = ["--quiet", "--no-tags", "--no-recurse-submodules"]
        # A depth would cut a complete clone short.
        if self._is_still_shallow():
            options.append(depth)
        output = self.repository.git.ask("fetch", *options, "--end-of-options", "origin", *wanted)
        return output is not None

    def _is_still_shallow(self) -> bool:
        """Ask git afresh whether the clone is shallow, since a fetch may have completed it."""
        return self.repository.git.ask("rev-parse", "--is-shallow-repository") == "true"


def _payload() -> dict[str, Any]:
    """Return the JSON in which GitHub describes the event."""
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
    """Return the text at `payload[key][key]...`, or "" if there is none."""
    for key in keys:
        if not isinstance(payload, dict):
            return ""
        payload = payload.get(key)
    if isinstance(payload, str):
        return payload
    return ""


def _names_a_commit(commit: str) -> bool:
    """Return False for the id of all zeros, which an event gives as a new branch's `before`."""
    return bool(commit.strip("0"))


def _github(history: _History, event: str, payload: dict[str, Any]) -> Range:
    """Return the commits to check for a GitHub Actions event.

    A scheduled or manual run gets no base, which means that everything is audited. The deletion of
    a branch gets the empty range HEAD..HEAD, so that nothing is blamed on it.
    """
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
    on_default = _pushed_ref(history, payload) == f"refs/heads/{default}"
    forced = bool(payload.get("forced"))
    return _push(history, _field(payload, "before"), default, on_default, forced)


def _pushed_ref(history: _History, payload: dict[str, Any]) -> str | None:
    """Return the ref that GitHub says was pushed, or else the one that is checked out."""
    if ref := _field(payload, "ref"):
        return ref
    if ref := os.environ.get("GITHUB_REF", ""):
        return ref
    return history.repository.git.ask("symbolic-ref", "--quiet", "HEAD")


def _pull_request(history: _History, request: Any) -> Range:
    """Return a pull request's range, whether its merge, its tip or its base is checked out."""
    tip, head = _field(request, "head", "sha"), history.head
    if _is_trial_merge(history, tip):
        # The payload's `base.sha` can be stale; the merge commit's own parent cannot.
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


def _is_trial_merge(history: _History, tip: str) -> bool:
    """Return whether HEAD is the test merge that GitHub checks out for a pull request by default.

    That merge's parents are the base branch and the request's last commit. `tip` is that commit
    according to the event's payload, or "" if the payload does not name it.
    """
    if len(history.parents) != 2 or history.head == tip:
        return False
    # With no `tip` to compare, a merge is assumed to be that default checkout.
    if not tip or tip == history.parents[1]:
        return True
    # The event's `tip` is not the second parent, so go by the ref that GitHub checked out.
    on_merge_ref = os.environ.get("GITHUB_REF", "").endswith("/merge")
    return on_merge_ref and os.environ.get("GITHUB_SHA") == history.head


def _push(
    history: _History, before: str, default: str, on_default: bool, forced: bool | None
) -> Range:
    """Return the range of a push that moved a branch from the commit `before` to HEAD.

    A new or rewritten branch is judged from where it left `default`, the default branch.
    `forced` is None where the event does not say.
    """
    repository, head = history.repository, history.head
    if _names_a_commit(before):
        # On the default branch even a force push is held to what it overwrote.
        if on_default:
            return Range(history.require(before), head)
        # A shallow clone cannot show that `before` is an ancestor, so the event is believed.
        if forced is False and repository.is_shallow:
            return _own_commits(history, history.require(before), default)
        # Otherwise it is an ordinary push only if `before` is an ancestor of HEAD.
        if not forced and history.find(before) and repository.merge_base(before, head) == before:
            return _own_commits(history, before, default)
    if on_default or not default:
        return Range(None, head)
    return Range(history.fork_point(default, head), head)


def _own_commits(history: _History, before: str, default: str) -> Range:
    """Return a push's range, less what a merge or fast-forward took from the default branch."""
    commits = Range(before, history.head)
    if not default:
        return commits
    try:
        fork = history.fork_point(default, history.head)
    except MnemoError:
        # Using the whole range can only blame the push for too much, never too little.
        return commits
    return without_default_branch(history.repository, commits, fork)


def _gitlab(history: _History) -> Range:
    """Return the range of a GitLab pipeline, for a merge request or for a push."""
    head = history.head
    if base := _gitlab_merge_request_base(history):
        return Range(history.require(base), head)
    default = os.environ.get("CI_DEFAULT_BRANCH", "")
    before = os.environ.get("CI_COMMIT_BEFORE_SHA", "")
    if default:
        on_default = os.environ.get("CI_COMMIT_BRANCH") == default
        return _push(history, before, default, on_default, forced=None)
    if _names_a_commit(before):
        return Range(history.require(before), head)
    return Range(None, head)


def _gitlab_merge_request_base(history: _History) -> str | None:
    """Return the commit that a merge request is judged against, or None in other pipelines.

    A pipeline that runs on GitLab's test merge is judged against that merge's first parent.
    """
    if os.environ.get("CI_MERGE_REQUEST_EVENT_TYPE") in ("merged_result", "merge_train"):
        target = os.environ.get("CI_MERGE_REQUEST_TARGET_BRANCH_SHA")
        source = os.environ.get("CI_MERGE_REQUEST_SOURCE_BRANCH_SHA")
        is_merge = len(history.parents) > 1
        if is_merge and (not target or source == history.parents[1]):
            return history.parents[0]
        # A fast-forward train has no merge commit.
        if target:
            return target
    return os.environ.get(_GITLAB_BASE)
