"""The scripts and targets that a package's manifest, a Makefile or a justfile defines."""

import json
import re
import tomllib
from collections.abc import Iterator
from typing import Any

from mnemo.core.model.text import normalise
from mnemo.features.mentions.facts import Script, Scripts
from mnemo.features.mentions.scanning.shell import JUST, MAKE, PACKAGE, PROGRAM

_FAMILIES = {
    PACKAGE: r"package\.json",
    MAKE: r"(?:GNU)?[Mm]akefile|.+\.mk",
    JUST: r"\.?[Jj]ustfile|.+\.just",
    PROGRAM: r"pyproject\.toml",
}
_SCRIPT_NAME = r"[\w@][\w:.@/+-]*(?<!:)"
# The indented lines that follow.
_BODY = r"((?:\n[ \t]+.*)*)"
# `build test: deps`, and not `NAME := value`.
_MAKE_RULE = rf"(?m)^([\w%][\w%./ -]*):(?!:?=).*{_BODY}"
# `@build arg: deps` or `alias b := build`.
_JUST_RECIPE = rf"(?m)^(?:@?([\w-]+)[^:\n]*:(?!=).*|alias +([\w-]+) *:=.*){_BODY}"


def family_of(name: str) -> str:
    """Return which kind of scripts a file of this name defines, or "" if it defines none."""
    for family, file_names in _FAMILIES.items():
        if re.fullmatch(file_names, name):
            return family
    return ""


def read_scripts(data: bytes, family: str) -> Scripts:
    """Return a manifest's scripts. `family` is its kind, such as `make` or `package`.

    With a `%` rule, any name may be a script. In a malformed file, any of its words may be one.
    """
    text = (normalise(data) or b"").decode()
    try:
        scripts = tuple(_scripts(text, family))
    except (ValueError, AttributeError, TypeError, RecursionError):
        words = dict.fromkeys(re.findall(_SCRIPT_NAME, text))
        # Each has a body of its own, so that none passes for another's new name.
        return Scripts(tuple(Script(word, body=word) for word in words), is_malformed=True)
    return Scripts(scripts, is_open=any(script.name == "%" for script in scripts))


def _scripts(text: str, family: str) -> Iterator[Script]:
    """Yield a manifest's scripts, with the parser for its kind."""
    if family == MAKE:
        return _make_targets(text)
    if family == JUST:
        return _just_recipes(text)
    if family == PACKAGE:
        return _package_scripts(text)
    return _pyproject_scripts(text)


def _make_targets(makefile: str) -> Iterator[Script]:
    for targets, body in re.findall(_MAKE_RULE, makefile):
        for target in targets.split():
            yield Script(target, body.strip())


def _just_recipes(justfile: str) -> Iterator[Script]:
    for name, alias, body in re.findall(_JUST_RECIPE, justfile):
        yield Script(name or alias, body.strip())


def _package_scripts(package_json: str) -> Iterator[Script]:
    """Yield a package's scripts, and its dependencies, since `yarn jest` runs one of those."""
    package = json.loads(package_json)
    yield from _script_table(package.get("scripts"))
    for key in ("dependencies", "devDependencies"):
        for name in package.get(key) or ():
            yield Script(name)


def _pyproject_scripts(pyproject: str) -> Iterator[Script]:
    """Yield the programs that a Python project installs, by the standard's tables or Poetry's."""
    settings = tomllib.loads(pyproject)
    for table in (settings.get("project", {}), settings.get("tool", {}).get("poetry", {})):
        yield from _script_table(table.get("scripts"))
        yield from _script_table(table.get("gui-scripts"))


def _script_table(scripts: Any) -> Iterator[Script]:
    """Yield the scripts of a table of names and commands, which may be missing."""
    for name, body in (scripts or {}).items():
        yield Script(name, str(body))
