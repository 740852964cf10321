"""A snapshot together with the configuration that it holds."""

from typing import NamedTuple

from mnemo.config.parse import default_config, parse_config
from mnemo.config.schema import CONFIG_NAMES, Config
from mnemo.index.scope import Scope
from mnemo.model import paths
from mnemo.model.errors import ConfigError
from mnemo.snapshot.tree import FILE, Snapshot


class Side(NamedTuple):
    snapshot: Snapshot
    config: Config
    scope: Scope


def side_with(snapshot: Snapshot, config: Config) -> Side:
    return Side(snapshot, config, Scope(config.inputs, snapshot))


def read_config(snapshot: Snapshot, start: str) -> Config:
    """The nearest configuration from the folder `start` upward."""
    for folder in (start, *paths.ancestors(start)):
        for name in CONFIG_NAMES:
            path = paths.child(folder, name)
            found = snapshot.resolve(path)
            if found and found[1].kind == FILE:
                try:
                    return parse_config(snapshot.read(found[0]), path, folder)
                except OSError as error:
                    raise ConfigError(f"{path}: {error.strerror}") from None
            if snapshot.node(path):
                raise ConfigError(f"{path}: not a file in this repository")
    return default_config()
