"""The table of frameworks for command lines: how to spot a file that uses one."""

from typing import NamedTuple

from mnemo.formats.source.languages import language_of

PYTHON, JAVASCRIPT, GO, RUST = "python", "javascript", "go", "rust"
SUFFIXES = {
    PYTHON: (".py",),
    JAVASCRIPT: (".js", ".mjs", ".cjs", ".ts", ".mts", ".cts", ".tsx"),
    GO: (".go",),
    RUST: (".rs",),
}


class Framework(NamedTuple):
    """A row of the table. `reading.READERS` has the function that reads it, under its name."""

    name: str
    language: str
    # A file that holds none of these does not use it.
    signs: tuple[str, ...]


FRAMEWORKS = (
    Framework("argparse", PYTHON, ("argparse", ".add_argument(", ".add_parser(")),
    Framework("click", PYTHON, ("import click", "from click", "_click ", ".command(", ".group(")),
    Framework("typer", PYTHON, ("import typer", "from typer", ".add_typer(")),
    Framework("clap", RUST, ("clap", "structopt")),
    Framework("cobra", GO, ("spf13/cobra", "spf13/pflag", '"flag"', "Flags().")),
    Framework("urfave/cli", GO, ("urfave/cli",)),
    Framework("commander", JAVASCRIPT, ("commander", ".option(", ".command(")),
    Framework(
        "yargs", JAVASCRIPT, ("yargs", "CommandModule", "export const command", "exports.command")
    ),
)


def family_of(path: str) -> str:
    """Give a file's language as the table knows it, where TypeScript is JavaScript, or ""."""
    for language, suffixes in SUFFIXES.items():
        if path.endswith(suffixes):
            return language
    return ""


def frameworks_in(text: bytes, language: str) -> list[Framework]:
    """List the frameworks that a text in one of the table's languages may use."""
    found = []
    for framework in FRAMEWORKS:
        if framework.language == language and any(s.encode() in text for s in framework.signs):
            found.append(framework)
    return found


def may_define_names(path: str, text: bytes) -> bool:
    """Tell, without parsing it, whether a file may define a flag or a subcommand."""
    if frameworks_in(text, family_of(path)):
        return True
    if language_of(path) == "bash":
        return b"--" in text and b"esac" in text
    return b'"--' in text or b"'--" in text
