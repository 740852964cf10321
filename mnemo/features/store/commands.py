"""The commands for the store's rendered page."""

import click

from mnemo.features.store import generate, merge
from mnemo.frontend.options import store_options
from mnemo.frontend.output import complain
from mnemo.frontend.saving import STANDARD_OUTPUT, save
from mnemo.frontend.session import open_gate
from mnemo.frontend.writing import tell

commands = click.Group()


@commands.command()
@store_options
def generate_docs(sidecar: str | None, output: str | None) -> None:
    """Render the store as its Markdown page."""
    with open_gate(sidecar=sidecar) as gate:
        if output:
            save(gate, output, generate.rendering_for(gate, output))
        if output != STANDARD_OUTPUT:
            tell(f"Rendered {output or generate.generate_docs(gate)}.")


@commands.command()
@store_options
def verify_generated(sidecar: str | None, output: str | None) -> int:
    """Fail if the page is not the store's rendering."""
    with open_gate(sidecar=sidecar) as gate:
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
