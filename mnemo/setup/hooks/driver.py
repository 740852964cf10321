"""Installing the store's merge driver."""

import os
import re

from mnemo.edit.textfile import rewritten, text_of
from mnemo.edit.transaction import transaction
from mnemo.engine.gate import Gate
from mnemo.setup.hooks.local import own_python

# Where a driver cannot run, git would keep our side without a word.
_DRIVER = (
    "if {python} -P -m mnemo --version >/dev/null 2>&1; "
    "then {python} -P -m mnemo merge-driver %O %A %B; "
    "else git merge-file -L ours -L base -L theirs %A %O %B; fi"
)


def install_driver(gate: Gate) -> str | None:
    """Gives the attributes file, or None for a workspace with no store."""
    with transaction(gate) as draft:
        inputs = draft.base.scope.inputs
        if not draft.base.scope.has_store:
            return None
        python = own_python().replace("%", "%%")
        gate.git.git.run("config", "merge.mnemo.name", "mnemo's store, record by record")
        gate.git.git.run("config", "merge.mnemo.driver", _DRIVER.format(python=python))
        path = ".gitattributes"
        text = text_of(draft.read(path), path).decode()
        lines = [f"{_pattern(each)} merge=mnemo" for each in (inputs.store, inputs.page)]
        missing = "".join(f"{line}\n" for line in lines if line not in text.split("\n"))
        gap = "\n" if missing and text and not text.endswith("\n") else ""
        draft.write(path, rewritten(draft.read(path), text + gap + missing, path))
        draft.apply()
    return os.path.join(gate.top, path)


def uninstall_driver(gate: Gate) -> bool:
    """The attributes stay, since other clones use them. Without a driver, git merges the text."""
    return gate.git.git.ask("config", "--local", "--remove-section", "merge.mnemo") is not None


def _pattern(path: str) -> str:
    return "/" + re.sub(r"[\\*?\[]", r"\\\g<0>", path).replace(" ", "[[:space:]]")
