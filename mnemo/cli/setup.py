"""The commands that put mnemo to work in a repository."""

import shlex
import shutil

import click

from mnemo.cli.serving import AGENT_NAMES
from mnemo.core.model import paths
from mnemo.core.model.wording import plural
from mnemo.frontend.options import format_options
from mnemo.frontend.output import say
from mnemo.frontend.rendering.data import VERSION, dumps
from mnemo.frontend.rendering.escape import log_line, printable
from mnemo.frontend.session import open_gate
from mnemo.frontend.writing import open_draft, tell
from mnemo.setup.doctor import FAIL, OK, WARN, diagnose
from mnemo.setup.hooks import agents, installing
from mnemo.setup.init import update as updating
from mnemo.setup.init.scaffold import scaffold

commands = click.Group()
_COLOURS = {OK: "green", WARN: "yellow", FAIL: "red"}


@commands.command()
@click.option("--update", is_flag=True, help="Add the tables that an existing one lacks.")
def init(update: bool) -> None:
    """Write a mnemosyne.toml for what this repository already has."""
    if update:
        _update()
        return
    with open_draft() as draft:
        result = scaffold(draft)
        draft.apply()
    name = paths.name(result.path)
    tell(f"Wrote {name}. Now protected:")
    for line in result.protected:
        tell(f"  - {line}")
    for line in result.unprotected:
        tell(f"Not checked: {line}.")
    advice = ", which will not block commits" if result.inherited else ""
    tell(f"{plural(result.inherited, 'inherited finding')}{advice}.")
    if result.blocking:
        tell(f"{plural(result.blocking, 'reject')} in uncommitted work will block its commit.")
    if result.inherited or result.blocking:
        tell("`mnemo validate-workspace` lists them.")
    start = "" if draft.gate.repository else "git init && "
    tell(f"Next: {start}git add {name} && mnemo install-hooks")


def _update() -> None:
    with open_draft() as draft:
        added, name = updating.update(draft), draft.base.scope.show(draft.base.config.path)
        draft.apply()
    if added:
        tell(
            f"Added {', '.join(added)} to {name}. Faults that are already committed block nothing."
        )
        tell(f"Next: git add {shlex.quote(name)}")
    else:
        tell(f"{name} has every table that `init` would write.")


_global = click.option(
    "--global", "may_share", is_flag=True, help="Use a hooks folder that all repositories share."
)
_agent = click.option(
    "--agent",
    "agent_names",
    type=AGENT_NAMES,
    multiple=True,
    help="This agent's hooks, and not git's.",
)


def _add_to_agents(names: tuple[str, ...]) -> None:
    with open_draft() as draft:
        for name in names:
            agents.add(draft, name)
        draft.apply()
    for path in (agents.AGENTS[name].settings for name in names):
        shown = paths.from_folder(draft.location(path))
        tell(f"Added mnemo to {shown}" if path in draft.writes else f"{shown} already runs mnemo")
    if not shutil.which("mnemo"):
        tell("The agent will not find `mnemo` until it is on PATH.")


def _remove_from_agents(names: tuple[str, ...]) -> None:
    with open_draft() as draft:
        for name in names:
            agents.remove(draft, name)
        draft.apply()
    for name in names:
        path = agents.AGENTS[name].settings
        shown = paths.from_folder(draft.location(path))
        if agents.is_listed(draft, name):
            tell(f"{shown} still runs mnemo, in words of your own; remove those by hand")
        elif path in draft.writes:
            tell(f"Removed mnemo from {shown}")
        else:
            tell(f"{shown} does not run mnemo")


@commands.command()
@_global
@_agent
def install_hooks(may_share: bool, agent_names: tuple[str, ...]) -> None:
    """Run the check before every commit and merge.

    Where husky, lefthook, simple-git-hooks, pre-commit or prek owns the hooks, mnemo is added to
    that tool's settings.
    """
    if agent_names:
        _add_to_agents(agent_names)
        return
    with open_gate() as gate:
        lines = installing.install(gate, may_share=may_share)
    for line in lines:
        tell(line)


@commands.command()
@_global
@_agent
def uninstall_hooks(may_share: bool, agent_names: tuple[str, ...]) -> None:
    """Undo install-hooks, and put back the hooks that were there before."""
    if agent_names:
        _remove_from_agents(agent_names)
        return
    with open_gate() as gate:
        lines = installing.uninstall(gate, may_share=may_share)
    for line in lines or ["mnemo is in none of this clone's hooks."]:
        tell(line)


@commands.command()
@format_options
def doctor(as_json: bool) -> int:
    """Say whether the hook will run, what is guarded, and what is not.

    It exits 1 if the hook would not run, or if something that is configured guards nothing.
    """
    with open_draft() as draft:
        lines = list(diagnose(draft))
    passed = all(line.status != FAIL for line in lines)
    if as_json:
        checks = [line._asdict() for line in lines]
        say(dumps({"version": VERSION, "passed": passed, "checks": checks}), end="")
        return int(not passed)
    for line in lines:
        label = click.style(line.status.ljust(4), fg=_COLOURS[line.status], bold=True)
        say(f"{label} {line.topic}: {log_line(printable(line.message))}")
        if line.remedy:
            tell(f"     -> {line.remedy}")
    return int(not passed)
