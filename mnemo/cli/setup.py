"""The commands that put mnemo to work in a repository."""

import shlex
import shutil

import click

from mnemo.cli.serving import AGENT_NAMES
from mnemo.core.model import paths
from mnemo.core.model.findings import Severity
from mnemo.core.model.wording import join_with_and, plural
from mnemo.core.snapshot.repository import Repository
from mnemo.frontend.options import format_options
from mnemo.frontend.output import say
from mnemo.frontend.rendering.data import VERSION, dumps
from mnemo.frontend.rendering.escape import log_line, printable
from mnemo.frontend.session import open_gate
from mnemo.frontend.writing import open_draft, say_escaped
from mnemo.setup.diagnosis import Diagnosis, Status
from mnemo.setup.doctor import diagnose
from mnemo.setup.hooks import agents, installing
from mnemo.setup.hooks.known_agents import AGENTS
from mnemo.setup.init.scaffold import Scaffold, scaffold
from mnemo.setup.init.update import update_configuration

commands = click.Group()
_COLOURS = {Status.OK: "green", Status.WARN: "yellow", Status.FAIL: "red"}
_FINDING_NOUNS: dict[Severity, str] = {"reject": "reject", "warn": "warning", "info": "remark"}
_HERDS_SHOWN = 3
_COMMITS_TO_REPLAY = 100


@commands.command()
@click.option("--update", is_flag=True, help="Add the tables and paths that an existing one lacks.")
def init(update: bool) -> None:
    """Write a mnemosyne.toml for what this repository already has."""
    if update:
        _update_configuration()
    else:
        _write_configuration()


def _write_configuration() -> None:
    """Write a first configuration. Say what it protects, what it finds, and what to do next."""
    with open_draft() as draft:
        result = scaffold(draft)
        draft.apply()
    name = paths.name(result.path)
    say_escaped(f"Wrote {name}. Now protected:")
    for line in result.protected:
        say_escaped(f"  - {line}")
    for line in result.unprotected:
        say_escaped(f"Not checked: {line}.")
    _tell_findings(result)
    if replay := _replay_command(draft.gate.repository, name):
        say_escaped(f"To see which past commits it would have blocked: {replay}")
    next_steps = f"git add {name} && mnemo install-hooks"
    if not draft.gate.repository:
        next_steps = f"git init && {next_steps}"
    say_escaped(f"Next: {next_steps}")


def _replay_command(repository: Repository | None, config_name: str) -> str:
    """Return the command that judges the last commits by a new configuration, if there are any."""
    if repository is None or repository.head is None:
        return ""
    limit = f"--max-count={_COMMITS_TO_REPLAY + 1}"
    count = int(repository.git.run("rev-list", "--count", "--first-parent", limit, "HEAD")) - 1
    if count < 1:
        return ""
    return f"mnemo audit-history HEAD~{count}..HEAD --config {config_name}"


def _tell_findings(result: Scaffold) -> None:
    """After `init`, print how many findings the new configuration gives.

    Those already committed (inherited) block nothing, and rejects in uncommitted work do.
    """
    counts = [
        plural(result.standing[severity], noun)
        for severity, noun in _FINDING_NOUNS.items()
        if result.standing[severity]
    ]
    if counts:
        say_escaped(f"Already committed, so blocking no commit: {join_with_and(counts)}.")
    else:
        say_escaped("Nothing is wrong in what is committed.")
    for herd in result.herds[:_HERDS_SHOWN]:
        say_escaped(f"Suspicious: {herd.path}:{herd.line}: {herd.message}.")
    if unshown := result.herds[_HERDS_SHOWN:]:
        say_escaped(f"Suspicious: {plural(len(unshown), 'more group')} of references like that.")
    if result.blocking:
        say_escaped(
            f"{plural(result.blocking, 'reject')} in uncommitted work will block the next commit."
        )
    if result.standing or result.blocking:
        say_escaped("`mnemo validate-workspace` gives the details.")
    if result.standing["reject"]:
        say_escaped("To have audits pass the old ones and fail only for new ones: mnemo baseline")


def _update_configuration() -> None:
    """Add what the configuration lacks, and say what that was."""
    added = []
    # Once there is a table for decisions, the source files that cite them are seen to be missing.
    for _ in range(2):
        with open_draft() as draft:
            added += update_configuration(draft).phrases()
            name = draft.base.scope.show(draft.base.config.path)
            draft.apply()
    if not added:
        say_escaped(f"{name} covers all that `init` would.")
        return
    say_escaped(
        f"Added {', '.join(added)} to {name}. Faults that are already committed block nothing."
    )
    say_escaped(f"Next: git add {shlex.quote(name)}")


_global_option = click.option(
    "--global",
    "allow_global_hooks",
    is_flag=True,
    help="Use a hooks folder that all repositories share.",
)
_agent_option = click.option(
    "--agent",
    "agent_names",
    type=AGENT_NAMES,
    multiple=True,
    help="This agent's hooks, and not git's.",
)


def _add_to_agents(names: tuple[str, ...]) -> None:
    """Add mnemo to the hooks of these coding agents, and say what was done for each."""
    with open_draft() as draft:
        for name in names:
            agents.add(draft, name)
        draft.apply()
    for name in names:
        path = AGENTS[name].settings
        shown = paths.from_folder(draft.location(path))
        if path in draft.writes:
            say_escaped(f"Added mnemo to {shown}. {agents.remark_on(draft, name)}".rstrip())
        else:
            say_escaped(f"{shown} already runs mnemo")
    if not shutil.which("mnemo"):
        say_escaped("The agent will not find `mnemo` until it is on PATH.")


def _remove_from_agents(names: tuple[str, ...]) -> None:
    """Take mnemo out of the hooks of these coding agents, and say what was done for each."""
    with open_draft() as draft:
        for name in names:
            agents.remove(draft, name)
        draft.apply()
    for name in names:
        path = AGENTS[name].settings
        shown = paths.from_folder(draft.location(path))
        # A hook that the user has edited is not removed.
        if agents.events_with_mnemo(draft, name):
            say_escaped(f"{shown} still runs mnemo, in words of your own; remove those by hand")
        elif path in draft.writes:
            say_escaped(f"Removed mnemo from {shown}")
        else:
            say_escaped(f"{shown} does not run mnemo")


@commands.command()
@_global_option
@_agent_option
def install_hooks(allow_global_hooks: bool, agent_names: tuple[str, ...]) -> None:
    """Run the check before every commit and merge.

    Where husky, lefthook, simple-git-hooks, pre-commit or prek owns the hooks, mnemo is added to
    that tool's settings.
    """
    if agent_names:
        # With `--agent`, the check goes into a coding agent's own hooks, as in
        # `.claude/settings.json`, and git's hooks are left alone.
        _add_to_agents(agent_names)
        return
    with open_gate() as gate:
        lines = installing.install(gate, may_share=allow_global_hooks)
    for line in lines:
        say_escaped(line)


@commands.command()
@_global_option
@_agent_option
def uninstall_hooks(allow_global_hooks: bool, agent_names: tuple[str, ...]) -> None:
    """Undo install-hooks, and put back the hooks that were there before."""
    if agent_names:
        # With `--agent`, only those coding agents' settings are edited, and git's hooks stay.
        _remove_from_agents(agent_names)
        return
    with open_gate() as gate:
        # A hooks folder that all the user's repositories share is touched only with `--global`.
        lines = installing.uninstall(gate, may_share=allow_global_hooks)
    if not lines:
        say_escaped("mnemo is in none of this clone's hooks.")
    for line in lines:
        say_escaped(line)


@commands.command()
@format_options
def doctor(as_json: bool) -> int:
    """Say whether the hook will run, what is guarded, and what is not.

    It exits 1 if the hook would not run, or if something that is configured guards nothing.
    """
    with open_draft() as draft:
        diagnoses = list(diagnose(draft))
    passed = all(diagnosis.status != Status.FAIL for diagnosis in diagnoses)
    if as_json:
        checks = [diagnosis._asdict() for diagnosis in diagnoses]
        say(dumps({"version": VERSION, "passed": passed, "checks": checks}), end="")
    else:
        for diagnosis in diagnoses:
            _print_diagnosis(diagnosis)
    if passed:
        return 0
    return 1


def _print_diagnosis(diagnosis: Diagnosis) -> None:
    """Print one line of `mnemo doctor`, with its coloured status, and any remedy below it."""
    label = click.style(f"{diagnosis.status:4}", fg=_COLOURS[diagnosis.status], bold=True)
    say(f"{label} {diagnosis.topic}: {log_line(printable(diagnosis.message))}")
    if diagnosis.remedy:
        say_escaped(f"     -> {diagnosis.remedy}")
