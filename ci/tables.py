"""Write the docs' tables of commands, rules and MCP tools. With --check, only compare."""

import asyncio
import re
import sys
from collections.abc import Iterator
from pathlib import Path

import click

from mnemo.cli.group import all_commands, cli
from mnemo.core.feature import Task
from mnemo.core.model import catalog
from mnemo.mcp.server import build_server

DOCS = Path(__file__).resolve().parent.parent / "docs"
# The arguments that the page describes once for all tools.
SHARED = ("page", "folder")
# The part of a page that this script writes.
_GENERATED = r"(?s)(?<=ci/tables.py -->\n)(.*)(?=<!-- end -->)"


def _first_sentence(text: str | None) -> str:
    return re.split(r"(?<=\.) (?=[A-Z`])", " ".join((text or "").split()))[0]


def _command_rows(name: str, command: click.Command) -> Iterator[str]:
    """Yield a command's row of the table, or a row for each command in a group."""
    if isinstance(command, click.Group):
        for subname, subcommand in sorted(command.commands.items()):
            yield from _command_rows(f"{name} {subname}", subcommand)
        return
    words = [name]
    for parameter in command.params:
        if isinstance(parameter, click.Argument):
            words.append(parameter.make_metavar(click.Context(command)))
    usage = " ".join(words).replace("|", r"\|")
    yield f"| `{usage}` | {_first_sentence(command.help)} |"


def commands() -> Iterator[str]:
    """Yield the lines of a table of commands for each task."""
    for task in Task:
        names = [command.name for command in all_commands() if command.task is task]
        yield from (f"### {task.value}", "", "| Command | Does |", "|---|---|")
        for name in names:
            if command := cli.get_command(click.Context(cli), name):
                yield from _command_rows(name, command)
        yield ""


def rules() -> Iterator[str]:
    """Yield the lines of a table of rules for each family."""
    for family in catalog.FAMILIES:
        yield from (f"## {family.title()}", "", "| Rule | Default | Fires when |", "|---|---|---|")
        for rule in map(catalog.rule, catalog.rule_ids()):
            if rule.family == family:
                yield f"| [{rule.id}](../rules/{rule.id}.md) | {rule.severity} | {rule.summary} |"
        yield ""


def tools() -> Iterator[str]:
    """Yield the lines of two tables of MCP tools: those that read, and those that write."""
    listed = asyncio.run(build_server(".", all_tools=True).list_tools())
    for title, is_read_only in (("Tools that read", True), ("Tools that write", False)):
        yield from (f"## {title}", "", "| Tool | Arguments | Does |", "|---|---|---|")
        for tool in listed:
            if not tool.annotations or tool.annotations.read_only_hint != is_read_only:
                continue
            names = (f"`{name}`" for name in tool.input_schema["properties"] if name not in SHARED)
            yield f"| `{tool.name}` | {', '.join(names)} | {_first_sentence(tool.description)} |"
        yield ""


def main() -> int:
    for name, rows in (("commands.md", commands()), ("rules.md", rules()), ("mcp.md", tools())):
        old = (DOCS / name).read_text("utf-8")
        opening, _, closing = re.split(_GENERATED, old)
        new = opening + "\n" + "\n".join(rows) + "\n" + closing
        if new != old and "--check" in sys.argv:
            sys.exit(f"docs/{name} is out of date; run `.venv/bin/python ci/tables.py`")
        (DOCS / name).write_text(new, "utf-8", newline="\n")
    return 0


if __name__ == "__main__":
    sys.exit(main())
