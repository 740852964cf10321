"""Finding a repository, and naming its commits and snapshots."""

import os
from functools import cached_property
from typing import NamedTuple

from mnemo.model.errors import MnemoError
from mnemo.snapshot.git import Git
from mnemo.snapshot.objects import Objects
from mnemo.snapshot.tree import Overlay, Snapshot, TreeSnapshot, git_node
from mnemo.snapshot.worktree import uncommitted_changes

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
        """The repository that holds `folder`, or None outside git."""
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
        """HEAD's commit, or None on a branch with no commits yet."""
        commit = self.find("HEAD")
        if commit is None and not self._is_unborn():
            raise MnemoError("HEAD does not name a commit", "run `git fsck`")
        return commit

    def forget_head(self) -> None:
        vars(self).pop("head", None)

    def _is_unborn(self) -> bool:
        named = self.git.ask("rev-parse", "--verify", "--quiet", "HEAD")
        return named is None and self.git.ask("symbolic-ref", "--quiet", "HEAD") is not None

    @cached_property
    def is_shallow(self) -> bool:
        return self.git.ask("rev-parse", "--is-shallow-repository") == "true"

    def find(self, revision: str) -> str | None:
        return self.git.ask(
            "rev-parse", "--verify", "--quiet", "--end-of-options", f"{revision}^{{commit}}"
        )

    def require(self, revision: str) -> str:
        commit = self.find(revision)
        if commit is None:
            advice = "check the name with `git branch --all`, or get it with `git fetch`"
            raise MnemoError(
                f"unknown revision `{revision}`", FETCH_ADVICE if self.is_shallow else advice
            )
        return commit

    def commit(self, commit_id: str) -> Commit:
        """The commit as stored, with the parents that a shallow clone hides."""
        header, _, message = self.objects.read(commit_id).decode(errors="replace").partition("\n\n")
        fields = [line.partition(" ") for line in header.split("\n")]
        parents = tuple(value for key, _, value in fields if key == "parent")
        return Commit(commit_id, fields[0][2], parents, message.partition("\n")[0])

    def merge_base(self, *commits: str) -> str | None:
        return self.git.ask("merge-base", "--octopus", *commits)

    def first_parent_history(self, revisions: str) -> list[str]:
        """The commits of a range, oldest first."""
        options = ("--first-parent", "--reverse", "--end-of-options")
        listed = self.git.ask("rev-list", *options, revisions, "--")
        if listed is None:
            for end in revisions.replace("...", "..").split(".."):
                self.require(end or "HEAD")
            raise MnemoError(f"`{revisions}` is not a range", "write it as BASE..HEAD")
        return listed.split()

    def merge_heads(self) -> list[str]:
        """The commits being merged into HEAD."""
        try:
            with open(os.path.join(self.git_dir, "MERGE_HEAD"), encoding="ascii") as file:
                named = file.read().split()
        except FileNotFoundError:
            # A clean merge runs its hook before it writes MERGE_HEAD.
            prefix = "GITHEAD_"
            named = [key[len(prefix) :].lower() for key in os.environ if key.startswith(prefix)]
        commits = (self.find(name) for name in named)
        return sorted({commit for commit in commits if commit and commit != self.head})

    def snapshot(self, commit_id: str | None) -> TreeSnapshot:
        return TreeSnapshot(
            self.objects, self.commit(commit_id).tree if commit_id else "", commit_id or ""
        )

    def index(self, head: TreeSnapshot) -> Snapshot:
        """What a commit would record now."""
        staged = self.objects.staged(head.tree)
        return Overlay(
            head, {path: git_node(mode, oid) if mode else None for path, mode, oid in staged}
        )

    def working_tree(self, head: TreeSnapshot) -> Snapshot:
        """What `git add --all` would stage."""
        return Overlay(head, uncommitted_changes(self.git))


def _hook_environment(folder: str) -> dict[str, str]:
    """Git's variables as absolute paths.

    Hooks get them relative to the top of the working tree, and a script may have left it since.
    """
    values = {key: os.environ[key] for key in _PATH_VARIABLES if os.environ.get(key)}
    if not values:
        return {}
    top = os.getcwd()
    if "GIT_DIR" not in values:
        top = Git(folder).ask("rev-parse", "--show-toplevel") or top
    elif "GIT_WORK_TREE" not in values:
        # With GIT_DIR alone, git would take whichever folder it starts in for the top.
        top = values["GIT_WORK_TREE"] = _enclosing_checkout(top)
    return {key: os.path.normpath(os.path.join(top, value)) for key, value in values.items()}


def _enclosing_checkout(start: str) -> str:
    folder = start
    while not os.path.exists(os.path.join(folder, ".git")):
        if folder == os.path.dirname(folder):
            return start
        folder = os.path.dirname(folder)
    return folder
