"""Where a branch's work began, before a rebase or a merge brought it up to date."""

from mnemo.core.snapshot.repository import Repository

# A rebase gives a commit another id, but keeps its author, date and title.
_ID_AND_MARK = "--format=%H %at %ae %s"


def branch_start(repository: Repository, base: str, head: str) -> str | None:
    """Return the commit that the range `base..head` was first written on, if older than `base`.

    A merge leaves that in the history. After a rebase, the clone that made it still knows the
    original commits, and any other clone can tell it from the date of the first.
    """
    git = repository.git
    marks = _marks(git.ask("log", _ID_AND_MARK, head, f"^{base}", "--"))
    if not marks:
        return None
    originals = []
    wanted = set(marks.values())
    reflog = _marks(git.ask("log", "--walk-reflogs", _ID_AND_MARK, "HEAD", "--"))
    for commit, mark in reflog.items():
        if mark in wanted and commit not in marks:
            originals.append(commit)
    revisions = "".join(f"{revision}\n" for revision in (head, *originals, f"^{base}"))
    listed = git.run("rev-list", "--boundary", "--stdin", given=revisions)
    starts = [line.removeprefix("-") for line in listed.split() if line.startswith("-")]
    if not originals:
        began = min(int(mark.partition(" ")[0]) for mark in marks.values())
        options = ("--first-parent", "--max-count=1", f"--min-age={began}")
        starts += git.run("rev-list", *options, base, "--").split()
    start = repository.merge_base(base, *starts)
    if start == base:
        return None
    return start


def _marks(log: str | None) -> dict[str, str]:
    """Map each commit in a log to what a rebase keeps of it."""
    marks = {}
    for line in (log or "").split("\n"):
        commit, _, mark = line.partition(" ")
        if mark:
            marks[commit] = mark
    return marks
