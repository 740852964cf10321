"""A snapshot together with the configuration that it holds."""

from importlib import import_module
from typing import NamedTuple

import mnemo.checks  # noqa: F401
from mnemo.core.config.parse import default_config, parse_config
from mnemo.core.config.schema import CONFIG_NAMES, Config
from mnemo.core.index.cache import Cache
from mnemo.core.index.loader import Loader
from mnemo.core.index.scope import Scope
from mnemo.core.index.table import Index
from mnemo.core.index.workspace import Workspace
from mnemo.core.model import paths
from mnemo.core.model.errors import ConfigError
from mnemo.core.snapshot.tree import FILE, Snapshot, changed_paths


class Side(NamedTuple):
    snapshot: Snapshot
    config: Config
    scope: Scope


def side_with(loader: Loader, snapshot: Snapshot, config: Config) -> Side:
    """Importing a module registers its rules, and few workspaces need these."""
    scope = Scope(config.inputs, snapshot)
    if (landmarks := loader.landmarks.of(snapshot)) or config.inputs.sites:
        from mnemo.features.links.sites.finding import find_sites

        bare = Workspace(snapshot, scope, loader, Index(Cache(None)))
        scope = Scope(config.inputs, snapshot, find_sites(bare, sorted(landmarks)))
    if scope.has_store:
        import_module("mnemo.features.store.page.rules")
    if config.inputs.mentions:
        import_module("mnemo.features.mentions.rules")
    if config.inputs.series:
        import_module("mnemo.features.decisions.series_rules")
    if vault := config.inputs.vault:
        import_module("mnemo.features.vault.rules")
        if any(kind.facts for kind in vault.types):
            import_module("mnemo.features.vault.rules.continuity")
        if vault.package:
            import_module(f"mnemo.presets.{vault.package}.rules")
    return Side(snapshot, config, scope)


def config_folder(path: str) -> str | None:
    """The folder that a file configures, if it is a configuration."""
    names = (name for name in CONFIG_NAMES if f"/{path}".endswith(f"/{name}"))
    return next((path.removesuffix(name).rstrip("/") for name in names), None)


def moved_config(before: Snapshot, after: Snapshot) -> tuple[str, str] | None:
    """The old and new folder, if the change removes one configuration and adds one."""
    changed = [path for path in changed_paths(before, after) if config_folder(path) is not None]
    gone = [config_folder(path) or "" for path in changed if not after.node(path)]
    added = [config_folder(path) or "" for path in changed if not before.node(path)]
    return (gone[0], added[0]) if len(gone) == 1 == len(added) else None


def read_config(snapshot: Snapshot, start: str) -> Config:
    """The nearest configuration from the folder `start` upward."""
    for folder in (start, *paths.ancestors(start)):
        for name in CONFIG_NAMES:
            path = paths.child(folder, name)
            found = snapshot.resolve(path)
            if found and found.kind == FILE:
                try:
                    return parse_config(snapshot.read(found.path), path, folder)
                except OSError as error:
                    raise ConfigError(f"{error.strerror}", path=path) from None
            if snapshot.node(path):
                raise ConfigError("not a file in this repository", path=path)
    return default_config()
