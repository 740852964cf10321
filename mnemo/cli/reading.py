"""The commands that look things up."""

from collections.abc import Iterator

import click

from mnemo.core.engine.gate import Gate
from mnemo.core.model.roles import Role
from mnemo.frontend.output import say
from mnemo.frontend.rendering.data import dumps
from mnemo.frontend.session import open_gate
from mnemo.frontend.writing import shown_lines, tell
from mnemo.views import query as queries

commands = click.Group()
# Rust Mnemosyne's other kinds, `decision` and `cross_doc`, are plain references.
_REF_KINDS = {"impact": " (impact)", "impl": " (implementation)", "link": " (link)"}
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
    """Show a section, entry, decision, file or symbol, with what cites or names it.

    NAME is such as §3, "Round 17", ADR-0007, REQ-12, src/session.rs or open_session.
    """
    if (name is None) != list_sections:
        raise click.UsageError("give either a NAME or --list-sections")
    with _open_gate(sidecar) as gate:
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
        yield from ("", *shown_lines(subject["body"]))
    listings = {
        "Cites": [ref["to_target"] + _how(ref) for ref in view.get("outbound_refs", ())],
        "Cited by": [
            " §".join(filter(None, (ref["from_doc"], ref["from_section"]))) + _how(ref)
            for ref in view.get("inbound_refs", ())
        ],
        "Cited in code": [f"{each['file']}:{each['line']}" for each in view.get("citations", ())],
        "Named in": [f"{e['file']}:{e['line']}: {e['text']}" for e in view.get("mentions", ())],
        "Changelog": [
            f"{each['entry_id']}: {each['decision_summary']}"
            for each in view.get("related_changelog_entries", ())
        ],
    }
    for title, lines in listings.items():
        if lines:
            yield from ("", f"{title}:", *(f"  {line}" for line in lines))


def _how(ref: queries.View) -> str:
    return _REF_KINDS.get(ref["ref_kind"], "")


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


def _open_gate(sidecar: str | None) -> Gate:
    if sidecar is None:
        return open_gate()
    from mnemo.features.store.options import open_store_gate

    return open_store_gate(sidecar)
