"""Opening the workspace for a command."""

from mnemo.cli.output import notify, progress
from mnemo.edit.journal import is_unfinished
from mnemo.engine.gate import Gate
from mnemo.model import paths
from mnemo.model.errors import MnemoError


def open_gate(
    *, no_cache: bool = False, sidecar: str | None = None, page: str | None = None
) -> Gate:
    gate = Gate(cache=not no_cache, progress=progress, parallel=True)
    for setting, written in (("store", sidecar), ("page", page)):
        if written:
            gate.overrides[setting] = paths.join(gate.start, gate.relative(written))
            if not gate.overrides[setting]:
                raise MnemoError(f"{written} is outside the repository")
    if is_unfinished(gate.state_folder):
        from mnemo.edit.transaction import finish_interrupted

        finish_interrupted(gate)
        notify(gate.notices)
        gate.notices.clear()
    return gate
