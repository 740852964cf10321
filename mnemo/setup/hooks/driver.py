"""Installing the store's merge driver."""

import re

from mnemo.core.edit.textfile import rewritten, text_of, with_final_newline
from mnemo.core.edit.transaction import Draft
from mnemo.core.engine.gate import Gate
from mnemo.core.model import paths
from mnemo.core.model.errors import MnemoError
from mnemo.features.store.scope import has_store, store_files
from mnemo.setup.hooks.script import own_python

# Where a driver cannot run, git would keep our side without a word.
_DRIVER = (
    "if {python} -P -m mnemo --version >/dev/null 2>&1; "
    "then {python} -P -m mnemo merge-driver %O %A %B; "
    "else git merge-file -L ours -L base -L theirs %A %O %B; fi"
)


def add_attributes(draft: Draft) -> str | None:
    """Make `.gitattributes` name mnemo's merge driver for the store and its page.

    Return that file's path as the user would type it, or None if there is no store.
    """
    if not has_store(draft.base.scope):
        return None
    files = store_files(draft.base.scope)
    path = ".gitattributes"
    text = text_of(draft.read(path), path).decode()
    present_lines = text.split("\n")
    for merged_file in (files.store, files.page):
        line = f"{_attribute_pattern(merged_file)} merge=mnemo"
        if line not in present_lines:
            text = with_final_newline(text) + line + "\n"
    draft.write(path, rewritten(draft.read(path), text, path))
    return paths.from_folder(draft.location(path))


def configure(gate: Gate) -> None:
    """Define the merge driver in the clone's git configuration.

    Git writes each setting whole or not at all. The command goes first, since a driver that has a
    name and no command would stop merges.
    """
    # Git takes a single `%` for a placeholder.
    command = _DRIVER.format(python=own_python().replace("%", "%%"))
    try:
        gate.git.git.run("config", "merge.mnemo.driver", command)
        gate.git.git.run("config", "merge.mnemo.name", "mnemo's store, record by record")
    except MnemoError as error:
        message = f"the hooks are installed, but the store's merge driver is not: {error}"
        raise MnemoError(message, "remove the cause, and run this command again") from None


def unconfigure(gate: Gate) -> bool:
    """Remove the merge driver from the clone's git configuration. Return whether it was there.

    The attributes stay, since other clones use them. Without a driver, git merges the text.
    """
    git = gate.git.git
    if git.ask("config", "--local", "--get-regexp", r"^merge\.mnemo\.") is None:
        return False
    try:
        git.run("config", "--local", "--remove-section", "merge.mnemo")
    except MnemoError as error:
        message = f"the hooks are removed, but the store's merge driver is not: {error}"
        raise MnemoError(message, "remove the cause, and run this command again") from None
    return True


def _attribute_pattern(path: str) -> str:
    """Return the pattern for `.gitattributes` that matches this very path and no other."""
    escaped = re.sub(r"[\\*?\[]", r"\\\g<0>", path)
    return "/" + escaped.replace(" ", "[[:space:]]")
