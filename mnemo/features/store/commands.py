"""The store's commands: its mutations, its page, and renaming what it records."""

import shlex

import click

from mnemo.core.model import paths
from mnemo.core.model.wording import plural
from mnemo.features.store import generate, merge, renumbering
from mnemo.features.store.mutation_commands import mutation_commands
from mnemo.features.store.mutations.run import run_rename
from mnemo.features.store.options import open_store_gate, store_options
from mnemo.frontend.output import complain
from mnemo.frontend.saving import STANDARD_OUTPUT, save
from mnemo.frontend.session import open_gate
from mnemo.frontend.writing import (
    list_left,
    open_draft,
    report_receipt,
    tell,
)

commands = click.Group(commands=mutation_commands())


@commands.command()
@store_options
def generate_docs(sidecar: str | None, output: str | None) -> None:
    """Render the store as its Markdown page."""
    with open_store_gate(sidecar) as gate:
        if output:
            save(gate, output, generate.rendering_for(gate, output))
        if output != STANDARD_OUTPUT:
            tell(f"Rendered {output or generate.generate_docs(gate)}.")


@commands.command()
@store_options
def verify_generated(sidecar: str | None, output: str | None) -> int:
    """Fail if the page is not the store's rendering."""
    with open_store_gate(sidecar) as gate:
        stale = generate.staleness(gate, output)
    if stale:
        complain(stale, "run `mnemo generate-docs`")
    else:
        tell("Passed: nothing rendered from the store is stale.")
    return 1 if stale else 0


@commands.command()
@click.argument("files", nargs=3, metavar="BASE OURS THEIRS", type=click.Path(exists=True))
def merge_driver(files: tuple[str, str, str]) -> int:
    """Merge the store or its page record by record. Git runs this."""
    return 0 if merge.merge_files(*files) else 1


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
        receipt, count, left = run_rename(gate, old, new, doc and gate.relative(doc))
    report_receipt(
        receipt, as_json, f"Renamed {old} to {new}; rewrote {plural(count, 'reference')}."
    )
    list_left(left)


@commands.command()
@click.argument("ids", nargs=-1, required=True, metavar="OLD NEW [OLD NEW]...")
def renumber_entry(ids: tuple[str, ...]) -> None:
    """Give a ledger entry another id, when two branches took the same one.

    The default branch's entry keeps the id. Run it on your branch, or during the merge.
    """
    if len(ids) % 2:
        raise click.UsageError("give a new id after each old one")
    with open_draft() as draft:
        done = renumbering.renumber_entries(draft, list(zip(ids[::2], ids[1::2], strict=True)))
        draft.apply()
    moved = ", ".join(f"{old} is now {new}" for old, new in done.moves.items())
    tell(f"{moved}; rewrote {plural(done.citations, 'citation')}.")
    files = (paths.from_folder(draft.location(path)) for path in draft.writes)
    tell(f"Stage it: git add {shlex.join(files)}")
    list_left(done.left)
