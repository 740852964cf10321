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
_MASON_SETTINGS_FILES = (
    "./.env",
    "./memory-mason.json",
    "~/.memory-mason/.env",
    "~/.memory-mason/config.json",
)
# What follows `NAME=` in a .env file: `"a b"`, `'a b'` or `a b`, and perhaps ` # a comment`.
# These are not a shell's rules: the backslashes of a Windows path are no escapes.
_ENV_VALUE = r"""(?:"([^"\n]*)"|'([^'\n]*)'|(.*?))[ \t]*(?:[ \t]#.*)?$"""


class _VaultLocation(NamedTuple):
    # The path of the Obsidian vault's folder.
    vault: str
    # The folder inside the vault that holds the preset's notes.
    subfolder: str


@contextmanager
def vault_gate(gate: Gate, preset: str = DEFAULT_PRESET) -> Iterator[Gate]:
    """Yield the open workspace (a `Gate`) of the vault that a command should work on.

    That is `gate` if it has a `[vault]` table. Otherwise it is the vault that Memory Mason's
    settings or `OBSIDIAN_VAULT_PATH` point to, which gets `preset` if it has no configuration.
    """
    if _configured_vault(gate):
        yield gate
        return

    project = os.path.join(gate.top, gate.start)
    mason_location = None
    # The variable outranks Memory Mason's settings, except for Memory Mason's own commands.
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
        # A vault that Memory Mason's settings name is read with its preset and at its folder,
        # whatever the vault's own configuration says.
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
    for name in _MASON_SETTINGS_FILES:
        file = os.path.join(project, os.path.expanduser(name))
        with suppress(MnemoError):
            # Some secret managers make `.env` a pipe, and reading that would wait for them.
            if os.path.isfile(file) and _read_vault_location(file).vault:
                return True
    return False


def _configured_vault(gate: Gate) -> Vault | None:
    """Return the `[vault]` settings of the gate's working tree, if it has any."""
    return gate.with_its_config(gate.working_tree()).config.inputs.get(Vault)


def _default_vault(preset: str, root: str, subfolder: str) -> Vault:
    """Return the settings to assume for a vault at `root` that has no `[vault]` table."""
    return Vault.read(Table({"vault": {"preset": preset, "subfolder": subfolder}}, "", root))


def _location_from_environment(project: str) -> _VaultLocation:
    """Return the vault's folder from `OBSIDIAN_VAULT_PATH`, which may be relative to `project`.

    This is the last place to be tried, so an unset variable is an error.
    """
    named = os.environ.get(_VAULT_VARIABLE, "")
    if not named:
        raise MnemoError(
            f"no vault is named in mnemosyne.toml, {_VAULT_VARIABLE}, "
            f"{', '.join(_MASON_SETTINGS_FILES)}",
            f"run `mnemo init` in the vault, add a [vault] table, or set {_VAULT_VARIABLE}",
        )
    vault = os.path.join(project, os.path.expanduser(named))
    if not os.path.isdir(vault):
        raise MnemoError(f"{_VAULT_VARIABLE}: the vault `{named}` is not a folder")
    return _VaultLocation(vault, subfolder="")


def _location_from_mason_settings(project: str) -> _VaultLocation | None:
    """Return the vault's folder and its notes' subfolder, as the Memory Mason tool is configured.

    The first of its settings files that names a vault decides. None means that none does.
    """
    default_subfolder = _default_vault(_MASON, root="", subfolder="").traits.default_subfolder
    for name in _MASON_SETTINGS_FILES:
        file = os.path.normpath(os.path.join(project, os.path.expanduser(name)))
        vault, subfolder = _read_vault_location(file)
        if not vault:
            continue
        folder = os.path.join(project, os.path.expanduser(vault))
        inside = paths.join("", (subfolder or default_subfolder).replace("\\", "/"))
        if inside is None:
            raise MnemoError(f"{file}: the subfolder `{subfolder}` is outside the vault")
        if not os.path.isdir(folder):
            raise MnemoError(f"{file}: the vault `{vault}` is not a folder")
        return _VaultLocation(folder, inside)
    return None


def _read_vault_location(file: str) -> _VaultLocation:
    """Read the Obsidian vault's path and its notes' subfolder from a Memory Mason settings file.

    `file` is JSON or a .env file. A value is "" if it is not set, or if the file does not exist.
    """
    try:
        with open(file, "rb") as handle:
            utf8 = normalise(handle.read(), strict=True) or b""
        if file.endswith(".json"):
            return _location_in_json(utf8)
    except (FileNotFoundError, IsADirectoryError, NotADirectoryError):
        return _VaultLocation(vault="", subfolder="")
    except (OSError, UnreadableError) as error:
        raise MnemoError(f"{file}: {getattr(error, 'strerror', error)}") from None
    text = utf8.decode()
    return _VaultLocation(
        _env_value(text, "MEMORY_MASON_VAULT_PATH"), _env_value(text, "MEMORY_MASON_SUBFOLDER")
    )


def _location_in_json(utf8: bytes) -> _VaultLocation:
    """Read the vault's path and subfolder from Memory Mason's JSON settings, "" where unset."""
    settings = load_object(utf8)
    vault = settings.get("vaultPath") or ""
    subfolder = settings.get("subfolder") or ""
    if not isinstance(vault, str) or not isinstance(subfolder, str):
        raise UnreadableError("`vaultPath` and `subfolder` must be strings")
    return _VaultLocation(vault, subfolder)


def _env_value(text: str, name: str) -> str:
    """Return the last value that a .env file's text gives the variable, or an empty string."""
    assignments = re.findall(rf"(?m)^[ \t]*(?:export +)?{name}[ \t]*=[ \t]*{_ENV_VALUE}", text)
    if not assignments:
        return ""
    # There is a group for each kind of quoting, and only one of them has matched.
    return "".join(assignments[-1])
