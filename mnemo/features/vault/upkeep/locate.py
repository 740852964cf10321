"""Finding the vault from outside it."""

import os
import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import NamedTuple

from mnemo.core.config.schema import CONFIG_NAMES
from mnemo.core.config.table import Table
from mnemo.core.engine.gate import Gate
from mnemo.core.model import paths
from mnemo.core.model.errors import MnemoError, UnreadableError
from mnemo.core.model.text import normalise
from mnemo.features.vault.attachment import load_object
from mnemo.features.vault.settings import DEFAULT_PRESET, Vault

_MASON = "memory-mason"
_VAULT_VARIABLE = "OBSIDIAN_VAULT_PATH"
# Memory Mason's settings files, in order of precedence.
_SETTINGS = ("./.env", "./memory-mason.json", "~/.memory-mason/.env", "~/.memory-mason/config.json")
# What follows `NAME=` in a .env file: `"a b"`, `'a b'` or `a b`, and perhaps ` # a comment`.
# These are not a shell's rules: the backslashes of a Windows path are no escapes.
_ENV_VALUE = r"""(?:"([^"\n]*)"|'([^'\n]*)'|(.*?))[ \t]*(?:[ \t]#.*)?$"""


class _Location(NamedTuple):
    vault: str
    # The folder inside the vault that holds the preset's notes.
    subfolder: str


@contextmanager
def vault_gate(gate: Gate, preset: str = DEFAULT_PRESET) -> Iterator[Gate]:
    """Yield a gate on the vault: `gate` if its workspace has one, else the one that settings name.

    `preset` is what a vault with no configuration of its own is taken for.
    """
    if _configured_vault(gate):
        yield gate
        return

    project = os.path.join(gate.top, gate.start)
    mason_location = None
    if preset == _MASON or not os.environ.get(_VAULT_VARIABLE):
        mason_location = _location_from_mason_settings(project)
    vault, subfolder = mason_location or _location_from_environment(project)

    notes_folder = os.path.join(vault, subfolder)
    has_own_config = any(os.path.exists(os.path.join(notes_folder, name)) for name in CONFIG_NAMES)
    start = notes_folder if has_own_config else vault
    with Gate(gate.features, start) as outside_gate:
        root = outside_gate.start
        if not has_own_config:
            root = paths.child(root, subfolder).rstrip("/")
        configured = _configured_vault(outside_gate)
        if mason_location:
            if configured is None or (configured.preset, configured.root) != (_MASON, root):
                outside_gate.overrides[Vault] = vars(_default_vault(_MASON, root, subfolder))
        elif configured is None:
            outside_gate.overrides[Vault] = vars(_default_vault(preset, root, subfolder))
        yield outside_gate


def names_a_vault(project: str) -> bool:
    """Tell whether the environment or Memory Mason's settings name a vault for a project's folder.

    It never fails: a settings file that cannot be read names none.
    """
    if os.environ.get(_VAULT_VARIABLE):
        return True
    for name in _SETTINGS:
        file = os.path.join(project, os.path.expanduser(name))
        with suppress(MnemoError):
            # Some secret managers make `.env` a pipe, and reading that would wait for them.
            if os.path.isfile(file) and _read_settings(file).vault:
                return True
    return False


def _configured_vault(gate: Gate) -> Vault | None:
    """Return the `[vault]` settings of the gate's working tree, if it has any."""
    return gate.with_its_config(gate.working_tree()).config.inputs.get(Vault)


def _default_vault(preset: str, root: str, subfolder: str) -> Vault:
    """Return the settings of a `[vault]` table that gives only a preset and a subfolder."""
    return Vault.read(Table({"vault": {"preset": preset, "subfolder": subfolder}}, "", root))


def _location_from_environment(project: str) -> _Location:
    """Return the vault that `OBSIDIAN_VAULT_PATH` names. It is the last resort, so it must."""
    named = os.environ.get(_VAULT_VARIABLE, "")
    if not named:
        raise MnemoError(
            f"no vault is named in mnemosyne.toml, {_VAULT_VARIABLE}, {', '.join(_SETTINGS)}",
            f"run `mnemo init` in the vault, add a [vault] table, or set {_VAULT_VARIABLE}",
        )
    vault = os.path.join(project, os.path.expanduser(named))
    if not os.path.isdir(vault):
        raise MnemoError(f"{_VAULT_VARIABLE}: the vault `{named}` is not a folder")
    return _Location(vault, "")


def _location_from_mason_settings(project: str) -> _Location | None:
    """Return the vault from the first of Memory Mason's settings files that names one."""
    default_subfolder = _default_vault(_MASON, "", "").traits.default_subfolder
    for name in _SETTINGS:
        file = os.path.normpath(os.path.join(project, os.path.expanduser(name)))
        vault, subfolder = _read_settings(file)
        if not vault:
            continue
        folder = os.path.join(project, os.path.expanduser(vault))
        inside = paths.join("", (subfolder or default_subfolder).replace("\\", "/"))
        if inside is None:
            raise MnemoError(f"{file}: the subfolder `{subfolder}` is outside the vault")
        if not os.path.isdir(folder):
            raise MnemoError(f"{file}: the vault `{vault}` is not a folder")
        return _Location(folder, inside)
    return None


def _read_settings(file: str) -> _Location:
    """Return the location as a JSON or .env file writes it. A missing file gives empty strings."""
    try:
        with open(file, "rb") as handle:
            utf8 = normalise(handle.read(), strict=True) or b""
        if file.endswith(".json"):
            return _location_in_json(utf8)
    except (FileNotFoundError, IsADirectoryError, NotADirectoryError):
        return _Location("", "")
    except (OSError, UnreadableError) as error:
        raise MnemoError(f"{file}: {getattr(error, 'strerror', error)}") from None
    text = utf8.decode()
    return _Location(
        _env_value(text, "MEMORY_MASON_VAULT_PATH"), _env_value(text, "MEMORY_MASON_SUBFOLDER")
    )


def _location_in_json(utf8: bytes) -> _Location:
    settings = load_object(utf8)
    vault = settings.get("vaultPath") or ""
    subfolder = settings.get("subfolder") or ""
    if not isinstance(vault, str) or not isinstance(subfolder, str):
        raise UnreadableError("`vaultPath` and `subfolder` must be strings")
    return _Location(vault, subfolder)


def _env_value(text: str, name: str) -> str:
    """Return the last value that a .env file's text gives the variable, or an empty string."""
    assignments = re.findall(rf"(?m)^[ \t]*(?:export +)?{name}[ \t]*=[ \t]*{_ENV_VALUE}", text)
    if not assignments:
        return ""
    # There is a group for each kind of quoting, and only one of them has matched.
    return "".join(assignments[-1])
