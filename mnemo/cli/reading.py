"""The commands that look things up, or check part of the workspace."""

from collections.abc import Iterator

import click

from mnemo.cli.output import deliver, report_options, say
from mnemo.cli.session import open_gate
from mnemo.cli.writing import tell
from mnemo.engine import partial
from mnemo.engine import query as queries
from mnemo.index.scope import Role
from mnemo.report.data import dumps, style_violations

commands = click.Group()
_json = click.option("--json", "as_json", is_flag=True, help="Print JSON.")


@commands.command()
@click.argument("name", required=False)
@click.option("--include-related", is_flag=True, help="Add what a section cites and what cites it.")
@click.option("--include-changelog", is_flag=True, help="Add the entries that name a section.")
@click.option("--list-sections", is_flag=True, help="List every section id instead.")
@click.option("--sidecar", metavar="FILE", help="The store, if not the configured one.")
@_json
def query(
    name: str | None,
    include_related: bool,
    include_changelog: bool,
    list_sections: bool,
    sidecar: str | None,
    as_json: bool,
) -> None:
    """Show a section, entry, decision or file, with its references.

    NAME is such as §3, "Round 17", ADR-0007 or src/session.rs.
    """
    if (name is None) != list_sections:
        raise click.UsageError("give either a NAME or --list-sections")
    with open_gate(sidecar=sidecar) as gate:
        if name is None:
            _list(gate.read(queries.list_sections), as_json)
            return
        view = gate.read(
            lambda ws: queries.query(ws, name, related=include_related, changelog=include_changelog)
        )
    if as_json:
        say(dumps(view), end="")
    else:
        for line in _describe(view if "outbound_refs" in view else {"section": view}):
            tell(line)


def _list(names: list[str], as_json: bool) -> None:
    if as_json:
        say(dumps(names), end="")
    else:
        for name in names:
            tell(name)


def _describe(view: queries.View) -> Iterator[str]:
    subject = next(iter(view.values()))
    for field, value in subject.items():
        if value and isinstance(value, list):
            yield from (f"{field}:", *(f"  - {item}" for item in value))
        elif value and field != "body":
            yield f"{field}: {value}"
    if subject.get("body"):
        yield from ("", *subject["body"].split("\n"))
    listings = {
        "Cites": [
            f"{ref['to_target']} ({ref['ref_kind']})" for ref in view.get("outbound_refs", ())
        ],
        "Cited by": [
            " §".join(filter(None, (ref["from_doc"], ref["from_section"])))
            + f" ({ref['ref_kind']})"
            for ref in view.get("inbound_refs", ())
        ],
        "Cited in code": [f"{each['file']}:{each['line']}" for each in view.get("citations", ())],
        "Changelog": [
            f"{each['entry_id']}: {each['decision_summary']}"
            for each in view.get("related_changelog_entries", ())
        ],
    }
    for title, lines in listings.items():
        if lines:
            yield from ("", f"{title}:", *(f"  {line}" for line in lines))


@commands.command()
@_json
def list_docs(as_json: bool) -> None:
    """List the workspace's docs."""
    with open_gate() as gate:
        _list(
            gate.read(
                lambda ws: list(map(ws.show, ws.files_with(Role.LINKS, Role.PAGE, Role.CURATED)))
            ),
            as_json,
        )


@commands.command()
@click.argument("file")
@report_options
def validate(file: str, style: str, output: str | None, no_cache: bool) -> int:
    """Report the findings in one file."""
    with open_gate(no_cache=no_cache) as gate:
        return deliver(partial.validate_file(gate, gate.relative(file)), style, output)


@commands.command()
@click.option("--doc", metavar="PATH", help="Only this doc.")
@click.option(
    "--severity", type=click.Choice(["t3", "t4", "all"]), default="all", help="t4 is the notes."
)
@click.option("--json", "as_json", is_flag=True, help="Print Rust Mnemosyne's JSON.")
@report_options
def style_check(
    doc: str | None, severity: str, as_json: bool, style: str, output: str | None, no_cache: bool
) -> int:
    """Report only the findings about style."""
    with open_gate(no_cache=no_cache) as gate:
        report = partial.style_check(gate, doc and gate.relative(doc), severity)
        if not as_json:
            return deliver(report, style, output)
        say(
            dumps(style_violations(report, gate.read(lambda ws: queries.sections_at(ws, report)))),
            end="",
        )
    return 0 if report.passed else 1
