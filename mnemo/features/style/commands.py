"""`mnemo style-check`."""

import click

from mnemo.features.style import audit
from mnemo.frontend.options import report_options
from mnemo.frontend.output import ReportOptions, output_report, say
from mnemo.frontend.rendering.data import dumps, style_violations
from mnemo.frontend.session import open_gate

commands = click.Group()


@commands.command()
@click.option("--doc", metavar="PATH", help="Only this doc.")
@click.option(
    "--severity", type=click.Choice(["t3", "t4", "all"]), default="all", help="t4 is the infos."
)
@click.option("--json", "as_json", is_flag=True, help="Print Rust Mnemosyne's JSON.")
@report_options
def style_check(doc: str | None, severity: str, as_json: bool, options: ReportOptions) -> int:
    """Report only the findings about style."""
    with open_gate(no_cache=options.no_cache) as gate:
        if doc:
            doc = gate.relative(doc)
        # `severity` is "t3" for rejects and warnings, "t4" for infos, or "all".
        report = audit.style_check(gate, doc, severity)
        if not as_json:
            return output_report(gate, report, options)
        report = options.chosen_from(report)
        # `--json` imitates Mnemosyne, an earlier tool written in Rust: a flat list of violations,
        # each with the id of its section.
        section_ids = gate.read(lambda workspace: audit.sections_at(workspace, report))
        say(dumps(style_violations(report, section_ids)), end="")
    return 0 if report.passed else 1
