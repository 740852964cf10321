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
    # None for the commands that belong to no one feature.
    feature: Feature | None = None


def _load_checking_commands() -> click.Group:
    from mnemo.cli.checking import commands

    return commands


def _load_setup_commands() -> click.Group:
    from mnemo.cli.setup import commands

    return commands


def _load_reading_commands() -> click.Group:
    from mnemo.cli.reading import commands

    return commands


def _load_overview_commands() -> click.Group:
    from mnemo.cli.overview import commands

    return commands


def _load_manual_commands() -> click.Group:
    from mnemo.cli.manual import commands

    return commands


def _load_serving_commands() -> click.Group:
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
        _load_checking_commands,
    ),
    Provider(
        (
            Command("init", Task.SET_UP, is_common=True),
            Command("install-hooks", Task.SET_UP, is_common=True),
            Command("uninstall-hooks", Task.SET_UP),
            Command("doctor", Task.SET_UP, is_common=True),
        ),
        _load_setup_commands,
    ),
    Provider(
        (Command("query", Task.LOOK_UP, is_common=True), Command("list-docs", Task.LOOK_UP)),
        _load_reading_commands,
    ),
    Provider(
        (Command("graph", Task.LOOK_UP), Command("report", Task.LOOK_UP)), _load_overview_commands
    ),
    Provider(
        (Command("rules", Task.LOOK_UP), Command("explain", Task.LOOK_UP, is_common=True)),
        _load_manual_commands,
    ),
    Provider(
        (Command("agent-hook", Task.SERVE), Command("mcp", Task.SERVE), Command("lsp", Task.SERVE)),
        _load_serving_commands,
    ),
)
# Names are padded to the length of `validate-workspace`, so that the headings' lists line up.
# A list with a longer name is wider.
_NAME_WIDTH = 18
# A longer first sentence would be cut short.
_SUMMARY_WIDTH = 90
# The key in `Context.meta` that `--help-all` sets.
_SHOWS_ALL = "mnemo.help_all"


def _providers() -> Iterator[Provider]:
    """Yield each set of commands with its loader: the general ones, then each feature's.

    It is lazy, so that a search for one command imports no feature after the one that has it.
    """
    yield from _GENERAL
    for feature in FEATURES:
        yield Provider(feature.commands, feature.command_group, feature)


def all_commands() -> list[Command]:
    """List every command as it is declared, without loading any."""
    commands: list[Command] = []
    for provider in _providers():
        commands += provider.commands
    return commands


def _common_commands() -> list[Command]:
    """List the commands that `--help` shows: the common ones of the features in use here."""
    from mnemo.api import current_scope

    scope = current_scope(os.curdir)
    common = []
    for commands, _load, feature in _providers():
        if feature is None or feature.is_in_use(scope) or feature.is_in_use_from(os.curdir):
            common += [command for command in commands if command.is_common]
    return common


def _show_all_help(context: click.Context, _option: click.Parameter, wanted: bool) -> None:
    """Print the help with every command in it and exit, if `--help-all` is given."""
    # Click parses resiliently for shell completion, which must print nothing.
    if wanted and not context.resilient_parsing:
        context.meta[_SHOWS_ALL] = True
        click.echo(context.get_help())
        context.exit()


def _change_folder(_context: click.Context, _option: click.Parameter, folder: str | None) -> None:
    """Change to the folder that `--workspace` names, if it is given."""
    if folder:
        os.chdir(folder)


def _shared_options() -> list[click.Option]:
    """Make the options that may stand before or after any command's name."""
    return [
        click.Option(
            ["--workspace", "-C"],
            type=click.Path(exists=True, file_okay=False),
            metavar="DIR",
            is_eager=True,
            expose_value=False,
            callback=_change_folder,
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
    """A group that loads a command when it is asked for, and lists its commands by task."""

    def get_help_option(self, ctx: click.Context) -> click.Option | None:
        """Give `--help`, made to run after `--workspace`, whose folder decides what it lists."""
        option = super().get_help_option(ctx)
        if option:
            option.is_eager = False
        return option

    def list_commands(self, ctx: click.Context) -> list[str]:
        return [command.name for command in all_commands()]

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        """Give the command of this name, importing it on first use, or None if there is none."""
        if cmd_name not in self.commands:
            self._load(cmd_name)
        return self.commands.get(cmd_name)

    def _load(self, name: str) -> None:
        """Import the command of this name and add it to the group, if any is declared."""
        for provider in _providers():
            if any(command.name == name for command in provider.commands):
                self.commands[name] = provider.load().commands[name]
                _share_options(self.commands[name])
                return

    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        """Find the command that `args` start with. For an unknown name, suggest the closest."""
        name = args[0]
        is_option = name.startswith("-")
        if not is_option and not ctx.resilient_parsing and self.get_command(ctx, name) is None:
            hint = did_you_mean(name, self.list_commands(ctx)) or "see --help-all"
            ctx.fail(f"No such command '{name}'; {hint}")
        return super().resolve_command(ctx, args)

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        """Write the commands into the help, under a heading for each task."""
        shows_all = ctx.meta.get(_SHOWS_ALL)
        shown = all_commands() if shows_all else _common_commands()
        for task in Task:
            names = [command.name for command in shown if command.task is task]
            if names:
                with formatter.section(task.value):
                    formatter.write_dl([self._help_row(ctx, name) for name in names])
        if not shows_all:
            formatter.write_paragraph()
            formatter.write_text(
                "`mnemo --help-all` lists every command, and `mnemo COMMAND --help` its flags."
            )

    def _help_row(self, ctx: click.Context, name: str) -> tuple[str, str]:
        """Give a command's padded name, and the first sentence of its help."""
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
    callback=_show_all_help,
    help="List every command.",
)
@click.version_option(__version__, message="mnemo %(version)s")
def cli() -> None:
    """Check that a change breaks no reference and rewrites no recorded history.

    Exit status: 0 passed, 1 rejected, 2 could not check, 3 internal error.
    """
