"""Changing another tool's JSON, TOML or YAML settings, and keeping the rest as it is written."""

import json
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from copy import deepcopy
from typing import Any

import tomlkit
import yaml

from mnemo.core.edit.textfile import rewritten, text_of
from mnemo.core.edit.transaction import Draft
from mnemo.core.model.errors import MnemoError
from mnemo.rewriting import json_editing, yamltext

Settings = dict[str, Any]
_YAML_SUFFIXES = (".yml", ".yaml")


def read_settings(draft: Draft, path: str, *, has_comments: bool = False) -> Settings:
    """Return the settings in a JSON, TOML or YAML file. A file that is absent or blank has none.

    JSON may hold comments if its tool allows that (`has_comments`), or if it is named `.jsonc`.
    """
    text = text_of(draft.read(path), path).decode()
    if has_comments or path.endswith(".jsonc"):
        text = json_editing.without_comments(text)
    try:
        settings = _parse(text, path)
    except (ValueError, RecursionError, yaml.YAMLError) as error:
        cause = " ".join(str(error).split())
        raise MnemoError(f"cannot read {path}: {cause}") from None
    if settings is None:
        return {}
    if not isinstance(settings, dict):
        raise MnemoError(f"cannot read {path}: it holds no table of settings")
    return settings


def _parse(text: str, path: str) -> object:
    """Parse a text as TOML, YAML or JSON, going by the name of its file."""
    if path.endswith("toml"):
        return tomlkit.parse(text)
    if not text.strip():
        return {}
    if path.endswith(_YAML_SUFFIXES):
        return yaml.safe_load(text)
    return json.loads(text)


def edit_settings(
    draft: Draft, path: str, change: Callable[[Settings], object], *, has_comments: bool = False
) -> None:
    """Let `change` alter a JSON, TOML or YAML file's settings in place, and plan the write.

    `change` may add keys, append items, and remove either. If it does nothing, nothing is written.
    """
    old = read_settings(draft, path, has_comments=has_comments)
    new = deepcopy(old)
    with expecting_known_shape(f"edit {path}"):
        change(new)
    if new == old:
        return
    text = text_of(draft.read(path), path).decode()
    new_text = _with_settings(text, path, old, new)
    draft.write(path, rewritten(draft.read(path), new_text, path))


@contextmanager
def expecting_known_shape(action: str) -> Iterator[None]:
    """Turn a failure over a value of the wrong type into an error: `cannot ACTION: ...`."""
    try:
        yield
    except (AttributeError, TypeError):
        raise MnemoError(f"cannot {action}: its settings have an unknown shape") from None


def _with_settings(text: str, path: str, old: Settings, new: Settings) -> str:
    """Return the text of a file that holds the settings `old`, changed so that it holds `new`."""
    if path.endswith("toml"):
        # tomlkit's tables carry their own comments and layout.
        return tomlkit.dumps(new)
    if path.endswith(_YAML_SUFFIXES):
        new_text = yamltext.with_data(text, old, new)
    else:
        new_text = json_editing.with_data(text, new)
    if new_text is None:
        raise MnemoError(f"cannot edit {path} without rewriting what it has")
    return new_text


def table(settings: Settings, *keys: str) -> Any:
    """Return the nested dict `settings[key1][key2]...`, creating each absent or null level."""
    for key in keys:
        if settings.get(key) is None:
            settings[key] = {}
        settings = settings[key]
    return settings


def prune(settings: Settings, key: str, *below: str) -> None:
    """Delete `settings[key][below...]` if it is empty, and each parent that this leaves empty."""
    if below and settings.get(key):
        prune(settings[key], *below)
    if key in settings and not settings[key]:
        del settings[key]
