"""`mnemo affected`."""

import os

import click

from mnemo.core.engine.ranges import range_question, worktree_question
from mnemo.features.mentions.affected import answer
from mnemo.features.mentions.settings import MentionPaths
from mnemo.frontend.options import format_options
from mnemo.frontend.output import say
from mnemo.frontend.rendering.data import dumps
from mnemo.frontend.saving import append
from mnemo.frontend.session import open_gate
from mnemo.frontend.writing import say_escaped

commands = click.Group()


@commands.command()
@click.option("--base", metavar="REV", help="Include what this branch did since it left REV.")
@click.option("--ci", is_flag=True, help="Take the change from the CI event, as `check` does.")
@format_options
def affected(base: str | None, ci: bool, as_json: bool) -> None:
    """List the doc sections that name something which the change edits.

    The change is all that is not committed, staged or not. The list is never a verdict.
    """
    if ci and base is not None:
        raise click.UsageError("--ci takes its range from the event, not from --base")
    with open_gate() as gate:
        if ci:
            from mnemo.core.engine.ci import event_range

            question = range_question(gate, event_range(gate.repo, fetch=False))
        else:
            question = worktree_question(gate, base)
        # The Action runs this in every workspace.
        if ci and not question.after.config.inputs.has(MentionPaths):
            return
        sections = answer.affected_sections(gate, question)
    if as_json:
        say(dumps(answer.as_data(sections)), end="")
    else:
        for line in answer.text_lines(sections):
            say_escaped(line)
    if ci and (step_summary := os.environ.get("GITHUB_STEP_SUMMARY")):
        append(step_summary, answer.markdown(sections))
