"""The `mnemo` command, which imports only the subcommand that is run."""

import importlib
import os

import click

from mnemo import __version__
from mnemo.model.wording import did_you_mean

# By task: each command, and the module in this package that defines it.
COMMANDS = {
    "Check": {
        "check": "checking",
        "validate-workspace": "checking",
        "audit-history": "checking",
        "validate-code-refs": "code_refs",
    },
    "Set up": {"init": "setup", "install-hooks": "setup"},
    "Repair": dict.fromkeys(("fix", "rename-section", "renumber-decision", "amend"), "repairing"),
    "Learn": {"rules": "manual", "explain": "manual"},
}
_MODULES = {name: module for task in COMMANDS.values() for name, module in task.items()}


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


class _LazyGroup(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_MODULES)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name in _MODULES and cmd_name not in self.commands:
            module = importlib.import_module(f"mnemo.cli.{_MODULES[cmd_name]}")
            command = self.commands[cmd_name] = module.commands.commands[cmd_name]
            for leaf in getattr(command, "commands", {cmd_name: command}).values():
                leaf.params += _shared_options()
        return self.commands.get(cmd_name)

    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        if args[0] not in _MODULES and not args[0].startswith("-") and not ctx.resilient_parsing:
            ctx.fail(
                f"No such command '{args[0]}'; {did_you_mean(args[0], _MODULES) or 'see --help'}"
            )
        return super().resolve_command(ctx, args)

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        for task, names in COMMANDS.items():
            commands = [(name, self.get_command(ctx, name)) for name in names]
            rows = [(name, c.get_short_help_str(90)) for name, c in commands if c and not c.hidden]
            with formatter.section(task):
                formatter.write_dl([(name.ljust(22), text) for name, text in rows])


@click.group(
    cls=_LazyGroup,
    params=[*_shared_options()],
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
@click.version_option(__version__, message="mnemo %(version)s")
def cli() -> None:
    """Check that a change breaks no reference and rewrites no recorded history.

    Exit status: 0 passed, 1 rejected, 2 could not check, 3 internal error.
    """
