"""The commands that judge a change, a workspace or a history."""

import click

from mnemo.core.engine.ranges import hook_question, range_question, since_fork, worktree_question
from mnemo.frontend.options import report_options
from mnemo.frontend.output import output_report
from mnemo.frontend.session import open_gate
from mnemo.views.one_file import validate_file

commands = click.Group()


@commands.command()
@click.option("--worktree", is_flag=True, help="Judge all uncommitted edits, staged or not.")
@click.option("--base", metavar="REV", help="Judge what a branch did since it left REV.")
@click.option("--head", metavar="REV", help="That branch.  [default: HEAD]")
@click.option("--ci", is_flag=True, help="Take both ends from the GitHub or GitLab event.")
@click.option("--fetch", is_flag=True, help="With --ci, fetch a base that the clone lacks.")
@click.option("--all", "everything", is_flag=True, help="List and enforce inherited findings too.")
@report_options
def check(
    worktree: bool,
    base: str | None,
    head: str | None,
    ci: bool,
    fetch: bool,
    everything: bool,
    style: str,
    output: str | None,
    no_cache: bool,
) -> int:
    """Judge the staged change, uncommitted edits or a branch."""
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

    with open_gate(no_cache=no_cache) as gate:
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
        return output_report(gate, gate.report(question), style, output)


@commands.command()
@report_options
def validate_workspace(style: str, output: str | None, no_cache: bool) -> int:
    """Report every finding in the working tree."""
    with open_gate(no_cache=no_cache) as gate:
        return output_report(gate, gate.report(gate.uncommitted()), style, output)


@commands.command()
@click.argument("revisions", metavar="[RANGE]", default="HEAD")
@click.option("--config", metavar="FILE", help="Judge every commit by this configuration.")
@report_options
def audit_history(
    revisions: str, config: str | None, style: str, output: str | None, no_cache: bool
) -> int:
    """Show which commit broke what."""
    from mnemo.core.engine import history

    with open_gate(no_cache=no_cache) as gate:
        return output_report(gate, history.audit_history(gate, revisions, config), style, output)


@commands.command()
@click.argument("file")
@report_options
def validate(file: str, style: str, output: str | None, no_cache: bool) -> int:
    """Report the findings in one file."""
    with open_gate(no_cache=no_cache) as gate:
        return output_report(gate, validate_file(gate, gate.relative(file)), style, output)
