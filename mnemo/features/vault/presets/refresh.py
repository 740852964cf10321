"""Bringing a preset's derived pages up to date."""

from collections.abc import Callable

from mnemo.core.engine.gate import Gate
from mnemo.core.model.findings import Outcome
from mnemo.core.model.wording import plural
from mnemo.features.vault.presets.mason import MEMORY_MASON
from mnemo.features.vault.presets.mason.pages import refresh_mason
from mnemo.features.vault.presets.sync import VAULT_SYNC
from mnemo.features.vault.presets.sync.pages import refresh_projects
from mnemo.features.vault.upkeep.locate import vault_gate
from mnemo.features.vault.upkeep.plan import Plan, planning
from mnemo.features.vault.wiki.indexing import refresh_index

_REFRESHERS: dict[str, Callable[[Plan], object]] = {
    MEMORY_MASON: refresh_mason,
    VAULT_SYNC: refresh_projects,
}


def refresh_vault(gate: Gate, *, apply: bool) -> Outcome:
    """Regenerate the vault's indexes and other generated pages. Without `apply`, only plan it."""
    with vault_gate(gate) as vault, planning(vault) as plan:
        preset = plan.layout.preset
        if preset in _REFRESHERS:
            _REFRESHERS[preset](plan)
        elif plan.layout.settings.index:
            refresh_index(plan)
        else:
            return Outcome(
                f"The `{preset}` preset has no derived pages, and `vault.index` is not set."
            )
        if not plan.draft.writes:
            return plan.finish("Everything is up to date.", apply)
        verb = "Refreshed" if apply else "Would refresh"
        return plan.finish(f"{verb} {plural(len(plan.draft.writes), 'page')}.", apply)
