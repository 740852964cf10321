"""What this folder adds to mnemo."""

from __future__ import annotations

from typing import TYPE_CHECKING

from mnemo.core.config.table import Table
from mnemo.core.feature import Command, Feature, Task
from mnemo.core.model import refs
from mnemo.core.model.roles import Role
from mnemo.features.digests.settings import Digests
from mnemo.features.vault.settings import Vault, load_preset

if TYPE_CHECKING:
    from collections.abc import Callable, Iterable, Mapping
    from types import ModuleType
    from typing import Any

    import click

    from mnemo.core.config.schema import Config
    from mnemo.core.edit.transaction import Draft, UnrepairedByPlace
    from mnemo.core.feature import Definer, Tool
    from mnemo.core.index.change import Change
    from mnemo.core.index.frozen import Located
    from mnemo.core.index.scope import Scope, ScopePart
    from mnemo.core.index.workspace import LocalKind, Workspace
    from mnemo.core.lookup import Lookup
    from mnemo.core.model.refs import Ref
    from mnemo.core.refs.kind import RefKind
    from mnemo.core.setup import Setup
    from mnemo.core.snapshot.tree import Snapshot


class VaultFeature(Feature):
    settings = (Vault,)

    def read_settings(self, config: Config, top: Table) -> Config:
        """Return `config` with the `[vault]` table read, and with its preset's other defaults.

        A preset may set the rules' severities, and give a `[digests]` table if the user has none.
        """
        config = super().read_settings(config, top)
        vault = config.inputs.of(Vault)
        preset = load_preset(vault.preset)
        if "digests" in preset and not config.inputs.has(Digests):
            config = config.with_group(Digests.read(Table(preset, vault.preset, vault.root)))
        return config._replace(preset_rules=preset.get("rules", {}))

    def scope_part(self, scope: Scope, snapshot: Snapshot) -> ScopePart:
        from mnemo.features.vault.scope import VaultPart

        return VaultPart(scope, snapshot)

    def kinds(self) -> Mapping[str, RefKind]:
        """Return the handler for each kind of reference in a vault, by the `kind` of a `Ref`."""
        from mnemo.features.vault.note_links import Card, NoteLink, Queried

        return {
            refs.WIKILINK: NoteLink(),
            refs.NOTE_LINK: NoteLink(),
            refs.CARD: Card(),
            refs.QUERY: Queried(),
        }

    def refs_in(self, workspace: Workspace, path: str) -> tuple[Ref, ...]:
        """Return the references in a vault's canvas or `.base` file. Other files give none."""
        from mnemo.features.vault.scope import attachment_in

        return attachment_in(workspace, path).refs

    def definers(self, scope: Scope) -> Iterable[Definer]:
        """Yield the functions that index a file's names: the vault's, and then its preset's."""
        from mnemo.features.vault.definitions import vault_definitions
        from mnemo.features.vault.presets import code_of

        vault = scope.inputs.of(Vault)
        yield vault_definitions
        if vault.has_cast:
            from mnemo.features.vault.story.cast import profile_definitions

            yield profile_definitions
        yield from code_of(vault.preset).definers

    def local_kinds(self) -> Iterable[LocalKind[Any]]:
        """Return the kind of name that links look up inside one note: headings and `^blocks`."""
        from mnemo.features.vault.links import FRAGMENTS

        return [FRAGMENTS]

    def with_allowed_edits(
        self, change: Change, old: list[Located], new: list[Located]
    ) -> list[Located]:
        """Return the `old` frozen entries with the edits that a vault allows applied to them.

        Those are repairs of wikilinks, and additions to today's lines of a log. The caller then
        compares the result with `new`, so neither counts as an edit of frozen text.
        """
        if any(located.entry.linked for located in old):
            from mnemo.features.vault.frozen_links import with_links_repaired

            old = with_links_repaired(change, old, new)
        if any(Role.LOG in change.before.roles(located.path) for located in old):
            from mnemo.features.vault.growing_log import with_growth

            old = with_growth(change, old, new)
        return old

    def rules(self, scope: Scope) -> Iterable[ModuleType]:
        """Yield the modules whose rules run in a vault, its preset's included.

        The checks of a story are loaded only if some note type lists `facts`.
        """
        from mnemo.features.vault.presets import code_of
        from mnemo.features.vault.rules import content, deletions, frontmatter, links

        vault = scope.inputs.of(Vault)
        yield from (content, deletions, frontmatter, links)
        if vault.has_cast:
            from mnemo.features.vault.story import fact_rules, misspelt_names, retired_names

            yield from (fact_rules, misspelt_names, retired_names)
        yield from code_of(vault.preset).rules

    def on_move(self, draft: Draft, moves: Mapping[str, str]) -> Callable[[], UnrepairedByPlace]:
        """Update the titles of the notes that `mnemo mv` renames.

        Return a function to call after links are repaired, which lists uses of the old names.
        """
        from mnemo.features.vault.note_names import retitle_all

        return retitle_all(draft, moves)

    def is_in_use(self, scope: Scope) -> bool:
        return scope.inputs.has(Vault)

    def is_in_use_from(self, folder: str) -> bool:
        """Tell whether the environment or a settings file points `folder` to a vault elsewhere."""
        from mnemo.features.vault.upkeep.locate import names_a_vault

        return names_a_vault(folder)

    def offers_tools(self, scope: Scope) -> bool:
        return self.is_in_use(scope)

    commands = (Command("vault", Task.VAULT, is_common=True),)

    def command_group(self) -> click.Group:
        from mnemo.features.vault.commands import commands

        return commands

    def tools(self) -> Iterable[Tool]:
        from mnemo.features.vault import tools
        from mnemo.features.vault.presets.closeout import tools as closeout
        from mnemo.features.vault.presets.mason import tools as mason
        from mnemo.features.vault.presets.sync import tools as sync
        from mnemo.frontend.tools import tools_defined_in

        for module in (tools, closeout, mason, sync):
            yield from tools_defined_in(module)

    def setup(self) -> Setup:
        from mnemo.features.vault.setup import VaultSetup

        return VaultSetup()

    def lookup(self) -> Lookup:
        from mnemo.features.vault.lookup import VaultLookup

        return VaultLookup()
