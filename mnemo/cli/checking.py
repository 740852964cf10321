"""The commands that judge a change, a workspace or a history."""

import os

import click

from mnemo.core.engine.gate import Gate
from mnemo.core.engine.question import Question
from mnemo.core.engine.ranges import hook_question, range_question, since_fork, worktree_question
from mnemo.core.model import paths
from mnemo.core.model.errors import MnemoError
from mnemo.core.snapshot.renames import find_renames
from mnemo.core.snapshot.tree import changed_paths
from mnemo.frontend.options import baseline_option, report_options
from mnemo.frontend.output import ReportOptions, output_report
from mnemo.frontend.session import open_gate
from mnemo.views.one_file import validate_file

commands = click.Group()


@commands.command()
@click.argument("places", metavar="[PATH]...", nargs=-1)
@click.option("--worktree", is_flag=True, help="Judge all uncommitted edits, staged or not.")
@click.option("--base", metavar="REV", help="Judge what a branch did since it left REV.")
@click.option("--head", metavar="REV", help="That branch.  [default: HEAD]")
@click.option("--ci", is_flag=True, help="Take both ends from the GitHub or GitLab event.")
@click.option("--fetch", is_flag=True, help="With --ci, fetch a base that the clone lacks.")
@click.option("--all", "everything", is_flag=True, help="List and enforce inherited findings too.")
@baseline_option
@report_options
def check(
    places: tuple[str, ...],
    worktree: bool,
    base: str | None,
    head: str | None,
    ci: bool,
    fetch: bool,
    everything: bool,
    no_baseline: bool,
    options: ReportOptions,
) -> int:
    """Judge the staged change, uncommitted edits or a branch.

    With PATHs, only the findings in those files and folders, or caused there, count.
    """
    if worktree and (ci or head is not None):
        raise click.UsageError("--worktree judges the files on disk, so it takes no --ci or --head")
    if ci and (base is not None or head is not None):
        raise click.UsageError("--ci takes its range from the event, not from --base or --head")
    if fetch and not ci:
        raise click.UsageError("--fetch needs --ci")
    if head is not None and base is None:
        raise click.UsageError("--head needs --base")
    if head is None:
        head = "HEAD"

    with open_gate(no_cache=options.no_cache) as gate:
        if ci:
            from mnemo.core.engine.ci import event_range

            commits = event_range(gate.repo, fetch=fetch)
            question = range_question(gate, commits, everything=everything)
        elif worktree:
            question = worktree_question(gate, base, everything=everything)
        elif base is not None:
            commits = since_fork(gate.repo, base, head)
            question = range_question(gate, commits, everything=everything)
        else:
            question = hook_question(gate, everything=everything)
        if places:
            options = options._replace(places=_places(gate, question, places))
        report = gate.report(question._replace(heeds_baseline=not no_baseline))
        return output_report(gate, report, options)


def _places(gate: Gate, question: Question, written: tuple[str, ...]) -> tuple[str, ...]:
    """Return paths from the command line as ones from the top, with those they were moved from."""
    places = [_place(gate, question, path) for path in written]
    old_paths = []
    for parent in question.parents:
        before, after = parent.snapshot, question.after.snapshot
        for old, new in find_renames(before, after, changed_paths(before, after)).moves.items():
            if any(paths.is_within(new, place) for place in places):
                old_paths.append(old)
    return (*places, *old_paths)


def _place(gate: Gate, question: Question, written: str) -> str:
    """Return a path from the command line as one from the top. A mistyped one must not pass."""
    path = paths.join(gate.start, gate.relative(written))
    sides = (question.after, *question.parents)
    if path is None or not any(side.snapshot.node(path) for side in sides):
        hint = ""
        if question.is_staged and os.path.lexists(written):
            hint = "`git add` it, or judge the files on disk with `--worktree`"
        raise MnemoError(f"{written} is not in the tree being checked", hint)
    return path


@commands.command()
@baseline_option
@report_options
def validate_workspace(no_baseline: bool, options: ReportOptions) -> int:
    """Report every finding in the working tree."""
    with open_gate(no_cache=options.no_cache) as gate:
        question = gate.uncommitted()._replace(heeds_baseline=not no_baseline)
        return output_report(gate, gate.report(question), options)


@commands.command()
@click.argument("revisions", metavar="[RANGE]", default="HEAD")
@click.option("--config", metavar="FILE", help="Judge every commit by this configuration.")
@report_options
def audit_history(revisions: str, config: str | None, options: ReportOptions) -> int:
    """Show which commit broke what."""
    from mnemo.core.engine import history

    with open_gate(no_cache=options.no_cache) as gate:
        return output_report(gate, history.audit_history(gate, revisions, config), options)


@commands.command()
@click.argument("file")
@report_options
def validate(file: str, options: ReportOptions) -> int:
    """Report the findings in one file."""
    with open_gate(no_cache=options.no_cache) as gate:
        return output_report(gate, validate_file(gate, gate.relative(file)), options)
