"""A snapshot together with the configuration that it holds."""

from typing import NamedTuple

from mnemo.core.config.parse import default_config, parse_config
from mnemo.core.config.schema import CONFIG_NAMES, Config
from mnemo.core.feature import Features
from mnemo.core.index.cache import Cache
from mnemo.core.index.loader import Loader
from mnemo.core.index.scope import Scope
from mnemo.core.index.table import Index
from mnemo.core.index.workspace import Workspace
from mnemo.core.model import paths
from mnemo.core.model.errors import ConfigError
from mnemo.core.snapshot.tree import FILE, Snapshot, changed_paths


class ConfiguredSnapshot(NamedTuple):
    snapshot: Snapshot
    config: Config
    scope: Scope


def with_config(loader: Loader, snapshot: Snapshot, config: Config) -> ConfiguredSnapshot:
    """Pair a snapshot with `config`, which may be another's, and work out its files' roles."""
    scope = Scope(loader.features, config.inputs, snapshot)
    # Features look for things such as site settings. That needs no index, so it is empty.
    scope.discover(Workspace(snapshot, scope, loader, Index(Cache(None))))
    return ConfiguredSnapshot(snapshot, config, scope)


def config_folder(path: str) -> str | None:
    """Give the folder that a file configures, or None if it is no configuration."""
    for name in CONFIG_NAMES:
        if path == name or path.endswith(f"/{name}"):
            return path.removesuffix(name).rstrip("/")
    return None


def moved_config(before: Snapshot, after: Snapshot) -> tuple[str, str] | None:
    """Give the old and the new folder, if the change removes one configuration and adds one."""
    removed, added = [], []
    for path in changed_paths(before, after):
        folder = config_folder(path)
        if folder is None:
            continue
        if not after.node(path):
            removed.append(folder)
        if not before.node(path):
            added.append(folder)
    if len(removed) == 1 and len(added) == 1:
        return removed[0], added[0]
    return None


def read_config(features: Features, snapshot: Snapshot, start: str) -> Config:
    """Read the snapshot's nearest configuration at or above the folder `start`.

    Return the defaults if there is none. Raise `ConfigError` if it is invalid, or if something else
    has its name, such as a folder or a broken symlink.
    """
    for folder in (start, *paths.ancestors(start)):
        for name in CONFIG_NAMES:
            path = paths.child(folder, name)
            file = snapshot.resolve(path)
            if file and file.kind == FILE:
                try:
                    return parse_config(snapshot.read(file.path), path, folder, features)
                except OSError as error:
                    raise ConfigError(f"{error.strerror}", path=path) from None
            if snapshot.node(path):
                raise ConfigError("not a file in this repository", path=path)
    return default_config()
