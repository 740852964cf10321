"""Which commits a session has made, as against those that it found or pulled."""

from mnemo.agents.session import Session
from mnemo.core.snapshot.repository import Repository

# The reflog's words for a step that makes a commit, and does not just move to one.
_MAKES_A_COMMIT = (
    r"^(commit|cherry-pick|revert|am)[ :]|\((pick|reword|edit|squash|fixup|continue)\):|Merge made"
)


def has_rewritten_a_shared_commit(repository: Repository, session: Session) -> bool:
    """Tell whether the session's branch has lost its first commit, which was pushed or tagged."""
    git = repository.git
    if not session.base or git.ask("symbolic-ref", "--quiet", "HEAD") != session.branch:
        return False
    if repository.merge_base(session.base, "HEAD") == session.base:
        return False
    return repository.is_shared(session.base)


def starts_of_own_commits(repository: Repository, session: Session) -> list[str] | None:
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
