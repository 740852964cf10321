"""Finding the vault from outside it."""

import os
import re
from collections.abc import Iterator
from contextlib import contextmanager

from mnemo.config.schema import CONFIG_NAMES, DEFAULT_PRESET, Vault
from mnemo.config.table import Table
from mnemo.config.vault import read_vault
from mnemo.engine.gate import Gate
from mnemo.extract.formats.obsidian.attachment import load_object
from mnemo.model import paths
from mnemo.model.errors import MnemoError, UnreadableError
from mnemo.model.text import normalise

_MASON = "memory-mason"
_VARIABLE = "OBSIDIAN_VAULT_PATH"
# Memory Mason's, in order of precedence.
_SETTINGS = ("./.env", "./memory-mason.json", "~/.memory-mason/.env", "~/.memory-mason/config.json")


@contextmanager
def vault_gate(gate: Gate, preset: str = DEFAULT_PRESET) -> Iterator[Gate]:
    """This workspace if it has a vault, or else the one that the settings name.

    `preset` is what a vault with no configuration of its own is taken for.
    """
    if gate.side(gate.working_tree()).config.inputs.vault:
        yield gate
        return
    project, named = os.path.join(gate.top, gate.start), os.environ.get(_VARIABLE, "")
    mason = _configured(project) if preset == _MASON or not named else None
    if not (mason or named):
        raise MnemoError(
            f"no vault is named in mnemosyne.toml, {_VARIABLE}, {', '.join(_SETTINGS)}",
            f"run `mnemo init` in the vault, add a [vault] table, or set {_VARIABLE}",
        )
    vault, subfolder = mason or (os.path.join(project, os.path.expanduser(named)), "")
    if not os.path.isdir(vault):
        raise MnemoError(f"{_VARIABLE}: the vault `{named}` is not a folder")
    inner = os.path.join(vault, subfolder)
    has_own = any(os.path.exists(os.path.join(inner, name)) for name in CONFIG_NAMES)
    with Gate(inner if has_own else vault) as other:
        root = other.start if has_own else paths.child(other.start, subfolder).rstrip("/")
        known = other.side(other.working_tree()).config.inputs.vault
        if known is None or (mason and (known.preset, known.root) != (_MASON, root)):
            other.overrides["vault"] = _vault(root, subfolder, _MASON if mason else preset)
        yield other


def _vault(root: str, subfolder: str, preset: str = _MASON) -> Vault:
    return read_vault(Table({"preset": preset, "subfolder": subfolder}, ""), root)


def _configured(project: str) -> tuple[str, str] | None:
    default = _vault("", "").default_subfolder
    for name in _SETTINGS:
        file = os.path.normpath(os.path.join(project, os.path.expanduser(name)))
        vault, subfolder = _read(file)
        if not vault:
            continue
        folder = os.path.join(project, os.path.expanduser(vault))
        inside = paths.join("", (subfolder or default).replace("\\", "/"))
        if inside is None:
            raise MnemoError(f"{file}: the subfolder `{subfolder}` is outside the vault")
        if not os.path.isdir(folder):
            raise MnemoError(f"{file}: the vault `{vault}` is not a folder")
        return folder, inside
    return None


def _read(file: str) -> tuple[str, str]:
    try:
        with open(file, "rb") as handle:
            utf8 = normalise(handle.read()) or b""
        if file.endswith(".json"):
            settings = load_object(utf8)
            vault, subfolder = settings.get("vaultPath") or "", settings.get("subfolder") or ""
            if not isinstance(vault, str) or not isinstance(subfolder, str):
                raise UnreadableError("`vaultPath` and `subfolder` must be strings")
            return vault, subfolder
    except (FileNotFoundError, IsADirectoryError, NotADirectoryError):
        return "", ""
    except (OSError, UnreadableError) as error:
        raise MnemoError(f"{file}: {getattr(error, 'strerror', error)}") from None
    return _variable(utf8.decode(), "VAULT_PATH"), _variable(utf8.decode(), "SUBFOLDER")


def _variable(text: str, name: str) -> str:
    # Not a shell's rules: the backslashes of a Windows path are no escapes.
    value = r"""(?:"([^"\n]*)"|'([^'\n]*)'|(.*?))[ \t]*(?:[ \t]#.*)?$"""
    found = re.findall(rf"(?m)^[ \t]*(?:export +)?MEMORY_MASON_{name}[ \t]*=[ \t]*{value}", text)
    return "".join(found[-1]) if found else ""
