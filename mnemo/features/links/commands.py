"""`mnemo fix` and `mnemo mv`."""

import click

from mnemo.core.edit.diff import diff_lines
from mnemo.core.edit.staging import IndexDraft
from mnemo.core.edit.transaction import Draft
from mnemo.core.model import paths
from mnemo.core.model.errors import MnemoError
from mnemo.core.model.wording import plural
from mnemo.features.links.moving import planning, repairs
from mnemo.frontend.writing import (
    list_unrepaired,
    list_unstaged,
    open_draft,
    say_escaped,
    show_diff,
)

commands = click.Group()


@commands.command()
@click.option("--apply", is_flag=True, help="Write the repairs instead of printing them.")
@click.option("--stage", is_flag=True, help="With --apply, stage the repairs and nothing else.")
@click.option("--base", metavar="REV", help="Repair what the branch broke since it left REV.")
def fix(apply: bool, stage: bool, base: str | None) -> None:
    """Repair the references that a move or renumbering broke.

    The working tree is compared with HEAD. Only repairs with one right answer are made.
    """
    if stage and not apply:
        raise click.UsageError("--stage needs --apply")
    with open_draft() as draft:
        repaired = repairs.fix(draft, base)
        if stage:
            _apply_and_stage(draft, repaired, base)
            return
        if apply:
            draft.apply()
        else:
            show_diff(diff_lines(draft))
    if draft.writes and apply:
        say_escaped(f"Repaired {_count_rewrites(draft, repaired)}.")
    elif draft.writes:
        say_escaped(f"With `--apply`, this repairs {_count_rewrites(draft, repaired)}.", err=True)
    elif repaired.unrepaired:
        say_escaped("Nothing can be repaired.", err=True)
    elif base is None:
        say_escaped(
            "Nothing to repair. If the move is already committed, add `--base REV`.", err=True
        )
    else:
        say_escaped("Nothing to repair.", err=True)
    _list_unrepaired(repaired)


def _apply_and_stage(draft: Draft, repaired: repairs.Repaired, base: str | None) -> None:
    """Write the repairs, and make those that the staged change needs in git's index as well.

    The index is repaired by itself, so that a file's other edits stay unstaged.
    """
    staged = IndexDraft(draft.gate)
    repaired_in_index = repairs.fix(staged, base)
    draft.apply()
    staged.stage()
    if staged.writes:
        say_escaped(f"Repaired and staged {_count_rewrites(staged, repaired_in_index)}.")
    elif not draft.writes:
        say_escaped(
            "Nothing can be repaired." if repaired.unrepaired else "Nothing to repair.", err=True
        )
    for path in sorted(draft.writes.keys() - staged.writes.keys()):
        shown = draft.base.scope.show(path)
        say_escaped(f"Repaired but not staged, since what broke it is not: {shown}", err=True)
    _list_unrepaired(repaired)


@commands.command()
@click.argument("sources", nargs=-1, required=True, metavar="OLD...")
@click.argument("new")
@click.option("--dry-run", is_flag=True, help="Print the moves and rewrites, and change nothing.")
@click.option("--force", is_flag=True, help="Move even if some references cannot be repaired.")
def mv(sources: tuple[str, ...], new: str, dry_run: bool, force: bool) -> None:
    """Move files or folders as `git mv` does, and rewrite the references to them and from them.

    Several go into the folder NEW. The move and the rewrites are staged, except in a file that
    has other unstaged edits. No file is ever overwritten, even with --force.
    """
    with open_draft() as draft:
        old_paths = [_in_working_tree(draft, source) for source in sources]
        new_path = _in_working_tree(draft, new)
        ends_in_slash = paths.with_slashes(new).endswith("/")
        moves = planning.destinations(draft, old_paths, new_path, ends_in_slash=ends_in_slash)
        repaired = repairs.move(draft, moves, force=force)
        if dry_run:
            show_diff(diff_lines(draft))
            unstaged = []
        else:
            unstaged = planning.apply_and_stage(draft)
    moved = _describe_moves(draft, moves)
    if dry_run:
        say_escaped(f"This would move {moved}, and rewrite {_count_rewrites(draft, repaired)}.")
    else:
        say_escaped(f"Moved {moved}; rewrote {_count_rewrites(draft, repaired)}.")
    list_unstaged(draft, unstaged)
    _list_unrepaired(repaired)


def _in_working_tree(draft: Draft, argument: str) -> str:
    """Return an argument's path from the repository's root. Refuse one outside it, or in `.git`."""
    path = paths.join(draft.gate.start, draft.gate.relative(argument))
    if path is None or ".git" in path.lower().split("/"):
        raise MnemoError(f"{argument} is outside the working tree")
    return path


def _describe_moves(draft: Draft, moves: dict[str, str]) -> str:
    """Return words such as "a.md to b.md", or "a.md and 2 others into docs"."""
    show = draft.base.scope.show
    (old, new), *others = moves.items()
    if others:
        return f"{show(old)} and {plural(len(others), 'other')} into {show(paths.parent(new))}"
    return f"{show(old)} to {show(new)}"


def _count_rewrites(draft: Draft, repaired: repairs.Repaired) -> str:
    """Return words such as "3 references in 2 files"."""
    return f"{plural(repaired.rewritten, 'reference')} in {plural(len(draft.writes), 'file')}"


def _list_unrepaired(repaired: repairs.Repaired) -> None:
    """Print the places that are still stale, and the published routes that need a redirect."""
    list_unrepaired(repaired.unrepaired)
    for old_route, new_route in repaired.unredirected:
        if new_route:
            say_escaped(f"no redirect: {old_route} is now {new_route}", err=True)
        else:
            say_escaped(f"no redirect: {old_route} is no longer published", err=True)
