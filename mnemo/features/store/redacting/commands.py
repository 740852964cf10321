"""The commands that redact a term, and that print the override row for a reworded entry."""

import click

from mnemo.core.lookup import View
from mnemo.core.model.wording import plural
from mnemo.features.store.options import open_store_gate, store_options
from mnemo.frontend.options import Command
from mnemo.frontend.output import notify, say
from mnemo.frontend.rendering.data import dumps
from mnemo.frontend.writing import say_escaped, shown_lines


def _row_options(command: Command) -> Command:
    """Add the options that fill in an override row, and `--json`."""
    options = (
        click.option("--reason", required=True, help="Why, for the override row."),
        click.option("--applied-in", metavar="ID", help="The entry or commit that it comes with."),
        click.option("--kind", help="The row's kind, if not `redaction`."),
        click.option("--json", "as_json", is_flag=True, help="Print JSON."),
    )
    for option in reversed(options):
        command = option(command)
    return command


@click.command("redact-term")
@click.option("--pattern", required=True, help="The text to replace.")
@click.option("--replacement", required=True, help="What readers see instead.")
@click.option("--regex", is_flag=True, help="It is a regular expression, and `$1` is a group.")
@click.option("--case-insensitive", "-i", is_flag=True, help="Ignore letter case.")
@click.option("--scope", default="all", metavar="FIELD", help="Only this field of each entry.")
@click.option("--dry-run", is_flag=True, help="Print the replacements, and write nothing.")
@_row_options
@store_options
def redact_term(
    pattern: str,
    replacement: str,
    regex: bool,
    case_insensitive: bool,
    scope: str,
    dry_run: bool,
    reason: str,
    applied_in: str | None,
    kind: str | None,
    as_json: bool,
    sidecar: str | None,
    output: str | None,
) -> None:
    """Replace a term in what readers see of the store's entries. The frozen text stays."""
    from mnemo.features.store.reading.searching import compiled
    from mnemo.features.store.redacting.replacing import Redaction, redact
    from mnemo.features.store.redacting.rows import Grounds

    sought = compiled(pattern, regex=regex, case_insensitive=case_insensitive)
    redaction = Redaction(sought, replacement, regex, scope, Grounds(reason, applied_in, kind))
    with open_store_gate(sidecar, output) as gate:
        result = redact(gate, redaction, dry_run=dry_run)
    notify([*gate.notices, *result["notices"]])
    if as_json:
        say(dumps(result), end="")
    else:
        _print_redaction(result)


def _print_redaction(result: View) -> None:
    for hit in result["hits"]:
        index = "" if hit["index"] is None else f"[{hit['index']}]"
        say_escaped(f"{hit['entry_id']}: {hit['field']}{index}")
        if "original" in hit:
            say_escaped(f"  - {hit['original']}")
        say_escaped(f"  + {hit['redacted']}")
    texts = plural(len(result["hits"]), "text")
    rows = plural(len(result["ledger_drafts"]), "override row")
    if not result["hits"]:
        say_escaped("Nothing to redact.")
    elif result["dry_run"]:
        say_escaped(f"Would redact {texts} and add {rows}.")
    else:
        say_escaped(f"Redacted {texts} and added {rows}. Wrote {', '.join(result['written'])}.")


@click.command("emit-publishable-override-ledger-draft")
@click.option("--entry", required=True, metavar="ID", help="Such as `Round 18`.")
@_row_options
@click.option("--sidecar", metavar="FILE", help="The store, if not the configured one.")
def emit_override_draft(
    entry: str,
    reason: str,
    applied_in: str | None,
    kind: str | None,
    as_json: bool,
    sidecar: str | None,
) -> None:
    """Print the override row that a reworded entry needs in the configuration."""
    from mnemo.features.store.redacting.rows import Grounds, draft_row

    grounds = Grounds(reason, applied_in, kind)
    with open_store_gate(sidecar) as gate:
        view = gate.read(lambda workspace: draft_row(workspace, entry, grounds))
    if as_json:
        say(dumps(view), end="")
    elif view["in_sync"]:
        say_escaped(f"`{view['entry_id']}` is shown as it is frozen, and needs no row.", err=True)
    else:
        # It starts with a blank line, so that it can be appended to a file with no final one.
        for line in shown_lines("\n" + view["ledger_draft"].rstrip()):
            say_escaped(line)
