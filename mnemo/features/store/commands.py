"""The store's commands: its mutations, its page, and renaming what it records."""

import shlex

import click

from mnemo.core.model import paths
from mnemo.core.model.wording import plural
from mnemo.features.store import generate
from mnemo.features.store.mutation_commands import mutation_commands
from mnemo.features.store.mutations.run import run_rename
from mnemo.features.store.options import open_store_gate, store_options
from mnemo.features.store.redacting.commands import emit_override_draft, redact_term
from mnemo.frontend.output import PASSED, REJECTED, complain, exit_status
from mnemo.frontend.session import open_gate
from mnemo.frontend.writing import list_unrepaired, open_draft, report_receipt, say_escaped

commands = click.Group(commands=[*mutation_commands(), redact_term, emit_override_draft])


@commands.command()
@store_options
def generate_docs(sidecar: str | None, output: str | None) -> None:
    """Render the store as its Markdown page."""
    from mnemo.frontend.saving import STANDARD_OUTPUT, save

    with open_store_gate(sidecar) as gate:
        if output:
            save(gate, output, generate.rendering_for(gate, output))
        else:
            output = generate.generate_docs(gate)
        if output != STANDARD_OUTPUT:
            say_escaped(f"Rendered {output}.")


@commands.command()
@store_options
def verify_generated(sidecar: str | None, output: str | None) -> int:
    """Fail if the page is not the store's rendering."""
    with open_store_gate(sidecar) as gate:
        staleness = generate.staleness(gate, output)
    if staleness:
        complain(staleness, "run `mnemo generate-docs`")
        return REJECTED
    say_escaped("Passed: nothing rendered from the store is stale.")
    return PASSED


@commands.command()
@click.argument("files", nargs=3, metavar="BASE OURS THEIRS", type=click.Path(exists=True))
def merge_driver(files: tuple[str, str, str]) -> int:
    """Merge the store or its page record by record. Git runs this."""
    from mnemo.features.store.merge import merge_files

    is_clean = merge_files(*files)
    return exit_status(is_clean)


@commands.command()
@click.argument("old")
@click.argument("new")
@click.option("--doc", metavar="PATH", help="The doc that holds it, if several have that id.")
@click.option("--json", "as_json", is_flag=True, help="Print a receipt.")
def rename_section(old: str, new: str, doc: str | None, as_json: bool) -> None:
    """Give a section another id, and rewrite every reference to it.

    Its subsections follow: 3.1 becomes 7.1. For a heading with no number, NEW is its new title.
    """
    with open_gate() as gate:
        if doc:
            doc = gate.relative(doc)
        receipt, rewritten, unrepaired = run_rename(gate, old, new, doc)
    summary = f"Renamed {old} to {new}; rewrote {plural(rewritten, 'reference')}."
    report_receipt(receipt, as_json, summary)
    list_unrepaired(unrepaired)


@commands.command()
@click.argument("ids", nargs=-1, required=True, metavar="OLD NEW [OLD NEW]...")
def renumber_entry(ids: tuple[str, ...]) -> None:
    """Give a ledger entry another id, when two branches took the same one.

    The default branch's entry keeps the id. Run it on your branch, or during the merge.
    """
    from mnemo.features.store.renumbering import renumber_entries

    if len(ids) % 2:
        raise click.UsageError("give a new id after each old one")
    old_and_new = list(zip(ids[::2], ids[1::2], strict=True))
    with open_draft() as draft:
        renumbered = renumber_entries(draft, old_and_new)
        draft.apply()
    moved = ", ".join(f"{old} is now {new}" for old, new in renumbered.moves.items())
    say_escaped(f"{moved}; rewrote {plural(renumbered.citations, 'citation')}.")
    files = (paths.from_folder(draft.location(path)) for path in draft.writes)
    say_escaped(f"Stage it: git add {shlex.join(files)}")
    list_unrepaired(renumbered.unrepaired)
