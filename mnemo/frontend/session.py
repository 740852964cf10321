"""Opening the workspace for a command."""

from mnemo.core.edit.journal_files import is_unfinished
from mnemo.core.engine.gate import Gate
from mnemo.core.feature import Features
from mnemo.frontend.output import notify, progress


def open_gate(*, no_cache: bool = False) -> Gate:
    """Open the current folder's workspace, from inside a click command.

    The context's `obj` is the table of features, which the `mnemo` group puts there.
    """
    import click

    return open_gate_with(click.get_current_context().obj, no_cache=no_cache)


def open_gate_with(features: Features, *, no_cache: bool = False) -> Gate:
    """Open the current folder's workspace, and finish any write that was interrupted there."""
    gate = Gate(features, cache=not no_cache, progress=progress, parallel=True)
    if is_unfinished(gate.state_folder):
        from mnemo.core.edit.transaction import finish_interrupted

        finish_interrupted(gate)
        notify(gate.notices)
        gate.notices.clear()
    return gate
