"""The `mnemo` command, which imports only the subcommand that is run."""

import importlib
import os

import click

from mnemo.core.model.version import __version__
from mnemo.core.model.wording import did_you_mean

# By task: each command, and the module in this package that defines it.
COMMANDS = {
    "Check": dict.fromkeys(("check", "validate-workspace", "audit-history"), "checking"),
    "Set up": dict.fromkeys(("init", "install-hooks", "uninstall-hooks", "doctor"), "setup"),
    "Serve agents and editors": dict.fromkeys(("agent-hook", "mcp", "lsp"), "serving"),
    "Repair": dict.fromkeys(
        (
            "fix",
            "mv",
            "rename-section",
            "renumber-decision",
            "renumber-entry",
            "supersede",
            "amend",
        ),
        "repairing",
    ),
    "Look up": {
        "query": "reading",
        "graph": "overview",
        "report": "overview",
        "rules": "manual",
        "explain": "manual",
    },
    "Keep a vault": {"vault": "vault"},
    "Write to the store": {
        "add-section": "mutations",
        "set-section-intent": "mutations",
        "add-section-implementation": "mutations",
        "set-section-decision-status": "mutations",
        "append-changelog-entry": "mutations",
        "generate-docs": "pages",
    },
}
# Only `--help-all` lists these.
MORE_COMMANDS = {
    "Check a part": {
        "validate": "partial",
        "validate-code-refs": "code_refs",
        "style-check": "partial",
        "verify-generated": "pages",
        "list-docs": "reading",
    },
    "More ways to write": dict.fromkeys(
        (
            "set-section-title",
            "set-section-rationale",
            "set-section-inputs",
            "set-section-outputs",
            "add-section-caveat",
            "set-section-alternatives",
            "set-section-impact-scope",
            "add-section-example",
            "remove-section-implementation",
            "remove-section",
            "set-section-body",
            "add-cross-ref",
        ),
        "mutations",
    ),
    "Older spellings, and plumbing": {
        "append-changelog-entry-v2": "mutations",
        "set-section-decision-status-atomic": "mutations",
        "merge-driver": "pages",
    },
}
_MODULES = {
    name: module for task in (COMMANDS | MORE_COMMANDS).values() for name, module in task.items()
}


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
    command.params += _shared_options()
    if isinstance(command, click.Group):
        for inner in command.commands.values():
            _share_options(inner)


class _LazyGroup(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_MODULES)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name in _MODULES and cmd_name not in self.commands:
            module = importlib.import_module(f"mnemo.cli.{_MODULES[cmd_name]}")
            self.commands[cmd_name] = module.commands.commands[cmd_name]
            _share_options(self.commands[cmd_name])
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
        for task, names in (COMMANDS | MORE_COMMANDS if ctx.meta.get("all") else COMMANDS).items():
            commands = [(name, self.get_command(ctx, name)) for name in names]
            rows = [(name, c.get_short_help_str(90)) for name, c in commands if c]
            with formatter.section(task):
                formatter.write_dl([(name.ljust(27), text) for name, text in rows])


@click.group(
    cls=_LazyGroup,
    params=[*_shared_options()],
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
@click.option(
    "--help-all",
    is_flag=True,
    is_eager=True,
    expose_value=False,
    callback=_help_all,
    help="List the rarer commands too.",
)
@click.version_option(__version__, message="mnemo %(version)s")
def cli() -> None:
    """Check that a change breaks no reference and rewrites no recorded history.

    Exit status: 0 passed, 1 rejected, 2 could not check, 3 internal error.
    """
