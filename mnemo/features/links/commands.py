"""`mnemo fix` and `mnemo mv`."""

import os

import click

from mnemo.core.edit.diff import diff_lines
from mnemo.core.edit.transaction import Draft
from mnemo.core.model import paths
from mnemo.core.model.errors import MnemoError
from mnemo.core.model.wording import plural
from mnemo.features.links.moving import planning as moving
from mnemo.features.links.moving import repairs as planning
from mnemo.frontend.writing import (
    list_left,
    list_unstaged,
    open_draft,
    show_diff,
    tell,
)

commands = click.Group()


@commands.command()
@click.option("--apply", is_flag=True, help="Write the repairs instead of printing them.")
@click.option("--base", metavar="REV", help="Repair what the branch broke since it left REV.")
def fix(apply: bool, base: str | None) -> None:
    """Repair the references that a move or renumbering broke.

    The working tree is compared with HEAD. Only repairs with one right answer are made.
    """
    with open_draft() as draft:
        repairs = planning.fix(draft, base)
        if apply:
            draft.apply()
        else:
            show_diff(diff_lines(draft))
    if not draft.writes:
        more = " If the move is already committed, add `--base REV`." if base is None else ""
        tell("Nothing can be repaired." if repairs.left else f"Nothing to repair.{more}", err=True)
    elif apply:
        tell(f"Repaired {_extent(draft, repairs)}.")
    else:
        tell(f"With `--apply`, this repairs {_extent(draft, repairs)}.", err=True)
    _list_the_rest(repairs)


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
        olds = [_in_working_tree(draft, each) for each in sources]
        is_slashed = new.endswith(("/", os.sep))
        moves = moving.destinations(draft, olds, _in_working_tree(draft, new), slashed=is_slashed)
        repairs = planning.move(draft, moves, force=force)
        if dry_run:
            show_diff(diff_lines(draft))
        unstaged = [] if dry_run else moving.apply_and_stage(draft)
    show = draft.base.scope.show
    (old, to), *others = moves.items()
    moved = f"{show(old)} to {show(to)}"
    if others:
        moved = f"{show(old)} and {plural(len(others), 'other')} into {show(paths.parent(to))}"
    if dry_run:
        tell(f"This would move {moved}, and rewrite {_extent(draft, repairs)}.")
    else:
        tell(f"Moved {moved}; rewrote {_extent(draft, repairs)}.")
    list_unstaged(draft, unstaged)
    _list_the_rest(repairs)


def _in_working_tree(draft: Draft, written: str) -> str:
    path = paths.join(draft.gate.start, draft.gate.relative(written))
    if path is None or ".git" in path.lower().split("/"):
        raise MnemoError(f"{written} is outside the working tree")
    return path


def _extent(draft: Draft, repairs: planning.Repaired) -> str:
    return f"{plural(repairs.rewritten, 'reference')} in {plural(len(draft.writes), 'file')}"


def _list_the_rest(repairs: planning.Repaired) -> None:
    list_left(repairs.left)
    for old, new in repairs.unredirected:
        fate = f"is now {new}" if new else "is no longer published"
        tell(f"no redirect: {old} {fate}", err=True)
