"""The commands that show the workspace as a whole."""

import os

import click

from mnemo.frontend.output import notify, say
from mnemo.frontend.saving import STANDARD_OUTPUT, save_report
from mnemo.frontend.session import open_gate
from mnemo.frontend.writing import say_escaped
from mnemo.report.graph import render_graph
from mnemo.views.graph import build_graph

commands = click.Group()
_no_cache = click.option("--no-cache", is_flag=True, help="Neither read nor write the cache.")


@commands.command()
@click.option("--topic", metavar="FOLDER", help="Only what is in this folder.")
@click.option("--diff", "since", metavar="REV", help="Compare with this revision.")
@click.option(
    "--format",
    "style",
    type=click.Choice(["json", "dot", "mermaid"]),
    default="json",
    help="[default: json]",
)
@click.option("--output", metavar="FILE", help="Write the graph to FILE.")
@_no_cache
def graph(
    topic: str | None, since: str | None, style: str, output: str | None, no_cache: bool
) -> None:
    """Print what links to what, with orphans, signals and the next action."""
    with open_gate(no_cache=no_cache) as gate:
        # Signals are signs that notes need upkeep, such as `stale_notes` or `contradictions`. The
        # next action names the most urgent remedy, such as `reconcile`.
        built = build_graph(gate, topic, since)
        notify(built.notices)
        save_report(gate, output or STANDARD_OUTPUT, render_graph(built, style))


@commands.command()
@click.option("--output", metavar="FILE", default="mnemo-report.html", show_default=True)
@_no_cache
def report(output: str, no_cache: bool) -> None:
    """Write the findings, the graph and the ledger as one offline HTML page."""
    from mnemo.frontend.rendering.text import summary_line
    from mnemo.report.html import render_html
    from mnemo.views.coverage import coverage
    from mnemo.views.timeline import timeline

    with open_gate(no_cache=no_cache) as gate:
        findings = gate.report(gate.uncommitted())
        name = os.path.basename(os.path.normpath(os.path.join(gate.top, findings.root)))
        coverage_rows, timeline_rows = gate.read(
            lambda workspace: (coverage(workspace), timeline(workspace))
        )
        page = render_html(name, findings, build_graph(gate), coverage_rows, timeline_rows)
        save_report(gate, output, page)
    if output == STANDARD_OUTPUT:
        say(summary_line(findings), err=True)
    else:
        say(summary_line(findings))
        say_escaped(f"Wrote {output}.")
