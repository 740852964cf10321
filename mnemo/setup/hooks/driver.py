"""Installing the merge drivers that features declare."""

import re

from mnemo.core.edit.textfile import rewritten, text_of, with_final_newline
from mnemo.core.edit.transaction import Draft
from mnemo.core.engine.gate import Gate
from mnemo.core.index.scope import Scope
from mnemo.core.model.errors import MnemoError
from mnemo.core.setup import MergeDriver, setups_of
from mnemo.setup.hooks.script import own_python

ATTRIBUTES_FILE = ".gitattributes"
# Where a driver cannot run, git would keep our side without a word.
_COMMAND = (
    "if {python} -P -m mnemo --version >/dev/null 2>&1; "
    "then {python} -P -m mnemo {arguments}; "
    "else git merge-file -L ours -L base -L theirs %A %O %B; fi"
)


def all_drivers(scope: Scope) -> list[MergeDriver]:
    """Return the merge driver of every feature that has one."""
    drivers = []
    for setup in setups_of(scope.feature_table):
        if driver := setup.merge_driver(scope):
            drivers.append(driver)
    return drivers


def needed_drivers(scope: Scope) -> list[MergeDriver]:
    """Return the merge drivers that have files to merge in this workspace."""
    return [driver for driver in all_drivers(scope) if driver.files]


def add_attributes(draft: Draft, driver: MergeDriver) -> None:
    """Make `.gitattributes` name a merge driver for each of the files that it merges."""
    old_bytes = draft.read(ATTRIBUTES_FILE)
    text = text_of(old_bytes, ATTRIBUTES_FILE).decode()
    present_lines = text.split("\n")
    for path in driver.files:
        line = f"{_attribute_pattern(path)} merge={driver.name}"
        if line not in present_lines:
            text = with_final_newline(text) + line + "\n"
    draft.write(ATTRIBUTES_FILE, rewritten(old_bytes, text, ATTRIBUTES_FILE))


def is_configured(gate: Gate, driver: MergeDriver) -> bool:
    """Tell whether git has a command for this merge driver."""
    return bool(gate.repo.git.ask("config", f"merge.{driver.name}.driver"))


def configure(gate: Gate, driver: MergeDriver) -> None:
    """Define a merge driver in the clone's git configuration.

    Git writes each setting whole or not at all. The command goes first, since a driver that has a
    name and no command would stop merges.
    """
    # Git takes a single `%` for a placeholder.
    python = own_python().replace("%", "%%")
    command = _COMMAND.format(python=python, arguments=driver.arguments)
    try:
        gate.repo.git.run("config", f"merge.{driver.name}.driver", command)
        gate.repo.git.run("config", f"merge.{driver.name}.name", driver.description)
    except MnemoError as error:
        message = f"the hooks are installed, but {driver.title} is not: {error}"
        raise MnemoError(message, "remove the cause, and run this command again") from None


def unconfigure(gate: Gate, driver: MergeDriver) -> bool:
    """Remove a merge driver from the clone's git configuration. Return whether it was there.

    The attributes stay, since other clones use them. Without a driver, git merges the text.
    """
    git = gate.repo.git
    if git.ask("config", "--local", "--get-regexp", rf"^merge\.{driver.name}\.") is None:
        return False
    try:
        git.run("config", "--local", "--remove-section", f"merge.{driver.name}")
    except MnemoError as error:
        message = f"the hooks are removed, but {driver.title} is not: {error}"
        raise MnemoError(message, "remove the cause, and run this command again") from None
    return True


def _attribute_pattern(path: str) -> str:
    """Return the pattern for `.gitattributes` that matches this very path and no other."""
    escaped = re.sub(r"[\\*?\[]", r"\\\g<0>", path)
    return "/" + escaped.replace(" ", "[[:space:]]")
