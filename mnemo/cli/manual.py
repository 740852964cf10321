"""The commands that describe the rules."""

import click

from mnemo.core.model import catalog
from mnemo.frontend.output import say

commands = click.Group()


@commands.command()
def rules() -> None:
    """List the rules and their default severities."""
    known = [catalog.rule(rule_id) for rule_id in catalog.rule_ids()]
    width = max(len(rule.id) for rule in known)
    for family in catalog.FAMILIES:
        say(click.style(family.capitalize(), bold=True))
        for rule in known:
            if rule.family == family:
                say(f"  {rule.id:{width}}  {rule.severity:6}  {rule.summary}")
        say("")
    say("`mnemo explain RULE` says why a rule exists and how to satisfy it.")


def _complete_rule(_context: click.Context, _argument: click.Parameter, typed: str) -> list[str]:
    """List the rules whose ids start with what is typed, for the shell's completion."""
    return [rule_id for rule_id in catalog.rule_ids() if rule_id.startswith(typed)]


@commands.command()
@click.argument("rule_id", metavar="RULE", shell_complete=_complete_rule)
def explain(rule_id: str) -> None:
    """Say what a rule catches, why, and how to satisfy it."""
    rule = catalog.require(rule_id)
    title, _, body = rule.page.partition("\n")
    say(f"{title}\n\n{rule.summary}. Default severity: {rule.severity}.\n{body}", end="")
