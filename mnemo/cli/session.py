"""Opening the workspace for a command."""

from mnemo.cli.output import progress
from mnemo.edit.journal import is_unfinished
from mnemo.engine.gate import Gate


def open_gate(*, no_cache: bool = False) -> Gate:
    gate = Gate(cache=not no_cache, progress=progress, parallel=True)
    if is_unfinished(gate.state_folder):
        from mnemo.edit.transaction import finish_interrupted

        finish_interrupted(gate)
    return gate
