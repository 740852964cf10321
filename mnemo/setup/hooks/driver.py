"""Installing the store's merge driver."""

import re

from mnemo.edit.textfile import rewritten, text_of
from mnemo.edit.transaction import Draft
from mnemo.engine.gate import Gate
from mnemo.model import paths
from mnemo.model.errors import MnemoError
from mnemo.setup.hooks.script import own_python

# Where a driver cannot run, git would keep our side without a word.
_DRIVER = (
    "if {python} -P -m mnemo --version >/dev/null 2>&1; "
    "then {python} -P -m mnemo merge-driver %O %A %B; "
    "else git merge-file -L ours -L base -L theirs %A %O %B; fi"
)


def add_attributes(draft: Draft) -> str | None:
    """Gives the attributes file as the user would type it, or None if there is no store."""
    inputs, path = draft.base.scope.inputs, ".gitattributes"
    if not draft.base.scope.has_store:
        return None
    text = text_of(draft.read(path), path).decode()
    lines = [f"{_pattern(each)} merge=mnemo" for each in (inputs.store, inputs.page)]
    missing = "".join(f"{line}\n" for line in lines if line not in text.split("\n"))
    gap = "\n" if missing and text and not text.endswith("\n") else ""
    draft.write(path, rewritten(draft.read(path), text + gap + missing, path))
    return paths.from_folder(draft.location(path))


def configure(gate: Gate) -> None:
    """Git writes its settings whole or not at all. A name without a command would stop merges."""
    command = _DRIVER.format(python=own_python().replace("%", "%%"))
    try:
        gate.git.git.run("config", "merge.mnemo.driver", command)
        gate.git.git.run("config", "merge.mnemo.name", "mnemo's store, record by record")
    except MnemoError as error:
        message = f"the hooks are installed, but the store's merge driver is not: {error}"
        raise MnemoError(message, "remove the cause, and run this command again") from None


def unconfigure(gate: Gate) -> bool:
    """The attributes stay, since other clones use them. Without a driver, git merges the text."""
    git = gate.git.git
    if git.ask("config", "--local", "--get-regexp", r"^merge\.mnemo\.") is None:
        return False
    try:
        git.run("config", "--local", "--remove-section", "merge.mnemo")
    except MnemoError as error:
        message = f"the hooks are removed, but the store's merge driver is not: {error}"
        raise MnemoError(message, "remove the cause, and run this command again") from None
    return True


def _pattern(path: str) -> str:
    return "/" + re.sub(r"[\\*?\[]", r"\\\g<0>", path).replace(" ", "[[:space:]]")
