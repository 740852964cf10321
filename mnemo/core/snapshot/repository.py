"""Finding a repository, and naming its commits and snapshots."""

import os
from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

from mnemo.core.model.errors import MnemoError
from mnemo.core.snapshot.git import Git
from mnemo.core.snapshot.objects import Objects
from mnemo.core.snapshot.tree import Node, Overlay, Snapshot, TreeSnapshot, git_node
from mnemo.core.snapshot.worktree import uncommitted_changes

_PATH_VARIABLES = ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE")
FETCH_ADVICE = (
    "this clone is shallow: run `git fetch --unshallow`, "
    "or set `fetch-depth: 0` on actions/checkout (`GIT_DEPTH: 0` on GitLab)"
)


class Commit(NamedTuple):
    id: str
    tree: str
    parents: tuple[str, ...]
    title: str


class Repository:
    def __init__(self, git: Git, git_dir: str, common_dir: str) -> None:
        self.git = git
        self.top = git.folder
        self.git_dir = git_dir
        self.common_dir = common_dir
        self.objects = Objects(git, git_dir)

    @classmethod
    def discover(cls, folder: str) -> "Repository | None":
        """Return the repository that holds `folder`, or None outside git."""
        git = Git(folder, _hook_environment(folder))
        queries = ("--show-toplevel", "--absolute-git-dir", "--git-common-dir")
        code, out, err = git.attempt("rev-parse", *queries)
        if code and "not a git repository (or any" in err:
            return None
        if code:
            cause, _, advice = err.strip().removeprefix("fatal: ").partition("\n")
            raise MnemoError(f"git cannot open this repository: {cause}", " ".join(advice.split()))
        top, git_dir, common_dir = out.removesuffix("\n").split("\n")
        common_dir = os.path.normpath(os.path.join(folder, common_dir))
        return cls(Git(top, git.env), git_dir, common_dir)

    @cached_property
    def head(self) -> str | None:
        """Return HEAD's commit, or None on a branch with no commits yet."""
        commit = self.objects.head_commit()
        if commit is None and not self._is_unborn():
            raise MnemoError("HEAD does not name a commit", "run `git fsck`")
        return commit

    def forget_head(self) -> None:
        """Drop the cached `head`, so that git is asked again."""
        vars(self).pop("head", None)

    def _is_unborn(self) -> bool:
        """Tell whether HEAD names a branch that has no commits yet."""
        named = self.git.ask("rev-parse", "--verify", "--quiet", "HEAD")
        return named is None and self.git.ask("symbolic-ref", "--quiet", "HEAD") is not None

    @cached_property
    def is_shallow(self) -> bool:
        return self.git.ask("rev-parse", "--is-shallow-repository") == "true"

    def find(self, revision: str) -> str | None:
        """Return the id of the commit that a revision names, or None."""
        return self.git.ask(
            "rev-parse", "--verify", "--quiet", "--end-of-options", f"{revision}^{{commit}}"
        )

    def require(self, revision: str) -> str:
        """Return the id of the commit that a revision names, or raise with advice."""
        commit = self.find(revision)
        if commit is None:
            advice = "check the name with `git branch --all`, or get it with `git fetch`"
            if self.is_shallow:
                advice = FETCH_ADVICE
            raise MnemoError(f"unknown revision `{revision}`", advice)
        return commit

    def commit(self, commit_id: str) -> Commit:
        """Read a commit as it is stored, with the parents that a shallow clone hides."""
        header, _, message = self.objects.read(commit_id).decode(errors="replace").partition("\n\n")
        tree_line, *other_lines = header.split("\n")
        parents = []
        for line in other_lines:
            if line.startswith("parent "):
                parents.append(line.removeprefix("parent "))
        title, _, _ = message.partition("\n")
        return Commit(commit_id, tree_line.removeprefix("tree "), tuple(parents), title)

    def merge_base(self, *commits: str) -> str | None:
        """Return the best common ancestor of all these commits, or None if they have none."""
        return self.git.ask("merge-base", "--octopus", *commits)

    def is_shared(self, commit: str) -> bool:
        """Tell whether a remote branch or a tag holds a commit, so that others may have seen it."""
        holders = ("--count=1", f"--contains={commit}", "refs/remotes", "refs/tags")
        return bool(self.git.ask("for-each-ref", *holders))

    def first_parent_history(self, revisions: str) -> list[str]:
        """List the commits of a range such as `main..HEAD`, oldest first, by first parents."""
        options = ("--first-parent", "--reverse", "--end-of-options")
        listed = self.git.ask("rev-list", *options, revisions, "--")
        if listed is None:
            # If one end is unknown, that is the better message.
            for end in revisions.replace("...", "..").split(".."):
                self.require(end or "HEAD")
            raise MnemoError(f"`{revisions}` is not a range", "write it as BASE..HEAD")
        return listed.split()

    def merge_heads(self) -> list[str]:
        """List the commits that are being merged into HEAD."""
        commits = set()
        for name in self._merge_head_names():
            commit = self.find(name)
            if commit and commit != self.head:
                commits.add(commit)
        return sorted(commits)

    def _merge_head_names(self) -> list[str]:
        """List the commit ids that git names as being merged. Outside a merge there are none."""
        try:
            with open(os.path.join(self.git_dir, "MERGE_HEAD"), encoding="ascii") as file:
                return file.read().split()
        except FileNotFoundError:
            # A clean merge runs its hook before it writes MERGE_HEAD, but sets `GITHEAD_<id>`.
            variables = [name for name in os.environ if name.startswith("GITHEAD_")]
            return [name.removeprefix("GITHEAD_").lower() for name in variables]

    def snapshot(self, commit_id: str | None) -> TreeSnapshot:
        """Return the files of a commit. Without a commit, there are none."""
        if not commit_id:
            return TreeSnapshot(self.objects)
        return TreeSnapshot(self.objects, self.commit(commit_id).tree, commit_id)

    def index(self, head: TreeSnapshot) -> Snapshot:
        """Return the staged files, which a commit would record. `head` is HEAD's snapshot."""
        changes: dict[str, Node | None] = {}
        for path, mode, oid in self.objects.staged(head.tree):
            # A mode of 0 is a staged deletion.
            changes[path] = git_node(mode, oid) if mode else None
        return Overlay(head, changes)

    def working_tree(self, head: TreeSnapshot, only: Sequence[str] = ()) -> Snapshot:
        """Return the files on disk, as `git add --all` would stage them, or `git add ONLY...`."""
        return Overlay(head, uncommitted_changes(self.git, only))


def _hook_environment(folder: str) -> dict[str, str]:
    """Return GIT_DIR, GIT_WORK_TREE and GIT_INDEX_FILE, where set, as absolute paths.

    Git gives them to hooks relative to the top of the working tree, but the hook's script may
    have changed folder since.
    """
    values = {key: os.environ[key] for key in _PATH_VARIABLES if os.environ.get(key)}
    if not values:
        return {}
    top = os.getcwd()
    if "GIT_DIR" not in values:
        top = Git(folder).ask("rev-parse", "--show-toplevel") or top
    elif "GIT_WORK_TREE" not in values:
        # With GIT_DIR alone, git would take whichever folder it starts in for the top.
        top = _enclosing_checkout(top)
        values["GIT_WORK_TREE"] = top
    return {key: os.path.normpath(os.path.join(top, value)) for key, value in values.items()}


def _enclosing_checkout(start: str) -> str:
    """Return the nearest folder at or above `start` that holds a `.git`, or else `start`."""
    folder = start
    while not os.path.exists(os.path.join(folder, ".git")):
        if folder == os.path.dirname(folder):
            return start
        folder = os.path.dirname(folder)
    return folder
