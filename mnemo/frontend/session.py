"""Opening the workspace for a command."""

from mnemo.core.edit.journal import is_unfinished
from mnemo.core.engine.gate import Gate
from mnemo.core.model import paths
from mnemo.core.model.errors import MnemoError
from mnemo.frontend.output import notify, progress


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
        from mnemo.core.edit.transaction import finish_interrupted

        finish_interrupted(gate)
        notify(gate.notices)
        gate.notices.clear()
    return gate
