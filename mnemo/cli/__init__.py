"""The command line."""

import contextlib
import gc
import os
import sys
from typing import NoReturn

from mnemo.core.model.errors import MnemoError, RefusedError
from mnemo.frontend.output import (
    CANNOT_CHECK,
    INTERNAL_ERROR,
    INTERRUPTED,
    PASSED,
    REJECTED,
    ReportOptions,
    complain,
    output_report,
    say,
)


def main() -> NoReturn:
    """Set up the process, run the command in `sys.argv`, and exit with its status."""
    if sys.getfilesystemencoding() != "utf-8":
        # Git's paths are UTF-8, and under a legacy locale Python could not open them.
        options = ("-X", "utf8", "-P", "-m", "mnemo")
        os.execv(sys.executable, [sys.executable, *options, *sys.argv[1:]])
    # Parsing makes many small objects with no cycles, and scanning them is a tenth of a cold run.
    gc.set_threshold(200_000, 50, 100)
    _set_up_streams()
    status = run(sys.argv[1:])
    for stream in (sys.stdout, sys.stderr):
        # The language server closes its output when the editor tells it to exit.
        if not stream.closed:
            with contextlib.suppress(OSError):
                stream.flush()
    # Everything is closed by now, and freeing each object in turn would only delay the commit.
    os._exit(status)


def _set_up_streams() -> None:
    """Make sure that the three standard streams are open, and that output is UTF-8 with LF."""
    for name in ("stdin", "stdout", "stderr"):
        if getattr(sys, name) is None:
            # It was closed, and the next file to be opened would take its number.
            setattr(sys, name, open(os.devnull, "r+", encoding="utf-8"))  # noqa: SIM115
    for stream in (sys.stdout, sys.stderr):
        if hasattr(stream, "reconfigure"):
            # Windows would add a CR to each line of a diff, which then no longer applies.
            stream.reconfigure(encoding="utf-8", errors="backslashreplace", newline="\n")


def run(arguments: list[str]) -> int:
    """Run one command and give its exit status. Any failure is printed, not raised."""
    try:
        if _is_hook(arguments):
            return _run_as_hook(arguments)
        if _is_agent_hook(arguments):
            from mnemo.agents.hook import answer_hook

            answer_hook(arguments[1], "".join(arguments[2:]))
            return PASSED
        return _run_with_parser(arguments)
    except RefusedError as error:
        _print_refusal(error)
        return REJECTED
    except MnemoError as error:
        complain(str(error), error.hint)
        return CANNOT_CHECK
    except KeyboardInterrupt:
        return INTERRUPTED
    except MemoryError as error:
        # The traceback holds on to all that filled the memory.
        error.__traceback__ = None
        error.__context__ = None
        hint = "allow the process more, or list huge files in `workspace.exclude`"
        complain("out of memory", hint)
        return CANNOT_CHECK
    except SystemExit:
        raise
    # A panic in the Markdown parser is not an `Exception`, and must not exit as a reject does.
    except BaseException as error:
        if "--debug" in arguments or os.environ.get("MNEMO_DEBUG"):
            import traceback

            traceback.print_exc()
        complain(f"internal error: {type(error).__name__}: {error} (--debug shows the traceback)")
        return INTERNAL_ERROR


def _print_refusal(error: RefusedError) -> None:
    """Print why a write was refused, after the first few of its findings."""
    if error.report:
        from mnemo.frontend.rendering.text import render_first

        say(render_first(error.report.findings), err=True, end="")
    complain(f"refused: {error}; nothing was changed", error.hint)


def _is_hook(arguments: list[str]) -> bool:
    """Tell whether these are the arguments that git's hooks pass: `check [--workspace DIR]`.

    They need no parser, and loading one is a fifth of a commit's time.
    """
    match arguments:
        case ["check"]:
            return True
        case ["check", "--workspace", folder]:
            return os.path.isdir(folder)
        case _:
            return False


def _is_agent_hook(arguments: list[str]) -> bool:
    """Tell whether the arguments are `agent-hook AGENT [FOLDER]`, which need no parser either."""
    match arguments:
        case ["agent-hook", agent, *folder] if len(folder) <= 1:
            from mnemo.setup.hooks.known_agents import AGENTS

            return agent in AGENTS and not "".join(folder).startswith("-")
        case _:
            return False


def _run_as_hook(arguments: list[str]) -> int:
    """Run `check [--workspace DIR]` without loading click, and give the exit status."""
    from mnemo.core.engine.ranges import hook_question
    from mnemo.features import FEATURES
    from mnemo.frontend.session import open_gate_with

    if "--workspace" in arguments:
        os.chdir(arguments[-1])
    with open_gate_with(FEATURES) as gate:
        return output_report(gate, gate.report(hook_question(gate)), ReportOptions())


def _run_with_parser(arguments: list[str]) -> int:
    """Let click parse the arguments and run the command, and give the exit status."""
    import click

    from mnemo.cli.group import cli

    try:
        return int(cli.main(arguments, prog_name="mnemo", standalone_mode=False) or PASSED)
    except click.ClickException as error:
        error.show()
        if "agent-hook" in arguments:
            # Not `CANNOT_CHECK`, which is 2: a coding agent takes that as an order to keep working.
            return REJECTED
        return CANNOT_CHECK
    except click.Abort:
        return INTERRUPTED
