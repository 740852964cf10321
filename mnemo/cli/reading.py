"""The commands that look things up."""

from collections.abc import Iterator
from typing import Any

import click

from mnemo.cli.record_options import chosen_question, record_options
from mnemo.core.engine.gate import Gate
from mnemo.core.index.workspace import Workspace
from mnemo.core.lookup import View
from mnemo.core.model.roles import Role
from mnemo.core.query import Relation, query, query_passages
from mnemo.features.sections.querying import section_ids
from mnemo.frontend.output import PASSED, say
from mnemo.frontend.rendering.data import dumps
from mnemo.frontend.session import open_gate
from mnemo.frontend.writing import say_escaped, shown_lines

commands = click.Group()
# What follows a listed reference. The citation of an id needs no remark.
_REMARKS = {
    Relation.IMPACT: " (impact)",
    Relation.IMPLEMENTATION: " (implementation)",
    Relation.LINK: " (link)",
}
_json = click.option("--json", "as_json", is_flag=True, help="Print JSON.")


@commands.command("query")
@click.argument("name", required=False)
@click.option("--include-related", is_flag=True, help="Add what a section cites and what cites it.")
@click.option("--include-changelog", is_flag=True, help="Add the entries that name a section.")
@click.option("--list-sections", is_flag=True, help="List every section id instead.")
@click.option("--passages", is_flag=True, help="Show a note and each paragraph that names it.")
@record_options
@click.option("--sidecar", metavar="FILE", help="The store, if not the configured one.")
@_json
def query_command(
    name: str | None,
    include_related: bool,
    include_changelog: bool,
    list_sections: bool,
    passages: bool,
    sidecar: str | None,
    as_json: bool,
    **about_records: Any,
) -> int:
    """Show a section, entry, decision, file or symbol, with what cites or names it.

    NAME is such as §3, "Round 17", ADR-0007, REQ-12, src/session.rs or open_session.
    """
    question = chosen_question(about_records)
    if [name is not None, list_sections, question is not None].count(True) != 1:
        raise click.UsageError("give either a NAME or one option such as --list-sections or --term")
    with _open_gate(sidecar) as gate:
        if question:
            from mnemo.features.store.reading.printing import print_answer

            return print_answer(gate, question, about_records, as_json)
        if name is None:
            _print_names(gate.read(section_ids), as_json)
            return PASSED
        if passages:
            _print_passages(gate.read(lambda workspace: query_passages(workspace, name)), as_json)
            return PASSED
        view = gate.read(
            lambda workspace: query(
                workspace, name, related=include_related, changelog=include_changelog
            )
        )
    if as_json:
        say(dumps(view), end="")
    else:
        for line in _view_lines(view):
            say_escaped(line)
    return PASSED


def _open_gate(sidecar: str | None) -> Gate:
    """Open the workspace, with the file `sidecar` as its store if one is given."""
    if sidecar is None:
        return open_gate()
    from mnemo.features.store.options import open_store_gate

    return open_store_gate(sidecar)


def _print_names(names: list[str], as_json: bool) -> None:
    if as_json:
        say(dumps(names), end="")
    else:
        for name in names:
            say_escaped(name)


def _print_passages(view: View, as_json: bool) -> None:
    """Print a note's text, and then each paragraph that names it under its file and line."""
    if as_json:
        say(dumps(view), end="")
        return
    parts = ["{file}\n{text}".format_map(view["profile"])]
    parts += map("{file}:{line}\n{text}".format_map, view["passages"])
    if not view["passages"]:
        parts.append("No other note names it.")
    for line in shown_lines("\n\n".join(parts)):
        say_escaped(line)


def _view_lines(view: View) -> Iterator[str]:
    """Yield the JSON result of `mnemo query` as lines of text: its subject, then its references."""
    if "outbound_refs" not in view:
        # Without `--include-related`, a section's result is just that section's own fields.
        yield from _subject_lines(view)
        return
    # The first field, such as "file" or "section", describes what was looked up.
    subject, *_ = view.values()
    yield from _subject_lines(subject)
    listings = (
        ("Cites", "outbound_refs", _outbound_line),
        ("Cited by", "inbound_refs", _inbound_line),
        ("Cited in code", "citations", "{file}:{line}".format_map),
        ("Named in", "mentions", "{file}:{line}: {text}".format_map),
        ("Changelog", "related_changelog_entries", "{entry_id}: {decision_summary}".format_map),
    )
    for title, field, as_line in listings:
        if items := view.get(field):
            yield ""
            yield f"{title}:"
            for item in items:
                yield f"  {as_line(item)}"


def _subject_lines(subject: View) -> Iterator[str]:
    """Yield what `mnemo query` found as a `field: value` line for each, and last its body text."""
    for field, value in subject.items():
        if not value or field == "body":
            continue
        if isinstance(value, list):
            yield f"{field}:"
            for item in value:
                words = item.values() if isinstance(item, dict) else [item]
                yield f"  - {' '.join(map(str, words))}"
        else:
            yield f"{field}: {value}"
    if body := subject.get("body"):
        yield ""
        yield from shown_lines(body)


def _outbound_line(ref: View) -> str:
    """Say where a reference leads, such as `src/reed.rs (implementation)`."""
    return f"{ref['to_target']}{_REMARKS.get(ref['ref_kind'], '')}"


def _inbound_line(ref: View) -> str:
    """Say where a reference to the queried item is written, such as `SPEC.md §2 (link)`."""
    origin = ref["from_doc"]
    if ref["from_section"]:
        origin += f" §{ref['from_section']}"
    return f"{origin}{_REMARKS.get(ref['ref_kind'], '')}"


@commands.command()
@_json
def list_docs(as_json: bool) -> None:
    """List the workspace's docs."""
    with open_gate() as gate:
        _print_names(gate.read(_doc_paths), as_json)


def _doc_paths(workspace: Workspace) -> list[str]:
    """List the docs, generated pages and vault notes, relative to the workspace's root."""
    docs = workspace.files_with(Role.LINKS, Role.PAGE, Role.CURATED)
    return [workspace.show(path) for path in docs]
