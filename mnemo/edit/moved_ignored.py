"""The files that git ignores, and that go along when their folder moves."""

import os

from mnemo.edit.fixes import plan_fixes
from mnemo.edit.transaction import Draft
from mnemo.extract.formats import doc_format
from mnemo.index.ignored import is_ignored
from mnemo.model import paths
from mnemo.snapshot.tree import FILE, Node, Overlay


def ignored_files(draft: Draft) -> list[str]:
    options = ("--others", "--ignored", "--exclude-standard")
    return draft.gate.git.git.files_under(draft.relocations, *options)


def repair_ignored_docs(draft: Draft, ignored: list[str]) -> int:
    """A page that the build made has links too. Gives the number rewritten.

    Only docs beside tracked files count, since a folder of dependencies holds thousands.
    """
    gate, base = draft.gate, draft.base.snapshot
    docs = {
        path: Node(FILE, content=draft.location(path))
        for path in ignored
        if doc_format(path)
        and base.children(paths.parent(path))
        and not os.path.islink(draft.location(path))
    }
    if not docs:
        return 0
    # On a draft of their own, so that no rule judges them.
    wider = Draft(gate, gate.side(Overlay(base, docs)))
    for old, new in draft.relocations.items():
        wider.relocate(old, new)
    wider.writes |= draft.writes
    moved = {wider.moves[path] for path in docs}
    count = plan_fixes(wider, wider.question(), moved).count
    for path in moved & wider.writes.keys():
        draft.write(path, wider.read(path))
    return count


def exposed_files(draft: Draft, ignored: list[str]) -> list[str]:
    """Ignored files that would move to where git no longer ignores them, one for each rule."""
    samples = {}
    for rules, line, path in _ignoring(draft, ignored):
        # Rules that move with their files still hold.
        if paths.moved(rules, draft.relocations) == rules:
            samples[rules, line] = paths.moved(path, draft.relocations)
    workspace = draft.planned()
    doubtful = [path for path in samples.values() if not is_ignored(workspace, path)]
    # The user's own rules, which are outside the tree, may cover them too.
    return sorted(set(doubtful) - {path for _, _, path in _ignoring(draft, doubtful)})


def _ignoring(draft: Draft, files: list[str]) -> list[tuple[str, str, str]]:
    """Each that git ignores now, after the file and the line of the rule that says so."""
    if not files:
        return []
    given = "".join(f"./{path}\0" for path in files)
    options = ("--verbose", "--no-index", "-z", "--stdin")
    fields = draft.gate.git.git.attempt("check-ignore", *options, given=given)[1].split("\0")
    rows = zip(fields[0::4], fields[1::4], fields[2::4], fields[3::4], strict=False)
    return [
        (rules, line, path.removeprefix("./"))
        for rules, line, pattern, path in rows
        if not pattern.startswith("!")
    ]
