"""The `mnemo` command, which imports only the subcommand that is run."""

import os
from collections.abc import Callable, Iterator
from typing import NamedTuple

import click

from mnemo.core.feature import Command, Feature, Task
from mnemo.core.model.version import __version__
from mnemo.core.model.wording import did_you_mean
from mnemo.features import FEATURES


class Provider(NamedTuple):
    """Some commands, and the function that loads them."""

    commands: tuple[Command, ...]
    load: Callable[[], click.Group]
    feature: Feature | None = None


def _checking() -> click.Group:
    from mnemo.cli.checking import commands

    return commands


def _setup() -> click.Group:
    from mnemo.cli.setup import commands

    return commands


def _reading() -> click.Group:
    from mnemo.cli.reading import commands

    return commands


def _overview() -> click.Group:
    from mnemo.cli.overview import commands

    return commands


def _manual() -> click.Group:
    from mnemo.cli.manual import commands

    return commands


def _serving() -> click.Group:
    from mnemo.cli.serving import commands

    return commands


# The commands that belong to no one feature.
_GENERAL = (
    Provider(
        (
            Command("check", Task.CHECK, is_common=True),
            Command("validate-workspace", Task.CHECK, is_common=True),
            Command("audit-history", Task.CHECK, is_common=True),
            Command("validate", Task.CHECK_PART),
        ),
        _checking,
    ),
    Provider(
        (
            Command("init", Task.SET_UP, is_common=True),
            Command("install-hooks", Task.SET_UP, is_common=True),
            Command("uninstall-hooks", Task.SET_UP),
            Command("doctor", Task.SET_UP, is_common=True),
        ),
        _setup,
    ),
    Provider(
        (Command("query", Task.LOOK_UP, is_common=True), Command("list-docs", Task.LOOK_UP)),
        _reading,
    ),
    Provider((Command("graph", Task.LOOK_UP), Command("report", Task.LOOK_UP)), _overview),
    Provider(
        (Command("rules", Task.LOOK_UP), Command("explain", Task.LOOK_UP, is_common=True)), _manual
    ),
    Provider(
        (Command("agent-hook", Task.SERVE), Command("mcp", Task.SERVE), Command("lsp", Task.SERVE)),
        _serving,
    ),
)
_NAME_WIDTH = 27
_SUMMARY_WIDTH = 90


def _providers() -> Iterator[Provider]:
    """Give them one by one, so that a feature is loaded only if none before it will do."""
    yield from _GENERAL
    for feature in FEATURES:
        yield Provider(feature.commands, feature.command_group, feature)


def all_commands() -> list[Command]:
    return [command for provider in _providers() for command in provider.commands]


def _common_commands() -> list[Command]:
    """Give those that `--help` shows: the common ones, of the features that are in use here."""
    from mnemo.api import current_scope

    scope = current_scope(".")
    common = []
    for provider in _providers():
        if provider.feature is None or provider.feature.is_in_use(scope):
            common += [command for command in provider.commands if command.is_common]
    return common


def _help_all(context: click.Context, _option: click.Parameter, wanted: bool) -> None:
    if wanted and not context.resilient_parsing:
        context.meta["all"] = True
        click.echo(context.get_help())
        context.exit()


def _enter(_context: click.Context, _option: click.Parameter, folder: str | None) -> None:
    if folder:
        os.chdir(folder)


def _shared_options() -> list[click.Option]:
    return [
        click.Option(
            ["--workspace", "-C"],
            type=click.Path(exists=True, file_okay=False),
            metavar="DIR",
            is_eager=True,
            expose_value=False,
            callback=_enter,
            help="Run as if started in DIR.",
        ),
        click.Option(
            ["--debug"], is_flag=True, expose_value=False, help="Show a crash's traceback."
        ),
    ]


def _share_options(command: click.Command) -> None:
    """Let a command and its subcommands take the options that `mnemo` itself takes."""
    command.params += _shared_options()
    if isinstance(command, click.Group):
        for subcommand in command.commands.values():
            _share_options(subcommand)


class _LazyGroup(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return [command.name for command in all_commands()]

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in self.commands:
            self._load(cmd_name)
        return self.commands.get(cmd_name)

    def _load(self, name: str) -> None:
        for provider in _providers():
            if any(command.name == name for command in provider.commands):
                self.commands[name] = provider.load().commands[name]
                _share_options(self.commands[name])
                return

    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        name = args[0]
        is_option = name.startswith("-")
        if not is_option and not ctx.resilient_parsing and self.get_command(ctx, name) is None:
            hint = did_you_mean(name, self.list_commands(ctx)) or "see --help-all"
            ctx.fail(f"No such command '{name}'; {hint}")
        return super().resolve_command(ctx, args)

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        shows_all = ctx.meta.get("all")
        shown = all_commands() if shows_all else _common_commands()
        for task in Task:
            names = [command.name for command in shown if command.task is task]
            if names:
                with formatter.section(task.value):
                    formatter.write_dl([self._summary(ctx, name) for name in names])
        if not shows_all:
            formatter.write_paragraph()
            formatter.write_text("`mnemo --help-all` lists every command.")

    def _summary(self, ctx: click.Context, name: str) -> tuple[str, str]:
        command = self.get_command(ctx, name)
        assert command is not None
        return name.ljust(_NAME_WIDTH), command.get_short_help_str(_SUMMARY_WIDTH)


@click.group(
    cls=_LazyGroup,
    params=[*_shared_options()],
    context_settings={
        "help_option_names": ["-h", "--help"],
        "max_content_width": 100,
        "obj": FEATURES,
    },
)
@click.option(
    "--help-all",
    is_flag=True,
    is_eager=True,
    expose_value=False,
    callback=_help_all,
    help="List every command.",
)
@click.version_option(__version__, message="mnemo %(version)s")
def cli() -> None:
    """Check that a change breaks no reference and rewrites no recorded history.

    Exit status: 0 passed, 1 rejected, 2 could not check, 3 internal error.
    """
