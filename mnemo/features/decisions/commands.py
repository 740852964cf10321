"""The commands that renumber and supersede decisions."""

import click

from mnemo.core.model.wording import plural
from mnemo.features.decisions import repairs
from mnemo.features.decisions.superseding import Superseded
from mnemo.features.links.moving import planning
from mnemo.frontend.writing import (
    list_unrepaired,
    list_unstaged,
    open_draft,
    path_argument,
    say_escaped,
)

commands = click.Group()


@commands.command()
@click.argument("path")
@click.argument("number")
def renumber_decision(path: str, number: str) -> None:
    """Give a decision another number, and rewrite the references to it.

    If two decisions share the old number, only the references that came with this one move.
    """
    with open_draft() as draft:
        new_path, done = repairs.renumber(draft, path_argument(draft, path), number)
        unstaged = planning.apply_and_stage(draft)
    shown = draft.base.scope.show(new_path)
    say_escaped(f"Moved it to {shown}; rewrote {plural(done.rewritten, 'reference')}.")
    list_unstaged(draft, unstaged)
    list_unrepaired(done.unrepaired)


@commands.command()
@click.argument("old")
@click.argument("new")
@click.option("--annotate", is_flag=True, help="Add the successor to the comments that cite OLD.")
def supersede(old: str, new: str, annotate: bool) -> None:
    """Record that one decision replaces another, and list the code that cites the old one.

    OLD and NEW are ids such as ADR-0007, numbers or paths.
    """
    with open_draft() as draft:
        done = repairs.supersede(draft, old, new, annotate=annotate)
        draft.apply()
    say_escaped(f"{done.old} is superseded by {done.new}.")
    for line in done.replaced:
        say_escaped(line)
    if done.citations:
        _list_citations(done, is_annotated=annotate)
    list_unrepaired(done.left)


def _list_citations(done: Superseded, *, is_annotated: bool) -> None:
    """Print where the code cites the old decision, and what remains to be done there."""
    lead = "Annotated" if is_annotated else "It is cited in"
    say_escaped(
        f"{lead} {plural(len(done.citations), 'comment')}; check the code against {done.new}:"
    )
    for file, line_number in done.citations:
        say_escaped(f"  {file}:{line_number}")
    if not is_annotated:
        say_escaped("Until each names the successor, the commit is refused. `--annotate` adds it.")
