"""Bringing a preset's derived pages up to date."""

from collections.abc import Callable

from mnemo.engine.gate import Gate
from mnemo.model.findings import Outcome
from mnemo.model.wording import plural
from mnemo.presets.mason import MEMORY_MASON
from mnemo.presets.mason.pages import refresh_mason
from mnemo.presets.sync import VAULT_SYNC
from mnemo.presets.sync.pages import refresh_projects
from mnemo.presets.upkeep.locate import vault_gate
from mnemo.presets.upkeep.plan import Plan, planning

_REFRESHERS: dict[str, Callable[[Plan], object]] = {
    MEMORY_MASON: refresh_mason,
    VAULT_SYNC: refresh_projects,
}


def refresh_vault(gate: Gate, *, apply: bool) -> Outcome:
    with vault_gate(gate) as vault, planning(vault) as plan:
        if plan.layout.preset not in _REFRESHERS:
            return Outcome(f"The `{plan.layout.preset}` preset has no derived pages.")
        _REFRESHERS[plan.layout.preset](plan)
        if not plan.draft.writes:
            return plan.finish("Everything is up to date.", apply)
        pages = plural(len(plan.draft.writes), "page")
        return plan.finish(f"Refreshed {pages}." if apply else f"Would refresh {pages}.", apply)
