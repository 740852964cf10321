"""TOML text to a `Config`, refusing whatever is not understood."""

import re
import tomllib
from typing import Any

from mnemo.core.config import rust_mnemosyne, values
from mnemo.core.config.schema import CONFIG_NAMES, Config, Files, Inputs
from mnemo.core.config.severities import Overrides, read_severities
from mnemo.core.config.table import Table
from mnemo.core.feature import Features
from mnemo.core.model import paths
from mnemo.core.model.errors import ConfigError, UnreadableError
from mnemo.core.model.text import normalise

# tomllib takes quadratic time and memory over the parts of a key such as `a.b.c`.
_MAX_KEY_PARTS = 200
_KEY_PART = rb"""(?:\.[ \t]*+(?:[\w-]++|"(?:\\.|[^"\\\n])*+"|'[^'\n]*+')[ \t]*+)"""
_ENDLESS_KEY = _KEY_PART + b"{%d}" % _MAX_KEY_PARTS


def default_config(folder: str = "") -> Config:
    """Return the settings for a folder with no configuration file, where only links count."""
    return Config(Inputs(root=folder), paths.child(folder, CONFIG_NAMES[0]))


def parse_config(data: bytes, path: str, folder: str, features: Features) -> Config:
    """Parse the file at `path`, which configures the workspace in `folder`.

    Raise `ConfigError` for anything invalid or unknown. Settings that only Rust Mnemosyne, mnemo's
    predecessor, acts on are accepted with a notice.
    """
    source, written = _load_toml(data, path)
    # The root is read first, because every other path in the file is relative to it.
    root = _workspace_root(Table(written, path), path, folder)
    top = Table(written, path, root)
    top.table("workspace").accept(["root"])
    rust_mnemosyne.apply_aliases(top)
    unenforced = rust_mnemosyne.accept_unenforced(top)

    inputs = Inputs(configured=True, root=root, files=Files.read(top))
    rules = dict(read_severities(top, "rules"))
    config = Config(inputs, path, source, written, is_own=True, rules=rules)
    config = config.with_group(Overrides.read(top))
    for feature in features.configured_by(top):
        config = feature.read_settings(config, top)
    top.refuse_unknown_keys()

    if unenforced:
        notice = f"{path}: accepted but not enforced: {', '.join(unenforced)}"
        return config._replace(notices=(notice,))
    return config


def _load_toml(data: bytes, path: str) -> tuple[bytes, dict[str, Any]]:
    """Give the file's normalised text, and its values."""
    try:
        source = normalise(data, strict=True)
        if source is None:
            raise ConfigError("not a text file", path=path)
        # tomllib takes quadratic time and memory over a key with very many dotted parts.
        if source.count(b".") > _MAX_KEY_PARTS and re.search(_ENDLESS_KEY, source):
            raise ConfigError("invalid TOML: nested too deeply", path=path)
        return source, tomllib.loads(source.decode())
    except UnreadableError as error:
        raise ConfigError(str(error), path=path) from None
    except RecursionError:
        raise ConfigError("invalid TOML: nested too deeply", path=path) from None
    except tomllib.TOMLDecodeError as error:
        raise ConfigError(f"invalid TOML: {error}", _toml_hint(data, error), path=path) from None


def _toml_hint(data: bytes, error: Exception) -> str:
    """Name the likely cause of a syntax error, if it is a common one."""
    if re.search(rb"^<{7} ", data, re.MULTILINE):
        return "resolve the merge conflict in this file"
    if "\\" in str(error) or "hex value" in str(error):
        return "write paths with forward slashes"
    if any(quote.encode() in data for quote in "“”‘’"):
        return "use straight quotes"
    return ""


def _workspace_root(top: Table, path: str, folder: str) -> str:
    """Return the workspace's folder, relative to the repository's top.

    `workspace.root` gives it relative to the configuration file `path`. The default is `folder`.
    """
    workspace = top.table("workspace")
    if "root" not in workspace:
        return folder
    return values.from_top(workspace, "root", values.text(workspace, "root"), paths.parent(path))
