"""The scripts, tasks, extras and features that each kind of manifest defines."""

import json
import re
import tomllib
from collections.abc import Callable, Iterator, Mapping
from typing import Any

from mnemo.core.model.text import normalise
from mnemo.features.mentions.facts import Script, Scripts
from mnemo.features.mentions.scanning.runners import (
    EXTRA,
    FEATURE,
    PACKAGE,
    PROGRAM,
    package_family,
)

_SCRIPT_NAME = r"[\w@][\w:.@/+-]*(?<!:)"
# The indented lines that follow.
_BODY = r"((?:\n[ \t]+.*)*)"
# `build test: deps`, and not `NAME := value`.
_MAKE_RULE = rf"(?m)^([\w%][\w%./ -]*):(?!:?=)(.*){_BODY}"
# Another makefile, or a target whose name is a variable.
_MAKE_COMPUTES = r"(?m)^[-s]?include |^[^\s#=:]*\$[({][^=\n]*:(?!=)|\$\(eval "
# `@build arg: deps`, `alias b := build` or `mod docs`.
_JUST_RECIPE = rf"(?m)^(?:alias +([\w-]+) *:=|mod\?? +([\w-]+)|@?([\w-]+)[^:\n]*:(?!=))(.*){_BODY}"
_NOX_SESSION = rf"(?ms)^@(?:\w+\.)?session\b(.*?)^(?:async )?def (\w+)(?-s:.*{_BODY})"
_TOX_SECTION = r"(?m)^\[testenv:([^\]\n]+)\]((?:\n(?!\[).*)*)"


def read_scripts(data: bytes, kind: str) -> Scripts:
    """Return a manifest's scripts. In a malformed file, any of its words may be one."""
    text = (normalise(data) or b"").decode()
    row, _, task = kind.partition(" ")
    if task:
        return Scripts((Script(task, row, text or task),), families=(row,))
    try:
        return _READERS[row](text)
    except (ValueError, AttributeError, TypeError, RecursionError):
        words = dict.fromkeys(re.findall(_SCRIPT_NAME, text))
        # Each has a body of its own, so that none passes for another's new name.
        scripts = tuple(Script(word, "", body=word) for word in words)
        return Scripts(scripts, is_partial=True, is_malformed=True)


def _table(family: str, scripts: Mapping[str, Any] | None) -> list[Script]:
    """List the scripts of a table of names and commands, which may be missing."""
    return [Script(name, family, repr(body)) for name, body in (scripts or {}).items()]


def _at(settings: Any, *keys: str) -> Any:
    """Give the table under some keys, which is empty if one of them is missing."""
    for key in keys:
        settings = settings.get(key) or {}
    return settings


def _makefile(text: str) -> Scripts:
    scripts = []
    for targets, needs, body in re.findall(_MAKE_RULE, text):
        scripts += [Script(name, "make", body.strip() or f":{needs}") for name in targets.split()]
    return Scripts(
        tuple(scripts),
        ("make",),
        is_partial=bool(re.search(_MAKE_COMPUTES, text)),
        patterns=tuple(each.name.replace("%", "*") for each in scripts if "%" in each.name),
    )


def _justfile(text: str) -> Scripts:
    scripts, in_modules = [], []
    for alias, module, name, rest, body in re.findall(_JUST_RECIPE, text):
        scripts.append(Script(alias or module or name, "just", body.strip() or f":{rest}"))
        if module:
            in_modules.append(f"{module}::*")
    return Scripts(tuple(scripts), ("just",), patterns=tuple(in_modules))


def _package_json(text: str) -> Scripts:
    """Give a package's scripts, and its dependencies, since `yarn jest` runs one of those."""
    package = json.loads(text)
    scripts = _table(PACKAGE, package.get("scripts"))
    for key in ("dependencies", "devDependencies"):
        scripts += [Script(name, PACKAGE) for name in package.get(key) or ()]
    name, programs = str(package.get("name") or ""), package.get("bin") or ()
    if isinstance(programs, str):
        programs = [name.rpartition("/")[2]]
    return Scripts(tuple(scripts), (PACKAGE,), package=name, programs=tuple(programs))


def _pyproject(text: str) -> Scripts:
    """Give a Python project's programs and extras, and the tasks of the tools that it sets up."""
    settings = tomllib.loads(text)
    project, tool = _at(settings, "project"), _at(settings, "tool")
    programs = []
    for table in (project, _at(tool, "poetry")):
        programs += _table(PROGRAM, table.get("scripts")) + _table(
            PROGRAM, table.get("gui-scripts")
        )
    scripts = programs + _table("pdm", _at(tool, "pdm", "scripts"))
    scripts += _table("poe", _at(tool, "poe", "tasks"))
    scripts += _hatch_scripts(_at(tool, "hatch"))
    scripts += _tox_environments(_at(tool, "tox"))
    families = [name for name in ("tox", "poe") if name in tool]
    is_partial = "include" in _at(tool, "poe") or "optional-dependencies" in project.get(
        "dynamic", ()
    )

    name = str(project.get("name") or _at(tool, "poetry").get("name") or "")
    extras = project.get("optional-dependencies") or _at(tool, "poetry", "extras")
    for family in (EXTRA, package_family(EXTRA, name)):
        scripts += _table(family, extras)
        if name:
            families.append(family)
    # `pdm run ruff` still works when a script of that name goes, if the project needs `ruff`.
    for needed in re.findall(
        r"""(?m)(?:^|[\[,])\s*["']([\w-]+)[\w\[\],]*(?:["']| *[<>=~;])""", text
    ):
        scripts += [Script(needed, "pdm"), Script(needed, "hatch")]
    names = tuple(program.name for program in programs)
    return Scripts(tuple(scripts), tuple(families), is_partial, package=name, programs=names)


def _hatch_scripts(hatch: Mapping[str, Any]) -> Iterator[Script]:
    """Yield each script as `lint:check`, and those of the default environment as `check` too."""
    environments = _at(hatch, "envs")
    for environment, settings in environments.items():
        inherited = _at(environments, settings.get("template", "default"), "scripts")
        for name, body in (inherited | _at(settings, "scripts")).items():
            yield Script(f"{environment}:{name}", "hatch", repr(body))
            if environment == "default":
                yield Script(name, "hatch", repr(body))


def _tox_environments(tox: Mapping[str, Any]) -> list[Script]:
    scripts = _table("tox", _at(tox, "env"))
    scripts += _tox_ini(tox.get("legacy_tox_ini", "")).scripts
    return scripts + _tox_words(repr(tox) if tox else "")


def _tox_words(text: str) -> list[Script]:
    """List each word of tox's settings, since a condition such as `lint: ruff` makes it work."""
    return [Script(word, "tox") for word in dict.fromkeys(re.findall(r"\w[\w.-]*", text))]


def _tox_ini(text: str) -> Scripts:
    scripts = []
    for names, body in re.findall(_TOX_SECTION, text):
        scripts += [Script(name, "tox", f":{body.strip()}") for name in _expanded(names)]
    without_comments = re.sub(r"(?m)^\s*[#;].*", "", text)
    for names in re.findall(r"[\w.-]*\{[\w., -]+\}[\w.{},-]*", without_comments):
        scripts += [Script(name, "tox") for name in _expanded(names)]
    return Scripts((*scripts, *_tox_words(without_comments)), ("tox",))


def _expanded(names: str, room: int = 3) -> list[str]:
    """Expand the first few braces: `docs-{build,serve}` gives `docs-build` and `docs-serve`."""
    braces = re.search(r"\{([^{}]*)\}", names)
    if braces is None or not room:
        return [name.strip() for name in names.split(",")]
    expanded = []
    for choice in braces[1].split(",")[:20]:
        chosen = names[: braces.start()] + choice.strip() + names[braces.end() :]
        expanded += _expanded(chosen, room - 1)
    return expanded


def _noxfile(text: str) -> Scripts:
    scripts = []
    for arguments, function, body in re.findall(_NOX_SESSION, text):
        named = re.search(r"""name *= *["']([\w.-]+)""", arguments)
        scripts.append(Script(named[1] if named else function, "nox", f":{body.strip()}"))
    # Sessions may be imported, or made in a loop.
    is_partial = not scripts or bool(re.search(r"(?m)^ +@\S*session\b|^ *nox\.session\(", text))
    return Scripts(tuple(scripts), ("nox",), is_partial=is_partial)


def _taskfile(text: str) -> Scripts:
    import yaml

    try:
        settings = yaml.load(text, getattr(yaml, "CBaseLoader", yaml.BaseLoader)) or {}
    except yaml.YAMLError as error:
        raise ValueError from error
    scripts = []
    for name, task in _at(settings, "tasks").items():
        details = task if isinstance(task, dict) else {}
        # An alias of YAML may stand for a great deal of text, so only plain commands are kept.
        commands = details.get("cmds") or details.get("cmd") or task
        listed = commands if isinstance(commands, list) else [commands]
        body = ":" + "\n".join(command for command in listed if isinstance(command, str))
        for each in (name, *details.get("aliases", ())):
            scripts.append(Script(str(each)[:200], "task", body))
    patterns = tuple(script.name for script in scripts if "*" in script.name)
    return Scripts(tuple(scripts), ("task",), "includes" in settings, patterns=patterns)


def _mise(text: str) -> Scripts:
    settings = tomllib.loads(text)
    tasks = _at(settings, "tasks")
    scripts = _table("mise", tasks)
    for task in tasks.values():
        aliases = task.get("alias", []) if isinstance(task, dict) else []
        for alias in [aliases] if isinstance(aliases, str) else aliases:
            scripts.append(Script(str(alias), "mise", repr(task)))
    return Scripts(tuple(scripts), ("mise",), is_partial="task_config" in settings)


def _cargo_toml(text: str) -> Scripts:
    """Give a crate's features, which its optional dependencies are too, and its programs."""
    settings = tomllib.loads(text)
    name = str(_at(settings, "package").get("name") or "")
    dependencies = dict(_at(settings, "dependencies"))
    for target in _at(settings, "target").values():
        dependencies |= _at(target, "dependencies")
    optional = [key for key, how in dependencies.items() if "optional" in how]
    families = (FEATURE, package_family(FEATURE, name))
    scripts = []
    for family in families:
        scripts += _table(family, _at(settings, "features"))
        scripts += [Script(key, family) for key in (*optional, "default")]
    programs = tuple(str(program.get("name", "")) for program in settings.get("bin", ()))
    package = str(_at(settings, "lib").get("name") or name)
    return Scripts(tuple(scripts), families, package=package, programs=programs)


def _go_mod(text: str) -> Scripts:
    module = re.search(r'(?m)^module\s+"?([^\s"]+)', text)
    return Scripts(package=module[1] if module else "")


def _toml_reader(read: Callable[[Any], Any]) -> Callable[[str], Scripts]:
    """Make the reader of a TOML file from a function that lists the scripts in its settings."""
    return lambda text: Scripts(tuple(read(tomllib.loads(text))))


# By the rows of `manifest_files.MANIFESTS`.
_READERS: dict[str, Callable[[str], Scripts]] = {
    "npm": _package_json,
    "make": _makefile,
    "just": _justfile,
    "pyproject": _pyproject,
    "hatch": _toml_reader(_hatch_scripts),
    "tox": _tox_ini,
    "tox_toml": _toml_reader(_tox_environments),
    "nox": _noxfile,
    "task": _taskfile,
    "mise": _mise,
    "cargo": _cargo_toml,
    "cargo_aliases": _toml_reader(lambda settings: _table("cargo", settings.get("alias"))),
    "go": _go_mod,
}
