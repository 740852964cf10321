"""The scripts and targets that a package's manifest, a Makefile or a justfile defines."""

import json
import re
import tomllib
from collections.abc import Iterator
from typing import Any

from mnemo.extract.facts import Script, Scripts
from mnemo.extract.scanners.commands import JUST, MAKE, PACKAGE, PROGRAM
from mnemo.model.text import normalise

_FAMILIES = {
    PACKAGE: r"package\.json",
    MAKE: r"(?:GNU)?[Mm]akefile|.+\.mk",
    JUST: r"\.?[Jj]ustfile|.+\.just",
    PROGRAM: r"pyproject\.toml",
}
_BODY = r"((?:\n[ \t]+.*)*)"
_TARGETS = rf"(?m)^([\w%][\w%./ -]*):(?!:?=).*{_BODY}"
_RECIPE = rf"(?m)^(?:@?([\w-]+)[^:\n]*:(?!=).*|alias +([\w-]+) *:=.*){_BODY}"


def family_of(name: str) -> str:
    return next((family for family, names in _FAMILIES.items() if re.fullmatch(names, name)), "")


def read_scripts(data: bytes, family: str) -> Scripts:
    text = (normalise(data) or b"").decode()
    try:
        scripts = tuple(_scripts(text, family))
    except (ValueError, AttributeError, TypeError, RecursionError):
        return Scripts(is_open=True)
    return Scripts(scripts, any(each.name == "%" for each in scripts))


def _scripts(text: str, family: str) -> Iterator[Script]:
    if family == MAKE:
        for rule in re.finditer(_TARGETS, text):
            yield from (Script(name, rule[2].strip()) for name in rule[1].split())
    elif family == JUST:
        yield from (Script(m[1] or m[2], m[3].strip()) for m in re.finditer(_RECIPE, text))
    elif family == PACKAGE:
        package = json.loads(text)
        yield from _table(package.get("scripts"))
        for key in ("dependencies", "devDependencies"):
            yield from (Script(name) for name in package.get(key) or ())
    else:
        settings = tomllib.loads(text)
        for table in (settings.get("project", {}), settings.get("tool", {}).get("poetry", {})):
            yield from (*_table(table.get("scripts")), *_table(table.get("gui-scripts")))


def _table(scripts: Any) -> Iterator[Script]:
    return (Script(name, str(body)) for name, body in (scripts or {}).items())
