"""The commands that repair a change, or approve it."""

import os
import shlex
from collections.abc import Iterable

import click

from mnemo.core.edit.diff import diff_lines
from mnemo.core.edit.transaction import Draft
from mnemo.core.model import paths
from mnemo.core.model.errors import MnemoError
from mnemo.core.model.wording import plural
from mnemo.features.ledger import amendments
from mnemo.features.links.moving import planning as moving
from mnemo.features.links.moving import repairs as planning
from mnemo.features.store import renumbering
from mnemo.features.store.mutations.run import run_rename
from mnemo.frontend.session import open_gate
from mnemo.frontend.writing import open_draft, path_argument, report_receipt, show_diff, tell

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
    _list_unstaged(draft, unstaged)
    _list_the_rest(repairs)


def _in_working_tree(draft: Draft, written: str) -> str:
    path = paths.join(draft.gate.start, draft.gate.relative(written))
    if path is None or ".git" in path.lower().split("/"):
        raise MnemoError(f"{written} is outside the working tree")
    return path


@commands.command()
@click.argument("old")
@click.argument("new")
@click.option("--doc", metavar="PATH", help="The doc that holds it, if several have that id.")
@click.option("--json", "as_json", is_flag=True, help="Print a receipt.")
def rename_section(old: str, new: str, doc: str | None, as_json: bool) -> None:
    """Give a section another id, and rewrite every reference to it.

    Its subsections follow: 3.1 becomes 7.1. For a heading with no number, NEW is its new title.
    """
    with open_gate() as gate:
        receipt, count, left = run_rename(gate, old, new, doc and gate.relative(doc))
    report_receipt(
        receipt, as_json, f"Renamed {old} to {new}; rewrote {plural(count, 'reference')}."
    )
    _list_left(left)


@commands.command()
@click.argument("path")
@click.argument("number")
def renumber_decision(path: str, number: str) -> None:
    """Give a decision another number, and rewrite the references to it.

    If two decisions share the old number, only the references that came with this one move.
    """
    with open_draft() as draft:
        new_path, repairs = planning.renumber(draft, path_argument(draft, path), number)
        unstaged = moving.apply_and_stage(draft)
    shown = draft.base.scope.show(new_path)
    tell(f"Moved it to {shown}; rewrote {plural(repairs.rewritten, 'reference')}.")
    _list_unstaged(draft, unstaged)
    _list_left(repairs.left)


@commands.command()
@click.argument("ids", nargs=-1, required=True, metavar="OLD NEW [OLD NEW]...")
def renumber_entry(ids: tuple[str, ...]) -> None:
    """Give a ledger entry another id, when two branches took the same one.

    The default branch's entry keeps the id. Run it on your branch, or during the merge.
    """
    if len(ids) % 2:
        raise click.UsageError("give a new id after each old one")
    with open_draft() as draft:
        done = renumbering.renumber_entries(draft, list(zip(ids[::2], ids[1::2], strict=True)))
        draft.apply()
    moved = ", ".join(f"{old} is now {new}" for old, new in done.moves.items())
    tell(f"{moved}; rewrote {plural(done.citations, 'citation')}.")
    files = (paths.from_folder(draft.location(path)) for path in draft.writes)
    tell(f"Stage it: git add {shlex.join(files)}")
    _list_left(done.left)


@commands.command()
@click.argument("old")
@click.argument("new")
@click.option("--annotate", is_flag=True, help="Add the successor to the comments that cite OLD.")
def supersede(old: str, new: str, annotate: bool) -> None:
    """Record that one decision replaces another, and list the code that cites the old one.

    OLD and NEW are ids such as ADR-0007, numbers or paths.
    """
    with open_draft() as draft:
        done = planning.supersede(draft, old, new, annotate=annotate)
        draft.apply()
    tell(f"{done.old} is superseded by {done.new}.")
    for line in done.replaced:
        tell(line)
    if done.citations:
        lead = "Annotated" if annotate else "It is cited in"
        tell(f"{lead} {plural(len(done.citations), 'comment')}; check the code against {done.new}:")
    for file, line_number in done.citations:
        tell(f"  {file}:{line_number}")
    if done.citations and not annotate:
        tell("Until each names the successor, the commit is refused. `--annotate` adds it.")
    _list_left(done.left)


@commands.command()
@click.argument("name")
@click.option("--reason", required=True, metavar="TEXT", help="Why history may change.")
@click.option("--base", metavar="REV", help="Cover what the branch changed since REV too.")
def amend(name: str, reason: str, base: str | None) -> None:
    """Approve the edits just made to a frozen entry or list, or a note's deletion.

    NAME is an entry's id, a list's name, or the path of a deleted note or of its folder.
    """
    with open_gate() as gate:
        path, count = amendments.amend(gate, name, reason, base)
    tell(f"Recorded {plural(count, 'change')} to `{name}` in {path}.")
    tell(f"Stage it with the edit: git add {shlex.quote(path)}")


def _extent(draft: Draft, repairs: planning.Repaired) -> str:
    return f"{plural(repairs.rewritten, 'reference')} in {plural(len(draft.writes), 'file')}"


def _list_unstaged(draft: Draft, files: Iterable[str]) -> None:
    for path in files:
        tell(f"Not staged, since it has other edits: {draft.base.scope.show(path)}", err=True)


def _list_the_rest(repairs: planning.Repaired) -> None:
    _list_left(repairs.left)
    for old, new in repairs.unredirected:
        fate = f"is now {new}" if new else "is no longer published"
        tell(f"no redirect: {old} {fate}", err=True)


def _list_left(lines: Iterable[str]) -> None:
    for line in lines:
        tell(f"left: {line}", err=True)
