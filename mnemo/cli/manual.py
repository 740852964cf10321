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


@commands.command()
@click.argument(
    "rule", shell_complete=lambda *args: [r for r in catalog.rule_ids() if r.startswith(args[2])]
)
def explain(rule: str) -> None:
    """Say what a rule catches, why, and how to satisfy it."""
    found = catalog.require(rule)
    title, _, body = found.page.partition("\n")
    say(f"{title}\n\n{found.summary}. Default severity: {found.severity}.\n{body}", end="")
