"""The files that git ignores, and that go along when their folder moves."""

import os
from typing import NamedTuple

from mnemo.core.edit.transaction import Draft
from mnemo.core.index.ignored import is_ignored
from mnemo.core.model import paths
from mnemo.core.snapshot.tree import FILE, Node, Overlay
from mnemo.features.links.moving.fixes import plan_fixes
from mnemo.formats import doc_format

# `git check-ignore --verbose -z` prints a rule's file, line and pattern, and then the path.
_FIELDS_PER_MATCH = 4


class _Ignored(NamedTuple):
    """A path that git ignores, and where the rule is that says so."""

    path: str
    rules_file: str
    line: str


def ignored_files(draft: Draft) -> list[str]:
    """Return the ignored files inside the folders that the draft moves."""
    options = ("--others", "--ignored", "--exclude-standard")
    return draft.gate.repo.git.files_under(draft.git_moves, *options)


def repair_ignored_docs(draft: Draft, ignored: list[str]) -> int:
    """Repair the links in the git-ignored docs that move, such as pages that a build made.

    `ignored` lists the ignored files in the moved folders. Return the number of links rewritten.
    """
    docs = {}
    for path in ignored:
        if _is_worth_repairing(draft, path):
            docs[path] = Node(FILE, content=draft.location(path))
    if not docs:
        return 0

    # They are repaired on a draft of their own, so that no rule judges them.
    gate = draft.gate
    draft_with_docs = Draft(gate, gate.with_its_config(Overlay(draft.base.snapshot, docs)))
    for old, new in draft.git_moves.items():
        draft_with_docs.relocate(old, new)
    draft_with_docs.writes |= draft.writes
    moved_docs = {draft_with_docs.moves[path] for path in docs}
    count = plan_fixes(draft_with_docs, draft_with_docs.question(), moved_docs).count
    for path in moved_docs & draft_with_docs.writes.keys():
        draft.write(path, draft_with_docs.read(path))
    return count


def _is_worth_repairing(draft: Draft, path: str) -> bool:
    """Tell whether an ignored file is a doc, and no symlink, that stands beside tracked files.

    Other docs do not count, since a folder of dependencies holds thousands.
    """
    if not doc_format(path):
        return False
    if not draft.base.snapshot.children(paths.parent(path)):
        return False
    return not os.path.islink(draft.location(path))


def exposed_files(draft: Draft, ignored: list[str]) -> list[str]:
    """Return the new paths of `ignored` files that git would no longer ignore after the moves.

    One file is tested as an example for each ignore rule.
    """
    example_by_rule = {}
    for path, rules_file, line in _check_ignore(draft, ignored):
        # Rules that move with their files still hold.
        if paths.moved(rules_file, draft.git_moves) == rules_file:
            example_by_rule[rules_file, line] = paths.moved(path, draft.git_moves)
    workspace = draft.planned_workspace()
    doubtful = [path for path in example_by_rule.values() if not is_ignored(workspace, path)]
    # The user's own rules, which are outside the tree, may cover them too.
    still_ignored = {match.path for match in _check_ignore(draft, doubtful)}
    return sorted(set(doubtful) - still_ignored)


def _check_ignore(draft: Draft, files: list[str]) -> list[_Ignored]:
    """Ask git which of the files it ignores with the rules that are on disk, and by which rule."""
    if not files:
        return []
    stdin = "".join(f"./{path}\0" for path in files)
    options = ("--verbose", "--no-index", "-z", "--stdin")
    _, output, _ = draft.gate.repo.git.attempt("check-ignore", *options, given=stdin)
    fields = output.split("\0")
    matches = []
    for end in range(_FIELDS_PER_MATCH, len(fields) + 1, _FIELDS_PER_MATCH):
        rules_file, line, pattern, path = fields[end - _FIELDS_PER_MATCH : end]
        # A rule that starts with `!` says that the path is not ignored.
        if not pattern.startswith("!"):
            matches.append(_Ignored(path.removeprefix("./"), rules_file, line))
    return matches
